"""The board: the data and every setting, frozen. Files, examples and lesson stages are boards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from msgspec import Meta

from engine import Predictor
from engine.comparisons.holdout import held_out_ids
from engine.data.formula import Coding, Specification, coding_of
from engine.data.formula.variables import Variable
from engine.data.generators import Recipe
from engine.data.table import Column, Kind, Table
from engine.geometry.section import level_gap
from engine.geometry.spans import is_drawable, span_of
from engine.models.model import MODELS, Model
from engine.models.terms import MAX_DEGREE, MAX_TERMS, highest_degree
from engine.numerics.monomials import term_count
from engine.settings import Settings
from engine.solvers.solver import SOLVERS, Solver, default_solver
from engine.types import Indices, Mask, Span
from gui.board.display import UNZOOMED, Display
from gui.board.ghost import MOST_GHOSTS, Ghost
from gui.board.keys import Shown
from gui.board.names import canvas_names, renamed_coding
from gui.board.roles import Roles

ACROSS_SPAN: Span = (-10.0, 10.0)
UP_SPAN: Span = (-6.0, 6.0)
CLASS_SPAN: Span = (-0.2, 1.2)
NUMBER_SWITCHES = frozenset({Shown.HOLDOUT, Shown.THRESHOLD})  # turning these on changes numbers
CANVAS_COLUMNS = ("x", "y", "class"), ("x", "y", "class", "z")
BLANK_SETTINGS = Settings(scale=False)  # the blank axes are centred already


class FittedData(NamedTuple):
    table: Table
    specification: Specification
    left_out: frozenset[int]


class Method(NamedTuple):
    settings: Settings
    pinned: Settings | None
    split: tuple[float, int] | None


class Question(NamedTuple):
    """Everything that a solve depends on."""

    data: FittedData
    method: Method

    @property
    def without_rows(self) -> tuple[Specification, Method]:
        """The part that editing the points leaves as it is."""
        return self.data.specification, self.method


def blank_table() -> Table:
    empty = np.empty(0)
    return Table((Column("x", empty), Column("y", empty), Column("class", empty, Kind.CLASS)))


@dataclass(frozen=True)
class Board:
    table: Table = field(default_factory=blank_table)
    roles: Roles = field(default_factory=Roles)
    settings: Settings = BLANK_SETTINGS
    pinned: Settings | None = None  # a second run to race against
    test_share: float = 0.3  # of the rows, held out of the fit while "holdout" is shown
    split_seed: int = 0
    left_out: frozenset[int] = frozenset()  # the ids of rows that stay on the plot, but not fitted
    ghosts: Annotated[tuple[Ghost, ...], Meta(max_length=MOST_GHOSTS)] = ()
    recipe: Recipe | None = None  # what generated the table
    drawn: bool = True  # the columns are the canvas's own, not a file's or a real data set's
    title: str = ""
    credit: str = ""
    display: Display = field(default_factory=Display)

    @property
    def model(self) -> type[Model]:
        return MODELS[self.settings.model]

    @property
    def solver(self) -> type[Solver]:
        return SOLVERS[self.settings.solver]

    @property
    def classifies(self) -> bool:
        return self.model.classifies

    @property
    def is_plane(self) -> bool:
        return self.roles.is_plane

    @property
    def has_classes(self) -> bool:
        """Whether the target is a class, under a sigmoid or under a straight line."""
        return self.table[self.roles.target].kind is Kind.CLASS or self.roles.trials is not None

    @property
    def has_class_axis(self) -> bool:
        """Whether points sit at 0 and 1 on the vertical axis."""
        return self.has_classes and not self.is_plane

    @property
    def has_steps(self) -> bool:
        return not self.solver.parts

    @cached_property
    def coding(self) -> Coding:
        coding = coding_of(self.table, self.roles.specification, self.settings.intercept)
        return renamed_coding(coding, self.shown_names)

    @cached_property
    def shown_names(self) -> Mapping[str, str]:
        """Of the columns that are not shown under their own names."""
        return canvas_names(self.roles) if self.drawn else {}

    def name_of(self, column: str) -> str:
        """A column as the user reads it."""
        return self.shown_names.get(column, column)

    @property
    def with_own_names(self) -> Self:
        """For files and exports, which keep the columns' own names."""
        return replace(self, drawn=False) if self.shown_names else self

    @property
    def is_plain(self) -> bool:
        """Whether the engine is given some columns of numbers just as they are."""
        return not (self.roles.terms or self.coding.levels)

    @property
    def has_ties(self) -> bool:
        """Whether many points can be expected at exactly one place."""
        return bool(self.roles.weights or self.coding.levels)

    @property
    def numeric_features(self) -> tuple[str, ...]:
        return tuple(name for name in self.roles.features if name not in self.coding.levels)

    @property
    def degree(self) -> int:
        """The highest power of a feature, whether the engine takes it or the terms have it."""
        powers = (int(variable.power) for term in self.roles.terms for variable in term)
        return max([self.settings.degree, *powers])

    @cached_property
    def highest_degree(self) -> int:
        if self.is_plain:
            return highest_degree(len(self.roles.features))
        if not (numeric := set(self.numeric_features)):
            return 1
        # An interaction of k numbers becomes degreeᵏ terms.
        kinds = {tuple(sorted(each.column for each in term)) for term in self.roles.all_terms}
        orders = [sum(name in numeric for name in kind) for kind in kinds]
        degrees = range(MAX_DEGREE, 1, -1)
        return next((d for d in degrees if sum(d**k for k in orders) <= MAX_TERMS), 1)

    @property
    def parameter_count(self) -> int:
        terms = term_count(len(self.coding.columns), self.settings.degree)
        return terms + self.settings.intercept

    def usable(self, settings: Settings) -> Settings:
        """Without a start that was set before a category gained or lost a level."""
        size = term_count(len(self.coding.columns), settings.degree) + settings.intercept
        is_stale = settings.start is not None and self.coding.levels and len(settings.start) != size
        return replace(settings, start=None) if is_stale else settings

    @property
    def start(self) -> Predictor:
        """Where a solver sets out from, which is also the fit that is set by hand."""
        settings = self.usable(self.settings)
        values = settings.start or (0.0,) * self.parameter_count
        shape = len(self.coding.columns), settings.degree, settings.intercept
        return Predictor.from_parameters(settings.model, values, *shape)

    @property
    def class_names(self) -> tuple[str, str]:
        target = self.roles.target
        return (f"not {target}", target) if self.roles.trials else self.names_in(self.table[target])

    @property
    def class_titles(self) -> tuple[str, str]:
        """The names, with a word in front of those that are bare numbers."""
        low, high = (f"class {n}" if n.lstrip("−+-").isdigit() else n for n in self.class_names)
        return low, high

    @property
    def threshold(self) -> float:
        return self.display.threshold if self.shows(Shown.THRESHOLD) else 0.5

    @property
    def split(self) -> tuple[float, int] | None:
        """The share and the seed of the rows that are held out, if any are."""
        return (self.test_share, self.split_seed) if self.shows(Shown.HOLDOUT) else None

    @property
    def view(self) -> tuple[Span, Span]:
        """The ranges that the data plot must cover."""
        default = UP_SPAN
        if self.roles.vertical == self.roles.target and self.has_classes:
            default = CLASS_SPAN
        is_share = self.roles.trials is not None and not self.is_plane
        up = default if is_share else self._span(self.roles.vertical, default)
        return self._span(self.roles.across, ACROSS_SPAN), up

    def _span(self, name: str, default: Span) -> Span:
        if levels := self.coding.levels.get(name):
            room = 0.6 * level_gap(levels)
            return min(levels) - room, max(levels) + room
        scale = self.scale(name)
        if scale.name in self.display.ranges or not scale.changes_values:
            return self.display.ranges.get(scale.name, default)
        return span_of(np.array(scale.of(self.table).extent)) or default

    def scale(self, name: str) -> Variable:
        """A column as its axis shows it."""
        return Variable(name) if self.shows(Shown.ORIGINAL_AXES) else self.roles.scale_of(name)

    @property
    def shows_fitted_target(self) -> bool:
        """Whether heights on the plot are on the scale on which the fit measures residuals."""
        return self.scale(self.roles.target) == self.roles.response

    @property
    def outline(self) -> tuple[object, ...]:
        """All that the controls depend on. Most edits to drawn points leave it as it is."""
        has_values = self.drawn and [column.has_values for column in self.table.columns]
        rest = (getattr(self, each.name) for each in fields(self) if each.name != "table")
        return has_values or self.table, self.coding, *rest

    @property
    def question(self) -> Question:
        return Question(
            FittedData(self.table, self.roles.specification, self.left_out),
            Method(self.settings, self.pinned, self.split),
        )

    def names_in(self, column: Column) -> tuple[str, str]:
        """A column's two classes; bare 0 and 1 follow the notation."""
        return self.display.notation.labels if column.labels == ("0", "1") else column.classes

    def held_out(self, rows: Indices) -> Mask:
        """Which of these rows are test points. With counts, a row can have points on both sides."""
        if self.split is None or self.roles.weights or not len(rows):
            return np.zeros(len(rows), dtype=bool)
        return held_out_ids(rows if self.table.ids is None else self.table.ids[rows], *self.split)

    def seen_as(self, other: "Board") -> Self:
        """With the other board's views and zoom, but with every number as it is here."""
        own, seen = self.display, other.display
        shown = (seen.shown - NUMBER_SWITCHES) | (own.shown & NUMBER_SWITCHES)
        display = replace(seen, shown=shown, threshold=own.threshold, neighbours=own.neighbours)
        choose = replace(seen.choose, folds=own.choose.folds, seed=own.choose.seed)
        return replace(self, display=replace(display, choose=choose))

    def shows(self, key: str) -> bool:
        return key in self.display.shown

    @property
    def is_guided(self) -> bool:
        """Whether a lesson has chosen the controls."""
        return self.display.controls is not None

    @property
    def outside_lesson(self) -> Self:
        return self.with_display(controls=None, all_parts=True, omitted=frozenset())

    def offers(self, control: str) -> bool:
        return self.display.controls is None or control in self.display.controls

    def showing(self, key: str, on: bool = True) -> Self:
        shown = self.display.shown
        return self.with_display(shown=shown | {key} if on else shown - {key})

    def with_display(self, **changes: Any) -> Self:
        return replace(self, display=replace(self.display, **changes))

    def with_ranges(self, ranges: Mapping[str, Span]) -> Self:
        drawable = {name: span for name, span in ranges.items() if is_drawable(span)}
        return self.with_display(ranges={**self.display.ranges, **drawable})

    def with_settings(self, **changes: Any) -> Self:
        """Change settings, and drop any that the change leaves without meaning."""
        old, new = self.settings, self.settings.with_values(**changes)
        # A solver that the old penalty forced on the user goes with that penalty.
        was_forced = default_solver(old) is not default_solver(replace(new, model=old.model))
        if SOLVERS[new.solver].objection(new) or (was_forced and "solver" not in changes):
            new = replace(new, solver=default_solver(new).key)
        reshaped = (old.model, old.degree, old.intercept) != (new.model, new.degree, new.intercept)
        if reshaped and "start" not in changes:
            new = replace(new, start=None)
        # Without an intercept a category has one more column, so a pinned run would not suit it.
        recoded = new.intercept != old.intercept and bool(self.coding.levels)
        pinned = None if new.model != old.model or recoded else self.pinned
        return replace(self, settings=new, pinned=pinned)

    def with_degree(self, degree: int) -> Self:
        """Where the terms are more than plain columns, each numeric feature gets its own powers."""
        if self.is_plain:
            return self.with_settings(degree=degree)
        roles = self.roles
        for name in self.numeric_features:
            roles = roles.with_variables(name, roles.transform_of(name), degree)
        return self.with_roles(features=roles.features, terms=roles.terms).with_settings(degree=1)

    def with_roles(self, **changes: Any) -> Self:
        """Change roles, and drop whatever the change leaves without meaning."""
        old, degree = self.roles, self.settings.degree
        if changes.get("target", old.target) != old.target:
            changes = {"target_transform": "", "trials": None, **changes}
        if changes.get("features", old.features) != old.features and "terms" not in changes:
            new = old.with_features(changes["features"])
            if not new.is_plain(self.table):
                new = old.written_out(degree).with_features(changes["features"])
                new, degree = new.as_polynomial(self.table)
            changes |= {"features": new.features, "terms": new.terms, "references": new.references}
        roles = replace(old, **changes)
        if roles.counts in (*roles.features, roles.target):
            roles = replace(roles, counts=None)
        if roles.specification == old.specification:
            return replace(self, roles=roles)
        degree = min(degree, highest_degree(len(roles.features)))
        settings = replace(self.settings, degree=degree, start=None, rate=None)
        board = replace(self, roles=roles, settings=settings, pinned=None)
        return board.with_display(landscape_pair=None, landscape_zoom=UNZOOMED)
