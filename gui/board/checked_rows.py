"""The rows of a solved board as the Check views take them: one entry for each marker."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.data.table import Sample
from engine.types import Floats, Indices, Mask
from gui.board.leaving_out import left_out_rows
from gui.board.points import marks_of
from gui.board.solution import Solution


class Use(IntEnum):
    FITTED = 0
    HELD_OUT = 1
    LEFT_OUT = 2


@dataclass(frozen=True, eq=False)
class CheckedRows:
    X: Floats
    y: Floats  # with trials, the share of successes
    rows: Indices
    counts: Floats
    use: Indices

    def __getitem__(self, which: Mask | Indices) -> "CheckedRows":
        return CheckedRows(*(values[which] for values in vars(self).values()))


def rows_of(sample: Sample, use: Use = Use.FITTED) -> CheckedRows:
    """The successes and the failures of a row of trials become one entry."""
    X, y, rows, counts = sample.X, sample.y, sample.rows, sample.counts
    if counts is not None and (rows[1:] == rows[:-1]).any():
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        successes, counts = np.add.reduceat(counts * y, starts), np.add.reduceat(counts, starts)
        X, y, rows = X[starts], successes / counts, rows[starts]
    counts = np.ones(len(y)) if counts is None else counts
    return CheckedRows(X, y, rows, counts, np.full(len(y), use))


def all_rows(solution: Solution) -> CheckedRows:
    """Those that are fitted, then those that are held out, then those that are left out."""
    parts = [rows_of(solution.sample)]
    if solution.test is not None:
        parts.append(rows_of(solution.test, Use.HELD_OUT))
    if solution.board.left_out:
        marks = marks_of(solution.board, left_out_rows(solution.board))
        marks = marks[marks.complete & ~np.isnan(marks.x)]
        parts.append(rows_of(Sample(marks.X, marks.target, marks.rows), Use.LEFT_OUT))
    if len(parts) == 1:
        return parts[0]
    return CheckedRows(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))
