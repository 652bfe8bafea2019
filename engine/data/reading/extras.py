"""Rows below the header that are not data: blanks, totals, footnotes and a second table."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from engine.data.reading.cells import Cells, Grid
from engine.data.reading.layout import VALUE, WORD, shape_of
from engine.data.reading.numbers import is_number, read_numbers
from engine.data.reading.progress import unwatched
from engine.data.reading.words import key, spell
from engine.numerals import listed
from engine.types import Floats, Indices, Mask

Statistic = Callable[[Floats], list[Any]]

_TOTAL = re.compile(
    r"(?:(?:grand |sub[- ]?)?total(?:s|e|t|es)?|sum|summe|gesamt\w*|zwischensumme|totaal|σ"
    r"|合计|合計|итого|(?:marks? )?out of|(?:points|marks) (?:possible|available)"
    r"|(?:max\.?|maximum|full) (?:marks?|points|score))(?: ?\(.*\))? ?:?",
    re.IGNORECASE,
)
# These could also be the name of a real row, so its numbers must bear them out.
_GROUP_TOTAL = re.compile(r"(?:sub)?total .*|.* (?:sub)?total:?")
_STATISTICS: dict[str, Statistic] = {
    rf"{_GROUP_TOTAL.pattern}|totals?|suma?|all(?: .*)?|overall": lambda v: [
        v.sum(),
        v.mean(),
        len(v),
    ],
    r"(?:.* )?(?:means?|averages?|avg|mittelwert|durchschnitt|moyenne|ø)(?: .*)?": lambda v: [
        v.mean()
    ],
    r"(?:.* )?median(?: .*)?": lambda v: [np.median(v)],
    r"min|minimum|lowest": lambda v: [v.min()],
    r"max|maximum|highest": lambda v: [v.max()],
    r"range": lambda v: [np.ptp(v)],
    r"n|count": lambda v: [len(v)],
    r"s\.?d|std|(?:std?|standard)\.? ?dev(?:iation)?(?:\.[sp])?": lambda v: np.sqrt(
        _variances(v)
    ).tolist(),
    r"var|variance": lambda v: _variances(v),
    r"sem?|(?:std|standard)\.? ?err(?:or)?": lambda v: [np.sqrt(_variances(v)[1] / len(v))],
}
# Below a list of names, these are no one's name, even if their numbers are out of date.
_NO_NAME = re.compile(r"(?:class |group |overall )?(?:mean|average|median):?")
_FEWEST_NAMES = 8
_REMARK = re.compile(r"^[`#*©]|:|(?: .+){3}")
_LAST_ROWS = 30
_MOST_ROWS_WITH_SUBTOTALS = 2_000
_MOST_GROUPS = 100
_SAMPLE = 25
_FEWEST_TO_SUM = 4
_MOST_TEXTS_TO_SUM = 20_000


def without_extras(grid: Grid, names: Sequence[str]) -> tuple[Grid, list[str]]:
    """The data rows, and a sentence for each kind of row that was left out."""
    data = np.zeros(len(grid.lines), dtype=np.bool_)
    for column in grid.columns:
        data |= column.filled
    if not data.any():
        return grid.keeping(data), []
    notes = []
    valued = [column for column in grid.columns if _holds_values(column)]
    second = _second_table(grid, data, valued, names)
    if second is not None:
        data[second:] = False
        notes.append(f"Left out what looks like another table, from row {grid.lines[second]} on.")
    kept = data & ~_labelled_totals(grid)
    for row in _last_rows(kept):
        kept[row] = not _is_footnote(grid, row, data, valued)
    start = 0
    for row in _group_totals(grid, kept):
        group = kept & (np.arange(len(kept)) >= start)
        if _is_summary(grid, row, group, valued):
            kept[row], start = False, row
    for row in _last_rows(kept):
        kept[row] = not _is_summary(grid, row, kept, valued)
    if (extra := data & ~kept).any():
        notes.append(f"Left out {rows_named(grid.lines[extra])}: totals or notes, not data.")
    return grid.keeping(kept), notes


def rows_named(lines: Indices) -> str:
    numbers = listed([str(line) for line in lines[:10]], len(lines))
    return f"row {numbers}" if len(lines) == 1 else f"rows {numbers}"


def _last_rows(rows: Mask) -> list[int]:
    end = len(rows) - int(rows[::-1].argmax())
    return [row for row in range(max(end - _LAST_ROWS, 0), end) if rows[row]]


def _holds_values(column: Cells) -> bool:
    rows = range(min(len(column.numbers), _SAMPLE))
    shapes = [shape_of(column.text_at(row)) for row in rows]
    return shapes.count(VALUE) > shapes.count(WORD)


def _second_table(
    grid: Grid, data: Mask, valued: Sequence[Cells], names: Sequence[str]
) -> int | None:
    """The first gap that is followed by other column names and then by more values."""
    if not valued or any(column.codes is None for column in valued):
        return None
    for row in (np.flatnonzero(data[1:] & ~data[:-1]) + 1).tolist():
        for header in range(row, min(row + 2, len(data) - 1)):  # it may have a title
            shapes = {shape_of(column.text_at(header)) for column in valued}
            if VALUE in shapes:
                break
            texts = [key(column.text_at(header)) for column in grid.columns]
            renamed = shapes == {WORD} and texts != list(map(key, names))
            if renamed and data[header + 1] and data[:row].any():
                return int(row)
    return None


def _labelled_totals(grid: Grid) -> Mask:
    """Rows that have "Total" as their first word, wherever they are."""
    totals = np.zeros(len(grid.lines), dtype=np.bool_)
    for column in grid.columns:
        if column.codes is None:
            continue
        # Most texts start with a digit, and in a column of dates they all do.
        texts = column.texts if max(column.texts, default="") >= ":" else ()
        codes = [
            code for code, text in enumerate(texts) if text[0] > "9" and _TOTAL.fullmatch(text)
        ]
        # A word that labels many of the rows is a class.
        if codes and column.counts[codes].sum() <= max(1, len(totals) // 3):
            totals |= np.isin(column.codes, codes)
        if not _holds_values(column):
            break
    return totals


def _group_totals(grid: Grid, data: Mask) -> list[int]:
    """Rows with a label such as "North Total", which a spreadsheet puts under each group."""
    if len(data) > _MOST_ROWS_WITH_SUBTOTALS:
        return []
    labelled = np.zeros_like(data)
    for column in grid.columns[:3]:
        matches = [_GROUP_TOTAL.fullmatch(key(text)) is not None for text in column.texts]
        labelled |= column.spread(np.array(matches, np.float64), 0) == 1
    rows: list[int] = np.flatnonzero(labelled & data)[:_MOST_GROUPS].tolist()
    return rows


def _is_footnote(grid: Grid, row: int, data: Mask, valued: Sequence[Cells]) -> bool:
    """A lone remark below the last values, unlike a name whose values are missing."""
    filled = [column for column in grid.columns if column.text_at(row)]
    remark = filled[0].text_at(row) if filled else ""
    if len(filled) != 1 or shape_of(remark) != WORD or not valued:
        return False
    below = range(row, min(row + _LAST_ROWS, len(data)))
    if any(shape_of(column.text_at(later)) == VALUE for column in valued for later in below):
        return False
    return filled[0] in valued or not data[row - 1] or _REMARK.search(remark) is not None


def _is_summary(grid: Grid, row: int, data: Mask, valued: Sequence[Cells]) -> bool:
    words = [column for column in grid.columns if shape_of(column.text_at(row)) == WORD]
    numeric = [column for column in valued if is_number(column.text_at(row))]
    for label in words:
        if not (statistic := _statistic_named(label.text_at(row))):
            continue
        continues = row > 0 and not data[row - 1] and _statistic_named(label.text_at(row - 1))
        among_names = len(label.texts) >= _FEWEST_NAMES and label.counts.max() == 1
        no_name = among_names and _NO_NAME.fullmatch(key(label.text_at(row)))
        if (label in valued and len(words) == 1) or continues or no_name:
            return True
        # A word that labels several rows, as "Average" does among ratings, is a class.
        alone = label.codes is not None and label.counts[label.codes[row]] == 1
        return alone and bool(numeric) and all(_shows(statistic, c, row, data) for c in numeric)
    if words or np.count_nonzero(data) <= _FEWEST_TO_SUM:
        return False
    if (below := np.flatnonzero(data[row + 1 :]) + row + 1).size:
        # Only the other of a pair, of sums and of means, may follow.
        if len(below) > 1 or len(numeric) < 2:
            return False
        above = data.copy()
        above[row:] = False
        return any(
            all(_is_sum(c, sums, above) and _shows(_means, c, means, above) for c in numeric)
            for sums, means in permutations((row, int(below[0])))
        )
    unlabelled = any(column.text_at(0) and not column.text_at(row) for column in grid.columns)
    if len(numeric) >= (1 if unlabelled else 2) and all(_is_sum(c, row, data) for c in numeric):
        return True
    # A real row can lie at the means, so this one must also stand apart.
    apart = unlabelled or not data[row - 1]
    return (
        apart and len(numeric) >= 2 and all(_shows(_means, column, row, data) for column in numeric)
    )


def _statistic_named(label: str) -> Statistic | None:
    name = key(label).rstrip(".: ")
    return next((found for words, found in _STATISTICS.items() if re.fullmatch(words, name)), None)


def _means(values: Floats) -> list[float]:
    return [float(values.mean())]


def _variances(values: Floats) -> list[float]:
    """Of a population, and of a sample."""
    return [float(values.var()), float(values.var()) * len(values) / max(len(values) - 1, 1)]


def _readings(column: Cells, row: int, data: Mask) -> Iterator[tuple[float, Floats]]:
    """A row's number and those above it, under each decimal mark that may apply."""
    candidates = [column.numbers]
    if 0 < len(column.texts) <= _MOST_TEXTS_TO_SUM:
        numbers = read_numbers(column.texts, column.counts, 0, unwatched)
        candidates = [column.spread(numbers.under(mark), column.numbers) for mark in ".,"]
    for values in candidates:
        known = data[:row] & ~np.isnan(values[:row])
        if known.any():
            yield values[row], values[:row] if known.all() else values[:row][known]


@np.errstate(all="ignore")
def _is_sum(column: Cells, row: int, data: Mask) -> bool:
    return any(
        np.isclose(value, above.sum(), rtol=1e-6, atol=0) and abs(value) > np.abs(above).max()
        for value, above in _readings(column, row, data)
    )


@np.errstate(all="ignore")
def _shows(statistic: Statistic, column: Cells, row: int, data: Mask) -> bool:
    for value, above in _readings(column, row, data):
        shown_to = 10.0 ** -len(spell(value).partition(".")[2])
        if np.isclose(statistic(above), value, atol=0.51 * shown_to).any():
            return True
    return False
