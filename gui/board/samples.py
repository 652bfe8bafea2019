"""The samples that have been drawn for a board so far, with their fits."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.statistics.refits import Refits
from engine.types import Floats
from gui.board.board import Board
from gui.board.edits import positions
from gui.board.points import MAX_MARKERS
from gui.board.sample_sources import Source

_MOST_DRAWN_AGAIN = 20_000  # rows; drawing a larger sample again would take more than a frame


@dataclass(frozen=True, eq=False)
class Samples:
    source: Source
    fits: Refits
    low: Floats  # the ends of each sample's 95% intervals
    high: Floats

    def __len__(self) -> int:
        return len(self.fits)

    @cached_property
    def are_alike(self) -> bool:
        """Whether only rounding tells the fits apart."""
        found = self.fits.basis_coefficients[self.fits.found]
        return len(found) > 1 and bool(np.ptp(found, axis=0).max() <= 1e-12 * np.abs(found).max())


def drawn(source: Source, earlier: Refits | None, count: int, seconds: float) -> Samples:
    """Add fits until there are `count`, or until the time is used up. It always adds some."""
    parts, deadline = [earlier] if earlier else [], time.monotonic() + seconds
    done, size = len(earlier or ()), source.refitter.batch_size(source.size)
    while done < count:
        parts.append(source.fit(done, min(size, count - done)))
        done += len(parts[-1])
        if time.monotonic() > deadline:
            break
    fits = Refits.joined(parts)
    return Samples(source, fits, *fits.intervals())


def shown_parameter(board: Board) -> int:
    """The engine's index of the coefficient that the views follow."""
    chosen, size = board.display.sample.parameter, board.parameter_count
    if chosen < 0 and board.settings.intercept:
        return size - 1
    return chosen if 0 <= chosen < size - board.settings.intercept else 0


def with_options(board: Board, **changes: object) -> Board:
    return board.with_display(sample=replace(board.display.sample, **changes))  # type: ignore[arg-type]


class SamplePoints(NamedTuple):
    """One sample on the data plot."""

    x: Floats
    y: Floats
    classes: Floats | None  # where the plot has no axis for them
    repeats: Floats | None  # where they lie on the data's own points: how often each was drawn


@np.errstate(all="ignore")
def points_of_sample(board: Board, source: Source, sample: int) -> SamplePoints | None:
    """None if they are too many to draw."""
    if source.size > _MOST_DRAWN_AGAIN or len(source.solution.sample.y) > MAX_MARKERS:
        return None
    table, rows, targets, counts = source.rows(sample)
    if board.roles.trials:  # a row is drawn once, at its share of successes
        rows, which = np.unique(rows, return_inverse=True)
        weights = np.ones(len(which)) if counts is None else counts
        targets, counts = np.bincount(which, weights * targets) / np.bincount(which, weights), None
    elif len(rows) > MAX_MARKERS:
        pairs = np.unique(np.column_stack([rows, targets]), axis=0)[:MAX_MARKERS]
        rows, targets = pairs[:, 0].astype(np.intp), pairs[:, 1]
    if counts is not None and board.roles.weights:
        counts = np.maximum(np.round(counts / table[board.roles.weights].values[rows]), 1)
    x, y = positions(replace(board, table=table), rows)
    if board.is_plane:
        has_classes = board.has_classes and not board.roles.trials and counts is None
        if table is board.table and counts is None:
            counts = np.ones(len(rows))
        return SamplePoints(x, y, targets if has_classes else None, counts)
    y = targets if board.shows_fitted_target else board.roles.response.invert(targets)
    return SamplePoints(x, y, None, counts)
