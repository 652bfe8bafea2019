"""Which rows below the header are data, and which are totals, footnotes or a second table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.reading.cells import Cells, Grid
from engine.data.reading.header import VALUE, WORD, shape_of
from engine.data.reading.layout import Layout
from engine.data.reading.numbers import Numbers
from engine.data.reading.options import AmbiguousRows, ReadOptions
from engine.data.reading.totals import Readings, find_totals
from engine.data.reading.words import key
from engine.numerals import listed
from engine.types import Indices, Mask

_REMARK = re.compile(r"^[`#*©]|:|(?: .+){3}")
_LAST_ROWS = 30
_SAMPLE = 25


@dataclass(frozen=True, eq=False, slots=True)
class DataRows:
    kept: Mask
    notes: list[str]
    doubt: AmbiguousRows | None = None


def rows_named(lines: Indices) -> str:
    numbers = listed([str(line) for line in lines[:10]], len(lines))
    return f"row {numbers}" if len(lines) == 1 else f"rows {numbers}"


def holds_values(column: Cells) -> bool:
    """Whether its first cells are mostly numbers, dates or times."""
    rows = np.flatnonzero(column.filled[: 40 * _SAMPLE])[:_SAMPLE].tolist()
    shapes = [shape_of(column.text_at(row)) for row in rows]
    return shapes.count(VALUE) > shapes.count(WORD)


def find_data_rows(
    grid: Grid, layout: Layout, options: ReadOptions, numbers: Mapping[Cells, Numbers]
) -> DataRows:
    """`numbers` has the texts of each column of values. The user's word on a row is final."""
    data = grid.filled.copy()
    valued = [column for column in grid.columns if holds_values(column)]
    left_out: dict[str, Indices] = {}

    def leave_out(rows: Indices | Sequence[int], reason: str) -> None:
        left_out[reason] = np.sort(np.asarray(rows, np.intp))
        data[left_out[reason]] = False

    headers = [*range(len(layout.lower_rows)), *_repeated_headers(grid, layout.names)]
    leave_out(np.unique(headers), "part of the header, not data")
    if (second := _second_table(grid, data, valued, layout.names)) is not None:
        leave_out(np.flatnonzero(data[second:]) + second, "it looks like another table")
    footnotes = [row for row in _last_rows(data) if _is_footnote(grid, row, data, valued)]
    leave_out(footnotes, "notes, not data")
    totals = find_totals(grid, data, [_readings(c, numbers.get(c), options) for c in valued])
    leave_out(totals.certain, "totals or summaries, not data")

    def unsettled(rows: Indices | Sequence[int]) -> Indices:
        lines = np.sort(grid.lines[np.asarray(rows, np.intp)])
        return lines[~np.isin(lines, (*options.keep_rows, *options.drop_rows))]

    notes = [
        f"Left out {rows_named(lines)}: {reason}."
        for reason, rows in left_out.items()
        if len(lines := unsettled(rows))
    ]
    if len(lines := unsettled(totals.mismatched)):
        notes.append(
            f"Kept {rows_named(lines)} as data: labelled as a total or a summary, but the numbers "
            "do not agree with the other rows."
        )
    if options.keep_rows:
        data |= np.isin(grid.lines, options.keep_rows) & grid.filled
    if options.drop_rows and (unwanted := np.isin(grid.lines, options.drop_rows)).any():
        data &= ~unwanted
        notes.append(f"Left out {rows_named(grid.lines[unwanted])}, as you asked.")
    if not len(lines := unsettled(totals.doubtful)):
        return DataRows(data, notes)
    what = (
        f"The numbers in {rows_named(lines)} are the sums or another summary of other rows, so "
        f"{'it could be a total' if len(lines) == 1 else 'they could be totals'} and not data."
    )
    return DataRows(data, notes, AmbiguousRows(what, lines.tolist()))


def _readings(cells: Cells, numbers: Numbers | None, options: ReadOptions) -> Readings:
    if numbers is None:
        return [cells.numbers]
    if not options.decimal and not numbers.doubtful.any():
        return [cells.spread(numbers.either, cells.numbers)]
    return [cells.spread(numbers.under(mark), cells.numbers) for mark in options.decimal or ".,"]


def _last_rows(rows: Mask) -> list[int]:
    end = len(rows) - int(rows[::-1].argmax()) if len(rows) else 0
    return [row for row in range(max(end - _LAST_ROWS, 0), end) if rows[row]]


def _repeated_headers(grid: Grid, names: Sequence[str]) -> list[int]:
    """Rows that hold the columns' names again, as where two files were joined."""
    named = [(name, cells) for name, cells in zip(names, grid.columns, strict=True) if name]
    if len(named) < 2 or not all(cells.texts for _, cells in named):
        return []
    same = np.ones(len(grid.lines), np.bool_)
    for name, cells in named:
        if name not in cells.texts:
            return []
        same &= cells.codes == cells.texts.index(name)
    return [int(row) for row in np.flatnonzero(same)]


def _second_table(
    grid: Grid, data: Mask, valued: Sequence[Cells], names: Sequence[str]
) -> int | None:
    """The first gap that is followed by other column names and then by more values."""
    if not valued or any(column.codes is None for column in valued):
        return None
    for row in (np.flatnonzero(data[1:] & ~grid.filled[:-1]) + 1).tolist():
        for header in range(row, min(row + 2, len(data) - 1)):  # it may have a title
            shapes = {shape_of(column.text_at(header)) for column in valued}
            if VALUE in shapes:
                break
            texts = [key(column.text_at(header)) for column in grid.columns]
            renamed = shapes == {WORD} and texts != list(map(key, names))
            if renamed and data[header + 1] and data[:row].any():
                return int(row)
    return None


def _is_footnote(grid: Grid, row: int, data: Mask, valued: Sequence[Cells]) -> bool:
    """A lone remark below the last values, unlike a name whose values are missing."""
    filled = [column for column in grid.columns if column.filled[row]]
    remark = filled[0].text_at(row) if filled else ""
    if len(filled) != 1 or shape_of(remark) != WORD or not valued:
        return False
    below = range(row, min(row + _LAST_ROWS, len(data)))
    if any(shape_of(column.text_at(later)) == VALUE for column in valued for later in below):
        return False
    return filled[0] in valued or not data[row - 1] or _REMARK.search(remark) is not None
