"""k-nearest-neighbour prediction."""

import math
from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import feature_rows, require_finite
from engine.comparisons.neighbour_search import nearest_rows, suits_a_tree
from engine.comparisons.points import checked_points
from engine.errors import InputError
from engine.numerics.factorisation import column_norms
from engine.progress import monitored
from engine.types import Floats, Monitor


def shared_targets(X: Floats, y: Floats) -> Floats:
    """Each y as the mean over the points at exactly its place.

    With categories or counts, many points share a place. Their order must not decide the vote.
    """
    _, place, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    return np.asarray(np.bincount(place, y) / counts)[place]


def knn_predict(
    X: ArrayLike, y: ArrayLike, X_new: ArrayLike, k: int = 5, monitor: Monitor | None = None
) -> Floats:
    """The mean y of the k nearest points; for classes 0 and 1, the share of class 1.

    Distance is Euclidean, in the data's own units. Of points equally far, earlier rows come first.
    """
    return np.asarray(knn_predict_each(X, y, X_new, [k], monitor)[0])


def knn_predict_each(
    X: ArrayLike, y: ArrayLike, X_new: ArrayLike, ks: Sequence[int], monitor: Monitor | None = None
) -> Floats:
    """As `knn_predict`, with a row for each k. One search serves them all."""
    rows, target = checked_points(X, y, classes=False)
    queries = feature_rows(X_new, rows.shape[1])
    require_finite(queries, "X_new")
    for k in ks:
        if not isinstance(k, Integral) or k < 1:
            raise InputError(f"k cannot be {k!r}.", "Choose a whole number from 1 up.")
    if (k := max(ks)) > len(rows):
        raise InputError(
            f"KNN cannot average {k:,} neighbours when the points number only {len(rows):,}.",
            "Lower k or add points.",
        )
    prediction = np.empty((len(ks), len(queries)))
    with monitored(monitor):
        for span, nearest in nearest_rows(rows, queries, k):
            votes = target[nearest]
            prediction[:, span] = [votes[:, :each].mean(axis=1) for each in ks]
    return prediction


def with_held_features_merged(X: Floats, X_new: Floats) -> tuple[Floats, Floats]:
    """Fewer columns with the same distances, where many features never change in X_new.

    Those features add a fixed amount to each point's squared distance, as one feature would.
    """
    held = (X_new == X_new[:1]).all(axis=0)
    if suits_a_tree(X) or not (len(X_new) and held.any()):
        return X, X_new
    away = column_norms((X[:, held] - X_new[0, held]).T)
    return np.c_[X[:, ~held], away], np.c_[X_new[:, ~held], np.zeros(len(X_new))]


def winning_share(k: int, threshold: float) -> float:
    """A level half way between the greatest vote that loses and the least that wins."""
    return (math.ceil(k * threshold - 1e-9) - 0.5) / k
