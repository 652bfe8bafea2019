"""A table of results: headings, and cells that know how to sort and whether they are good news."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import msgspec
import numpy as np

from engine.data.table import Column, Kind

Value = float | str | None  # None is an empty cell


class Tone(Enum):
    PLAIN = auto()
    GOOD = auto()
    BAD = auto()


class Cell(msgspec.Struct, frozen=True, gc=False):
    text: str
    order: float = 0  # a column sorts by this, and then by its text
    tone: Tone = Tone.PLAIN


class Heading(NamedTuple):
    title: str  # in a window it may take two lines
    hint: str = ""


@dataclass(frozen=True)
class ResultsTable:
    headings: Sequence[Heading]  # the first column names the rows
    rows: Sequence[Sequence[Cell]]
    describe: Callable[[int], str]  # all that is known about a row
    name_room: int = 28  # the most characters of the first column that a window shows


def share(part: int, whole: int) -> Cell:
    return Cell(f"{part:,} of {whole:,}", part / whole) if whole else Cell("", -1)


def whole_number(value: int) -> Cell:
    return Cell(f"{value:,}", value)


def csv_column(name: str, values: Sequence[Value]) -> Column:
    """It holds numbers only if every cell is one, or is empty."""
    if not any(isinstance(value, str) for value in values):
        return Column(name, np.array([np.nan if v is None else v for v in values], dtype=float))
    texts = tuple("" if value is None else str(value) for value in values)
    return Column(name, np.arange(len(texts), dtype=float), Kind.TEXT, texts)
