"""A table of the Working. Its rows are written out only when they are asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.types import Indices
from gui.text import table_markup
from gui.text.pieces import latex_comment, latex_symbols
from gui.text.summary_tables import Statistic

MOST_COPIED = 1000  # rows

Cells = Sequence[str]


class Heading(NamedTuple):
    name: str
    hint: str


@dataclass(frozen=True, eq=False)
class WorkingTable:
    """The first column names the rows."""

    notes: str
    headings: tuple[Heading, ...]
    length: int
    rows: Callable[[int, int], list[Cells]]  # from one row up to another
    sums: Cells | None = None
    ends_at_playhead: bool = False
    points: Indices | None = None  # the row of the data that each row is about

    def abridged(self, most: int) -> list[Cells]:
        """Every row or, if there are too many, the first and the last with dots between."""
        if self.length <= most:
            return self.rows(0, self.length)
        dots = ["⋮"] * len(self.headings)
        last = self.rows(self.length - (most - 1) // 2, self.length)
        return [*self.rows(0, most // 2), dots, *last]

    def as_text(self) -> str:
        return table_markup.as_tab_separated([self._columns()])

    def as_latex(self) -> str:
        table = latex_symbols(table_markup.as_latex([self._columns()]))
        return f"{latex_comment(self.notes)}\n{table}"

    def _columns(self) -> list[Statistic]:
        rows = self.abridged(MOST_COPIED) + ([self.sums] if self.sums else [])
        columns = zip(self.headings, zip(*rows, strict=True), strict=True)
        return [Statistic(name, hint, cells) for (name, hint), cells in columns]
