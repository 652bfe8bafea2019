"""Choosing which points to draw when there are too many to see. Fits always use them all."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from engine.types import Floats, Indices, Span

GRID = (128, 96)
_BLOCK = 50_000


@dataclass(frozen=True, eq=False)
class Thinned:
    rows: Indices
    counts: Indices  # points in each (class, y, x) cell; the last class is "none"


def evenly(count: int, limit: int) -> Indices:
    """At most `limit` of the indices below `count`, with the first and the last."""
    if count <= limit:
        return np.arange(count)
    return np.linspace(0, count - 1, limit).astype(np.intp)


def thin(
    x: Floats,
    y: Floats,
    classes: Floats | None,
    view: tuple[Span, Span],
    limit: int,
    count: int = 2,
) -> Thinned:
    """Keep a point of each of `count` classes in each grid cell, so that outliers survive."""
    width, height = GRID[0] + 2, GRID[1] + 2  # a border cell collects what is out of view
    counts = np.zeros((count + 1) * width * height, dtype=np.intp)
    earliest = np.full(len(counts), len(x))
    # In blocks that stay in the cache, and from the end so that the earliest row is written last.
    for start in reversed(range(0, len(x), _BLOCK)):
        some = slice(start, start + _BLOCK)
        kinds = np.fmin(count if classes is None else classes[some], float(count)).astype(np.int32)
        cells = (kinds * height + _cell(y[some], view[1], GRID[1])) * width
        cells = (cells + _cell(x[some], view[0], GRID[0])).astype(np.intp)
        counts += np.bincount(cells, minlength=len(counts))
        earliest[cells[::-1]] = np.arange(start, start + len(cells))[::-1]
    grid = earliest.reshape(count + 1, height, width)[:, 1:-1, 1:-1]
    for _ in range(4):  # merge cells in fours until few enough are occupied
        if np.count_nonzero(grid < len(x)) > limit:
            grid = np.minimum(grid[:, ::2], grid[:, 1::2])
            grid = np.minimum(grid[..., ::2], grid[..., 1::2])
    rows = grid[grid < len(x)]
    # The newest points are the ones that the user has just placed and expects to see.
    newest = np.arange(max(0, len(x) - 20), len(x))
    return Thinned(
        np.union1d(rows, newest), counts.reshape(count + 1, height, width)[:, 1:-1, 1:-1]
    )


def distinct_positions(values: Floats, span: Span, slots: int) -> Indices:
    """One index for each occupied slot along an axis."""
    first = np.full(slots + 2, -1)
    first[_cell(values, span, slots)[::-1]] = np.arange(len(values))[::-1]
    return first[first >= 0]


def coincident(x: Floats, y: Floats) -> list[tuple[float, float, int]]:
    """The places that several points share exactly, each with how many."""
    places = Counter(zip(x.tolist(), y.tolist(), strict=True))
    return [(*place, count) for place, count in places.items() if count > 1]


def _cell(values: Floats, span: Span, count: int) -> "np.ndarray[tuple[int], np.dtype[np.int32]]":
    with np.errstate(over="ignore"):
        position = (values - span[0]) * (count / (span[1] - span[0]))
    position += 1.0
    # fmax sends an empty cell to the border too.
    np.fmin(np.fmax(position, 0.0, out=position), count + 1.0, out=position)
    return position.astype(np.int32)
