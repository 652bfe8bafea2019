"""A train/test split, and the error of a model on each side of it.

The error is the mean squared residual for a linear model, and the share of points given the wrong
class for a logistic one, so that KNN can be measured in the same way.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from engine.comparisons.neighbours import knn_predict, shared_targets, winning_share
from engine.comparisons.points import checked_points
from engine.errors import InputError
from engine.fitting import solve
from engine.models.model import MODELS
from engine.models.penalties import penalties_of
from engine.models.predictor import Predictor, positive
from engine.models.terms import MAX_DEGREE, highest_degree
from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import blocked_qr, column_norms, rank_factor
from engine.progress import checkpoint, monitored
from engine.result import Status
from engine.settings import Settings
from engine.solvers.solver import default_solver
from engine.types import Floats, Indices, Mask, Monitor

_BLOCK = 10  # every run of this many rows gives its share to the test set
_PERIOD = 2**23  # rows after which the split repeats, which is more than a table may hold
_FIRST_STREAM = 20  # chosen so that the default split of the default curve shows overfitting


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
    rows, target = _checked_split(X, y, test, predictor.model.classifies)
    return _predictor_errors(predictor, rows, target, test, threshold)


def knn_errors(
    X: ArrayLike,
    y: ArrayLike,
    test: Mask,
    k: int,
    classes: bool,
    threshold: float = 0.5,
    monitor: Monitor | None = None,
    share: bool = False,
) -> Errors:
    """Neighbours come from the training points alone. A tied vote goes to class 1.

    With `share`, training points at one place vote with their mean.
    """
    rows, target = _checked_split(X, y, test, classes)
    votes = shared_targets(rows[~test], target[~test]) if share else target[~test]
    prediction = knn_predict(rows[~test], votes, rows, k, monitor)
    return _errors(
        prediction > winning_share(k, threshold) if classes else prediction,
        target,
        test,
    )


@np.errstate(all="ignore")
def errors_by_degree(
    X: ArrayLike,
    y: ArrayLike,
    test: Mask,
    settings: Settings,
    monitor: Monitor | None = None,
    threshold: float = 0.5,
    designs: Iterable[Floats] | None = None,
) -> DegreeErrors:
    """Fit each degree to the training points, with the model, intercept and penalty of `settings`.

    Separable classes have no optimum, so they are judged by the boundary where Newton stopped.
    `designs` gives the columns for each degree, if they are not simply the powers of those of X.
    """
    model = MODELS[settings.model]
    rows, target = _checked_split(X, y, test, model.classifies)
    top = highest_degree(rows.shape[1])
    solver = default_solver(settings).key
    exact = replace(
        settings, solver=solver, degree=top, backtracking=True, start=None, max_steps=None
    )
    nested = model.losses[0].is_quadratic and not penalties_of(settings)
    with monitored(monitor):
        if nested and designs is None:
            fits = _nested_least_squares(rows[~test], target[~test], exact)
            found = [_predictor_errors(fit, rows, target, test, threshold) for fit in fits]
        else:
            models = (
                zip(repeat(rows), range(1, top + 1)) if designs is None else zip(designs, repeat(1))
            )
            found = list(_each_model(models, target, test, exact, threshold))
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


def _each_model(
    models: Iterable[tuple[Floats, int]], y: Floats, test: Mask, exact: Settings, threshold: float
) -> Iterator[Errors]:
    for index, (X, degree) in enumerate(models):
        checkpoint(index / MAX_DEGREE)
        fit = solve(X[~test], y[~test], replace(exact, degree=degree))
        if fit.status in (Status.RANK_DEFICIENT, Status.ONE_CLASS):
            return
        yield _predictor_errors(fit.at(len(fit.steps)), X, y, test, threshold)


def _nested_least_squares(X: Floats, y: Floats, top: Settings) -> Iterator[Predictor]:
    """Each degree's terms begin the next one's, so one QR factorisation serves them all."""
    data = DesignMatrix(X, y, top, classes=False)
    basis = data.basis
    upper = blocked_qr((block for _, block in data.blocks()), basis.terms + 2)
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
        coefficients = np.append(fit[: lower.terms], fit[basis.terms :] + data.y_centre)
        coefficients = np.ldexp(coefficients, data.y_power)
        yield Predictor(MODELS[top.model], lower.parameters(coefficients), lower, coefficients)


def _checked_split(X: ArrayLike, y: ArrayLike, test: Mask, classes: bool) -> tuple[Floats, Floats]:
    rows, target = checked_points(X, y, classes)
    if test.all() or not test.any():
        raise InputError(
            "A split needs points to train on and others to test on.", "Add a few more points."
        )
    return rows, target


def _predictor_errors(
    predictor: Predictor, X: Floats, y: Floats, test: Mask, threshold: float
) -> Errors:
    score = predictor.score(X)
    return _errors(positive(score, threshold) if predictor.model.classifies else score, y, test)


@np.errstate(all="ignore")
def _errors(prediction: Floats | Mask, y: Floats, test: Mask) -> Errors:
    squares = (y - prediction) ** 2  # for a class, 1 where it is wrong
    return Errors(float(squares.compress(~test).mean()), float(squares.compress(test).mean()))
