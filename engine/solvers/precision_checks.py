"""Checks on whether rounding has spoilt a fit, so that it is never reported as converged."""

from dataclasses import dataclass

import numpy as np

from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import EPSILON
from engine.numerics.ridge import simply_redundant
from engine.progress import checkpoint
from engine.solvers.setup import FitSetup
from engine.types import Floats

_TOLERANCE = 1e-6  # of a prediction, or of the spread of y if that is larger
_DISTINCT_ROWS = 20_000  # as many as are compared
_FAR_OUT = 30  # times the typical distance from the median


@dataclass(frozen=True, slots=True)
class PrecisionLoss:
    outlier: tuple[int, float] | None  # the feature and value to blame, if there is one
    in_penalty: bool = False  # whether rounding may have decided how a penalty shares the weight


def precision_loss(setup: FitSetup) -> PrecisionLoss | None:
    data, optimum = setup.design, setup.optimum
    if not data.factor.ill_conditioned:
        return None
    in_penalty = _outweighs_penalty(data)
    if optimum and (in_penalty or _cancels(data, optimum.predictor.basis_coefficients)):
        return PrecisionLoss(_outlier(data, _distances(data)), in_penalty)
    if data.hidden_rank:
        return PrecisionLoss(None)
    if data.factor.redundant and data.rows > data.factor.rank:
        distances = _distances(data)
        if (outlier := _outlier(data, distances)) and _hides_terms(setup, distances):
            return PrecisionLoss(outlier)
    return None


def _outweighs_penalty(data: DesignMatrix) -> bool:
    """Whether rounding in how redundant terms depend on the rest may have changed the answer.

    In a huge term that rounding is itself large, and the penalty takes it for a cheap way to fit.
    """
    if not (data.ridge and data.factor.redundant) or data.standardises or simply_redundant(data):
        return False
    if data.basis.degree == 1 and not data.basis.anchored:
        return False
    if not EPSILON * np.abs(data.X).max() ** data.basis.degree > 1e-6 * data.ridge**0.5:
        return False
    # Terms that are redundant only for lack of points have no such relation to get wrong.
    return data.factor.rank < len(np.unique(data.X[:_DISTINCT_ROWS], axis=0))


def _cancels(data: DesignMatrix, coefficients: Floats) -> bool:
    """Whether some prediction is a small difference between huge terms."""
    spread = data.y_spread
    rounding = EPSILON / _TOLERANCE * np.abs(coefficients)
    if rounding @ np.sqrt(data.gram.diagonal()[: data.size]) <= spread:
        return False
    return any(
        (rounding @ np.abs(terms) > np.maximum(spread, np.abs(coefficients @ terms))).any()
        for terms in (block[: data.size] for _, block in data.blocks())
    )


def _distances(data: DesignMatrix) -> Floats:
    """Of each value from its feature's median, in units of the typical distance."""
    distances = np.empty(data.X.shape, order="F")
    for column, away in zip(data.X.T, distances.T, strict=True):
        checkpoint()
        np.abs(column - np.quantile(column, 0.5, method="lower"), out=away)
        if away.any():
            away /= np.quantile(away[away > 0], 0.5, method="lower")
    return distances


def _outlier(data: DesignMatrix, distances: Floats) -> tuple[int, float] | None:
    row, feature = divmod(int(distances.argmax()), distances.shape[1])
    return (feature, float(data.X[row, feature])) if distances[row, feature] > _FAR_OUT else None


def _hides_terms(setup: FitSetup, distances: Floats) -> bool:
    """Whether terms only look redundant because the far rows drown out the rest."""
    data, near = setup.design, distances.max(axis=1) <= _FAR_OUT
    if not near.any():
        return False
    rest = DesignMatrix(
        data.X[near], data.y[near], setup.settings, data.classes, data.ridge, may_anchor=True
    )
    rank = rest.factor.rank
    if data.basis.features == 1:  # each further value of a lone feature settles one more term
        rank += len(np.unique(data.X[~near]))
    return rank > data.factor.rank
