"""k-nearest-neighbour prediction."""

import math
import time
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import feature_rows, require_finite
from engine.comparisons.points import checked_points
from engine.errors import InputError
from engine.progress import checkpoint, monitored
from engine.types import Floats, Indices, Monitor

_TREE_ROWS = 300_000
_BLOCK_SECONDS = 0.005
_BLOCK_CELLS = 100_000  # neighbours held at once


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

    from scipy.spatial import KDTree

    # One power of two for all features keeps the squared distances in range and the ties exact.
    _, power = np.frexp(max(np.abs(rows).max(), np.abs(queries).max(initial=0.0)))
    kept = _first_copies(rows, k)
    queries = np.ldexp(queries, -power)
    prediction = np.empty((len(ks), len(queries)))
    # A search takes from a microsecond to many milliseconds, so the clock sizes the blocks.
    start, block = 0, 4
    with monitored(monitor):
        # Building a tree cannot be cancelled, so a very large table gets several.
        trees = []
        for part in np.array_split(kept, min(len(kept) // _TREE_ROWS + 1, len(kept) // k)):
            checkpoint()
            tree = KDTree(np.ldexp(rows[part], -power), balanced_tree=False, compact_nodes=False)
            trees.append((tree, part))
        while start < len(queries):
            checkpoint(start / len(queries))
            span, began = slice(start, start + block), time.perf_counter()
            votes = target[_nearest_of_all(trees, queries[span], k)]
            prediction[:, span] = [votes[:, :each].mean(axis=1) for each in ks]
            quick = time.perf_counter() - began < _BLOCK_SECONDS
            start += block
            block = min(2 * block, _BLOCK_CELLS // k + 1) if quick else block // 2 + 1
    return prediction


def winning_share(k: int, threshold: float) -> float:
    """A level half way between the greatest vote that loses and the least that wins."""
    return (math.ceil(k * threshold - 1e-9) - 0.5) / k


def _first_copies(rows: Floats, k: int) -> Indices:
    """Leave out all but the first k copies of a point: they can never be chosen, only tie."""
    first = np.sort(rows[:, 0])
    if not (first[k:] == first[:-k]).any():
        return np.arange(len(rows))
    order = np.lexsort(rows.T)
    ordered = rows[order]
    surplus = (ordered[k:] == ordered[:-k]).all(axis=1)
    return np.delete(np.arange(len(rows)), order[k:][surplus])


def _nearest_of_all(trees: list[tuple[Any, Indices]], queries: Floats, k: int) -> Indices:
    """Each tree comes with the rows that it holds."""
    answers = [(_nearest(tree, queries, k, k + 1), rows) for tree, rows in trees]
    found = np.hstack([rows[places] for (places, _), rows in answers])
    if len(trees) == 1:
        return found
    order = np.lexsort((found, np.hstack([distances for (_, distances), _ in answers])))
    return np.take_along_axis(found, order[:, :k], axis=1)


def _nearest(tree: Any, queries: Floats, k: int, reach: int) -> tuple[Indices, Floats]:
    """Look at `reach` points, and further wherever a tie for the last place runs past them."""
    distances, found = tree.query(queries, reach)
    nearest: Indices = found[:, :k].copy()
    tied = (distances[:, 1 : k + 1] == distances[:, :k]).any(axis=1)
    open_ended = distances[:, -1] == distances[:, k - 1]
    settled = tied & ~open_ended
    order = np.lexsort((found[settled], distances[settled]))
    nearest[settled] = np.take_along_axis(found[settled], order[:, :k], axis=1)
    if open_ended.any():
        nearest[open_ended] = _nearest(tree, queries[open_ended], k, 2 * reach)[0]
    return nearest, distances[:, :k]
