"""Polynomial terms: which there are, in what order, and how to shift their origin."""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from engine.types import Indices


def term_count(n_features: int, degree: int) -> int:
    """The number of terms, without the intercept."""
    return comb(n_features + degree, degree) - 1


@lru_cache(maxsize=32)
def monomials(n_features: int, degree: int) -> tuple[tuple[int, ...], ...]:
    """Each term as the features it multiplies, by total degree: (0,), (1,), (0, 0), (0, 1)…"""
    return tuple(
        factors
        for power in range(1, degree + 1)
        for factors in combinations_with_replacement(range(n_features), power)
    )


@lru_cache(maxsize=32)
def products(n_features: int, degree: int) -> tuple[tuple[slice, Indices, Indices], ...]:
    """For each degree above 1: its terms, and the lower term and feature that multiply to each."""
    terms = monomials(n_features, degree)
    place = {factors: index for index, factors in enumerate(terms)}
    levels = []
    for power in range(2, degree + 1):
        level = slice(term_count(n_features, power - 1), term_count(n_features, power))
        lower = np.array([place[factors[:-1]] for factors in terms[level]], dtype=np.intp)
        feature = np.array([factors[-1] for factors in terms[level]], dtype=np.intp)
        levels.append((level, lower, feature))
    return tuple(levels)


@lru_cache(maxsize=32)
def shift_schedule(
    n_features: int, degree: int, intercept: bool
) -> tuple[tuple[int, int, int], ...]:
    """Horner's scheme for moving a polynomial's origin, as (lower term, term, feature).

    Running `c[lower] += a[feature] * c[term]` in this order turns the coefficients of p(x) into
    those of p(x + a). The constant comes last. Without one, each term's first factor stays put.
    """
    terms = monomials(n_features, degree)
    place = {factors: index for index, factors in enumerate((*terms, ()))}
    schedule = []
    for factors in terms:
        for feature, power in Counter(factors if intercept else factors[1:]).items():
            at = factors.index(feature)
            lower = place[factors[:at] + factors[at + 1 :]]
            schedule += [(feature, sweep, -power, lower, place[factors]) for sweep in range(power)]
    return tuple((lower, term, feature) for feature, _, _, lower, term in sorted(schedule))
