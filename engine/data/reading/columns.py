"""Decide what each column holds, and read its cells as that."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.data.reading.cells import Cell, Cells, Grid
from engine.data.reading.dates import is_date, read_dates
from engine.data.reading.labels import only_look_like_numbers, read_labels
from engine.data.reading.number_text import is_number
from engine.data.reading.numbers import Numbers, read_numbers
from engine.data.reading.options import Ambiguous, DateOrder, ReadOptions
from engine.data.reading.progress import stage
from engine.data.reading.sheet import Content, SheetColumn
from engine.data.reading.times import is_time, read_times
from engine.data.reading.words import UNSAVED_FORMULA, is_missing_number, quoted, spell, tidy
from engine.errors import InputError
from engine.types import Mask, Monitor

ValueLabels = Mapping[Cell, str]  # a word for each stored value, in the order that a file gives

_SAMPLE = 100
_RATIO = re.compile(r"\d+:\d+")
_ORDER_NAMES = {DateOrder.DAY_FIRST: "day first", DateOrder.MONTH_FIRST: "month first"}


def numbers_in(columns: Sequence[Cells], monitor: Monitor) -> dict[Cells, Numbers]:
    """The texts of each column that holds numbers, read as numbers."""
    return {
        cells: read_numbers(cells.texts, cells.counts, _plain_count(cells), own)
        for cells, own in zip(columns, _stages(monitor, len(columns)), strict=True)
        if cells.texts and any(map(is_number, cells.texts[:_SAMPLE]))
    }


class ColumnReader:
    """Reads a grid's columns together, since one column can settle another's decimal mark."""

    def __init__(
        self,
        grid: Grid,
        options: ReadOptions,
        known_marks: set[str],
        known: Mapping[Cells, Numbers],
    ) -> None:
        self._grid = grid
        self._known = known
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

    def read(
        self, names: Sequence[str], labels: Sequence[ValueLabels], monitor: Monitor
    ) -> list[SheetColumn]:
        columns = self._grid.columns
        contents = [_content(cells) for cells in columns]
        stages = _stages(stage(monitor, 0, 0.5), len(columns))
        numbers = {
            cells: self._known.get(cells)
            or read_numbers(cells.texts, cells.counts, _plain_count(cells), own)
            for cells, content, own in zip(columns, contents, stages, strict=True)
            if content is Content.NUMBER and cells.texts
        }
        self._marks.update(*(found.proven_marks for found in numbers.values()))
        stages = _stages(stage(monitor, 0.5, 1), len(columns))
        read = []
        for name, cells, content, words, own in zip(
            names, columns, contents, labels, stages, strict=True
        ):
            column = _labelled(name, cells, words) or _unsaved(name, cells)
            if column is None and cells in numbers:
                column = self._numbers(name, cells, numbers[cells])
            column = column or self._others(name, cells, content, own)
            keeps_text = column.doubt or column.content is Content.TEXT
            read.append(replace(column, cells=cells) if keeps_text else column)
        return read

    def _others(self, name: str, cells: Cells, content: Content, monitor: Monitor) -> SheetColumn:
        if content is Content.DATE:
            return self._dates(name, cells, monitor)
        if content is Content.TIME:
            times, unit = read_times(cells.texts, monitor)
            zeros = np.where(cells.numbers == 0, 0, np.nan)
            return SheetColumn(name, content, cells.spread(times, zeros), unit=unit)
        if content is not Content.TEXT:
            return SheetColumn(name, content, cells.numbers)
        if labels := read_labels(cells):
            return SheetColumn(name, Content.LABEL, labels.values, labels.words, labels.codes)
        return SheetColumn(name, content, np.full(len(cells.numbers), np.nan))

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


def _stages(monitor: Monitor, count: int) -> list[Monitor]:
    return [stage(monitor, index / count, (index + 1) / count) for index in range(count)]


def _labelled(name: str, cells: Cells, labels: ValueLabels) -> SheetColumn | None:
    """A category, if the file has a word for every value. With fewer, as on a scale, it is not."""
    if not labels:
        return None
    numbers, places = np.unique(cells.numbers[cells.plain], return_inverse=True)
    present = {*numbers.tolist(), *cells.texts}
    stored = [value for value in labels if value in present]
    codes = tuple(value for value in stored if not isinstance(value, str))
    only_repeats_numbers = codes and all(is_number(labels[code]) for code in codes)
    if not present or len(stored) < len(present) or only_repeats_numbers:
        return None
    words = [tidy(labels[value]) or spell(value) for value in stored]
    uses = Counter(words)
    words = [w if uses[w] == 1 else f"{w} ({spell(v)})" for w, v in zip(words, stored, strict=True)]
    position = {value: float(index) for index, value in enumerate(stored)}
    values = cells.spread(np.array([position[text] for text in cells.texts]), np.nan)
    values[cells.plain] = np.array([position[number] for number in numbers.tolist()])[places]
    return SheetColumn(name, Content.LABEL, values, tuple(words), codes)


def _unsaved(name: str, cells: Cells) -> SheetColumn | None:
    """A column of formulas that have no values. It counts as numbers, so that it is not missed."""
    if UNSAVED_FORMULA not in cells.texts:
        return None
    if 2 * cells.counts[cells.texts.index(UNSAVED_FORMULA)] <= np.count_nonzero(cells.filled):
        return None
    problem = InputError(
        f"The column {quoted(name)} holds formulas with no saved values.",
        "Open the workbook in a spreadsheet, let it calculate, and save it again.",
    )
    return SheetColumn(name, Content.NUMBER, np.full(len(cells.numbers), np.nan), doubt=problem)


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
    # Alone, 45 min is a number with a unit, and 1:80 shows that 1:40 is a ratio.
    if share(lambda text: is_time(text) and not is_number(text)):
        ratios = share(lambda text: _RATIO.fullmatch(text) is not None and not is_time(text))
        if 2 * share(is_time) > known > 10 * ratios:
            return Content.TIME
    if 2 * (plain + share(is_number)) > known:
        return Content.NUMBER
    return Content.DATE if 2 * share(is_date) > known else Content.TEXT
