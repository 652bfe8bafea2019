"""Controls for how each feature enters the model, and for the interactions between them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy

from engine.data.formula import Specification
from engine.data.formula.variables import AS_CATEGORY, TRANSFORMS
from engine.data.table import Kind
from engine.numerals import shortened
from gui.board.board import Board
from gui.board.columns import with_columns, with_specification
from gui.board.formula import specification_of
from gui.session.session import Session
from gui.widgets.controls import Bind, CheckBox, Control, DropDownList, Item, Note, Spec
from gui.widgets.lists import Listing, Removable

MOST_FEATURES, MOST_PAIRED, MOST_POWERS = 30, 8, 5


def changed(board: Board, change: Callable[[Specification], Specification]) -> Board:
    return with_specification(board, change(specification_of(board)))


def add_feature(session: Session) -> DropDownList:
    def unused(board: Board) -> list[Item]:
        taken = (*board.roles.features, board.roles.target, board.roles.weights)
        columns = (c for c in board.table.columns if c.name not in taken)
        return [
            Item(c.name, board.name_of(c.name)) for c in columns if not board.drawn or c.has_values
        ]

    def add(board: Board, name: str) -> Board:
        return with_columns(board, (*board.roles.features, name), board.roles.target)

    spec = Spec("", "Add a feature", "Fit another column too.", lambda board: bool(unused(board)))
    control = DropDownList(session, spec, Bind(lambda board: None, add), unused, titled=False)
    control.combo.setPlaceholderText("Add a feature…")
    return control


class Named(NamedTuple):
    """A key that changes with the name that is shown, so that its control is made again."""

    column: str
    shown: str


def _named(board: Board, columns: Iterable[str]) -> tuple[Named, ...]:
    return tuple(Named(column, board.name_of(column)) for column in columns)


class FeatureRows(Listing[Named]):
    def keys(self, board: Board) -> tuple[Named, ...]:
        more = len(board.roles.features) > MOST_FEATURES
        return _named(board, board.roles.features[:MOST_FEATURES] + ("",) * more)

    def make(self, key: Named) -> Control:
        if not key.column:
            return Note(self.session, lambda frame: "For the other features, use the formula.")

        def remove(board: Board) -> Board:
            others = tuple(name for name in board.roles.features if name != key.column)
            return with_columns(board, others, board.roles.target) if others else board

        spec = Spec("", key.shown, applies=lambda board: key.column in board.roles.features)
        members = list(_feature_controls(self.session, *key))
        return Removable(self.session, spec, remove, members, lambda b: len(b.roles.features) > 1)


def _feature_controls(session: Session, name: str, shown: str) -> Iterator[Control]:
    def is_category(board: Board) -> bool:
        return name in board.coding.levels

    def degree(board: Board) -> int | None:
        powers = [variable.power for variable in specification_of(board).variables_of(name)]
        return len(powers) if powers == list(range(1, len(powers) + 1)) else None

    def use(board: Board, transform: str | None = None, power: int | None = None) -> Board:
        how = board.roles.transform_of(name) if transform is None else transform
        highest = power or degree(board) or 1
        return changed(board, lambda old: old.with_variables(name, how, highest))

    def reference(board: Board, level: float) -> Board:
        text = board.table[name].level_name(level)
        return changed(board, lambda old: old.with_reference(name, text))

    hint = (
        "Use the column as it is, as its log or root, or as a category with a term for each value."
    )
    bind = Bind(lambda board: board.roles.transform_of(name), use)
    yield DropDownList(
        session, Spec("", f"Use of {shown}", hint), bind, partial(_uses, name), False
    )
    hint = "Add its square, its cube and so on, so that the fit can curve."
    spec = Spec("", f"Powers of {shown}", hint, lambda board: not is_category(board))
    powers = [
        Item(p, f"powers to {p}" if p > 1 else "no powers") for p in range(1, MOST_POWERS + 1)
    ]
    bind = Bind(degree, lambda board, power: use(board, power=power))
    yield DropDownList(session, spec, bind, lambda board: powers, titled=False)
    hint = "The reference level: each other level's coefficient is its difference from this one."
    spec = Spec("", f"Reference of {shown}", hint, is_category)
    bind = Bind(lambda board: board.coding.levels[name][0], reference)
    yield DropDownList(session, spec, bind, partial(_references, name), titled=False)


def _uses(name: str, board: Board) -> list[Item]:
    column = board.table[name]
    if column.is_category:
        return [Item("", "Category")]
    transforms = TRANSFORMS if column.kind is Kind.NUMBER else {}
    return [
        Item("", "Number"),
        Item(AS_CATEGORY, "Category"),
        *(Item(key, transform.title) for key, transform in transforms.items()),
    ]


def _references(name: str, board: Board) -> list[Item]:
    levels, column = sorted(board.coding.levels[name]), board.table[name]
    return [Item(level, f"against {column.level_name(level)}") for level in levels]


class Interactions(Listing[tuple[Named, ...]]):
    """A tick for each pair of the first few features, and for any other pair in the model."""

    def keys(self, board: Board) -> tuple[tuple[Named, ...], ...]:
        features = board.roles.features
        used = (
            tuple(sorted({variable.column for variable in term}, key=features.index))
            for term in board.roles.terms[: 4 * MOST_FEATURES]
        )
        pairs = [*combinations(features[:MOST_PAIRED], 2), *(p for p in used if len(p) == 2)]
        return tuple(_named(board, pair) for pair in dict.fromkeys(pairs)) or ((),)

    def make(self, key: tuple[Named, ...]) -> Control:
        if not key:
            return Note(self.session, lambda frame: "An interaction needs two features.")
        (one, other), shown = zip(*key, strict=True)
        bind = Bind(
            lambda board: specification_of(board).interacts(one, other),
            lambda board, on: changed(board, lambda old: old.with_interaction(one, other, on)),
        )
        title = " × ".join(shortened(a, max(11, 22 - len(b))) for a, b in (shown, shown[::-1]))
        hint = f"Let the effect of {shown[0]} depend on {shown[1]}."
        tick = CheckBox(self.session, Spec("", title, hint), bind)
        tick.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return tick
