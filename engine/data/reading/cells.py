"""A table's cells before anything is decided about them, stored by column."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.reading.limits import check_shape
from engine.data.reading.words import spell, tidy
from engine.types import Floats, Indices, Mask

Cell = str | float
NO_TEXT = -1
_BLOCK_CELLS = 30_000
_MOST_KNOWN = 20_000  # beyond this many texts, looking for repeats costs more than it saves


def as_cell(value: object) -> Cell:
    """From what a library read in a workbook or a statistics program's file."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and math.isfinite(value):
        return float(value)
    if value is None:
        return ""
    return value.isoformat() if isinstance(value, date) else str(value)


class Row(NamedTuple):
    line: int  # where it starts, as the user's editor numbers it
    cells: Sequence[Cell]


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A cell is a plain number, one of the `texts`, or empty."""

    numbers: Floats  # NaN where it is not a plain number
    codes: Indices | None  # into `texts`, else NO_TEXT; None if no cell is text
    texts: Sequence[str]

    @cached_property
    def plain(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def filled(self) -> Mask:
        return self.plain if self.codes is None else self.plain | (self.codes != NO_TEXT)

    @cached_property
    def counts(self) -> Indices:
        """How often each text occurs."""
        codes = np.empty(0, np.intp) if self.codes is None else self.codes
        return np.bincount(codes + 1, minlength=len(self.texts) + 1)[1:]

    def text_at(self, row: int) -> str:
        if self.codes is not None and self.codes[row] != NO_TEXT:
            return tidy(self.texts[self.codes[row]])
        return "" if np.isnan(self.numbers[row]) else spell(self.numbers[row])

    def spread(self, per_text: Floats, otherwise: Floats | float) -> Floats:
        """One value a row, from one value a text."""
        codes = np.full(len(self.numbers), NO_TEXT) if self.codes is None else self.codes
        values: Floats = np.append(per_text, np.nan)[codes]
        np.copyto(values, otherwise, where=codes == NO_TEXT)
        return values

    def keeping(self, rows: Mask) -> "Cells":
        codes = None if self.codes is None else self.codes[rows]
        return Cells(self.numbers[rows], codes, self.texts).without_unused_texts()

    def without_unused_texts(self) -> "Cells":
        if self.codes is None or (used := self.counts > 0).all():
            return self
        renumbered = np.append(np.cumsum(used) - 1, NO_TEXT)
        texts = [self.texts[index] for index in np.flatnonzero(used).tolist()]
        return Cells(self.numbers, renumbered[self.codes] if texts else None, texts)


class CellsBuilder:
    """Gathers one column a block at a time."""

    def __init__(self) -> None:
        self._blocks: list[tuple[NDArray[Any], Indices | None]] = []
        self._texts: list[str] = []
        self._known = {"": NO_TEXT}

    def add_numbers(self, numbers: NDArray[Any]) -> None:
        self._blocks.append((numbers, None))

    def add_cells(self, cells: Sequence[Cell]) -> None:
        numbers = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
        texts = [cell if isinstance(cell, str) else "" for cell in cells]
        self._blocks.append((numbers, self._encode(texts)))

    def add_texts(self, texts: list[str], pattern: Indices) -> None:
        """Add the texts that `pattern` picks, where NO_TEXT picks an empty cell."""
        codes = np.append(self._encode(texts), NO_TEXT)[pattern]
        self._blocks.append((np.broadcast_to(np.nan, len(pattern)), codes))

    def add_mixed(self, numbers: Floats, rows: Indices, texts: list[str]) -> None:
        """Add numbers that are NaN in some `rows`, which hold the texts."""
        codes = None
        if texts:
            codes = np.full(len(numbers), NO_TEXT)
            codes[rows] = self._encode(texts)
        self._blocks.append((numbers, codes))

    def _encode(self, texts: list[str]) -> Indices:
        texts = list(map(str.strip, texts))
        first = len(self._texts)
        if first > _MOST_KNOWN and all(texts):
            self._texts += texts
            return np.arange(first, len(self._texts))
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self._texts += new
        self._known.update(zip(new, range(first, len(self._texts)), strict=True))
        return np.fromiter(map(self._known.__getitem__, texts), np.intp, len(texts))

    def build(self) -> Cells:
        numbers = np.concatenate([np.empty(0), *(numbers for numbers, _ in self._blocks)])
        if not self._texts:
            return Cells(numbers, None, ())
        codes = [np.full(len(n), NO_TEXT) if codes is None else codes for n, codes in self._blocks]
        return Cells(numbers, np.concatenate(codes), self._texts)


@dataclass(frozen=True, eq=False)
class Grid:
    """Everything below the header."""

    columns: Sequence[Cells]
    lines: Indices
    overlong: Indices  # lines with more cells than the table has columns

    @cached_property
    def filled(self) -> Mask:
        """The rows that are not blank."""
        filled = np.zeros(len(self.lines), dtype=np.bool_)
        for column in self.columns:
            filled |= column.filled
        return filled

    def keeping(self, rows: Mask) -> "Grid":
        if rows.all():
            return self
        return Grid([c.keeping(rows) for c in self.columns], self.lines[rows], self.overlong)


def gather(rows: Iterable[Row], width: int, point_is_decimal: bool) -> Grid:
    """Turn rows into columns. Blocks of plain numbers are parsed at once if their mark is known."""
    builders = [CellsBuilder() for _ in range(width)]
    lines = [np.empty(0, np.intp)]
    overlong: list[int] = []
    count = 0
    rows = iter(rows)
    while block := list(islice(rows, _BLOCK_CELLS // width)):
        count += len(block)
        check_shape(count, width)
        lines.append(np.array([row.line for row in block], dtype=np.intp))
        overlong += [
            line for line, cells in block if len(cells) > width and any(map(spell, cells[width:]))
        ]
        columns = zip_longest([""] * width, *(row.cells for row in block), fillvalue="")
        for builder, (_, *cells) in zip(builders, columns, strict=False):
            numbers = _plain_numbers(cells) if point_is_decimal else None
            if numbers is None:
                builder.add_cells(cells)
            else:
                builder.add_numbers(numbers)
    built = [builder.build() for builder in builders]
    return Grid(built, np.concatenate(lines), np.array(overlong, dtype=np.intp))


def _plain_numbers(cells: Sequence[Cell]) -> Floats | None:
    with suppress(ValueError):
        numbers = np.fromiter(map(float, cells), np.float64, len(cells))
        # Python also reads nan, inf and 1_000.
        if np.isfinite(numbers).all() and "_" not in "".join(map(str, cells)):
            return numbers
    return None
