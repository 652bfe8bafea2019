"""Which rows sway a fit: leverage, studentised residuals and Cook's distance.

With W = diag(p(1 − p)) for logistic regression and W = I for linear, and k parameters:

    leverage                hᵢ = wᵢ xᵢᵀ(XᵀWX)⁻¹xᵢ
    studentised residual    rᵢ = eᵢ / (s √wᵢ √(1 − hᵢ)),   where s = 1 for logistic
    Cook's distance         Dᵢ = rᵢ² hᵢ / (k (1 − hᵢ))

A row that stands for several points has the sum of their residuals e, and of their weights w.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine import arrays
from engine.errors import InputError
from engine.models.predictor import Predictor
from engine.numerals import count
from engine.numerics.basis import spans
from engine.result import Fit, Status
from engine.solvers.setup import FitSetup
from engine.statistics.collinearity import variance_inflation
from engine.statistics.inference import covariance_root, noise_of
from engine.types import Floats, Indices

PERFECT = "The fit passes through every point, so there are no residuals to compare."


@dataclass(frozen=True, eq=False, slots=True)
class Diagnostics:
    """One value for each row. Where a value does not exist it is NaN, and `notes` says why."""

    rows: Indices  # the number of each
    leverage: Floats  # from 0 to 1; the sum is `rank`
    studentised: Floats  # internally, as R's `rstandard`
    cooks_distance: Floats
    vif: Floats  # one for each term; infinite for a term that the others determine
    rank: int  # the k of the formulas
    notes: tuple[str, ...]


@np.errstate(all="ignore")
def diagnose(fit: Fit, X: ArrayLike, y: ArrayLike, rows: ArrayLike | None = None) -> Diagnostics:
    """Measure how much each row sways the optimum of a fit with no penalty.

    Parameters
    ----------
    fit : From `fit` or `solve`. If it has counts, each row is taken with all of its points.
    X, y : The data that it was fitted to.
    rows : A whole number for each row of X. Rows with one number, such as the successes and the
        failures of one set of trials, are taken together. The default is 0, 1, 2, …

    Raises InputError if the fit has no finite optimum, or is not by maximum likelihood.
    """
    setup, best = _optimum(fit)
    X, y = _fitted_data(fit, setup, X, y)
    root, error = covariance_root(setup, best)
    score, distance = _scores_and_distances(best, root, X)

    # The derivative of a point's loss gives its residual y − ŷ, and the curvature its weight w.
    points = setup.point_loss(score, y)
    repeats = (1.0 if fit.counts is None else fit.counts) / points.gradient_factor
    residual, weight = -repeats * points.derivative(), repeats * points.curvature()
    numbers, (leverage, residual, weight) = _by_row(rows, weight * distance, residual, weight)

    leverage[leverage > 1 - 1e-13 - 10 * error] = 1.0
    noise = 0.0 if is_perfect(fit) else noise_of(fit)
    studentised = residual / (noise * np.sqrt(weight * (1 - leverage)))
    studentised[residual == 0] = 0.0  # also where the weight is 0
    studentised[leverage == 1 if noise else slice(None)] = np.nan
    cooks_distance = studentised**2 * leverage / (fit.rank * (1 - leverage))

    vif, notes = variance_inflation(setup.design), _notes(fit, leverage, noise)
    return Diagnostics(numbers, leverage, studentised, cooks_distance, vif, fit.rank, notes)


@np.errstate(all="ignore")
def cooks_contour(distance: float, leverage: Floats, rank: int) -> Floats:
    """The size of studentised residual that gives this Cook's distance, at each leverage."""
    return np.sqrt(distance * rank * (1 - leverage) / leverage)


def is_perfect(fit: Fit) -> bool:
    """Whether a linear fit's optimum misses the points only by the rounding of y."""
    setup = fit.setup
    if setup is None or setup.optimum is None or setup.model.classifies or setup.penalties:
        return False
    rounding = 1e-15 * float(max(setup.design.y.max(), -setup.design.y.min()))
    return fit.rows == fit.rank or setup.optimum.root_loss <= rounding


