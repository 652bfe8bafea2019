"""What the reader understood, before anything is chosen to fit."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from engine.data.reading.cells import Cells, Grid
from engine.data.reading.months import month_number
from engine.data.reading.options import AmbiguousRows, ReadOptions
from engine.data.reading.words import is_missing, key, quoted, spell
from engine.data.table import MAX_LEVELS
from engine.errors import InputError
from engine.numerals import listed
from engine.types import Floats, Indices, Mask


class Content(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TIME = "time"  # durations, or times of day
    LABEL = "label"  # up to MAX_LEVELS distinct words
    TEXT = "text"  # more than that
    EMPTY = "empty"


@dataclass(frozen=True, eq=False)
class SheetColumn:
    """`values` are numbers, days since 1970, or positions in `words`; NaN where there is none."""

    name: str
    content: Content
    values: Floats
    words: tuple[str, ...] = ()  # of a LABEL column, sorted or in the order that the file gives
    codes: tuple[float, ...] = ()  # the number that each word stands for, if there is one
    unit: str = ""  # what the values are counted in, where the cells do not show it
    doubt: InputError | None = None  # to settle before the column is used
    cells: Cells | None = None  # as the file has them, where `values` cannot stand for them
    aliases: tuple[str, ...] = ()  # from other header rows, or a variable's label
    is_named: bool = True  # by the file
    is_hidden: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases

    @cached_property
    def gaps(self) -> Mask:
        """The rows that have no value."""
        return np.isnan(self.values)

    @cached_property
    def gap_count(self) -> int:
        return int(np.count_nonzero(self.gaps))

    @property
    def is_category(self) -> bool:
        """Whether it holds words that repeat, unlike names or remarks."""
        filled = len(self.values) - self.gap_count
        return 2 <= len(self.words) <= max(2, 2 * filled // 3)

    @property
    def holds_months(self) -> bool:
        return len(self.codes) > 2 and tuple(map(month_number, self.words)) == self.codes

    @property
    def first_word(self) -> str:
        """Of a LABEL or TEXT column."""
        if self.cells is not None:
            return next((text for text in self.cells.texts if not is_missing(text)), "")
        places = self.values[~self.gaps]
        return self.words[int(places[0]) if len(places) else 0] if self.words else ""

    @cached_property
    def levels(self) -> Floats:
        """The distinct values, ascending, or none if there are too many to be classes."""
        if self.words:
            return np.arange(len(self.words), dtype=np.float64)
        for part in (self.values[: 20 * MAX_LEVELS], self.values):
            levels = np.unique(part[~np.isnan(part)])
            if len(levels) > MAX_LEVELS or self.content is Content.DATE:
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
    notes: tuple[str, ...]  # sentences on rows and cells that were left out
    grid: Grid  # the cells of these columns, also in the rows that were left out
    hidden_lines: Indices  # the data rows that the workbook hides
    doubt: AmbiguousRows | None  # to settle before any column is used

    def column(self, name: str) -> SheetColumn:
        """Find a column by name; letter case and stray spaces matter only to break a tie."""
        alike = [column for column in self.columns if key(column.name) == key(name)]
        # NumPy writes its header as a comment.
        alike = alike or [c for c in self.columns[:1] if key(c.name) == key(f"# {name}")]
        if alike:
            return next((column for column in alike if column.name == name), alike[0])
        alike = [column for column in self.columns if key(name) in map(key, column.aliases)]
        if len(alike) == 1:
            return alike[0]
        names = [column.name for column in alike or self.columns]
        remedy = f"The columns are {listed(list(map(quoted, names)))}."
        if alike:
            raise InputError(f"{quoted(name)} could be any of {len(alike)} columns.", remedy)
        if self.options.encoding and not all(map(str.isascii, names)):
            remedy += " If those letters look wrong, name the file's encoding with --encoding."
        raise InputError(f"There is no column called {quoted(name)}.", remedy)
