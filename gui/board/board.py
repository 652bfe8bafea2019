"""The board: the data and every setting, frozen. Files, examples and lesson stages are boards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from engine import Predictor
from engine.comparisons.holdout import held_out_ids
from engine.data.generators import Recipe
from engine.data.table import Column, Kind, Table
from engine.geometry.spans import is_drawable
from engine.models.model import MODELS, Model
from engine.models.terms import highest_degree
from engine.numerics.monomials import term_count
from engine.settings import Settings
from engine.solvers.solver import SOLVERS, Solver, default_solver
from engine.types import Indices, Mask, Span
from gui.board.keys import Shown
from gui.board.notation import Notation

ACROSS_SPAN: Span = (-10.0, 10.0)
UP_SPAN: Span = (-6.0, 6.0)
CLASS_SPAN: Span = (-0.2, 1.2)
UNZOOMED: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))
NUMBER_SWITCHES = frozenset({Shown.HOLDOUT, Shown.THRESHOLD})  # turning these on changes numbers
CANVAS_COLUMNS = ("x", "y", "class"), ("x", "y", "class", "z")
BLANK_SETTINGS = Settings(scale=False)  # the blank axes are centred already


@dataclass(frozen=True)
class Roles:
    """What each column is for. `up` and `label` are remembered while a task leaves them out."""

    features: tuple[str, ...] = ("x",)
    target: str = "y"
    across: str = "x"  # the feature on the horizontal axis
    up: str | None = "y"  # the second coordinate: a feature in a plane, else a numeric target
    label: str | None = "class"

    @property
    def is_plane(self) -> bool:
        return self.up in self.features

    @property
    def vertical(self) -> str:
        return self.up if self.up in self.features else self.target

    @property
    def off_axis(self) -> tuple[str, ...]:
        return tuple(name for name in self.features if name not in (self.across, self.up))


@dataclass(frozen=True)
class Display:
    """How the board is looked at. Changing it makes no undo entry, but see `Board.seen_as`."""

    shown: frozenset[str] = frozenset({"loss", "margins", "residuals", "mistakes", "trail"})
    tab: str | None = None
    maximised: str | None = None
    ranges: Mapping[str, Span] = field(default_factory=dict)  # by column name
    held: Mapping[str, float] = field(default_factory=dict)  # off-axis features; default: mean
    notation: Notation = Notation.THETA
    threshold: float = 0.5
    neighbours: int = 5
    landscape_pair: tuple[int, int] | None = None  # parameter indices; None: first and last
    landscape_zoom: tuple[Span, Span] = UNZOOMED  # as shares of the ranges that it chooses
    camera: tuple[float, float] = (-55.0, 25.0)  # azimuth and elevation, in degrees
    controls: frozenset[str] | None = None  # a lesson offers only these; None offers all


class FittedData(NamedTuple):
    table: Table
    features: tuple[str, ...]
    target: str


class Method(NamedTuple):
    settings: Settings
    pinned: Settings | None
    split: tuple[float, int] | None


class Question(NamedTuple):
    """Everything that a solve depends on."""

    data: FittedData
    method: Method

    @property
    def without_rows(self) -> tuple[tuple[str, ...], str, Method]:
        """The part that editing the points leaves as it is."""
        return self.data.features, self.data.target, self.method


def blank_table() -> Table:
    empty = np.empty(0)
    return Table((Column("x", empty), Column("y", empty), Column("class", empty, Kind.CLASS)))


@dataclass(frozen=True)
class Board:
    table: Table = field(default_factory=blank_table)
    roles: Roles = Roles()
    settings: Settings = BLANK_SETTINGS
    pinned: Settings | None = None  # a second run to race against
    test_share: float = 0.3  # of the rows, held out of the fit while "holdout" is shown
    split_seed: int = 0
    recipe: Recipe | None = None  # what generated the table
    drawn: bool = True  # the columns are the canvas's own, not a file's or a real data set's
    title: str = ""
    credit: str = ""
    display: Display = Display()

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
        return self.table[self.roles.target].kind is Kind.CLASS

    @property
    def has_class_axis(self) -> bool:
        """Whether points sit at 0 and 1 on the vertical axis."""
        return self.has_classes and not self.is_plane

    @property
    def has_steps(self) -> bool:
        return not self.solver.parts

    @property
    def parameter_count(self) -> int:
        terms = term_count(len(self.roles.features), self.settings.degree)
        return terms + self.settings.intercept

    @property
    def start(self) -> Predictor:
        """Where a solver sets out from, which is also the fit that is set by hand."""
        settings = self.settings
        values = settings.start or (0.0,) * self.parameter_count
        shape = len(self.roles.features), settings.degree, settings.intercept
        return Predictor.from_parameters(settings.model, values, *shape)

    @property
    def feature_meanings(self) -> list[str]:
        return [self.table[name].meaning for name in self.roles.features]

    @property
    def class_names(self) -> tuple[str, str]:
        return self.names_in(self.table[self.roles.target])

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
        ranges, vertical = self.display.ranges, self.roles.vertical
        default = CLASS_SPAN if self.table[vertical].kind is Kind.CLASS else UP_SPAN
        return ranges.get(self.roles.across, ACROSS_SPAN), ranges.get(vertical, default)

    @property
    def question(self) -> Question:
        return Question(
            FittedData(self.table, self.roles.features, self.roles.target),
            Method(self.settings, self.pinned, self.split),
        )

    def names_in(self, column: Column) -> tuple[str, str]:
        """A column's two classes; bare 0 and 1 follow the notation."""
        return self.display.notation.labels if column.labels == ("0", "1") else column.classes

    def held_out(self, rows: Indices) -> Mask:
        """Which of these rows are test points."""
        if self.split is None or not len(rows):
            return np.zeros(len(rows), dtype=bool)
        return held_out_ids(rows if self.table.ids is None else self.table.ids[rows], *self.split)

    def seen_as(self, other: "Board") -> Self:
        """With the other board's views and zoom, but with every number as it is here."""
        own, seen = self.display, other.display
        shown = (seen.shown - NUMBER_SWITCHES) | (own.shown & NUMBER_SWITCHES)
        display = replace(seen, shown=shown, threshold=own.threshold, neighbours=own.neighbours)
        return replace(self, display=display)

    def shows(self, key: str) -> bool:
        return key in self.display.shown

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
        if SOLVERS[new.solver].objection(new):
            new = replace(new, solver=default_solver(new).key)
        reshaped = (old.model, old.degree, old.intercept) != (new.model, new.degree, new.intercept)
        if reshaped and "start" not in changes:
            new = replace(new, start=None)
        return replace(self, settings=new, pinned=self.pinned if new.model == old.model else None)

    def with_roles(self, **changes: Any) -> Self:
        roles = replace(self.roles, **changes)
        if (roles.features, roles.target) == (self.roles.features, self.roles.target):
            return replace(self, roles=roles)
        degree = min(self.settings.degree, highest_degree(len(roles.features)))
        settings = replace(self.settings, degree=degree, start=None, rate=None)
        board = replace(self, roles=roles, settings=settings, pinned=None)
        return board.with_display(landscape_pair=None, landscape_zoom=UNZOOMED)