def _scores_and_distances(best: Predictor, root: Floats, X: Floats) -> tuple[Floats, Floats]:
    """θᵀx and xᵀ(XᵀWX)⁻¹x for each row. With (XᵀWX)⁻¹ = CCᵀ the second is ‖Cᵀx‖²."""
    score, distance = np.empty(len(X)), np.empty(len(X))
    both = np.vstack([best.basis_coefficients, root.T])  # θᵀ above Cᵀ, for one product
    for span in spans(len(X), 2 * best.basis.size):
        product = both @ best.basis.expand(X[span])
        score[span] = product[0]
        np.einsum("ij,ij->j", product[1:], product[1:], out=distance[span])
    return score, distance


def _by_row(rows: ArrayLike | None, *columns: Floats) -> tuple[Indices, list[Floats]]:
    """The different row numbers, ascending, and each column summed within them."""
    length = len(columns[0])
    numbers = np.arange(length) if rows is None else np.asarray(rows)
    if numbers.shape != (length,) or numbers.dtype.kind not in "iu":
        raise InputError(
            f"rows must be {length:,} whole numbers.", "Give one for each row of X, or none."
        )
    if rows is None or (numbers[1:] > numbers[:-1]).all():
        return numbers, list(columns)
    numbers, places = np.unique(numbers, return_inverse=True)
    return numbers, [np.asarray(np.bincount(places, each), np.float64) for each in columns]


def _optimum(fit: Fit) -> tuple[FitSetup, Predictor]:
    setup, subject = fit.setup, "Leverage and Cook's distance"
    if setup is None or not len(fit.steps):
        raise InputError("There is no fit to check.", fit.message)
    if setup.penalties:
        raise InputError(f"{subject} are for a fit with no penalty.", "Set λ to 0.")
    if fit.separated:
        raise InputError(
            "The classes are separable, so there is no finite fit to check.",
            "Add points that overlap, or use fewer terms.",
        )
    if setup.point_loss is not setup.model.losses[0]:
        raise InputError(f"{subject} are for the maximum-likelihood fit.", "Minimise the log loss.")
    if setup.optimum is None:
        raise InputError("No optimum was found, so there is no fit to check.", "Use fewer terms.")
    if not fit.rank:
        raise InputError("Every term is 0 in every row.", "Add an intercept or another feature.")
    return setup, setup.optimum.predictor


def _fitted_data(fit: Fit, setup: FitSetup, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """X, and y as the loss takes it. Some rows are compared, to catch the wrong data."""
    design = setup.design
    X = arrays.feature_rows(X, design.basis.features)
    y = arrays.targets(y, len(X), design.classes)
    used = range(design.rows) if fit.counts is None else np.flatnonzero(fit.counts)
    stride = design.rows // 64 + 1
    some = np.asarray(used[::stride])
    if not (
        len(y) == (design.rows if fit.counts is None else len(fit.counts))
        and np.array_equal(X[some], design.X[::stride])
        and np.array_equal(y[some], design.y[::stride])
    ):
        raise InputError(
            "These are not the data that were fitted.", "Give the X and the y of the fit."
        )
    if len(used) < len(y):  # the fit never looked at the rows that count 0
        arrays.require_finite(X, "X")
        arrays.require_finite(y, "y")
    return X, 2 * y - 1 if design.classes else y


def _notes(fit: Fit, leverage: Floats, noise: float) -> tuple[str, ...]:
    notes = []
    if not noise:
        notes.append(PERFECT)
    elif fixed := int(np.count_nonzero(leverage == 1)):
        notes.append(
            f"{count(fixed, 'row')} {'has' if fixed == 1 else 'have'} leverage 1. The fit passes "
            "through such a row whatever its y, so it has no studentised residual and no Cook's "
            "distance."
        )
    if fit.setup and fit.setup.redundant:
        notes.append(
            "Some terms are determined by the others, so their variance inflation is infinite. "
            f"Leverage and Cook's distance count {count(fit.rank, 'parameter')}."
        )
    elif fit.status is Status.RANK_DEFICIENT:
        notes.append("The terms are so nearly alike that rounding may have spoilt these numbers.")
    elif fit.status is not Status.CONVERGED:
        notes.append("These numbers describe the optimum, which the solver did not reach.")
    return tuple(notes)
