"""Columns of a large file whose numbers pandas cannot read, such as 1,234.5 or $12.

Its own option for thousands drops the separator wherever it stands, and so reads 1,5 as 15.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from engine.data.reading.cells import Row
from engine.data.reading.layout import Layout
from engine.data.reading.number_arrays import WIDEST, padded_width, parse_bytes
from engine.data.reading.number_text import is_currency, read_number
from engine.data.reading.words import is_missing_number, spell
from engine.types import Floats, Indices

_ROOM = 6  # bytes, for cells that are longer than any in the first rows


class Unexpected(Exception):
    """A cell differs from the first rows in a way that only the whole column can settle."""


@dataclass(frozen=True, eq=False, slots=True)
class Numbered:
    """A block of a column."""

    numbers: Floats
    rows: Indices  # those that hold no number
    texts: list[str]  # and what they hold

    def __len__(self) -> int:
        return len(self.numbers)


@dataclass(frozen=True, slots=True)
class Format:
    """How the first rows of a column write their numbers."""

    decimal: str | None  # None while it is in doubt
    unit: str
    width: int  # in bytes
    is_plain: bool  # so that pandas may read them

    @property
    def dtype(self) -> str:
        return f"S{self.width}"

    def read(self, cells: NDArray[np.bytes_], missing: Sequence[str]) -> Numbered:
        cells = np.ascontiguousarray(cells, self.dtype)
        if cells.view(np.uint8)[self.width - 1 :: self.width].any():
            raise Unexpected  # the cell may have been cut short
        (with_point, with_comma), unit_codes, units = parse_bytes(cells)
        numbers = with_comma if self.decimal == "," else with_point
        is_read = ~np.isnan(numbers) if self.decimal else with_point == with_comma
        if units != [self.unit]:
            is_kept = [u == self.unit or (not u and is_currency(self.unit)) for u in units]
            is_read &= np.take(is_kept, unit_codes)
        rows = np.flatnonzero(~is_read)
        is_other_number = ~(np.isnan(with_point[rows]) & np.isnan(with_comma[rows]))
        if is_other_number.any() and (self.unit or not unit_codes[rows[is_other_number]].all()):
            raise Unexpected
        numbers[rows] = np.nan
        rows = rows[~np.isin(cells[rows], [marker.encode() for marker in missing])]
        return Numbered(numbers, rows, [cell.decode() for cell in cells[rows].tolist()])


def formatted_columns(
    head: Sequence[Row], layout: Layout, decimal: str | None
) -> dict[int, Format]:
    """The format of each column whose first rows hold only numbers, with at most one unit."""
    formats = {}
    body = (row.cells for row in head if row.line >= layout.first_line)
    for place, cells in zip(
        range(len(layout.names)), zip_longest(*body, fillvalue=""), strict=False
    ):
        texts = [text for text in map(spell, cells) if not is_missing_number(text)]
        numbers = [n for n in map(read_number, texts) if not all(map(math.isnan, n[:2]))]
        units = {number.unit for number in numbers}
        unit = max(units, default="")
        width = padded_width(max((len(str(cell).encode()) for cell in cells), default=0) + _ROOM)
        is_uniform = units == {unit} or (units == {"", unit} and is_currency(unit))
        if is_uniform and 10 * len(numbers) > 9 * len(texts) and width <= WIDEST:
            is_plain = set("".join(texts)) <= set(f"0123456789+-eE{decimal or '.'}")
            formats[place] = Format(decimal, unit, width, is_plain)
    return formats
