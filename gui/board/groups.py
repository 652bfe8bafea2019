"""Groups: the category that gives the points their colours, and each group its own line."""

from dataclasses import replace

import numpy as np

from engine.data.formula.variables import AS_CATEGORY, Variable
from engine.data.table import Column, Kind
from engine.types import Floats, Indices
from gui.board.board import Board

MAX_GROUPS = 12
CANVAS_GROUP, CANVAS_LABELS = "group", ("A", "B", "C", "D")


def levels_of(board: Board, name: str) -> tuple[float, ...]:
    """The groups that this column would make; none if they are too many to tell apart."""
    column, fitted = board.table[name], board.coding.levels.get(name)
    if fitted is None and name in board.roles.features:
        return ()
    if len(column.levels) <= MAX_GROUPS:
        return tuple(column.levels.tolist())  # so that each keeps its colour when others are empty
    return tuple(sorted(fitted)) if fitted and len(fitted) <= MAX_GROUPS else ()


def groups(board: Board) -> tuple[float, ...]:
    """The levels that are coloured. In a plane, colour is taken by the target."""
    roles = board.roles
    if roles.group in (None, roles.across, roles.target) or board.is_plane:
        return ()
    return levels_of(board, roles.group or "")


def group_names(board: Board) -> list[str]:
    column = board.table[board.roles.group] if board.roles.group else None
    return [column.level_name(level) for level in groups(board)] if column else []


def has_own_lines(board: Board) -> bool:
    return board.roles.group in board.coding.levels and bool(groups(board))


def group_numbers(board: Board, rows: Indices | slice = slice(None)) -> Floats | None:
    """Each row's place among `groups`, or NaN. None if there are no groups."""
    if not (levels := groups(board)):
        return None
    values = board.table[board.roles.group or ""].values[rows]
    places = np.minimum(np.searchsorted(levels, values), len(levels) - 1)
    return np.where(np.take(levels, places) == values, places, np.nan)


def with_own_lines(board: Board, on: bool) -> Board:
    """Put the groups into the fit, or take them out. The points keep their colours."""
    roles = board.roles
    others = tuple(name for name in roles.features if name != roles.group)
    board = board.with_roles(features=(*others, roles.group) if on else others)
    if not on or roles.group is None or roles.group in board.coding.levels:
        return board
    terms = board.roles.written_out(board.settings.degree).with_features(others).all_terms
    terms = (*terms, (Variable(roles.group, AS_CATEGORY),))
    return board.with_roles(terms=board.roles.with_terms(terms).terms).with_settings(degree=1)


def with_canvas_groups(board: Board, on: bool) -> Board:
    """Let the user click points into groups. Those that are there already are in the first."""
    if not on:
        return with_own_lines(board, False).with_roles(group=None)
    table = board.table
    column = Column(CANVAS_GROUP, np.zeros(len(table)), Kind.TEXT, CANVAS_LABELS)
    if CANVAS_GROUP in table.names:
        column = table[CANVAS_GROUP].holding(np.nan_to_num(table[CANVAS_GROUP].values))
    board = replace(board, table=table.with_column(column))
    return with_own_lines(board.with_roles(group=CANVAS_GROUP), True)
