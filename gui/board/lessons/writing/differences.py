"""The keys of a stage, or of its answer, that turn one board into another."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from engine.data.table import Column, Table
from engine.errors import InputError
from engine.types import Floats
from gui.board import edits
from gui.board.board import Board
from gui.board.formats.board_format import board_to_dict
from gui.board.leaving_out import left_out_rows
from gui.board.lessons import boards
from gui.board.lessons.entries import Entries
from gui.board.lessons.writing.sections import Values

MAX_MOVED = 100
MAX_ADDED = 1_000


def same_column(one: Column, other: Column) -> bool:
    return (one.name, one.kind, one.labels) == (other.name, other.kind, other.labels) and (
        one.values is other.values or np.array_equal(one.values, other.values, equal_nan=True)
    )


def holds(table: Table, part: Table) -> bool:
    """Whether `part` is some of the table's columns."""
    return np.array_equal(table.row_ids, part.row_ids) and all(
        column.name in table.names and same_column(column, table[column.name])
        for column in part.columns
    )


def same_board(one: Board, other: Board) -> bool:
    """The notation does not count, since it is the reader's or the lesson's."""
    seen = replace(one, table=other.table).with_display(notation=other.display.notation)
    return seen == other and one.table.names == other.table.names and holds(one.table, other.table)


def plain(board: Board) -> dict[str, Any]:
    """The keys of a saved board, without its table."""
    values = board_to_dict(replace(board, table=Table(())))
    del values["table"]
    return values


def keys_between(old: Board, new: Board) -> dict[str, Any]:
    """Keys cannot say everything, so check what they make. Raises InputError."""
    keys: dict[str, Any] = {}
    # Each kind of change may bring others with it, so the next is found from its result.
    for difference in _DIFFERENCES:
        if found := {key: value for key, value in difference(old, new) if value != {}}:
            keys |= found
            old = changed(old, found)
    return keys


def answer_keys(start: Board, end: Board) -> dict[str, Any]:
    """Raises InputError unless they lead to the same fit."""
    is_same_data = (start.title, start.drawn) == (end.title, end.drawn)
    if is_same_data and {*end.roles.columns} <= {*start.table.names}:
        keys = keys_between(start, end)
        if _same_fit(changed(start, keys), end):
            return keys
    raise InputError(
        "Show me cannot repeat that. It can move, add and remove points, and change the settings "
        "and the views.",
        "It cannot load other data, change the split, or edit a column that is not on an axis.",
    )


def changed(board: Board, keys: Values) -> Board:
    return boards.changed(board, Entries(keys, boards.CHANGES))


def _same_fit(one: Board, other: Board) -> bool:
    def cells(board: Board) -> Floats:
        return np.sort([board.table[name].values for name in other.roles.columns])

    return (
        one.question.without_rows == other.question.without_rows
        and len(one.table) == len(other.table)
        and np.allclose(cells(one), cells(other), rtol=1e-9, atol=0, equal_nan=True)
    )


_Keys = Iterator[tuple[str, Any]]


def _between(old: Values, new: Values) -> dict[str, Any]:
    differing = (key for key in {**old, **new} if old.get(key) != new.get(key))
    return {key: new.get(key, boards.DEFAULT) for key in differing}


def _roles(old: Board, new: Board) -> _Keys:
    yield "roles", _between(plain(old)["roles"], plain(new)["roles"])


def _settings(old: Board, new: Board) -> _Keys:
    differing = _between(plain(old)["settings"], plain(new)["settings"])
    if {"model", "degree", "intercept"} & {*differing}:  # these may reset the start and the solver
        own = plain(new)["settings"]
        differing |= {key: own[key] for key in ("solver", "start") if key in own}
    yield "settings", differing


def _race(old: Board, new: Board) -> _Keys:
    if old.pinned != new.pinned:
        own = plain(new)
        rival = new.pinned and _between(own["settings"], own["pinned"])
        yield "race", "none" if rival is None else rival or {"solver": new.settings.solver}


def _display(old: Board, new: Board) -> _Keys:
    differing = _between(plain(old)["display"], plain(new)["display"])
    if "shown" in differing:
        yield "show", differing.pop("shown")
    yield "display", {k: v for k, v in differing.items() if k not in ("notation", "controls")}


def _recipe(old: Board, new: Board) -> _Keys:
    if old.recipe and new.recipe:
        yield "recipe", _between(asdict(old.recipe), asdict(new.recipe))


def _points(old: Board, new: Board) -> _Keys:
    """A point that `move` cannot take to its place is removed, and added there."""
    before, after, roles = old.table, new.table, new.roles
    if before is after:
        return
    _, was, now = np.intersect1d(before.row_ids, after.row_ids, return_indices=True)
    axes = roles.across, roles.vertical
    is_moved, is_replaced = np.zeros((2, len(was)), dtype=bool)
    for name in {*axes, *roles.columns} & {*before.names}:
        one, other = before[name].values[was], after[name].values[now]
        differs = (one != other) & ~(np.isnan(one) & np.isnan(other))
        is_moved, is_replaced = is_moved | differs, is_replaced | (differs & (name not in axes))
    is_replaced |= is_moved & (np.count_nonzero(is_moved) > MAX_MOVED)
    is_moved &= ~is_replaced
    added = np.setdiff1d(np.arange(len(after)), now[~is_replaced])
    if len(added) > MAX_ADDED:
        return
    if is_moved.any():
        x, y = (after[name].values[now[is_moved]].tolist() for name in axes)
        yield "move", [*map(list, zip((was[is_moved] + 1).tolist(), x, y, strict=True))]
    if len(removed := np.setdiff1d(np.arange(len(before)), was[~is_replaced])):
        yield "remove", (removed + 1).tolist()
    if len(added):
        target = [after[roles.target].values[added]] * new.is_plane
        yield "add", np.column_stack([*edits.positions(new, added), *target]).tolist()


def _left_out(old: Board, new: Board) -> _Keys:
    if not np.array_equal(left_out_rows(old), rows := left_out_rows(new)):
        yield "leave_out", (rows + 1).tolist()


_DIFFERENCES: tuple[Callable[[Board, Board], _Keys], ...] = (
    *(_roles, _settings, _race, _display),
    *(_recipe, _points, _left_out),
)
