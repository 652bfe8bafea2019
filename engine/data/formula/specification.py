"""What to fit in a table: the target, the terms, the rows and what each row stands for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from engine.data.formula.conditions import Condition
from engine.data.formula.variables import AS_CATEGORY, TRANSFORMS, Term, Variable
from engine.data.table import Table
from engine.models.terms import MAX_DEGREE
from engine.numerics.monomials import monomials
from engine.types import Indices, Mask


@dataclass(frozen=True)
class Specification:
    features: tuple[str, ...] = ("x",)  # every column that the terms use
    target: str = "y"
    _: KW_ONLY
    terms: tuple[Term, ...] = ()  # if empty, each feature is a term, as it is
    target_transform: str = ""  # a key of TRANSFORMS
    references: tuple[tuple[str, str], ...] = ()  # a category, and the name of its reference level
    counts: str | None = None  # the column that says how many points each row stands for
    trials: str | None = None  # the target counts successes out of this column
    where: tuple[Condition, ...] = ()

    @property
    def as_fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Specification)}

    @cached_property
    def all_terms(self) -> tuple[Term, ...]:
        return self.terms or tuple((Variable(name),) for name in self.features)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(variable for term in self.all_terms for variable in term))

    @property
    def response(self) -> Variable:
        return Variable(self.target, self.target_transform)

    @property
    def weights(self) -> str | None:
        """The column of counts or of trials."""
        return self.counts or self.trials

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """All that the fit reads."""
        others = filter(None, (self.weights, *(each.column for each in self.where)))
        return tuple(dict.fromkeys((*self.features, self.target, *others)))

    def categories(self, table: Table) -> tuple[str, ...]:
        if not self.terms:
            words = {column.name for column in table.columns if column.is_category}
            return tuple(name for name in self.features if name in words) if words else ()
        return tuple(dict.fromkeys(v.column for v in self.variables if v.is_category(table)))

    def is_plain(self, table: Table) -> bool:
        """Whether the terms are just some columns of numbers."""
        return not (self.terms or self.categories(table))

    def included(self, table: Table, rows: Indices | slice = slice(None)) -> Mask | None:
        """The rows that meet every condition and stand for at least one point. None means all."""
        masks = [condition.holds(table, rows) for condition in self.where]
        if self.weights:
            masks.append(table[self.weights].values[rows] != 0)
        return np.logical_and.reduce(masks) if masks else None

    # One feature's part in the terms.

    def variables_of(self, column: str) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if variable.column == column)

    def transform_of(self, column: str) -> str:
        """The transform that every use of a column shares, if there is one."""
        if column == self.target:
            return self.target_transform
        used = {variable.transform for variable in self.variables_of(column)} if self.terms else ()
        return next(iter(used)) if len(used) == 1 else ""

    def scale_of(self, column: str) -> Variable:
        """The column on the scale on which it is fitted."""
        transform = self.transform_of(column)
        return Variable(column, transform if transform in TRANSFORMS else "")

    def degree_of(self, column: str) -> int:
        return max(1, *(int(variable.power) for variable in self.variables_of(column)))

    def interacts(self, one: str, other: str) -> bool:
        return any({one, other} == _columns(term) for term in self.terms)

    # Edits.

    def with_terms(self, terms: Iterable[Term]) -> Self:
        """In R's order: main effects, then interactions of two variables, then of three."""
        given = list(terms)
        order = {v: at for at, v in enumerate(dict.fromkeys(v for term in given for v in term))}
        tidied = (tuple(sorted(set(term), key=order.__getitem__)) for term in given)
        kept = tuple(sorted(dict.fromkeys(tidied), key=len))
        features = tuple(dict.fromkeys(variable.column for term in kept for variable in term))
        is_default = kept == tuple((Variable(name),) for name in features)
        references = tuple(pair for pair in self.references if pair[0] in features)
        terms = () if is_default else kept
        return replace(self, features=features, terms=terms, references=references)

    def with_features(self, names: Sequence[str]) -> Self:
        """A new feature comes as it is. One that goes takes its interactions with it."""
        kept = [term for term in self.all_terms if _columns(term) <= set(names)]
        used = {variable.column for term in kept for variable in term}
        terms = kept + [(Variable(name),) for name in names if name not in used]
        place = {name: at for at, name in enumerate(names)}
        return self.with_terms(sorted(terms, key=lambda t: (len(t), place[t[0].column])))

    def with_variables(self, column: str, transform: str, degree: int = 1) -> Self:
        """Use a column in another way, in every term that has it."""
        powers = range(1, 2 if transform == AS_CATEGORY else degree + 1)
        new = [Variable(column, transform, power) for power in powers]
        return self.with_terms(
            changed
            for term in self.all_terms
            for changed in product(*(new if v.column == column else [v] for v in term))
        )

    def with_interaction(self, one: str, other: str, on: bool = True) -> Self:
        if on:
            pairs = product(self.variables_of(one), self.variables_of(other))
            return self.with_terms([*self.all_terms, *pairs])
        kept = [term for term in self.all_terms if not {one, other} <= _columns(term)]
        lost = [v for v in self.variables if all(v.column not in _columns(term) for term in kept)]
        return self.with_terms([*kept, *((variable,) for variable in lost)])

    def with_reference(self, column: str, level: str) -> Self:
        return replace(self, references=tuple({**dict(self.references), column: level}.items()))

    def written_out(self, degree: int) -> Self:
        """With the terms of a polynomial of this degree in the features."""
        if degree == 1:
            return self
        terms = self.all_terms
        return self.with_terms(
            _product(variable for at in factors for variable in terms[at])
            for factors in monomials(len(terms), degree)
        )

    def as_polynomial(self, table: Table) -> tuple[Self, int]:
        """Undo `written_out` for one feature, since the engine's own powers keep more digits."""
        plain, degree = replace(self, terms=()), len(self.terms)
        is_short = len(self.features) == 1 and 1 < degree <= MAX_DEGREE
        if is_short and plain.is_plain(table) and plain.written_out(degree) == self:
            return plain, degree
        return self, 1


def _columns(term: Term) -> set[str]:
    return {variable.column for variable in term}


def _product(variables: Iterable[Variable]) -> Term:
    return tuple(replace(v, power=v.power * times) for v, times in Counter(variables).items())
