"""Rows that sum up other rows: totals, means and the like."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.data.reading.cells import Grid
from engine.data.reading.summary_labels import (
    FULL_MARKS,
    MEAN,
    PLAIN_TOTAL,
    STATISTICS,
    SUM_WORDS,
    TOTAL,
    Statistic,
    find_labels,
)
from engine.data.reading.words import spell
from engine.types import Floats, Indices, Mask

Readings = Sequence[Floats]  # a column's numbers, under each decimal mark that may apply

_FIRST_NAMES = ("max", "min")
_EDGE_ROWS = 30
_MOST_MISSES = 20
_MOST_APART = 200
_FEWEST_TO_SUM = 4  # in fewer rows, such as 1, 2 and 3, a sum is often chance


@dataclass(frozen=True, slots=True)
class Totals:
    """Positions in the grid."""

    certain: list[int] = field(default_factory=list)  # labelled, and their numbers agree
    doubtful: list[int] = field(default_factory=list)  # their numbers agree, and little else
    mismatched: list[int] = field(default_factory=list)  # labelled, but their numbers disagree


class _Agreement(NamedTuple):
    """How many of a row's numbers agree with a group of other rows."""

    sums: int
    matches: int  # the sums, and those that are another statistic
    numbers: int


@np.errstate(all="ignore")
def find_totals(grid: Grid, data: Mask, columns: Sequence[Readings]) -> Totals:
    """Look among the `data` rows, given the numbers of the columns that hold numbers."""
    search = _Search(grid, data, columns)
    if len(search.rows) > 1:
        search.check_labelled()
        search.check_unlabelled()
    return search.found


