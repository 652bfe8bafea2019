"""A train/test split, and the error of a model on each side of it.

The error is the mean squared residual for a linear model, and the share of points given the wrong
class for a logistic one, so that KNN can be measured in the same way.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from engine.comparisons.neighbours import knn_predict, winning_share
from engine.comparisons.points import checked_points
from engine.design import Design
from engine.errors import InputError
from engine.factor import column_norms, rank_factor, triangle
from engine.fitting import solve
from engine.predictor import Predictor, positive
from engine.progress import checkpoint, monitored
from engine.settings import Model, Settings, Solver
from engine.status import Status
from engine.terms import MAX_DEGREE, MAX_TERMS, term_count
from engine.types import Floats, Indices, Mask, Monitor

_BLOCK = 10  # every run of this many rows gives its share to the test set
_PERIOD = 2**23  # rows after which the split repeats, which is more than a table may hold
_FIRST_STREAM = 20  # chosen so that the default split of the default curve shows overfitting
_SOLVERS = {Model.LINEAR: Solver.CLOSED_FORM, Model.LOGISTIC: Solver.NEWTON}


@dataclass(frozen=True, slots=True)
class Errors:
    train: float
    test: float


@dataclass(frozen=True, eq=False, slots=True)
class DegreeErrors:
    """From degree 1 up to the highest that the training points determine."""

    degrees: tuple[int, ...]
    train: Floats
    test: Floats


def held_out(rows: int, share: float = 0.3, seed: int = 0) -> Mask:
    """Which of a table's rows are test points. Appending rows changes none of the earlier ones."""
    if not 0 < share < 1:
        raise InputError(f"The test share cannot be {share!r}.", "Choose one between 0 and 1.")
    if seed < 0:
        raise InputError(f"The seed cannot be {seed!r}.", "Choose a whole number from 0 up.")
    # Rounded up, so that the same split serves the table as it is edited.
    return _split(1 << math.ceil(rows / _BLOCK).bit_length(), share, seed)[:rows].copy()


def held_out_ids(ids: Indices, share: float, seed: int) -> Mask:
    """Which of these `Table.row_ids` are test points. A row keeps its side when others go."""
    places = ids % _PERIOD
    return held_out(int(places.max(initial=0)) + 1, share, seed)[places]


@lru_cache(maxsize=8)
def _split(blocks: int, share: float, seed: int) -> Mask:
    ranks = np.random.default_rng(_FIRST_STREAM + seed).random((blocks, _BLOCK)).argsort(axis=1)
    quotas = np.diff(np.floor(np.arange(blocks + 1) * (_BLOCK * share) + 0.5))
    return (ranks < quotas[:, None]).ravel()


def predictor_errors(
    predictor: Predictor, X: ArrayLike, y: ArrayLike, test: Mask, threshold: float = 0.5
) -> Errors:
    """`test` has one entry for each row of X: `held_out(len(table))[sample.rows]`."""
    rows, target = _checked_split(X, y, test, predictor.model)
    return _predictor_errors(predictor, rows, target, test, threshold)


def knn_errors(
    X: ArrayLike,
    y: ArrayLike,
    test: Mask,
    k: int,
    model: Model,
    threshold: float = 0.5,
    monitor: Monitor | None = None,
) -> Errors:
    """Neighbours come from the training points alone. A tied vote goes to class 1."""
    rows, target = _checked_split(X, y, test, model)
    prediction = knn_predict(rows[~test], target[~test], rows, k, monitor)
    return _errors(
        prediction if model is Model.LINEAR else prediction > winning_share(k, threshold),
        target,
        test,
    )


def highest_degree(features: int) -> int:
    allowed = (d for d in range(1, MAX_DEGREE + 1) if term_count(features, d) <= MAX_TERMS)
    return max(allowed, default=1)


@np.errstate(all="ignore")
def errors_by_degree(
    X: ArrayLike,
    y: ArrayLike,
    test: Mask,
    settings: Settings,
    monitor: Monitor | None = None,
    threshold: float = 0.5,
) -> DegreeErrors:
    """Fit each degree to the training points, with the model, intercept and ridge of `settings`.

    Separable classes have no optimum, so they are judged by the boundary where Newton stopped.
    """
    rows, target = _checked_split(X, y, test, settings.model)
    top = highest_degree(rows.shape[1])
    exact = Settings(
        settings.model, _SOLVERS[settings.model], top, settings.intercept, settings.ridge
    )
    nested = settings.model is Model.LINEAR and not settings.ridge
    sweep = _nested_least_squares if nested else _each_degree
    with monitored(monitor):
        fits = sweep(rows[~test], target[~test], exact)
        found = [_predictor_errors(fit, rows, target, test, threshold) for fit in fits]
    if not found:
        raise InputError(
            "The training points are too few, or too alike, to fix even a fit of degree 1.",
            "Add points, or choose another split.",
        )
    return DegreeErrors(
        tuple(range(1, len(found) + 1)),
        np.array([errors.train for errors in found]),
        np.array([errors.test for errors in found]),
    )


def _each_degree(X: Floats, y: Floats, top: Settings) -> Iterator[Predictor]:
    for degree in range(1, top.degree + 1):
        checkpoint((degree - 1) / top.degree)
        settings = replace(top, degree=degree)
        fit = solve(X, y, settings)
        if fit.status in (Status.RANK_DEFICIENT, Status.ONE_CLASS):
            return
        yield fit.at(len(fit.steps))


def _nested_least_squares(X: Floats, y: Floats, top: Settings) -> Iterator[Predictor]:
    """Each degree's terms begin the next one's, so one QR factorisation serves them all."""
    data = Design(X, y, top)
    basis = data.basis
    upper = triangle((block for _, block in data.blocks()), basis.terms + 2)
    terms = upper[:, : basis.size]
    factor = rank_factor(terms, data.noise(column_norms(terms)), basis.intercept)
    # R⁻¹ is triangular, the intercept first, so running totals of R⁻¹Qᵀy are the smaller fits.
    fits = np.cumsum(factor.inverse * (upper[:, -1] @ (terms @ factor.inverse)), axis=1)
    for degree in range(1, top.degree + 1):
        checkpoint((degree - 1) / top.degree)
        lower = replace(basis, degree=degree)
        if lower.terms > min(factor.redundant, default=basis.terms):
            return
        fit = fits[:, lower.size - 1]
        weights = np.append(fit[: lower.terms], fit[basis.terms :] + data.y_centre)
        weights = np.ldexp(weights, data.y_power)
        yield Predictor(Model.LINEAR, lower.parameters(weights), lower, weights)


def _checked_split(X: ArrayLike, y: ArrayLike, test: Mask, model: Model) -> tuple[Floats, Floats]:
    rows, target = checked_points(X, y, model)
    if test.all() or not test.any():
        raise InputError(
            "A split needs points to train on and others to test on.", "Add a few more points."
        )
    return rows, target


def _predictor_errors(
    predictor: Predictor, X: Floats, y: Floats, test: Mask, threshold: float
) -> Errors:
    score = predictor.score(X)
    return _errors(
        score if predictor.model is Model.LINEAR else positive(score, threshold), y, test
    )


@np.errstate(all="ignore")
def _errors(prediction: Floats | Mask, y: Floats, test: Mask) -> Errors:
    squares = (y - prediction) ** 2  # for a class, 1 where it is wrong
    return Errors(float(squares.compress(~test).mean()), float(squares.compress(test).mean()))
