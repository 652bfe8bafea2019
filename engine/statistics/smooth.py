"""A smooth curve through a scatter of points: LOWESS, without its robustness steps."""

import numpy as np

from engine.types import Floats

SPAN = 2 / 3  # the share of the points that each local line is fitted to
MOST_POINTS = 200  # more are first averaged, in narrow bins


@np.errstate(all="ignore")
def smooth(x: Floats, y: Floats, counts: Floats, at: Floats) -> Floats:
    """At each place, the height of a line that is fitted to the nearest points.

    A point's weight falls with its distance d as (1 − d³)³, where d is 1 for the farthest of them.
    """
    low, width = x.min(), np.ptp(x) or 1.0
    x, at = (x - low) / width, (at - low) / width
    if len(x) > MOST_POINTS:
        x, y, counts = _binned(x, y, counts)
    offset = x - at[:, None]
    distance = np.abs(offset)
    order = np.argsort(distance, axis=1)
    enough = (np.cumsum(counts[order], axis=1) >= np.floor(SPAN * counts.sum())).argmax(axis=1)
    places = np.arange(len(at))
    reach = distance[places, order[places, enough]]
    # The nearest points always count, even where ties make them the farthest too.
    reach = np.maximum(reach, 1.001 * distance.min(axis=1) + 1e-12)
    near = np.minimum(distance / reach[:, None], 1.0)
    near = 1 - near * near * near
    weight = counts * near * near * near
    weight /= weight.sum(axis=1, keepdims=True)
    centre, height = np.vecdot(weight, offset), weight @ y
    offset -= centre[:, None]
    variance = np.vecdot(weight, offset**2)
    slope = np.where(variance > 1e-8 * reach**2, (weight * offset) @ y / variance, 0.0)
    return np.asarray(height - slope * centre)


def level_means(levels: Floats, y: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """What stands in for a smooth along a category: its levels, and the mean of y in each."""
    found, level = np.unique(levels, return_inverse=True)
    return found, np.bincount(level, counts * y) / np.bincount(level, counts)


def _binned(x: Floats, y: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """The means of runs of points that are next to each other in x. No run is long, or wide."""
    order, shares = np.argsort(x), np.linspace(0, 1, MOST_POINTS // 2, endpoint=False)
    starts = np.union1d(
        (shares * len(x)).astype(np.intp), np.searchsorted(x[order], shares * x.max())
    )
    xs, ys, totals = (np.add.reduceat(v[order], starts) for v in (counts * x, counts * y, counts))
    return xs / totals, ys / totals, totals