class _Search:
    def __init__(self, grid: Grid, data: Mask, columns: Sequence[Readings]) -> None:
        self.grid, self.columns, self.found = grid, columns, Totals()
        self.rows = np.flatnonzero(data)
        self.labels = find_labels(grid, self.rows)
        self.unlabelled = data.copy()
        self.unlabelled[list(self.labels)] = False
        self.counted = data.copy()  # the rows that are data, as far as is known

    def check_labelled(self) -> None:
        found, rows = self.found, sorted(self.labels)
        uses, hits, misses = Counter(self.labels.values()), Counter[str](), Counter[str]()
        for row, label in self.labels.items():
            if FULL_MARKS.fullmatch(label) and uses[label] <= max(1, len(self.rows) // 3):
                self._take(row, found.certain)
        closing = len(self.unlabelled) - int(self.unlabelled[::-1].argmax())
        for before, row, after in zip([-1, *rows], rows, [*rows[1:], None], strict=False):
            label = self.labels[row]
            words = next((words for words in STATISTICS if words.fullmatch(label)), None)
            is_looked_for = row >= closing or words in (TOTAL, MEAN)
            if not (words and is_looked_for and self.counted[row]):
                continue
            verdict = None
            if misses[label] <= hits[label] + _MOST_MISSES:
                verdict = self._verdict(row, words, self._groups(before, row, after), closing)
            (misses if verdict is None else hits)[label] += 1
            if verdict is not None:
                self._take(row, verdict)
            elif re.fullmatch(SUM_WORDS, label) or (row >= closing and uses[label] == 1):
                found.mismatched.append(row)
        # A word that labels several rows is a class, as Average is among ratings, if most disagree.
        classes = {
            label
            for label, missed in misses.items()
            if hits[label] < missed + (not TOTAL.fullmatch(label))
        }
        for taken in found.certain, found.doubtful:
            self.counted[[row for row in taken if self.labels[row] in classes]] = True
            taken[:] = [row for row in taken if self.labels[row] not in classes]

    def _verdict(
        self, row: int, words: re.Pattern[str], groups: Iterator[Indices], closing: int
    ) -> list[int] | None:
        """The list of `found` that a labelled row belongs in, or None if it is data."""
        label, verdict = self.labels[row], None
        is_at_end = row >= closing or row == self.rows[0]
        # Among the data, a label such as All Bran is more likely a name, so it needs more proof.
        is_likely = is_at_end or PLAIN_TOTAL.fullmatch(label)
        may_be_name = label in _FIRST_NAMES and row == closing == self.rows[-1]
        for group in groups:
            sums, matches, numbers = self._compare(row, group, STATISTICS[words], words is TOTAL)
            if not numbers:
                return self.found.certain if PLAIN_TOTAL.fullmatch(label) else None
            if sums > (not is_likely) and 2 * matches >= numbers:
                return self.found.certain
            is_telling = is_likely or (numbers > 1 and len(group) > 1 and (sums or words is MEAN))
            if matches == numbers and is_telling:
                return self.found.doubtful if may_be_name else self.found.certain
            if sums == numbers or (sums and is_likely) or (is_at_end and 2 * matches > numbers):
                verdict = self.found.doubtful
        return verdict

    def _groups(self, before: int, row: int, after: int | None) -> Iterator[Indices]:
        """The sets of rows that a labelled row may sum up, given the labelled rows around it."""
        is_at_edge = not self.rows[:_EDGE_ROWS][-1] < row < self.rows[-_EDGE_ROWS:][0]
        yield _between(self.unlabelled, before, row)
        yield _between(self.unlabelled, row, after)
        for earlier in self.found.certain[: -_EDGE_ROWS - 1 : -1]:
            yield _between(self.counted, earlier, row)
        if is_at_edge or len(self.labels) <= _EDGE_ROWS:
            yield _between(self.counted, -1, row)
            yield np.flatnonzero(self.unlabelled)
            yield self._others(row)

    def check_unlabelled(self) -> None:
        """Ask about a row of sums, and about a row of means that stands apart from the data."""
        apart, last = self._apart(), self.rows[-2:].tolist()
        halves = {row for readings in self.columns for row in self._half_of_sum(readings)}
        start = -1
        for row in sorted({*last, *apart, *halves}):
            if not self.unlabelled[row]:
                continue
            groups = [self._others(row)] if row in halves else []
            if row in apart:
                groups.append(_between(self.counted, start, row))
            if row in last and self._tops_a_column(row):
                groups += [_between(self.counted, -1, end) for end in last if end <= row]
            if any(self._holds_sums(row, group, row in apart) for group in groups):
                self._take(row, self.found.doubtful)
                start = row
        is_beside_sums = not self.counted[last].all()
        for row in last:
            if self.counted[row] and self.unlabelled[row] and (row in apart or is_beside_sums):
                group = _between(self.counted, -1, row)
                _, matches, numbers = self._compare(row, group, np.mean, may_sum=False)
                is_final = not self.counted[row + 1 :].any()
                is_placed = row in apart or bool(set(last) & set(self.found.doubtful))
                if (
                    is_final
                    and is_placed
                    and len(group) >= _FEWEST_TO_SUM
                    and 1 < numbers == matches
                ):
                    self._take(row, self.found.doubtful)

    def _apart(self) -> set[int]:
        """The few rows that follow a gap, or that lack the name which the others start with."""
        first = next(cells for cells in self.grid.columns if cells.filled.any())
        after_gap = self.rows[1:][np.diff(self.rows) > 1]
        nameless = self.rows[~first.filled[self.rows]] if first.texts else self.rows[:0]
        most = min(_MOST_APART, len(self.rows) // 3)
        return {row for rows in (after_gap, nameless) if len(rows) <= most for row in rows.tolist()}

    def _half_of_sum(self, readings: Readings) -> Iterator[int]:
        """The row, if there is one, whose number is about the sum of all the others."""
        for values in readings:
            values = values if self.counted.all() else np.where(self.counted, values, np.nan)
            if np.isnan(total := values.sum()):
                values = np.nan_to_num(values, nan=0.0)
                total = values.sum()
            row = int(values.argmax() if total > 0 else values.argmin())
            if total and abs(2 * values[row] / total - 1) < 0.01:
                yield row

    def _tops_a_column(self, row: int) -> bool:
        """A quick test that nearly every row of data fails, and no row of sums."""
        first = self.rows[: min(_MOST_APART, len(self.rows) - 2)]
        return any(
            abs(values[row]) > np.fmax.reduce(np.abs(values[first]), initial=0)
            for readings in self.columns
            for values in readings
        )

    def _holds_sums(self, row: int, group: Indices, is_apart: bool) -> bool:
        if len(group) < (2 if is_apart else _FEWEST_TO_SUM):
            return False
        sums, _, numbers = self._compare(row, group, None, may_sum=True)
        if numbers == 1:  # one number can be a sum by chance
            is_whole_table = len(self.columns) == 1 and len(group) + 1 == self.counted.sum()
            return bool(sums and len(group) >= _FEWEST_TO_SUM and (is_apart or is_whole_table))
        return sums > 1 and 2 * sums >= numbers

    def _compare(
        self, row: int, group: Indices, statistic: Statistic | None, may_sum: bool
    ) -> _Agreement:
        sums = matches = numbers = 0
        for readings in self.columns:
            pairs = [(v[row], v[group]) for v in readings if not np.isnan(v[row])]
            numbers += bool(pairs)
            pairs = [(value, v[~np.isnan(v)]) for value, v in pairs if not np.isnan(v).all()]
            is_sum = may_sum and any(_is_sum(*pair, bool(statistic)) for pair in pairs)
            sums += is_sum
            matches += is_sum or any(_shows(statistic, *pair) for pair in pairs if statistic)
        return _Agreement(sums, matches, numbers)

    def _others(self, row: int) -> Indices:
        rows = np.flatnonzero(self.counted)
        return np.delete(rows, rows == row)

    def _take(self, row: int, into: list[int]) -> None:
        into.append(row)
        self.counted[row] = False


def _between(rows: Mask, before: int, after: int | None) -> Indices:
    return np.flatnonzero(rows[before + 1 : after]) + before + 1


def _last_place(value: float) -> float:
    """0.01 for 3.14."""
    digits, _, exponent = spell(value).partition("e")
    return 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))


def _is_sum(value: float, parts: Floats, is_labelled: bool) -> bool:
    """Allows for parts that were rounded, though without a label whole numbers must be exact."""
    error = abs(value - parts.sum())
    if not value or np.count_nonzero(parts) < 2 or not error <= 0.01 * abs(value):
        return False
    if not is_labelled and abs(value) <= np.abs(parts).max():
        return False
    place = min(map(_last_place, [value, *parts[:_EDGE_ROWS].tolist()]))
    rounding = 0.0
    if is_labelled or place < 1:
        rounding = (place * math.sqrt(len(parts)) + _last_place(value) * is_labelled) / 2
    return bool(error <= rounding + 1e-9 * abs(value))


def _shows(statistic: Statistic, value: float, parts: Floats) -> bool:
    return bool(np.isclose(statistic(parts), value, atol=0.51 * _last_place(value)).any())
