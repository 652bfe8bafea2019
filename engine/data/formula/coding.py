"""The columns of the design matrix that a specification's terms become.

A category with k levels becomes k − 1 indicator columns, each 1 for its own level and otherwise 0.
The level without a column is the reference. An interaction multiplies its variables' columns.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine.data.formula.specification import Specification
from engine.data.formula.variables import Term, Variable
from engine.data.reading.words import quoted
from engine.data.table import MAX_LEVELS, Column, Kind, Table
from engine.errors import InputError
from engine.models.terms import MAX_TERMS
from engine.types import Floats, Mask, Span


class Multiplier(NamedTuple):
    """One of the numbers that are multiplied to give a column."""

    variable: Variable
    name: str
    level: float | None = None  # for an indicator, the value that makes it 1

    @property
    def bracketed(self) -> str:
        return self.name if self.level is None else f"[{self.name}]"


@dataclass(frozen=True)
class Coding:
    columns: tuple[tuple[Multiplier, ...], ...]
    levels: Mapping[str, tuple[float, ...]]  # of each category, the reference first
    # Why it cannot be fitted. The columns are then only a stand-in, so that points can be drawn.
    problem: InputError | None = field(default=None, compare=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Such as `rank = 2`, `log(x)` and `x·[rank = 2]`."""
        pairs = zip(self.columns, self.symbols, strict=True)
        return tuple(column[0].name if len(column) == 1 else symbol for column, symbol in pairs)

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The names as an equation needs them, with every indicator in brackets."""
        return tuple("·".join(each.bracketed for each in column) for column in self.columns)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The term that each column belongs to."""
        return tuple(tuple(each.variable for each in column) for column in self.columns)

    @np.errstate(all="ignore")
    def encode(self, cells: Mapping[str, Floats]) -> Floats:
        """Rows of the design matrix, from each feature's values. NaN marks what is missing."""
        factors: dict[Multiplier, Floats | Mask] = {}
        for each in dict.fromkeys(each for column in self.columns for each in column):
            values = cells[each.variable.column]
            factors[each] = (
                each.variable.apply(values) if each.level is None else values == each.level
            )
        X = np.empty((len(self.columns), len(values)))
        for row, (first, *others) in zip(X, self.columns, strict=True):
            row[:] = factors[first]
            for other in others:
                row *= factors[other]
        for name in self.levels:
            if (missing := np.isnan(cells[name])).any():
                X[:, missing] = np.nan
        return X.T

    def extents(self, table: Table) -> tuple[Span, ...]:
        """Bounds on each column's values."""
        if known := self._extents.get(table):
            return known
        bounds = []
        for column in self.columns:
            spans = (m.variable.of(table).extent if m.level is None else (0.0, 1.0) for m in column)
            corners = [math.prod(corner) for corner in product(*spans)]
            bounds.append((min(corners), max(corners)))
        return self._extents.setdefault(table, tuple(bounds))

    @cached_property
    def _extents(self) -> WeakKeyDictionary[Table, tuple[Span, ...]]:
        return WeakKeyDictionary()


def usable_rows(table: Table, specification: Specification) -> Mask:
    """Those that are included, and that give every variable a value."""
    needed = [variable.of(table) for variable in (*specification.variables, specification.response)]
    needed += [table[specification.weights]] if specification.weights else []
    missing = np.zeros(len(table), dtype=np.bool_)
    for column in needed:
        missing |= np.isnan(column.values)
    included = specification.included(table)
    return ~missing if included is None else included & ~missing


_CODINGS: WeakKeyDictionary[Table, dict[object, Coding]] = WeakKeyDictionary()


def coding_of(table: Table, specification: Specification, intercept: bool = True) -> Coding:
    """A category's levels are those that its usable rows have."""
    known, key = _CODINGS.setdefault(table, {}), (specification, intercept)
    if (coding := known.get(key)) is None:
        coding = known[key] = _coding(table, specification, intercept)
    return coding


def _coding(table: Table, specification: Specification, intercept: bool) -> Coding:
    terms, references = specification.all_terms, dict(specification.references)
    levels, problem = {}, None
    if categories := specification.categories(table):
        usable = usable_rows(table, specification)
        for name in categories:
            found = _levels(table[name], usable)
            if len(found) > MAX_LEVELS:
                found, problem = found[:2], _too_many_levels(table[name], len(found))
            found.sort(key=lambda level: table[name].level_name(level) != references.get(name))
            levels[name] = tuple(found)
    choices = _multipliers(table, terms, levels, intercept)
    size = sum(math.prod(map(len, term)) for term in choices)
    if size > MAX_TERMS and (specification.terms or categories):
        choices = [[options[:1] for options in term] for term in choices[:MAX_TERMS]]
        problem = problem or InputError(
            f"These terms make {size:,} coefficients, and the limit is {MAX_TERMS}.",
            "Use fewer interactions, or categories with fewer levels.",
        )
    # As in R, the first variable's levels change fastest.
    columns = [column[::-1] for term in choices for column in product(*term[::-1])]
    # Categories of one level add nothing. If that is all there is, the fit will say so.
    stand_in = (_indicator(table, v, levels[v.column][0]) for v in terms[0] if v.column in levels)
    return Coding(tuple(columns or [tuple(stand_in)]), levels, problem)


def _levels(column: Column, usable: Mask) -> list[float]:
    if column.kind is Kind.CLASS:
        return [0.0, 1.0]
    values = column.values if usable.all() else column.values[usable]
    if column.kind is Kind.TEXT:
        present = np.flatnonzero(np.bincount(values.astype(np.intp))).astype(np.float64)
    else:
        present = column.levels if values is column.values else np.unique(values)
    return present.tolist() or [0.0]


def _multipliers(
    table: Table, terms: tuple[Term, ...], levels: Mapping[str, tuple[float, ...]], intercept: bool
) -> list[list[list[Multiplier]]]:
    """For each variable of each term, its columns.

    This is R's rule. A category leaves out its reference where the rest of its term is in the model
    already. The rest of a main effect is the intercept; without one, the first category makes it.
    """
    choices, has_constant = [], intercept
    for at, term in enumerate(terms):
        options = []
        for variable in term:
            if not (variable.column in levels and variable.is_category(table)):
                name = variable.written_with(table[variable.column].meaning)
                options.append([Multiplier(variable, name)])
                continue
            rest = set(term) - {variable}
            is_covered = not rest or any(rest <= set(earlier) for earlier in terms[:at])
            kept = levels[variable.column]
            kept = kept[1:] if is_covered and has_constant else kept
            options.append([_indicator(table, variable, level) for level in kept])
            has_constant = True
        choices.append(options)
    return choices


def _indicator(table: Table, variable: Variable, level: float) -> Multiplier:
    column = table[variable.column]
    return Multiplier(variable, f"{column.name} = {column.level_name(level)}", level)


def _too_many_levels(column: Column, count: int) -> InputError:
    return InputError(
        f"The column {quoted(column.name)} has {count:,} different values, and a category can have "
        f"at most {MAX_LEVELS}.",
        "Leave it out, or merge its values into fewer groups."
        if column.is_category
        else "Use it as a number.",
    )
