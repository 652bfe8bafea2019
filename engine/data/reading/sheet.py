"""What the reader understood, before anything is chosen to fit."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from engine.data.reading.cells import Cells
from engine.data.reading.limits import MAX_CLASSES
from engine.data.reading.options import Ambiguous, ReadOptions
from engine.data.reading.words import key, quoted, spell
from engine.errors import InputError
from engine.numerals import listed
from engine.types import Floats, Indices


class Content(StrEnum):
    NUMBER = "number"
    DATE = "date"
    LABEL = "label"  # a few distinct words
    TEXT = "text"  # too many to be classes
    EMPTY = "empty"


@dataclass(frozen=True, eq=False)
class SheetColumn:
    """`values` are numbers, days since 1970, or positions in `words`; NaN where there is none."""

    name: str
    content: Content
    values: Floats
    words: tuple[str, ...] = ()  # of a LABEL column, sorted
    doubt: Ambiguous | None = None  # to settle before the column is used
    cells: Cells | None = None  # as the file has them, where `values` cannot stand for them

    @cached_property
    def levels(self) -> Floats:
        """The distinct values, ascending, or none if there are too many to be classes."""
        if self.words:
            return np.arange(len(self.words), dtype=np.float64)
        for part in (self.values[: 20 * MAX_CLASSES], self.values):
            levels = np.unique(part[~np.isnan(part)])
            if len(levels) > MAX_CLASSES or self.content is Content.DATE:
                return np.empty(0)
        return levels

    @property
    def labels(self) -> tuple[str, ...]:
        """A name for each of the `levels`: the choices for the positive class."""
        return self.words or tuple(map(spell, self.levels))


@dataclass(frozen=True, eq=False, slots=True)
class Sheet:
    """One table. In `options`, None marks what is in doubt or does not apply."""

    title: str
    options: ReadOptions  # as given, or as detected
    sheet_names: tuple[str, ...]  # empty unless it came from a workbook
    columns: tuple[SheetColumn, ...]
    lines: Indices  # each data row's number in the user's editor
    preview: tuple[tuple[str, ...], ...]  # the cells of the first data rows
    notes: tuple[str, ...]  # sentences on rows that were left out

    def column(self, name: str) -> SheetColumn:
        """Find a column by name; letter case and stray spaces matter only to break a tie."""
        alike = [column for column in self.columns if key(column.name) == key(name)]
        # NumPy writes its header as a comment.
        alike = alike or [c for c in self.columns[:1] if key(c.name) == key(f"# {name}")]
        if not alike:
            raise InputError(
                f"There is no column called {quoted(name)}.",
                f"The columns are {listed([quoted(column.name) for column in self.columns])}.",
            )
        return next((column for column in alike if column.name == name), alike[0])
