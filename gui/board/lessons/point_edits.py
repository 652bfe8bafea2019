"""How many points were moved, added and removed between one table and another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Table

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, with well-mixed bits


class PointEdits(NamedTuple):
    moved: int = 0
    added: int = 0
    removed: int = 0


def point_edits(old: Table, new: Table) -> PointEdits:
    """Rows are matched by their cells, so erasing a point and placing another is one move."""
    if old is new:
        return PointEdits()
    names = [c.name for c in old.columns if c.has_values and c.name in new.names]
    before, after = _row_hashes(old, names), _row_hashes(new, names)
    if len(before) == len(after):  # most rows are still in their places, and need no sorting
        differ = before != after
        before, after = before[differ], after[differ]
    _, row = np.unique(np.concatenate([before, after]), return_inverse=True)
    gain = np.bincount(row, np.repeat([-1, 1], [len(before), len(after)]))
    gone, come = int(-gain[gain < 0].sum()), int(gain[gain > 0].sum())
    moved = min(gone, come)
    return PointEdits(moved, come - moved, gone - moved)


def _row_hashes(table: Table, names: list[str]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(table), np.uint64)
    for name in names:
        values = table[name].values
        hashes ^= np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
        for _ in range(2):
            hashes = (hashes ^ (hashes >> np.uint64(32))) * _MULTIPLIER
    return hashes
