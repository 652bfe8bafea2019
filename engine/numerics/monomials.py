"""Polynomial terms: which there are, in what order, and how to shift their origin."""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement, groupby
from math import comb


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
def products(n_features: int, degree: int) -> tuple[tuple[slice, ...], ...]:
    """Runs of the terms above degree 1, with the lower terms and features that multiply to them.

    Along a run, one factor stays the same and the other counts up, so nothing need be copied.
    """
    terms = monomials(n_features, degree)
    place = {factors: index for index, factors in enumerate(terms)}
    runs = []
    for _, level in groupby(terms[n_features:], key=len):
        # A term that ends in the last feature has only one product, so such terms share a run.
        for _, run in groupby(level, key=lambda t: () if t[-2] == n_features - 1 else t[:-1]):
            ends = [(place[factors], place[factors[:-1]], factors[-1]) for factors in run]
            runs.append(tuple(slice(a, b + 1) for a, b in zip(ends[0], ends[-1], strict=True)))
    return tuple(runs)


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
