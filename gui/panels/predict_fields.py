"""The Predict tab's field for each feature."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from engine.data.table import Kind
from engine.data.typed import typed_date, typed_number
from engine.errors import InputError
from gui.board.board import Board
from gui.board.predict import choices, with_predict_value
from gui.session.memo import Memo
from gui.session.session import Session
from gui.text.bidi import left_to_right
from gui.text.prediction import value_text
from gui.widgets.basics import DropDown, box, control, describe, label
from gui.widgets.theme import Theme

FIELDS_AT_ONCE = 50  # the rest follow, so that a wide table does not hold up the window


class PredictFields(QWidget):
    """The prediction follows each key. A mistake is reported when the user has finished typing."""

    problem_changed = Signal()

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.session, self.theme, self.memo = session, theme, Memo()
        self.fields: dict[str, QLineEdit | DropDown] = {}
        self._unread: dict[str, str] = {}  # why a field's text is not a value
        self._problems: dict[str, str] = {}  # those that have been reported
        self._values: dict[str, float] = {}
        self._page = QWidget()
        self._grid = QGridLayout(self._page)
        self._unfinished: Board | None = None  # the board that is still short of fields
        self._later = QTimer(self, singleShot=True, interval=10)
        self._later.timeout.connect(self._go_on)
        self._rows = box(self, vertical=True, spacing=theme.px(4), margin=theme.px(8))
        self._rows.addWidget(label("Predict at", "heading"))
        self._rows.addWidget(self._page)
        self._rows.addStretch(1)

    @property
    def problem(self) -> str:
        return next(iter(self._problems.values()), "")

    def follow(self, board: Board, values: Mapping[str, float]) -> None:
        kinds = [
            (name, board.name_of(name), board.table[name].kind, _titles(board, name))
            for name in values
        ]
        if self.memo.changed("fields", kinds):
            self._clear()
        added = board.roles.features[len(self.fields) :][:FIELDS_AT_ONCE]
        for name in added:
            self._add(board, name)
        if len(self.fields) < len(values):
            self._unfinished = board
            self._later.start()
        old, self._values = self._values, dict(values)
        for name, field in self.fields.items():
            if isinstance(field, DropDown):
                field.setCurrentIndex(sorted(choices(board, name)).index(values[name]))
            elif name in added or values[name] != old.get(name):
                self._show(name, field)

    def start_typing(self) -> None:
        if field := next((f for f in self.fields.values() if isinstance(f, QLineEdit)), None):
            field.setFocus()
            field.selectAll()

    def _go_on(self) -> None:
        board, unfinished, self._unfinished = self.session.board, self._unfinished, None
        if unfinished and unfinished.question.data == board.question.data:
            self.follow(board, self._values)

    def _clear(self) -> None:
        page, self.fields, self._problems, self._values = QWidget(), {}, {}, {}
        self._grid = grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(self.theme.px(4))
        grid.setColumnStretch(1, 1)
        self._rows.replaceWidget(self._page, page)
        for widget in self._page.findChildren(QLineEdit):
            widget.blockSignals(True)  # losing the focus would take its text for the new board
        self._page.hide()
        self._page.deleteLater()
        self._page = page

    def _add(self, board: Board, name: str) -> None:
        row = len(self.fields)
        shown, title = board.name_of(name), label()
        short = title.fontMetrics().elidedText(
            shown, Qt.TextElideMode.ElideRight, self.theme.px(64)
        )
        title.setText(left_to_right(f"{short} ="))
        describe(title, shown, shown)
        self.fields[name] = field = self._field(board, name)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._grid.addWidget(title, row, 0, Qt.AlignmentFlag.AlignRight)
        self._grid.addWidget(field, row, 1)

    def _field(self, board: Board, name: str) -> QLineEdit | DropDown:
        title = f"Predict at {board.name_of(name)}"
        if titles := _titles(board, name):
            picker = DropDown(maxVisibleItems=24)
            picker.addItems(titles)
            control(picker, title, "The level to predict at.")
            picker.activated.connect(partial(self._pick, name))
            return picker
        field = QLineEdit(maxLength=40)
        is_date = board.table[name].kind is Kind.DATE
        hint = f"Type {'a date, such as 2025-04-13' if is_date else 'a number, such as 2.5'}."
        describe(field, f"{title}, typed", hint)
        read = typed_date if is_date else typed_number
        field.textEdited.connect(lambda text: self._take(name, text, read))
        field.editingFinished.connect(lambda: self._finish(name, field))
        return field

    def _set(self, name: str, value: float | None) -> None:
        self.session.apply(with_predict_value(self.session.board, name, value))

    def _pick(self, name: str, index: int) -> None:
        self._set(name, sorted(choices(self.session.board, name))[index])

    def _take(self, name: str, text: str, read: Callable[[str], float]) -> None:
        try:
            value = read(text)
        except InputError as error:
            self._unread[name] = str(error)
            return
        self._unread.pop(name, None)
        self._values[name] = value  # so that `follow` leaves the text as it is being typed
        self._set(name, value)
        self._report(name, "")

    def _finish(self, name: str, field: QLineEdit) -> None:
        self.session.flush()  # the board may have changed under the field
        if not (field.isModified() and field.isVisible()):
            return
        if not field.text().strip():
            self._set(name, None)
            self.session.flush()
        elif name in self._unread:
            self._report(name, self._unread[name])
            field.selectAll()
            return
        self._show(name, field)
        self.problem_changed.emit()

    def _show(self, name: str, field: QLineEdit) -> None:
        """Under the cursor it is selected, so that the next value replaces it."""
        field.setText(value_text(self.session.board, name, self._values[name]))
        field.selectAll() if field.hasFocus() else field.setCursorPosition(0)
        self._problems.pop(name, None)
        self._unread.pop(name, None)

    def _report(self, name: str, problem: str) -> None:
        if self._problems.pop(name, "") or problem:
            self._problems |= {name: problem} if problem else {}
            self.problem_changed.emit()


def _titles(board: Board, name: str) -> list[str]:
    return [value_text(board, name, level) for level in sorted(choices(board, name))]
