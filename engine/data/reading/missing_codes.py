"""Codes that stand for no value, such as 999: those that the user names, and those to ask about."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.reading.cells import NO_TEXT, Cells, Grid
from engine.data.reading.number_arrays import parse_texts
from engine.data.reading.number_text import read_number
from engine.data.reading.options import NO_CODES, AmbiguousCode
from engine.data.reading.sheet import Content, SheetColumn
from engine.data.reading.words import key, quoted, spell
from engine.types import Floats

_ALL_NINES = re.compile(r"-9+(?:\.9+)?|99+(?:\.9+)?|9")
_MOST_CODES_A_SIDE = 3
_FEWEST_ANSWERS = 10


def codes_for(names: Sequence[str], missing: Sequence[str] | None) -> list[str]:
    """The values of `missing` that apply to a column with these names. age=99 is for age alone."""
    own = {"", *map(key, names)}
    scoped = (code.rpartition("=") for code in missing or ())
    return [code for name, _, code in scoped if key(name) in own]


def without_codes(cells: Cells, codes: Sequence[str], decimal: str | None) -> Cells:
    """Empty the cells that hold one of the codes, as the same word or as the same number."""
    codes = [code for code in codes if key(code) != NO_CODES]
    if not codes:
        return cells
    coded = [_value(code) for code in codes]
    numbers = np.where(np.isin(cells.numbers, coded), np.nan, cells.numbers)
    if cells.codes is None:
        return Cells(numbers, None, ())
    words = set(map(key, codes))
    readings = parse_texts(cells.texts).values
    is_code = np.isin(readings[[decimal != ",", decimal != "."]], coded).any(axis=0)
    is_code = is_code | np.array([key(text) in words for text in cells.texts], np.bool_)
    places = np.where(np.append(is_code, False)[cells.codes], NO_TEXT, cells.codes)
    return Cells(numbers, places, cells.texts).without_unused_texts()


def _value(code: str) -> float:
    number = read_number(code)
    return number.with_comma if np.isnan(number.with_point) else number.with_point


def with_code_doubts(
    columns: Sequence[SheetColumn], grid: Grid, missing: Sequence[str] | None
) -> list[SheetColumn]:
    """Put a question on each column of numbers that seems to hold a code."""
    suspects = {
        column: _suspects(column.values)
        for column in columns
        if column.content is Content.NUMBER
        and not column.doubt
        and NO_CODES not in map(key, codes_for(column.names, missing))
    }

    def asked(column: SheetColumn, code: float) -> SheetColumn:
        # Where another column holds the same number as data, the answer is for this one alone.
        is_data = any(code not in s and (c.values == code).any() for c, s in suspects.items())
        others = column.values[~np.isin(column.values, suspects[column])]
        row = grid.lines[(column.values == code).argmax()]
        what = (
            f"{spell(code)} in row {row} of {quoted(column.name)} could be a code for no value: "
            f"the other values run from {spell(np.nanmin(others))} to {spell(np.nanmax(others))}."
        )
        doubt = AmbiguousCode(what, spell(code), column.name, is_data)
        return replace(column, doubt=doubt, cells=grid.columns[columns.index(column)])

    return [asked(c, suspects[c][0]) if suspects.get(c) else c for c in columns]


def _suspects(values: Floats) -> list[float]:
    """All-nines numbers that are further from every other value than the range of those."""
    ends = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not any(map(_is_all_nines, ends)):
        return []
    known = values[~np.isnan(values)]
    levels: list[float] = np.unique(known).tolist()
    most = range(_MOST_CODES_A_SIDE, -1, -1)
    for low, high in sorted(((a, b) for a in most for b in most), key=sum, reverse=True):
        end = len(levels) - high
        if end - low < 2:
            continue
        least, greatest = levels[low], levels[end - 1]
        codes = levels[:low] + levels[end:]
        is_far = all(max(least - code, code - greatest) > greatest - least for code in codes)
        # 9 is an everyday number, so it is suspect only beside the answers on a short scale.
        is_short = end - low <= 9 and set(levels[low:end]) <= set(range(9))
        is_scale = is_short and len(known) >= _FEWEST_ANSWERS
        if is_far and all(map(_is_all_nines, codes)) and (9 not in codes or is_scale):
            return codes
    return []


def _is_all_nines(value: float) -> bool:
    return _ALL_NINES.fullmatch(spell(value)) is not None
