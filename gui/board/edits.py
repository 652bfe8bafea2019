"""Edits to the points and the axes. Each takes a board and returns a new one."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.data.table import Kind
from engine.geometry.section import level_gap, nearest_level
from engine.types import Floats, Indices, Span
from gui.board.board import Board
from gui.board.groups import CANVAS_LABELS, groups
from gui.board.leaving_out import with_rows_changed
from gui.board.zoom import stretched

JITTER = 0.26  # of the gap between two levels, to either side
_SIDE_STEPS = 1.5098, 1.2361  # whose multiples spread evenly, and differently on the two axes


def held_values(board: Board) -> dict[str, float]:
    """Where the features that are off the axes are held: at first the mean, or the reference."""
    held = {}
    for name in board.roles.off_axis:
        chosen, levels = board.display.held.get(name), board.coding.levels.get(name)
        if levels:
            held[name] = chosen if chosen is not None and chosen in levels else levels[0]
        else:
            held[name] = _mean(board, name) if chosen is None else chosen
    return held


def _mean(board: Board, name: str) -> float:
    """Over the points that are shown, and on the scale on which the column is fitted."""
    roles, scale = board.roles, board.roles.scale_of(name)
    column, included = scale.of(board.table), roles.included(board.table)
    if included is None:
        return float(scale.invert(column.mean))
    values = column.values
    counts = board.table[roles.weights].values if roles.weights else np.ones(len(values))
    used = included & (counts > 0) & ~np.isnan(values)
    return float(scale.invert(np.average(values[used], weights=counts[used]) if used.any() else 0))


@np.errstate(all="ignore")
def positions(board: Board, rows: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
    """Rows' places on the plot; NaN for those that a condition leaves out.

    Under a sigmoid, a point with no class waits half way up.
    """
    roles = board.roles
    x, y = _along(board, roles.across, rows), _along(board, roles.vertical, rows)
    if board.has_class_axis:
        y = y / board.table[roles.trials].values[rows] if roles.trials else y
        y = np.where(np.isnan(y), 0.5, y)
    included = roles.included(board.table, rows)
    return x if included is None else np.where(included, x, np.nan), y


def _along(board: Board, name: str, rows: Indices | slice) -> Floats:
    """On a category, points are moved a little to the side, so that they do not hide each other."""
    values = board.scale(name).of(board.table).values[rows]
    if not (levels := board.coding.levels.get(name)):
        return values
    step = _SIDE_STEPS[name == board.roles.across]
    return np.asarray(
        values + JITTER * level_gap(levels) * (board.table.row_ids[rows] * step % 2 - 1)
    )


def added(board: Board, x: ArrayLike, y: ArrayLike, value: float, group: int = 0) -> Board:
    """Add points. `value` is their class or height where the plot has no axis for it."""
    roles, table = board.roles, board.table
    cells: dict[str, ArrayLike] = {}
    for name in board.coding.levels:
        if not table[name].labels:  # every row was deleted, and the levels went with them
            table = table.with_column(replace(table[name], labels=CANVAS_LABELS[:1]))
    if (included := roles.included(table)) is not None and included.any():
        like = included.argmax()  # so that the new points meet the conditions too
        cells = {each.column: table[each.column].values[like] for each in roles.where}
    cells |= {**_cells(board, held_values(board)), roles.target: value}
    if roles.group and (levels := groups(board)):
        cells[roles.group] = levels[group % len(levels)]
    if roles.weights:
        cells[roles.weights] = 1.0
    return replace(board, table=table.with_new_rows(np.size(x), cells | _placed(board, x, y, 1.0)))


def moved(board: Board, rows: Indices, dx: float, dy: float) -> Board:
    roles, (x, y) = board.roles, positions(board, rows)
    trials = board.table[roles.trials].values[rows] if roles.trials else 1.0
    cells = _placed(board, x + dx, y + dy, trials)
    shown = ~(np.isnan(x) | np.isnan(y))
    changed = {
        name: np.where(shown, cells[name], board.table[name].values[rows])
        for name, distance in ((roles.across, dx), (roles.vertical, dy))
        if distance
    }
    return replace(board, table=board.table.with_cells(rows, changed))


def snapped(board: Board, rows: Indices, decimals: tuple[int, int]) -> Board:
    """Round the rows' places on the plot, on each axis that is one of numbers."""
    x, y = positions(board, rows)
    cells = _placed(board, np.round(x, decimals[0]) + 0.0, np.round(y, decimals[1]) + 0.0, 1.0)
    shown = ~(np.isnan(x) | np.isnan(y))
    changed = {
        name: np.where(shown, cells[name], board.table[name].values[rows])
        for name in numeric_axes(board)
    }
    return replace(board, table=board.table.with_cells(rows, changed))


