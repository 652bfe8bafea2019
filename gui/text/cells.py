"""A board's cells as text: shown, typed, copied and pasted."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.data.dates import date_text
from engine.data.reading.cells import Cell
from engine.data.reading.labels import find_label
from engine.data.reading.limits import check_shape
from engine.data.reading.progress import in_blocks, unwatched
from engine.data.reading.words import is_missing, key, quoted, spell
from engine.data.table import Column, Kind
from engine.data.typed import typed_date, typed_number
from engine.errors import InputError
from engine.numerals import count
from engine.types import Monitor
from gui.board.board import Board
from gui.board.columns import fitted_to_data
from gui.board.names import namings, typed_name
from gui.text.csv_tables import inert


def cell_text(board: Board, column: Column, value: float) -> str:
    """A number has every digit."""
    if math.isnan(value):
        return ""
    if column.kind is Kind.CLASS:
        return board.names_in(column)[int(value)]
    if column.kind is Kind.TEXT:
        return column.labels[int(value)]
    return date_text(value) if column.kind is Kind.DATE else spell(value)


def typed_cell(board: Board, column: Column, text: str) -> Cell:
    """NaN for a cell that is left empty. Raises InputError."""
    if column.kind is Kind.TEXT:
        return text.strip() or math.nan
    if column.kind is Kind.CLASS:
        return _typed_class(board.names_in(column), text)
    if is_missing(text):
        return math.nan
    return typed_date(text) if column.kind is Kind.DATE else typed_number(text)


def _typed_class(names: tuple[str, str], text: str) -> float:
    if not text.strip():
        return math.nan
    for labels in (names, ("0", "1"), ("-1", "+1")):
        plain = [label.replace("−", "-") for label in labels]
        if (found := find_label(text.replace("−", "-"), plain)) is not None:
            return plain.index(found)
    if is_missing(text):
        return math.nan
    raise InputError(f"{quoted(text)} is not a class.", f"Type {names[0]} or {names[1]}.")


def _for_a_sheet(board: Board, column: Column, value: float) -> str:
    text = cell_text(board, column, value)
    return inert(text) if column.kind in (Kind.CLASS, Kind.TEXT) else text


def copied(board: Board, rows: Sequence[int], monitor: Monitor) -> bytearray:
    """Tab-separated UTF-8, under a row of names. Empty columns are left out."""
    columns = [column for column in board.table.columns if column.has_values]
    text = bytearray(_tab_separated([[inert(board.name_of(c.name)) for c in columns]]))
    for block in in_blocks(rows, monitor):
        cells = [
            [_for_a_sheet(board, column, value) for value in column.values[[*block]].tolist()]
            for column in columns
        ]
        text.extend(_tab_separated(zip(*cells, strict=True)))
    return text


def _tab_separated(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="replace")


def is_listed(board: Board, column: Column) -> bool:
    """The canvas has a column for every task. Those that are empty and not in use are not shown."""
    return not board.drawn or column.name in board.roles.columns or column.has_values


def first_empty_cell(board: Board) -> tuple[int, int]:
    """The first that the fit needs, after the last row that has them all."""
    table, used = board.table, used_columns(board)
    empty = np.isnan([table.columns[at].values for at in used])
    row = int(np.flatnonzero(~empty.any(axis=0)).max(initial=-1)) + 1
    return row, used[int(empty[:, row].argmax()) if row < len(table) else 0]


def used_columns(board: Board) -> list[int]:
    """The places in the table of those that the fit reads, ascending."""
    return sorted(map(board.table.names.index, board.roles.columns))


def _columns_named(board: Board, heading: Sequence[str]) -> list[Column]:
    """None at all, unless each cell is a column's name."""
    for columns in namings(board.table.names, board.shown_names, board.drawn):
        by_key = {key(inert(name)): board.table[column] for name, column in columns.items()}
        found = [by_key.get(typed_name(text, columns) or key(text)) for text in heading]
        if all(found):
            return list(filter(None, found))
    return []


def can_paste(board: Board, first: int, text: str) -> bool:
    """Whether the text starts as cells for these columns, and not as some other table."""
    start = text.split("\n", 2)[:2]
    if not text.strip() or ("\t" not in start[0] and "," in start[0]):
        return False
    try:
        pasted(board, 0, first, "\n".join(start), unwatched)
    except InputError:
        return False
    return True


def pasted(board: Board, row: int, first: int, text: str, monitor: Monitor) -> Board:
    """Write tab-separated cells rightwards and down from a cell, adding rows as needed."""
    try:
        lines = list(csv.reader(io.StringIO(text.rstrip("\r\n"), newline=""), "excel-tab"))
    except csv.Error as error:
        raise InputError(f"The cells cannot be read: {error}.", "Copy them again.") from error
    columns = [column for column in board.table.columns[first:] if is_listed(board, column)]
    if len(lines) > 1 and (named := _columns_named(board, lines[0])):
        columns, lines = named, lines[1:]
    width = max(map(len, lines), default=0)
    if width > len(columns):
        raise InputError(
            f"{count(width, 'column')} will not fit here, where there is room for {len(columns)}.",
            "To fit them as a new table, use Edit > Paste.",
        )
    check_shape(row + len(lines), len(board.table.columns))
    values = [
        [
            typed_cell(board, column, cell.removeprefix("'"))
            for column, cell in zip(columns, line + [""] * (width - len(line)), strict=False)
        ]
        for block in in_blocks(lines, monitor)
        for line in block
    ]
    names = (column.name for column in columns)
    cells = dict(zip(names, zip(*values, strict=True), strict=False))
    return written(board, row, cells) if cells else board


def written(board: Board, row: int, cells: dict[str, tuple[Cell, ...]]) -> Board:
    """Set cells down from `row`. The axes move only if a new value would be out of sight."""
    end = row + max(map(len, cells.values()))
    table = board.table
    if end > len(table):
        table = table.with_new_rows(end - len(table), {})
    values: dict[str, ArrayLike] = {}
    for name, typed in cells.items():
        column = table[name]
        texts = [cell for cell in typed if isinstance(cell, str)]
        labels = list(column.labels)
        # A word that is there already, in any letter case, is the same level.
        codes = {key(label): at for at, label in enumerate(labels)} if texts else {}
        for text in texts:
            if codes.setdefault(key(text), len(labels)) == len(labels):
                labels.append(text)
        table = table.with_column(replace(column, labels=tuple(labels)))
        values[name] = [codes[key(cell)] if isinstance(cell, str) else cell for cell in typed]
    board = replace(board, table=table.with_cells(np.arange(row, end), values))
    axes = zip((board.roles.across, board.roles.vertical), board.view, strict=True)
    for name, (low, high) in axes:
        new = board.scale(name).apply(np.array(values.get(name, ())))
        if ((new < low) | (new > high)).any():
            return fitted_to_data(board)
    return board
