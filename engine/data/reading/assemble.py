"""From the cells below the header to a Sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from engine.data.reading.cells import Grid
from engine.data.reading.columns import ColumnReader, ValueLabels, numbers_in
from engine.data.reading.extras import find_data_rows, holds_values, rows_named
from engine.data.reading.hidden import Hidden
from engine.data.reading.layout import Layout
from engine.data.reading.missing_codes import codes_for, with_code_doubts, without_codes
from engine.data.reading.options import ReadOptions
from engine.data.reading.progress import stage
from engine.data.reading.sheet import Sheet, SheetColumn
from engine.data.reading.words import UNSAVED_FORMULA, columns_named, key
from engine.errors import InputError
from engine.types import Monitor


@dataclass(frozen=True, slots=True)
class Source:
    """Where a grid came from, and what was learnt on the way."""

    title: str
    options: ReadOptions
    layout: Layout
    proven_marks: set[str] = field(default_factory=set)
    hints_at_thousands: bool = False
    hidden: Hidden = field(default_factory=Hidden)
    value_labels: Mapping[int, ValueLabels] = field(default_factory=dict)  # by column


def assemble(source: Source, whole: Grid, monitor: Monitor) -> Sheet:
    layout = source.layout
    options = replace(source.options, header_row=layout.header_row)
    textual = [cells for cells in whole.columns if cells.texts and holds_values(cells)]
    numbers = numbers_in(textual, stage(monitor, 0, 0.5))
    rows = find_data_rows(whole, layout, options, numbers)
    grid = whole.keeping(rows.kept)
    places, beside = _table_columns(layout, grid)
    names = _distinct([layout.names[place] for place in places])
    aliases = [layout.aliases.get(place, ()) for place in places]
    cells = [
        without_codes(
            grid.columns[place], codes_for((name, *own), options.missing), options.decimal
        )
        for place, name, own in zip(places, names, aliases, strict=True)
    ]
    grid = replace(grid, columns=cells)
    reader = ColumnReader(grid, options, source.proven_marks, numbers)
    labels = [source.value_labels.get(place, {}) for place in places]
    read = reader.read(names, labels, stage(monitor, 0.5, 1))
    columns = [
        replace(
            column,
            aliases=own,
            is_named=bool(layout.names[place]),
            is_hidden=source.hidden.has_column(place),
        )
        for column, place, own in zip(read, places, aliases, strict=True)
    ]
    columns, shifted = _without_shifted_rows(columns, grid)
    unsaved = [name for name, own in zip(names, cells, strict=True) if UNSAVED_FORMULA in own.texts]
    notes = [*rows.notes, *beside, *shifted]
    if unsaved:
        notes.append(f"Formulas with no saved value count as empty, in {columns_named(unsaved)}.")
    monitor(1.0)
    return Sheet(
        source.title,
        reader.options,
        (),
        tuple(with_code_doubts(columns, grid, options.missing)),
        grid.lines,
        tuple(notes),
        replace(whole, columns=[whole.columns[place] for place in places]),
        source.hidden.among(grid.lines),
        rows.doubt,
    )


def _table_columns(layout: Layout, grid: Grid) -> tuple[list[int], list[str]]:
    """The places of the table's columns, and notes on the cells that lie beside it."""
    # Under a header, a nameless column that is mostly empty holds jottings beside the table.
    least = len(grid.lines) // 2 if layout.header_row else 0
    names = _without_side_table(layout.names, grid, least)
    filled = [np.count_nonzero(cells.filled) for cells in grid.columns]
    places = [place for place, name in enumerate(names) if name or filled[place] > least]
    beside = sorted(set(range(len(names))) - set(places))
    notes = []
    if titles := [layout.names[place] for place in beside if layout.names[place]]:
        notes.append(f"Left out {columns_named(titles)}: beside the table, not part of it.")
    if any(filled[place] and not layout.names[place] for place in beside):
        notes.append("Left out some cells beside the table, in columns with no name.")
    return places, notes


def _without_shifted_rows(
    columns: list[SheetColumn], grid: Grid
) -> tuple[list[SheetColumn], list[str]]:
    """A stray separator moves every later cell, so none of its row can be trusted."""
    if not len(grid.overlong) or not (shifted := np.isin(grid.lines, grid.overlong)).any():
        return columns, []
    what = f"There are more cells than columns in {rows_named(grid.lines[shifted])}."
    if 2 * shifted.sum() > len(shifted):
        raise InputError(
            what, "Check the separator and header row, and quote cells that hold the separator."
        )
    return [replace(c, values=np.where(shifted, np.nan, c.values)) for c in columns], [what]


def _without_side_table(names: Sequence[str], grid: Grid, least: int) -> list[str]:
    """Take the names from short columns beyond an empty one: they hold workings, not data."""
    gaps = [i for i, name in enumerate(names) if not name and not grid.columns[i].filled.any()]
    for gap in gaps:
        is_short = not any(cells.filled[least:].any() for cells in grid.columns[gap:])
        if least and is_short and sum(map(bool, names[:gap])) > 1:
            return [*names[:gap], *[""] * (len(names) - gap)]
    return list(names)


def _distinct(names: Sequence[str]) -> list[str]:
    wanted = [name or f"column {number}" for number, name in enumerate(names, 1)]
    taken = set(map(key, wanted))
    distinct: list[str] = []
    for name in wanted:
        if name in distinct:
            name = next(new for n in count(2) if key(new := f"{name} ({n})") not in taken)
            taken.add(key(name))
        distinct.append(name)
    return distinct
