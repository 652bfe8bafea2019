"""Each outcome in a plain sentence or two, with what to try."""

from collections.abc import Sequence

import numpy as np

from engine.models.terms import term_names
from engine.numerals import count, listed, number, significant
from engine.numerics.factorisation import column_norms
from engine.solvers.precision_checks import PrecisionLoss
from engine.solvers.separation import Separation, splitting_feature
from engine.solvers.setup import FitSetup

NO_DATA = "There are no points to fit. Add some."
ONE_CLASS = "Every point is in the same class. Add a point of the other class."
DIRECT = "This is the best fit. One formula gives it, with no steps."

_MOST_NAMED = 6


def _within(low: float, high: float) -> str:
    """The middle of a gap, in the fewest digits that keep it inside."""
    middle = low / 2 + high / 2
    for digits in range(1, 17):
        rounded = float(f"{middle:.{digits}g}")
        if low < rounded < high or rounded == middle:
            return significant(rounded, digits)
    return significant(middle, 17)


def _names_a_level(term: str) -> bool:
    return " = " in term


def rank_deficient(setup: FitSetup, names: Sequence[str], separated: bool) -> str:
    data, basis = setup.design, setup.design.basis
    terms = term_names(names, basis.degree)
    if data.rows < data.size:
        return (
            f"{count(data.rows, 'point')} cannot determine {data.size} parameters, so many fits "
            f"are equally good. Add at least {count(data.size - data.rows, 'more point')}"
            f"{' or lower the degree' if basis.degree > 1 else ''}."
        )
    column, combination = next(iter(setup.redundant.items()))
    partners = [term for term in np.flatnonzero(combination[: basis.terms]) if term != column]
    shown = "the classes are also separable" if separated else "this is one of many equal fits"
    others = [terms[term] for term in setup.redundant if term != column]
    also = (
        f" (so {'is' if len(others) == 1 else 'are'} {listed(others, most=_MOST_NAMED)})"
        if others
        else ""
    )
    if not partners and _names_a_level(terms[column]):
        return (
            f"{terms[column]} is the same for every point, so its coefficient is undefined{also} "
            f"and {shown}. Add points of the missing level, or leave that term out."
        )
    if not partners and column < basis.features:
        return (
            f"All values of {terms[column]} are equal, so its slope is undefined{also} and {shown}."
            f" Add a point with a different {terms[column]}, or leave that column out."
        )
    sources = listed([terms[term] for term in partners] or ["the intercept"], most=_MOST_NAMED)
    remedy = "Lower the degree" if column >= basis.features else "Leave one of them out"
    return (
        f"{terms[column]} can be worked out from {sources}, so its coefficient is undefined{also} "
        f"and {shown}. {remedy} or add a ridge penalty."
    )


def imprecise(setup: FitSetup, names: Sequence[str], cause: PrecisionLoss) -> str:
    lower = " or lower the degree" if setup.design.basis.degree > 1 else ""
    if cause.outlier:
        feature, value = cause.outlier
        return (
            f"{names[feature]} = {number(value)} is so far from the other values that rounding "
            f"errors are too large to trust this fit. Correct or remove that point{lower}."
        )
    remedy = "Leave out any column that repeats others"
    if cause.in_penalty:
        what = "Some terms repeat others and are so large"
        remedy += ", use units that bring the values nearer 1"
    elif setup.design.hidden_rank:
        what = "Some terms repeat others, and with no intercept the features are so far from zero"
        remedy += ", add an intercept"
    else:
        what, remedy = "The terms are so nearly alike on these points", "Spread the points out"
    remedy += lower or " or use fewer features"
    return f"{what} that rounding errors make this fit wrong. {remedy}."


def separated(setup: FitSetup, names: Sequence[str], separation: Separation) -> str:
    if single := splitting_feature(setup.design, separation.complete):
        name, value = names[single[0]], _within(*single[1:])
        # Among several features, the drawn boundary need not be the one that this names.
        near = "about" if separation.complete else f"{name} ="
        alone = f"({name} alone separates them, at {near} {value})"
        where = f"at {name} = {value}" if len(names) == 1 else alone
        where = f"by {name}" if _names_a_level(name) else where
    else:
        where = _direction(setup, names, separation)
    exception = ", except for points on the boundary (quasi-separation)" * (not separation.complete)
    return (
        f"The classes are separable {where}{exception}, so the weights would grow without end. "
        "Add a point on the wrong side, or a ridge penalty."
    )


def _direction(setup: FitSetup, names: Sequence[str], separation: Separation) -> str:
    basis = setup.design.basis
    terms = term_names(names, basis.degree)
    # Judge which terms matter on a common scale, then give their weights in the data's units.
    shares = np.abs(basis.uncentred(separation.direction)[: basis.terms])
    used = np.flatnonzero(shares >= 1e-9 * shares.max())
    weights = basis.parameters(separation.direction)[used]
    weights = weights / column_norms(weights)
    if len(used) == 1:
        return f"by {terms[used[0]]}"
    if len(used) > 4 or not np.isfinite(weights).all():
        curved = basis.degree > 1
        return (
            f"by a curve in {listed(names, most=_MOST_NAMED)}"
            if curved
            else f"by {listed(np.take(terms, used).tolist(), most=_MOST_NAMED)}"
        )
    parts = [f"{number(weight)} {terms[term]}" for term, weight in zip(used, weights, strict=True)]
    return (
        "along "
        + parts[0]
        + "".join(f" − {part[1:]}" if part.startswith("−") else f" + {part}" for part in parts[1:])
    )
