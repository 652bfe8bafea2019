"""Conditions that pick the rows to fit, such as `train = T` or `age >= 18`."""

import math
import operator
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.data.dates import date_text
from engine.data.reading.labels import find_label
from engine.data.reading.words import quoted, spell
from engine.data.table import Column, Kind, Table
from engine.data.typed import typed_date, typed_number
from engine.errors import InputError
from engine.numerals import listed
from engine.types import Indices, Mask

Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "=>": ">=", "=<": "<="}
_CONDITION = re.compile(r"\s*(`[^`]+`|.+?)\s*(==|!=|<>|<=|>=|=>|=<|[=<>≠≤≥])\s*(.*?)\s*", re.S)


@dataclass(frozen=True, slots=True)
class Condition:
    column: str
    comparison: Comparison
    value: float | str  # a label, where the column has them

    def holds(self, table: Table, rows: Indices | slice = slice(None)) -> Mask:
        """An empty cell meets no condition."""
        column, value = table[self.column], self.value
        if isinstance(value, str):
            value = column.labels.index(value) if value in column.labels else math.inf
        cells = column.values[rows]
        return np.asarray(COMPARISONS[self.comparison](cells, value) & ~np.isnan(cells))

    def value_text(self, table: Table) -> str:
        if isinstance(self.value, str):
            return self.value
        return (date_text if table[self.column].kind is Kind.DATE else spell)(self.value)

    def text(self, table: Table) -> str:
        return f"{self.column} {self.comparison} {self.value_text(table)}"


def split_condition(text: str) -> tuple[str, Comparison, str]:
    """The column's name, the comparison and the value, as they were typed."""
    found = _CONDITION.fullmatch(text)
    if not (found and found[3]):
        raise InputError(
            f"{quoted(text)} is not a condition.",
            "Write a column, one of = != < <= > >=, and a value, such as age >= 18.",
        )
    value = re.sub(r"""^(["'])(.+)\1$""", r"\2", found[3])
    return found[1].strip("`"), _SPELLINGS.get(found[2], found[2]), value  # type: ignore[return-value]


def condition_on(column: Column, comparison: Comparison, text: str) -> Condition:
    if column.kind not in (Kind.TEXT, Kind.CLASS):
        return Condition(column.name, comparison, typed_value(column, text))
    if column.is_category and comparison not in ("=", "!="):
        raise InputError(f"{quoted(column.name)} holds words, which have no order.", "Use = or !=.")
    return Condition(column.name, comparison, column.level_name(typed_value(column, text)))


def typed_value(column: Column, text: str) -> float:
    """The value that this text stands for in the column. Raises InputError."""
    if column.kind not in (Kind.TEXT, Kind.CLASS):
        return typed_date(text) if column.kind is Kind.DATE else typed_number(text)
    label = text if text in column.labels else find_label(text, column.labels)
    if label is None:
        raise InputError(
            f"The column {quoted(column.name)} has no value {quoted(text)}.",
            f"Its values are {listed([quoted(label) for label in column.labels])}.",
        )
    return float(column.labels.index(label))
