"""From a column as it was read to a column of the Table."""

import numpy as np

from engine.data.reading.cells import Cells
from engine.data.reading.labels import find_label, positive_of, read_labels, truth
from engine.data.reading.options import Ambiguous
from engine.data.reading.sheet import Content, SheetColumn
from engine.data.reading.words import quoted, spell
from engine.data.table import Column, Kind
from engine.errors import InputError
from engine.numerals import listed


def as_used(column: SheetColumn) -> Column:
    """For a column that the fit uses: words become classes or a category, however many."""
    if column.cells is not None and (labels := read_labels(column.cells, most=None)):
        return Column(column.name, labels.values, Kind.TEXT, labels.words)
    return as_classes(column, None) if len(column.words) == 1 else as_column(column)


def as_numbers(column: SheetColumn) -> SheetColumn:
    """The numbers that a column's labels stand for. Months count on past December."""
    values = np.append(column.codes, np.nan)[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    if not column.holds_months:
        return SheetColumn(column.name, Content.NUMBER, values)
    known = values[~column.gaps]
    if (np.diff(known) % 12 == 1).all():
        values[~column.gaps] = known[0] + np.arange(len(known))
    unit = f"months, and {quoted(column.first_word)} is {spell(known[0])}"
    return SheetColumn(column.name, Content.NUMBER, values, unit=unit)


def as_column(column: SheetColumn) -> Column:
    if column.cells is not None:
        return _as_text(column.name, column.cells)
    if len(column.words) == 2:
        return as_classes(column, None)
    if column.words:
        return Column(column.name, column.values, Kind.TEXT, column.words)
    kind = Kind.DATE if column.content is Content.DATE else Kind.NUMBER
    return Column(column.name, column.values, kind)


def _as_text(name: str, cells: Cells) -> Column:
    numbers, places = np.unique(cells.numbers[cells.plain], return_inverse=True)
    codes = cells.spread(np.arange(len(cells.texts), dtype=np.float64), np.nan)
    codes[cells.plain] = len(cells.texts) + places
    return Column(name, codes, Kind.TEXT, (*cells.texts, *map(spell, numbers.tolist())))


def as_classes(column: SheetColumn, positive: str | None) -> Column:
    name, labels = quoted(column.name), column.labels
    if np.isnan(column.values).all():
        return Column(column.name, column.values, Kind.CLASS)
    if not labels:
        raise InputError(
            f"The column {name} has too many different values to be classes.",
            "Choose another column for y, or use the linear model.",
        )
    known = listed(list(map(quoted, labels)))
    if positive is None and len(labels) > 2:
        what = f"The column {name} has {len(labels)} classes: {known}."
        answers = {label: f"{label} against the rest" for label in labels}
        remedy = "Name one with --positive LABEL to fit it against the rest."
        raise Ambiguous(what, "positive", answers, remedy)
    if positive is None and len(labels) == 1 and truth(labels[0]) is False:
        return Column(column.name, column.values * 0, Kind.CLASS, (labels[0], f"not {labels[0]}"))
    chosen = positive_of(labels) if positive is None else find_label(positive, labels)
    if chosen is None and (code := find_label(positive or "", [*map(spell, column.codes)])):
        chosen = labels[column.codes.index(float(code))]
    if chosen is None:
        raise InputError(
            f"The column {name} has no class called {quoted(positive or '')}.",
            f"Its classes are {known}.",
        )
    rest = [label for label in labels if label != chosen]
    values = (column.values == column.levels[labels.index(chosen)]).astype(np.float64)
    values[np.isnan(column.values)] = np.nan
    negative = rest[0] if len(rest) == 1 else f"not {chosen}"
    return Column(column.name, values, Kind.CLASS, (negative, chosen))
