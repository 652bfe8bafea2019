"""The points that are drawn: all of them, or a thinned set that every view shares."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.geometry.section import Section
from engine.types import Floats, Indices, Mask, Span
from gui.board.board import Board
from gui.board.edits import held_values, positions
from gui.board.groups import group_numbers, groups, has_own_lines
from gui.board.keys import Shown
from gui.board.leaving_out import is_left_out, left_out_rows
from gui.board.thinning import evenly, thin
from gui.board.zoom import stretched

MAX_MARKERS = 1_200
MAX_CROSSES = 200  # left-out rows that are drawn however the rest are thinned


@dataclass(frozen=True, eq=False)
class Marks:
    """Some rows of the table, and where they are on the data plot."""

    rows: Indices
    x: Floats
    y: Floats
    X: Floats  # their rows of the design
    target: Floats  # as it is fitted; with trials, the share of successes
    held_out: Mask
    left_out: Mask

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Mask | Indices) -> "Marks":
        if which.dtype == np.bool_ and which.all():
            return self
        fields = (self.rows, self.x, self.y, self.X, self.target, self.held_out, self.left_out)
        return Marks(*(values[which] for values in fields))  # type: ignore[arg-type]

    @cached_property
    def complete(self) -> Mask:
        return np.asarray(~(np.isnan(self.target) | np.isnan(self.X).any(axis=1)))

    @cached_property
    def is_fitted(self) -> Mask:
        return self.complete & ~self.held_out & ~self.left_out

    @property
    def outcomes(self) -> "Marks":
        """For trials: a mark of class 0 for each row with a failure, and of 1 for a success."""
        failed, passed = np.flatnonzero(self.target < 1), np.flatnonzero(self.target > 0)
        classes = np.repeat([0.0, 1.0], [len(failed), len(passed)])
        return replace(self[np.append(failed, passed)], target=classes)


@dataclass(frozen=True, eq=False)
class Points:
    drawn: Marks
    fitted: Marks  # those of `drawn` that the fit uses
    section: Section
    lines: Mapping[int, Section]  # by group, where each group has a line of its own
    density: Indices | None  # counts by (group or class, y, x) over `extent`, when thinned
    extent: tuple[Span, Span]

    @property
    def by_group(self) -> dict[int | None, Section]:
        """The key is None where there is one line for all."""
        return dict(self.lines.items()) if self.lines else {None: self.section}

    @property
    def sections(self) -> list[Section]:
        return list(self.by_group.values())


def points_key(board: Board) -> tuple[object, ...]:
    """What `points_of` depends on."""
    view = board.view if len(board.table) > MAX_MARKERS else None
    axes = board.shows(Shown.ORIGINAL_AXES), board.coding
    return board.table, board.roles, board.split, board.left_out, board.display.held, view, axes


@np.errstate(all="ignore")
def marks_of(board: Board, rows: Indices) -> Marks:
    table, roles = board.table, board.roles
    X = board.coding.encode({name: table[name].values[rows] for name in roles.features})
    target = roles.response.of(table).values[rows]
    if roles.weights:
        counts = table[roles.weights].values[rows]
        target = np.where(counts > 0, target / (counts if roles.trials else 1), np.nan)
    left_out = is_left_out(board, rows)
    held_out = board.held_out(rows) & ~left_out
    return Marks(rows, *positions(board, rows), X, target, held_out, left_out)


def points_of(board: Board) -> Points:
    roles = board.roles
    # The plot may show more than it must, to keep its axes to one scale.
    extent = stretched(board.view[0], 1.5), stretched(board.view[1], 1.5)
    if len(board.table) <= MAX_MARKERS:
        rows, density = np.arange(len(board.table)), None
    else:
        kinds, count = group_numbers(board), len(groups(board)) or 2
        if kinds is None and board.has_classes and not roles.trials:
            kinds = board.table[roles.target].values
        thinned = thin(*positions(board), kinds, extent, MAX_MARKERS, count)
        out = left_out_rows(board)
        rows, density = np.union1d(thinned.rows, out[evenly(len(out), MAX_CROSSES)]), thinned.counts
    marks = marks_of(board, rows)
    drawn = marks[~(np.isnan(marks.x) | np.isnan(marks.y))]
    fitted = drawn[drawn.is_fitted]
    held, lines = held_values(board), {}
    if roles.group and has_own_lines(board):
        present = board.coding.levels[roles.group]
        lines = {
            index: section_of(board, {**held, roles.group: level})
            for index, level in enumerate(groups(board))
            if level in present
        }
        held[roles.group] = present[0]
    fitted = fitted.outcomes if roles.trials else fitted
    return Points(drawn, fitted, section_of(board, held), lines, density, extent)


def section_of(board: Board, held: Mapping[str, float] | None = None) -> Section:
    roles, held = board.roles, held_values(board) if held is None else held
    return Section(
        tuple(held.get(name, 0.0) for name in roles.features),
        roles.features.index(roles.across),
        roles.features.index(roles.vertical) if roles.is_plane else None,
        None if board.is_plain else board.coding,
        () if board.is_plain else tuple(map(board.scale, roles.features)),
        None if board.shows_fitted_target or roles.is_plane else roles.response,
    )