def numeric_axes(board: Board) -> list[str]:
    names = (board.roles.across, *[board.roles.vertical] * (not board.has_class_axis))
    return [name for name in names if name not in board.coding.levels]


def deleted(board: Board, rows: ArrayLike) -> Board:
    return with_rows_changed(board, lambda table: table.without_rows(rows))


def cleared(board: Board) -> Board:
    empty = deleted(board, np.arange(len(board.table)))
    empty = empty.with_settings(scale=False) if board.drawn and board.recipe else empty
    return replace(empty, recipe=None, title="", credit="")


def flipped(board: Board, rows: Indices, value: float) -> Board:
    """Swap classes. A point with no class, or with a height for a target, takes `value`."""
    roles, table = board.roles, board.table
    old, whole = (
        table[roles.target].values[rows],
        table[roles.trials].values[rows] if roles.trials else 1,
    )
    new = np.where(np.isnan(old), value, whole - old) if board.has_classes else value
    return replace(board, table=table.with_cells(rows, {roles.target: new}))


def regrouped(board: Board, rows: Indices, group: int) -> Board:
    levels = groups(board)
    cells = {board.roles.group or "": levels[group % len(levels)]}
    return replace(board, table=board.table.with_cells(rows, cells))


def panned(board: Board, dx: float, dy: float) -> Board:
    (left, right), (bottom, top) = board.view
    return looking_at(board, (left + dx, right + dx), (bottom + dy, top + dy))


def zoomed(board: Board, factor: float, about: tuple[float, float]) -> Board:
    x, y = about
    return looking_at(
        board, stretched(board.view[0], factor, x), stretched(board.view[1], factor, y)
    )


def looking_at(board: Board, across: Span, up: Span) -> Board:
    """An axis of probabilities always runs from 0 to 1, and that of a category over its levels."""
    spans = {board.roles.across: across} | (
        {} if board.has_class_axis else {board.roles.vertical: up}
    )
    free = {name: span for name, span in spans.items() if name not in board.coding.levels}
    return board.with_ranges({board.scale(name).name: span for name, span in free.items()})


def without_columns(board: Board, names: Collection[str]) -> Board:
    """Delete columns that the fit does not use, and all else that the board knows of them."""
    roles, display = board.roles, board.display
    gone = {role: None for role in ("up", "label", "group") if getattr(roles, role) in names}
    board = replace(board, table=board.table.without_columns(names)).with_roles(**gone)
    return board.with_display(
        ranges={name: span for name, span in display.ranges.items() if name not in names},
        held={name: value for name, value in display.held.items() if name not in names},
    )


def _placed(
    board: Board, x: ArrayLike, y: ArrayLike, trials: Floats | float
) -> dict[str, ArrayLike]:
    """The cells of points at these places."""
    roles, cells = board.roles, {}
    for name, places in ((roles.across, x), (roles.vertical, y)):
        levels = board.coding.levels.get(name)
        cells[name] = nearest_level(levels, places) if levels else board.scale(name).invert(places)
    if roles.trials and not board.is_plane:
        cells[roles.target] = np.round(np.clip(cells[roles.target], 0, 1) * trials)
    return _cells(board, cells)


def _cells(board: Board, values: Mapping[str, ArrayLike]) -> dict[str, ArrayLike]:
    """In a column of classes, a value snaps to the nearer class."""
    return {
        name: (np.asarray(at) >= 0.5).astype(float) if board.table[name].kind is Kind.CLASS else at
        for name, at in values.items()
    }
