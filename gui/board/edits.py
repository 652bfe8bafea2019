"""Edits to the points and the axes. Each takes a board and returns a new one."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.data.table import Kind
from engine.types import Floats, Indices, Span
from gui.board.board import Board
from gui.board.zoom import stretched


def held_values(board: Board) -> dict[str, float]:
    """Where the features that are off the axes are held."""
    chosen = board.display.held
    return {
        name: chosen[name] if name in chosen else mean_of_filled(board.table[name].values)
        for name in board.roles.off_axis
    }


def positions(board: Board, rows: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
    """Rows' places on the plot. Under a sigmoid, a point with no class waits half way up."""
    y = board.table[board.roles.vertical].values[rows]
    if board.has_class_axis:
        y = np.where(np.isnan(y), 0.5, y)
    return board.table[board.roles.across].values[rows], y


def added(board: Board, x: ArrayLike, y: ArrayLike, value: float) -> Board:
    """Add points. `value` is their class or height where the plot has no axis for it."""
    cells = {**_cells(board, held_values(board)), board.roles.target: value, **_placed(board, x, y)}
    return replace(board, table=board.table.with_new_rows(np.size(x), cells))


def moved(board: Board, rows: Indices, dx: float, dy: float) -> Board:
    x, y = positions(board, rows)
    cells = _placed(board, x + dx, y + dy)
    if dy == 0:
        del cells[board.roles.vertical]
    return replace(board, table=board.table.with_cells(rows, cells))


def deleted(board: Board, rows: ArrayLike) -> Board:
    return replace(board, table=board.table.without_rows(rows))


def cleared(board: Board) -> Board:
    empty = deleted(board, np.arange(len(board.table)))
    empty = empty.with_settings(scale=False) if board.drawn and board.recipe else empty
    return replace(empty, recipe=None, title="", credit="")


def flipped(board: Board, rows: Indices, value: float) -> Board:
    """Swap classes. A point with no class, or with a height for a target, takes `value`."""
    old = board.table[board.roles.target].values[rows]
    new = np.where(np.isnan(old), value, 1 - old) if board.has_classes else value
    return replace(board, table=board.table.with_cells(rows, {board.roles.target: new}))


def panned(board: Board, dx: float, dy: float) -> Board:
    (left, right), (bottom, top) = board.view
    return looking_at(board, (left + dx, right + dx), (bottom + dy, top + dy))


def zoomed(board: Board, factor: float, about: tuple[float, float]) -> Board:
    x, y = about
    return looking_at(
        board, stretched(board.view[0], factor, x), stretched(board.view[1], factor, y)
    )


def looking_at(board: Board, across: Span, up: Span) -> Board:
    """An axis of probabilities always runs from 0 to 1."""
    if board.has_class_axis:
        return board.with_ranges({board.roles.across: across})
    return board.with_ranges({board.roles.across: across, board.roles.vertical: up})


def without_columns(board: Board, names: Collection[str]) -> Board:
    """Delete columns that the fit does not use, and all else that the board knows of them."""
    roles, display = board.roles, board.display
    up, label = (None if name in names else name for name in (roles.up, roles.label))
    board = replace(board, table=board.table.without_columns(names)).with_roles(up=up, label=label)
    return board.with_display(
        ranges={name: span for name, span in display.ranges.items() if name not in names},
        held={name: value for name, value in display.held.items() if name not in names},
    )


def _placed(board: Board, x: ArrayLike, y: ArrayLike) -> dict[str, ArrayLike]:
    return _cells(board, {board.roles.across: x, board.roles.vertical: y})


def _cells(board: Board, values: Mapping[str, ArrayLike]) -> dict[str, ArrayLike]:
    """In a column of classes, a value snaps to the nearer class."""
    return {
        name: (np.asarray(at) >= 0.5).astype(float) if board.table[name].kind is Kind.CLASS else at
        for name, at in values.items()
    }


def mean_of_filled(values: Floats) -> float:
    """The mean of the cells that are filled, or 0."""
    filled = values[~np.isnan(values)]
    return float(filled.mean()) if len(filled) else 0.0
