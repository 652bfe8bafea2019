"""Read many numbers at once. Cells that differ only in their digits are read in the same way."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.reading.number_text import read_number
from engine.types import Floats, Indices

WIDEST = 48  # bytes in a cell
_ZERO = ord("0")
_EXACT_DIGITS = 15  # so many make a whole number that a float holds exactly
_MOST_PATTERNS = 200
_FEWEST_CELLS = 100
_DIGIT_AFTER_LETTER = re.compile(rb"9.*[A-Za-z].*9")  # an exponent, or a unit such as m2


class Parsed(NamedTuple):
    values: Floats  # a row for the decimal point and a row for the comma; NaN if unreadable
    unit_codes: Indices  # into `units`
    units: list[str]  # the first is no unit


def parse_texts(texts: Sequence[str]) -> Parsed:
    if len(texts) >= _FEWEST_CELLS:
        encoded = [text.encode(errors="replace") for text in texts]
        if (width := max(map(len, encoded))) <= WIDEST:
            return parse_bytes(np.array(encoded, f"S{padded_width(width)}"))
    parsed = _unread(len(texts))
    _read_each(parsed, np.arange(len(texts)), texts)
    return parsed


def padded_width(width: int) -> int:
    """`parse_bytes` compares cells eight bytes at a time."""
    return 8 * (width // 8 + 1)


def parse_bytes(cells: NDArray[np.bytes_]) -> Parsed:
    """Each cell is UTF-8, and is read as `read_number` reads it."""
    parsed = _unread(len(cells))
    words = cells.view(np.uint64).reshape(len(cells), cells.itemsize // 8)
    words = words[:, : max(1, sum(bool(column.any()) for column in words.T))]
    characters = np.ascontiguousarray(words).view(np.uint8)
    digits = characters - np.uint8(_ZERO)
    digits *= digits < 10
    patterns = characters - digits  # every digit is now 0
    is_read = np.zeros(len(cells), np.bool_)
    for rows in _equal_rows(patterns):
        pattern = patterns[rows[0]].tobytes().rstrip(b"\0").replace(b"0", b"9")
        places = np.flatnonzero(patterns[rows[0]] == _ZERO)
        if not 0 < len(places) <= _EXACT_DIGITS or _DIGIT_AFTER_LETTER.search(pattern):
            continue
        own = digits.take(rows, axis=0).T[places]
        whole = np.einsum("i,ij->j", 10.0 ** np.arange(len(places))[::-1], own)
        # 0,125 cannot be a hundred and twenty-five, so a leading zero makes another pattern.
        if (leads := own[0] == 0).any():
            sample = pattern.replace(b"9", b"0", 1)
            is_read[rows[leads]] = _read_like(parsed, rows[leads], whole[leads], sample)
            rows, whole = rows[~leads], whole[~leads]
        is_read[rows] = _read_like(parsed, rows, whole, pattern)
    if len(rest := np.flatnonzero(~is_read)):
        _read_each(parsed, rest, [cell.decode(errors="replace") for cell in cells[rest].tolist()])
    return parsed


def _unread(count: int) -> Parsed:
    return Parsed(np.full((2, count), np.nan), np.zeros(count, np.intp), [""])


def _equal_rows(patterns: NDArray[np.uint8]) -> Iterator[Indices]:
    """Groups of equal rows. Where there are very many groups, the last are not given."""
    words = np.ascontiguousarray(patterns.view(np.uint64).T)
    rows = np.arange(len(patterns))
    for _ in range(_MOST_PATTERNS):
        if not len(rows):
            return
        same = np.logical_and.reduce(words == words[:, :1])
        yield rows.take(np.flatnonzero(same))
        others = np.flatnonzero(~same)
        rows, words = rows.take(others), words.take(others, axis=1)


def _read_like(parsed: Parsed, rows: Indices, whole: Floats, sample: bytes) -> bool:
    """Give digits the sign, the decimal place and the unit that they have in the sample."""
    number = read_number(sample.decode(errors="replace"))
    sample_whole = 10 ** sample.count(b"9") - 1
    if not sample_whole or 0 in number[:2]:
        return False
    for values, value in zip(parsed.values, number[:2], strict=True):
        if not np.isnan(value):
            divisor = round(sample_whole / value)  # a power of ten, with the number's sign
            if not divisor or sample_whole / divisor != value:
                return False
            values[rows] = whole / divisor
    if number.unit:
        parsed.unit_codes[rows] = _unit_code(parsed, number.unit)
    return True


def _read_each(parsed: Parsed, rows: Indices, texts: Sequence[str]) -> None:
    known = {text: read_number(text) for text in dict.fromkeys(texts)}
    numbers = [known[text] for text in texts]
    values = np.array([number[:2] for number in numbers]).reshape(-1, 2).T
    parsed.values[:, rows] = np.where(np.isinf(values), np.nan, values)
    codes = {
        unit: _unit_code(parsed, unit) for unit in dict.fromkeys(n.unit for n in known.values())
    }
    parsed.unit_codes[rows] = [codes[number.unit] for number in numbers]


def _unit_code(parsed: Parsed, unit: str) -> int:
    if unit not in parsed.units:
        parsed.units.append(unit)
    return parsed.units.index(unit)
