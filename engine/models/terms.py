"""The terms of a polynomial model: their names and their limits."""

from collections import Counter
from collections.abc import Sequence

from engine.arrays import is_whole
from engine.errors import InputError
from engine.numerals import superscript
from engine.numerics.monomials import monomials, term_count

MAX_DEGREE = 10
MAX_TERMS = 500  # limits polynomials only: at degree 1 any number of features will do


def term_names(names: Sequence[str], degree: int) -> tuple[str, ...]:
    """Names such as x, y, x², x·y, y², in the order of the coefficients."""
    if degree == 1:
        return tuple(names)
    return tuple(
        "·".join(
            names[feature] + (superscript(power) if power > 1 else "")
            for feature, power in Counter(factors).items()
        )
        for factors in monomials(len(names), degree)
    )


def parameter_count(features: int, degree: int, intercept: bool) -> int:
    """The number of parameters of a model, which must be within the limits."""
    if not is_whole(degree, 1, MAX_DEGREE):
        raise InputError(
            f"The degree cannot be {degree!r}.", f"Choose a whole number from 1 to {MAX_DEGREE}."
        )
    terms = term_count(features, degree)
    if degree > 1 and terms > MAX_TERMS:
        raise InputError(
            f"Degree {degree} in {features} features makes {terms:,} terms, "
            f"and the limit is {MAX_TERMS}.",
            "Lower the degree or use fewer features.",
        )
    if not terms and not intercept:
        raise InputError("There is nothing to fit.", "Add a feature or an intercept.")
    return terms + bool(intercept)


def highest_degree(features: int) -> int:
    allowed = (d for d in range(1, MAX_DEGREE + 1) if term_count(features, d) <= MAX_TERMS)
    return max(allowed, default=1)
