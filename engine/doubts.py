"""Notice when rounding has spoilt a fit, so that it is never reported as converged."""

from dataclasses import dataclass

import numpy as np

from engine.design import Design
from engine.factor import EPSILON
from engine.progress import checkpoint
from engine.settings import Model
from engine.task import Task
from engine.types import Floats

_TOLERANCE = 1e-6  # of a prediction, or of the spread of y if that is larger
_FAR_OUT = 30  # times the typical distance from the median


@dataclass(frozen=True, slots=True)
class Doubt:
    outlier: tuple[int, float] | None  # the feature and value to blame, if there is one


def doubt(task: Task) -> Doubt | None:
    data, optimum = task.data, task.optimum
    if not data.factor.strained:
        return None
    if optimum and (optimum.doubtful or _cancels(data, optimum.predictor.weights)):
        return Doubt(_outlier(data, _distances(data)))
    if data.hidden_rank:
        return Doubt(None)
    if data.factor.redundant and data.rows > data.factor.rank:
        distances = _distances(data)
        if (outlier := _outlier(data, distances)) and _hides_terms(task, distances):
            return Doubt(outlier)
    return None


def _cancels(data: Design, weights: Floats) -> bool:
    """Whether some prediction is a small difference between huge terms."""
    spread = 1.0
    if data.model is Model.LINEAR:
        spread = np.ldexp((data.gram[-1, -1] / data.rows) ** 0.5, data.y_power)
    rounding = EPSILON / _TOLERANCE * np.abs(weights)
    if rounding @ np.sqrt(data.gram.diagonal()[: data.size]) <= spread:
        return False
    return any(
        (rounding @ np.abs(terms) > np.maximum(spread, np.abs(weights @ terms))).any()
        for terms in (block[: data.size] for _, block in data.blocks())
    )


def _distances(data: Design) -> Floats:
    """Of each value from its feature's median, in units of the typical distance."""
    distances = np.empty(data.X.shape, order="F")
    for column, away in zip(data.X.T, distances.T, strict=True):
        checkpoint()
        np.abs(column - np.quantile(column, 0.5, method="lower"), out=away)
        if away.any():
            away /= np.quantile(away[away > 0], 0.5, method="lower")
    return distances


def _outlier(data: Design, distances: Floats) -> tuple[int, float] | None:
    row, feature = divmod(int(distances.argmax()), distances.shape[1])
    return (feature, float(data.X[row, feature])) if distances[row, feature] > _FAR_OUT else None


def _hides_terms(task: Task, distances: Floats) -> bool:
    """Whether terms only look redundant because the far rows drown out the rest."""
    data, near = task.data, distances.max(axis=1) <= _FAR_OUT
    if not near.any():
        return False
    rest = Design(data.X[near], data.y[near], task.settings, may_anchor=True)
    rank = rest.factor.rank
    if data.basis.features == 1:  # each further value of a lone feature settles one more term
        rank += len(np.unique(data.X[~near]))
    return rank > data.factor.rank
