"""A variable is a column as a formula uses it: as it is, as a category, or transformed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.data.table import Column, Table
from engine.numerals import superscript
from engine.types import Floats


@dataclass(frozen=True, slots=True)
class Transform:
    title: str
    pattern: str  # its name, with {} for the column
    inverse_pattern: str
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    needs: str  # the values that it can take
    least: float = -np.inf  # of its results


# Each key is also the name of the function in R and in NumPy.
TRANSFORMS = {
    "log": Transform("Natural log", "log({})", "e^{}", np.log, np.exp, "above 0"),
    "log10": Transform("Log, base 10", "log10({})", "10^{}", np.log10, lambda u: 10**u, "above 0"),
    "log2": Transform("Log, base 2", "log2({})", "2^{}", np.log2, np.exp2, "above 0"),
    "log1p": Transform(
        "Log of value + 1", "log({} + 1)", "e^{} − 1", np.log1p, np.expm1, "above −1"
    ),
    "sqrt": Transform("Square root", "sqrt({})", "{}²", np.sqrt, np.square, "from 0 up", least=0.0),
}
AS_CATEGORY = "category"  # for a column of numbers
AS_NUMBER = "number"  # for a column of two named classes, which are then 0 and 1


@dataclass(frozen=True, slots=True)
class Variable:
    column: str
    transform: str = ""  # a key of TRANSFORMS, AS_CATEGORY or AS_NUMBER
    power: float = 1  # taken after the transform

    @property
    def name(self) -> str:
        return self.written_with(self.column)

    def renamed(self, names: Mapping[str, str]) -> "Variable":
        return replace(self, column=names.get(self.column, self.column))

    def written_with(self, column: str) -> str:
        transform = TRANSFORMS.get(self.transform)
        base = transform.pattern.format(column) if transform else column
        if self.power == 1:
            return base
        return base + (f"^{self.power:g}" if self.power % 1 else superscript(int(self.power)))

    @property
    def changes_values(self) -> bool:
        return self.transform in TRANSFORMS or self.power != 1

    def is_category(self, table: Table) -> bool:
        if self.transform:
            return self.transform == AS_CATEGORY
        return table[self.column].is_category

    @np.errstate(all="ignore")
    def apply(self, values: Floats) -> Floats:
        """NaN where there is no result, as for the log of 0."""
        if not self.changes_values:
            return values
        if transform := TRANSFORMS.get(self.transform):
            values = transform.forward(values)
        values = values if self.power == 1 else values**self.power
        return np.where(np.isfinite(values), values, np.nan)

    @np.errstate(all="ignore")
    def invert(self, results: ArrayLike) -> Floats:
        """Undo the transform. A result that it cannot give counts as the nearest that it can."""
        values = np.asarray(results, dtype=np.float64)
        if transform := TRANSFORMS.get(self.transform):
            return np.minimum(transform.inverse(np.maximum(values, transform.least)), 1e300)
        return values

    def of(self, table: Table) -> Column:
        """Its value in each row."""
        column = table[self.column]
        if not self.changes_values:
            return column
        if self not in column.derived:
            column.derived[self] = Column(self.name, self.apply(column.values))
        return column.derived[self]


Term = tuple[Variable, ...]  # a product; with two or more variables, an interaction
