"""Decide what each column holds, and read its cells as that."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine.data.reading.cells import Cells, Grid
from engine.data.reading.dates import is_date, read_dates
from engine.data.reading.labels import only_look_like_numbers, read_labels
from engine.data.reading.numbers import Numbers, is_number, read_numbers
from engine.data.reading.options import Ambiguous, DateOrder, ReadOptions
from engine.data.reading.progress import stage
from engine.data.reading.sheet import Content, SheetColumn
from engine.data.reading.words import is_missing_number, quoted, spell
from engine.types import Mask, Monitor

_SAMPLE = 100
_ORDER_NAMES = {DateOrder.DAY_FIRST: "day first", DateOrder.MONTH_FIRST: "month first"}


class ColumnReader:
    """Reads a grid's columns together, since one column can settle another's decimal mark."""

    def __init__(self, grid: Grid, options: ReadOptions, known_marks: set[str]) -> None:
        self._grid = grid
        self._given = options
        self._marks = set(known_marks)
        self._orders: set[DateOrder] = set()

    @property
    def options(self) -> ReadOptions:
        """As given, with what `read` found out."""
        mark = next(iter(self._marks)) if len(self._marks) == 1 else None
        order = next(iter(self._orders)) if len(self._orders) == 1 else None
        given = self._given
        return replace(given, decimal=given.decimal or mark, date_order=given.date_order or order)

    def read(self, names: Sequence[str], monitor: Monitor) -> list[SheetColumn]:
        columns = self._grid.columns
        contents = [_content(cells) for cells in columns]
        stages = [stage(monitor, i / len(names), (i + 1) / len(names)) for i in range(len(names))]
        numbers = {
            index: read_numbers(cells.texts, cells.counts, _plain_count(cells), stages[index])
            for index, cells in enumerate(columns)
            if contents[index] is Content.NUMBER and cells.texts
        }
        self._marks.update(*(found.proven_marks for found in numbers.values()))
        read = []
        for index, (name, content, cells) in enumerate(zip(names, contents, columns, strict=True)):
            if index in numbers:
                read.append(self._numbers(name, cells, numbers[index]))
            elif content is Content.DATE:
                read.append(self._dates(name, cells, stages[index]))
            elif content is not Content.TEXT:
                read.append(SheetColumn(name, content, cells.numbers))
            elif labels := read_labels(cells):
                read.append(SheetColumn(name, Content.LABEL, labels[1], labels[0]))
            else:
                read.append(SheetColumn(name, content, np.full(len(cells.numbers), np.nan)))
        return [
            replace(column, cells=cells)
            if column.doubt or column.content is Content.TEXT
            else column
            for column, cells in zip(read, columns, strict=True)
        ]

    def _numbers(self, name: str, cells: Cells, numbers: Numbers) -> SheetColumn:
        doubt = None
        doubtful = numbers.doubtful
        values = numbers.under(self._given.decimal) if self._given.decimal else numbers.either
        if not self._given.decimal and doubtful.any():
            marks = numbers.proven_marks or self._likely_marks(cells, numbers)
            if len(marks) == 1:
                values = np.where(doubtful, numbers.under(*marks), values)
            else:
                answers = {mark: spell(numbers.under(mark)[doubtful][0]) for mark in ".,"}
                what = f"could be {answers['.']} or {answers[',']}."
                doubt = Ambiguous(
                    f"{self._locate(name, cells, doubtful)} {what}", "decimal", answers
                )
        bare = np.where(cells.numbers == 0, 0, np.nan) if numbers.needs_unit else cells.numbers
        return SheetColumn(name, Content.NUMBER, cells.spread(values, bare), doubt=doubt)

    def _likely_marks(self, cells: Cells, numbers: Numbers) -> set[str]:
        """Other columns decide. Failing that, 1.234 is a fraction unless it hints at thousands."""
        doubtful, separator = numbers.doubtful, self._given.separator
        if (abs(numbers.with_point[doubtful]) >= 1000).any() or separator == ";":
            return self._marks
        if self._marks:
            # One quoted "1,2" elsewhere is too little to make every 1.234 a thousand.
            return self._marks | {"."} if separator == "," else self._marks
        if numbers.is_money or numbers.hints_at_thousands:
            return set()
        beside_whole_numbers = (~doubtful & (abs(numbers.either) > 0)).any()
        all_round = (numbers.with_comma[doubtful] % 10 == 0).all()
        hinted = beside_whole_numbers or all_round or _plain_count(cells) > 0
        return set() if hinted and separator not in (",", " ") else {"."}

    def _dates(self, name: str, cells: Cells, monitor: Monitor) -> SheetColumn:
        readings = read_dates(cells.texts, self._given.date_order, monitor)
        days, *others = readings.values()
        doubt = None
        if others:
            differing = (days != others[0]) & ~(np.isnan(days) & np.isnan(others[0]))
            doubt = Ambiguous(
                f"{self._locate(name, cells, differing)} is one of several dates that could have "
                "the day or the month first.",
                "date_order",
                {order: _ORDER_NAMES[order] for order in readings},
            )
        self._orders.update(readings)
        return SheetColumn(name, Content.DATE, cells.spread(days, np.nan), doubt=doubt)

    def _locate(self, name: str, cells: Cells, texts: Mask) -> str:
        row = int((cells.spread(texts.astype(np.float64), 0) == 1).argmax())
        return f"{quoted(cells.text_at(row))} in row {self._grid.lines[row]} of {quoted(name)}"


def _plain_count(cells: Cells) -> int:
    return int(np.count_nonzero(cells.plain))


def _content(cells: Cells) -> Content:
    """What most of the cells hold. TEXT stands for labels too."""
    if not cells.texts:
        return Content.NUMBER if cells.filled.any() else Content.EMPTY
    if only_look_like_numbers(cells):
        return Content.TEXT
    counts = cells.counts
    sample = np.arange(0, len(counts), 1 + len(counts) // _SAMPLE)
    sample = np.union1d(sample, [counts.argmax()])
    # Each sampled text stands in for its neighbours, but the commonest only for itself.
    weights = np.where(sample == counts.argmax(), 1, len(counts) / len(sample)) * counts[sample]

    def share(test: Callable[[str], bool]) -> float:
        return float(weights[[test(cells.texts[index]) for index in sample.tolist()]].sum())

    plain = _plain_count(cells)
    known = plain + share(lambda text: not is_missing_number(text))
    if not known:
        return Content.EMPTY
    if 2 * (plain + share(is_number)) > known:
        return Content.NUMBER
    return Content.DATE if 2 * share(is_date) > known else Content.TEXT
