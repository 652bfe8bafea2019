"""Controls for the target's transform, for what a row stands for, and for which rows to fit."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QSizePolicy

from engine.data.formula.conditions import COMPARISONS, Condition, condition_on
from engine.data.formula.sampling import could_be_counts
from engine.data.formula.variables import TRANSFORMS
from engine.data.table import MAX_LEVELS, Kind
from engine.errors import InputError
from gui.board.board import Board
from gui.board.frame import Frame
from gui.panels.term_controls import changed
from gui.session.memo import Memo
from gui.session.session import Session
from gui.text.bidi import left_to_right
from gui.widgets.basics import DropDown, box, button, control, describe, label
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec
from gui.widgets.lists import Listing, Removable

_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}


def row_controls(session: Session) -> Iterator[Control]:
    def can_transform(board: Board) -> bool:
        return board.table[board.roles.target].kind is Kind.NUMBER and not board.roles.trials

    hint = "Fit the target as it is, or fit its log or its root."
    transforms = [Item("", "as it is"), *(Item(k, t.title) for k, t in TRANSFORMS.items())]
    bind = Bind(
        lambda board: board.roles.target_transform,
        lambda board, key: changed(board, lambda old: replace(old, target_transform=key)),
    )
    yield DropDownList(session, Spec("", "Target", hint, can_transform), bind, lambda _: transforms)
    hint = "A row can stand for several points, or count successes out of several trials."
    bind = Bind(lambda board: (board.roles.counts, board.roles.trials), _weighted)
    spec = Spec("", "A row is", hint, lambda board: not board.drawn)
    yield DropDownList(session, spec, bind, _row_meanings)
    yield Conditions(session)
    yield NewCondition(session)


def _row_meanings(board: Board) -> list[Item]:
    roles, table = board.roles, board.table
    free = (c for c in table.columns if c.name not in (*roles.features, roles.target))
    names = [c.name for c in free if c.name == roles.weights or could_be_counts(c)]
    has_successes = could_be_counts(table[roles.target]) and not roles.target_transform
    return [
        Item((None, None), "one point"),
        *(Item((name, None), f"counted by {name}") for name in names),
        *(Item((None, n), f"successes out of {n}") for n in names if has_successes or roles.trials),
    ]


def _weighted(board: Board, columns: tuple[str | None, str | None]) -> Board:
    return changed(board, lambda old: replace(old, counts=columns[0], trials=columns[1]))


class Conditions(Listing[Condition]):
    def keys(self, board: Board) -> tuple[Condition, ...]:
        return tuple(dict.fromkeys(board.roles.where))

    def make(self, key: Condition) -> Control:
        def remove(board: Board) -> Board:
            kept = tuple(each for each in board.roles.where if each != key)
            return changed(board, lambda old: replace(old, where=kept))

        title = f"Only rows with {key.text(self.session.board.table)}"
        return Removable(self.session, Spec("", title), remove)


class NewCondition(Control):
    """A column, a comparison and a value. A column of words offers its own values."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec("", applies=lambda board: not board.drawn))
        self.memo, self.problem = Memo(), label(role="warning", wrap=True)
        self.column, self.comparison, self.level = DropDown(), DropDown(), DropDown()
        self.value = QLineEdit(placeholderText="value")
        self.add = button("Keep", "Fit only the rows that meet this condition.")
        self.column.setPlaceholderText("Only rows with…")
        control(self.column, "Only rows with", "The column that decides which rows are fitted.")
        control(self.comparison, "Comparison", "How the column is compared with the value.")
        control(self.level, "Value to keep", "The value that the column is compared with.")
        describe(self.value, "Value to keep, typed", "The value that the column is compared with.")
        line = box(None, vertical=False, spacing=4)
        for widget, share in (
            (self.column, 3),
            (self.comparison, 0),
            (self.level, 2),
            (self.value, 2),
        ):
            if share:
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            line.addWidget(widget, share)
        line.addWidget(self.add)
        self.rows.addLayout(line)
        self.rows.addWidget(self.problem)
        self.column.activated.connect(self._offer)
        self.value.returnPressed.connect(self._keep)
        self.add.clicked.connect(self._keep)

    def sync(self, frame: Frame) -> bool:
        if self.memo.changed(
            "names", [(c.name, c.kind, c.labels) for c in frame.board.table.columns]
        ):
            self.column.clear()
            self.column.addItems(frame.board.table.names)
            self._reset()
        return True

    def _reset(self) -> None:
        self.column.setCurrentIndex(-1)
        self.value.clear()
        for widget in (self.comparison, self.level, self.value, self.add, self.problem):
            widget.hide()

    def _offer(self) -> None:
        column = self.session.board.table[self.column.currentText()]
        has_labels = column.kind in (Kind.TEXT, Kind.CLASS)
        is_listed = has_labels and len(column.labels) <= MAX_LEVELS
        self.comparison.clear()
        for key in list(COMPARISONS)[: 2 if has_labels else None]:
            self.comparison.addItem(_SIGNS.get(key, key), key)
        self.level.clear()
        self.level.addItems(column.labels if is_listed else ())
        self.level.setVisible(is_listed)
        self.value.setVisible(not is_listed)
        self.comparison.show()
        self.add.show()

    def _keep(self) -> None:
        board, text = self.session.board, self.level.currentText() or self.value.text()
        column = board.table[self.column.currentText()]
        try:
            new = condition_on(column, self.comparison.currentData(), text)
        except InputError as error:
            self.problem.setText(left_to_right(str(error)))
            self.problem.show()
            return
        self._reset()
        self.session.apply(
            changed(board, lambda old: replace(old, where=(*old.where, new))), "Rows"
        )
