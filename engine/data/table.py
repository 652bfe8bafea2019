"""A frozen table. An edited table shares its unchanged columns with the old one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.data.dates import date_text
from engine.errors import InputError
from engine.types import Floats, Indices, Mask, Span

MAX_LEVELS = 200  # of a category; a column with more different words than this is free text
MAX_WRITTEN_OUT = 30_000_000  # cells


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"  # days since 1970-01-01
    CLASS = "class"  # 0 or 1, named by the column's labels
    TEXT = "text"  # positions among the column's labels


@dataclass(frozen=True, eq=False)
class Column:
    """One named column of float64. NaN is an empty cell."""

    name: str
    values: Floats
    kind: Kind = Kind.NUMBER
    labels: tuple[str, ...] = ("0", "1")

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @cached_property
    def has_values(self) -> bool:
        return not np.isnan(self.values).all()

    @cached_property
    def extent(self) -> Span:
        """The least and the greatest value; zeros if there is none."""
        low = float(np.fmin.reduce(self.values, initial=np.inf))
        high = float(np.fmax.reduce(self.values, initial=-np.inf))
        return (low, high) if low <= high else (0.0, 0.0)

    @cached_property
    def mean(self) -> float:
        """Of the cells that are filled, or 0."""
        empty = np.isnan(self.values)
        filled = self.values[~empty] if empty.any() else self.values
        return float(filled.mean()) if len(filled) else 0.0

    @property
    def spread(self) -> float:
        return self.extent[1] - self.extent[0]

    @property
    def classes(self) -> tuple[str, str]:
        """The names of classes 0 and 1."""
        return self.labels[0], self.labels[1]

    @property
    def meaning(self) -> str:
        """What the numbers stand for: the name or, for named classes, which of them is 1."""
        named = self.kind is Kind.CLASS and self.labels != ("0", "1")
        return f"[{self.name} = {self.labels[1]}]" if named else self.name

    @property
    def is_category(self) -> bool:
        """Whether it holds words. Numbers are a category only where a formula says so."""
        return self.kind is Kind.TEXT or (self.kind is Kind.CLASS and self.labels != ("0", "1"))

    @cached_property
    def levels(self) -> Floats:
        """Every value that it has a label for or, among numbers, that it holds. Ascending."""
        if self.kind in (Kind.TEXT, Kind.CLASS):
            return np.arange(len(self.labels), dtype=np.float64)
        return np.unique(self.values[~np.isnan(self.values)])

    def level_name(self, value: float) -> str:
        if self.kind in (Kind.TEXT, Kind.CLASS):
            return self.labels[int(value)] if self.labels else ""
        return date_text(value) if self.kind is Kind.DATE else repr(float(value)).removesuffix(".0")

    @cached_property
    def derived(self) -> dict[object, "Column"]:
        """A cache of columns that are computed from this one, such as its logarithm."""
        return {}

    def holding(self, values: ArrayLike) -> Self:
        return replace(self, values=np.asarray(values, dtype=np.float64))

    def without_unused_labels(self) -> Self:
        """Forget the texts of cells that were deleted or overwritten."""
        if self.kind is not Kind.TEXT:
            return self
        filled = ~np.isnan(self.values)
        codes = self.values[filled].astype(np.intp)
        used = np.bincount(codes, minlength=len(self.labels)) > 0
        if used.all():
            return self
        values = self.values.copy()
        values[filled] = (np.cumsum(used) - 1)[codes]
        labels = tuple(self.labels[at] for at in np.flatnonzero(used).tolist())
        return replace(self, values=values, labels=labels)


@dataclass(frozen=True, eq=False, slots=True)
class Sample:
    """The complete rows of some columns, ready to fit."""

    X: Floats
    y: Floats
    rows: Indices  # where each came from in the table, ascending
    counts: Floats | None = None  # how many points each stands for; None if each is one

    @property
    def n(self) -> int:
        return len(self.y) if self.counts is None else int(self.counts.sum())

    def total(self, values: ArrayLike) -> float:
        """The sum over the points, given a value for each row."""
        return float(np.sum(values) if self.counts is None else self.counts @ np.asarray(values))

    def only(self, which: Mask) -> "Sample":
        counts = None if self.counts is None else self.counts[which]
        return Sample(self.X[which], self.y[which], self.rows[which], counts)

    def check_can_be_written_out(self) -> None:
        if self.counts is not None and self.n * (self.X.shape[1] + 2) > MAX_WRITTEN_OUT:
            raise InputError(
                f"This needs a row for each of the {self.n:,} points, which is too many.",
                "Use a table with smaller counts.",
            )

    def written_out(self) -> "Sample":
        """With a row for each point. Raises InputError if they are too many."""
        if self.counts is None:
            return self
        self.check_can_be_written_out()
        rows = np.repeat(np.arange(len(self.y)), self.counts.astype(np.intp))
        return Sample(self.X[rows], self.y[rows], self.rows[rows])


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length, with distinct names."""

    columns: tuple[Column, ...]
    # An ascending number for each row, which it keeps when others go. None stands for 0, 1, 2, …
    ids: Indices | None = None

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def numeric(self) -> tuple[Column, ...]:
        """The columns of numbers, dates and two classes."""
        return tuple(column for column in self.columns if column.kind is not Kind.TEXT)

    @property
    def row_ids(self) -> Indices:
        return np.arange(len(self)) if self.ids is None else self.ids

    def sample(self, features: Sequence[str], target: str) -> Sample:
        """Drop the rows that have an empty cell in one of these columns."""
        used = np.stack([self[name].values for name in (*features, target)])
        complete = ~np.isnan(used).any(axis=0)
        if not complete.all():
            used = used.compress(complete, axis=1)
        return Sample(used[:-1].T, used[-1], np.flatnonzero(complete))

    def with_column(self, column: Column) -> Self:
        """Replace the column of that name, or add it."""
        columns = [column if old.name == column.name else old for old in self.columns]
        return replace(self, columns=(*columns, *[column] * (column.name not in self.names)))

    def without_columns(self, names: Collection[str]) -> Self:
        return replace(self, columns=tuple(c for c in self.columns if c.name not in names))

    def with_cells(self, rows: ArrayLike, cells: Mapping[str, ArrayLike]) -> Self:
        table = self
        for name, new in cells.items():
            values = self[name].values.copy()
            values[np.asarray(rows, dtype=np.intp)] = new
            table = table.with_column(self[name].holding(values))
        return table

    def with_new_rows(self, count: int, cells: Mapping[str, ArrayLike]) -> "Table":
        """Append rows; a column that `cells` leaves out gets empty cells."""
        columns = tuple(
            column.holding(np.append(column.values, np.full(count, cells.get(column.name, np.nan))))
            for column in self.columns
        )
        if self.ids is None:
            return Table(columns)
        return Table(columns, np.append(self.ids, self.ids[-1] + 1 + np.arange(count)))

    def without_rows(self, rows: ArrayLike) -> "Table":
        gone = np.asarray(rows, dtype=np.intp)
        columns = tuple(c.holding(np.delete(c.values, gone)) for c in self.columns)
        return Table.numbered(columns, np.delete(self.row_ids, gone))

    @staticmethod
    def numbered(columns: tuple[Column, ...], ids: Indices) -> "Table":
        return Table(columns, ids if len(ids) and ids[-1] != len(ids) - 1 else None)


@dataclass(frozen=True, eq=False, slots=True)
class Dataset:
    """A table and what to fit in it: logistic suits a CLASS target, linear any other."""

    table: Table
    features: tuple[str, ...]
    target: str
    title: str = ""
    credit: str = ""
