"""Rows that stay on the plot, but that the user has left out of the fit."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from engine.data.table import Column, Table
from engine.types import Indices, Mask
from gui.board.board import Board


@lru_cache(maxsize=2)
def _as_array(ids: frozenset[int]) -> Indices:
    return np.sort(np.fromiter(ids, np.intp, len(ids)))


def _ids(board: Board, rows: ArrayLike) -> Indices:
    places = np.asarray(rows, dtype=np.intp)
    return places if board.table.ids is None else board.table.ids[places]


def is_left_out(board: Board, rows: ArrayLike) -> Mask:
    """Which of these rows of the table are."""
    ids = _ids(board, rows)
    if not board.left_out:
        return np.zeros(len(ids), dtype=bool)
    out = _as_array(board.left_out)
    return np.asarray(out.take(np.searchsorted(out, ids), mode="clip") == ids)


def left_out_rows(board: Board) -> Indices:
    """Their places in the table, ascending."""
    return np.flatnonzero(is_left_out(board, np.arange(len(board.table) if board.left_out else 0)))


def left_out(board: Board, rows: ArrayLike) -> Board:
    return replace(board, left_out=board.left_out.union(_ids(board, rows).tolist()))


def put_back(board: Board, rows: ArrayLike) -> Board:
    return replace(board, left_out=board.left_out.difference(_ids(board, rows).tolist()))


def with_rows_changed(board: Board, change: Callable[[Table], Table]) -> Board:
    """Delete or renumber rows. Those that were left out stay so, and no other takes their place."""
    if not board.left_out:
        return replace(board, table=change(board.table))
    # The rows carry a flag through the change, in a column whose name no other can have.
    flags = np.where(is_left_out(board, np.arange(len(board.table))), 1.0, np.nan)
    table = change(board.table.with_column(Column("", flags)))
    ids = table.row_ids[table[""].values == 1]
    return replace(board, table=table.without_columns([""]), left_out=frozenset(ids.tolist()))
