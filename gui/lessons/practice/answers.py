"""A problem's table, and the fields that its answers are typed in."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLineEdit, QWidget

from gui.board.practice.marking import Verdict
from gui.board.practice.typed import LONGEST
from gui.lessons.practice.practising import Practising
from gui.session.guard import guarded
from gui.text.practice.writing import numeral
from gui.widgets.basics import describe, label
from gui.widgets.theme import Theme

SIGNS = {Verdict.RIGHT: "✓", Verdict.WRONG: "✗", Verdict.RETYPE: "?", Verdict.EMPTY: ""}
FIELD_WIDTH = 96


def colour_of(verdict: Verdict, theme: Theme) -> str:
    colours = theme.palette
    return {Verdict.RIGHT: colours.success, Verdict.WRONG: colours.warning}.get(
        verdict, colours.accent
    )


def table_of(rows: Sequence[Sequence[str]], theme: Theme) -> QFrame:
    """A row whose heading is empty holds the headings of the columns."""
    frame = QFrame()
    frame.setObjectName("problem-table")
    frame.setStyleSheet(
        f"#problem-table {{ background: {theme.palette.paper}; "
        f"border: 1px solid {theme.palette.rule}; border-radius: {theme.px(5)}px }}"
    )
    describe(frame, "The problem's table")
    frame.setAccessibleDescription("; ".join(", ".join(cells) for cells in rows))
    grid = QGridLayout(frame)
    grid.setContentsMargins(theme.px(10), theme.px(4), theme.px(10), theme.px(4))
    grid.setVerticalSpacing(theme.px(1))
    for at, cells in enumerate(rows):
        starts_band = at > 0 and cells[0] == rows[0][0]
        for column, text in enumerate(cells):
            cell = label(text, "" if column and cells[0] else "title")
            cell.setContentsMargins(0, theme.px(8) * starts_band, 0, 0)
            if column:
                cell.setAlignment(Qt.AlignmentFlag.AlignRight)
                grid.setColumnStretch(column, 1)
            grid.addWidget(cell, at, column)
    return frame


@guarded
class Answers(QWidget):
    """A row for each part: its name, its field and its mark."""

    entered = Signal()
    focused = Signal()

    def __init__(self, practising: Practising, theme: Theme) -> None:
        super().__init__()
        self.attempt, self.theme = practising.attempt, theme
        self.fields: dict[str, QLineEdit] = {}
        self.signs: dict[str, QLabel] = {}
        self.current: str | None = None  # the key of the field that last had the focus
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(theme.px(3))
        grid.setHorizontalSpacing(theme.px(6))
        grid.setColumnStretch(0, 1)
        for at, part in enumerate(self.attempt.parts):
            field = QLineEdit(self.attempt.texts.get(part.key, ""), maxLength=LONGEST)
            field.setObjectName(part.key)
            field.setFixedWidth(theme.px(FIELD_WIDTH))
            describe(field, part.title, "Type a decimal, a fraction or a percentage. Enter checks.")
            field.textEdited.connect(partial(practising.type, part.key))
            field.returnPressed.connect(self.entered)
            field.installEventFilter(self)
            title, sign = label(part.title, wrap=True), label(role="title")
            title.setMinimumWidth(1)
            sign.setFixedWidth(theme.px(16))
            for column, widget in enumerate((title, field, sign)):
                grid.addWidget(widget, at, column)
            self.fields[part.key], self.signs[part.key] = field, sign

    def refresh(self) -> None:
        for part in self.attempt.parts:
            verdict, sign = self.attempt.verdict(part), self.signs[part.key]
            if sign.text() != SIGNS[verdict]:
                sign.setText(SIGNS[verdict])
                sign.setStyleSheet(f"color: {colour_of(verdict, self.theme)}")
            field = self.fields[part.key]
            field.setPlaceholderText(numeral(part.value) * self.attempt.is_over)
            field.setAccessibleDescription(f"{sign.text()} {self.attempt.feedback(part)}".strip())

    def go_to(self, key: str) -> None:
        self.current = key
        self.fields[key].setFocus()
        self.fields[key].selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self.current = watched.objectName()
            self.focused.emit()
        return False
