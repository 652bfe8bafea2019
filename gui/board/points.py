"""The points that are drawn: all of them, or a thinned set that every view shares."""

from dataclasses import dataclass

import numpy as np

from engine.geometry.curves import Section
from engine.types import Floats, Indices, Mask, Span
from gui.board.board import Board
from gui.board.edits import held_values, positions
from gui.board.thinning import thin
from gui.board.zoom import stretched

MAX_MARKERS = 1_200


@dataclass(frozen=True, eq=False)
class Marks:
    """Some rows of the table, and where they are on the data plot."""

    rows: Indices
    x: Floats
    y: Floats
    X: Floats
    target: Floats
    held_out: Mask

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Mask | Indices) -> "Marks":
        fields = (self.rows, self.x, self.y, self.X, self.target, self.held_out)
        return Marks(*(values[which] for values in fields))  # type: ignore[arg-type]

    @property
    def complete(self) -> Mask:
        return np.asarray(~(np.isnan(self.target) | np.isnan(self.X).any(axis=1)))


@dataclass(frozen=True, eq=False)
class Points:
    drawn: Marks
    fitted: Marks  # those of `drawn` that the fit uses
    section: Section
    density: Indices | None  # counts by (class, y, x) over `extent`, when thinned
    extent: tuple[Span, Span]


def points_key(board: Board) -> tuple[object, ...]:
    """What `points_of` depends on."""
    view = board.view if len(board.table) > MAX_MARKERS else None
    return board.table, board.roles, board.split, board.display.held, view


def marks_of(board: Board, rows: Indices) -> Marks:
    table, roles = board.table, board.roles
    out = board.held_out(rows)
    X = np.stack([table[name].values[rows] for name in roles.features]).T
    return Marks(rows, *positions(board, rows), X, table[roles.target].values[rows], out)


def points_of(board: Board) -> Points:
    roles = board.roles
    # The plot may show more than it must, to keep its axes to one scale.
    extent = stretched(board.view[0], 1.5), stretched(board.view[1], 1.5)
    if len(board.table) <= MAX_MARKERS:
        rows, density = np.arange(len(board.table)), None
    else:
        classes = board.table[roles.target].values if board.has_classes else None
        thinned = thin(*positions(board), classes, extent, MAX_MARKERS)
        rows, density = thinned.rows, thinned.counts
    marks = marks_of(board, rows)
    drawn = marks[~(np.isnan(marks.x) | np.isnan(marks.y))]
    held = held_values(board)
    section = Section(
        tuple(held.get(name, 0.0) for name in roles.features),
        roles.features.index(roles.across),
        roles.features.index(roles.vertical) if roles.is_plane else None,
    )
    return Points(drawn, drawn[drawn.complete & ~drawn.held_out], section, density, extent)
