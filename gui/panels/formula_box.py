"""The model in R's notation, which can be typed in."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from engine.data.formula.parsing import MAX_LENGTH, FormulaError
from engine.errors import InputError
from gui.board.formula import shown_formula, with_formula
from gui.board.frame import Frame
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text.bidi import left_to_right
from gui.text.readouts import dropped_text
from gui.widgets.basics import box, describe, label
from gui.widgets.controls import Control, Spec

HINT = (
    "The model as R writes it: target ~ terms. Use + for another term, a:b for an interaction, "
    "a*b for both with their interaction, log(x), sqrt(x), I(x^2), and C(x) for a category. "
    "log is the natural logarithm."
)


@guarded
class _Field(QLineEdit):
    """Esc takes back what was typed. With nothing typed, Undo and Redo are the board's."""

    escaped = Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if event.key() == Qt.Key.Key_Escape and self.isModified():
                event.accept()
                return True
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)


class FormulaBox(Control):
    """A mistake stays in the box, marked, until it is corrected or the model changes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec("", "Formula", HINT))
        self.field, self._shown = _Field(maxLength=MAX_LENGTH + 1), ""
        self.problem, self.note = label(role="warning", wrap=True), label(role="note", wrap=True)
        title, line = label("Formula"), box(None, vertical=False, spacing=8)
        for widget in (title, self.field):
            describe(widget, "Formula", HINT)
            line.addWidget(widget)
        self.rows.addLayout(line)
        for widget in (self.problem, self.note):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self.rows.addWidget(widget)
        self.field.editingFinished.connect(self._apply)
        self.field.escaped.connect(lambda: self._show(self._shown))

    def sync(self, frame: Frame) -> bool:
        if (text := shown_formula(frame.board)) != self._shown:
            self._show(text)
        solution = frame.solution
        if not frame.updating:
            dropped = dropped_text(frame.board) if solution and solution.dropped else ""
            self.note.setText(left_to_right(dropped))
            self.note.setVisible(bool(dropped))
        return True

    def _show(self, text: str) -> None:
        self._shown = text
        self.field.setText(text)
        self.problem.hide()

    def _apply(self) -> None:
        text = self.field.text()
        try:
            if text.strip() not in ("", self._shown):
                self.session.apply(with_formula(self.session.board, text), "Formula")
        except InputError as error:
            self.problem.setText(left_to_right(str(error)))
            self.problem.show()
            if isinstance(error, FormulaError) and self.field.hasFocus():
                start, end = (
                    len(text[:at].encode("utf-16-le")) // 2 for at in (error.start, error.end)
                )
                self.field.setSelection(start, end - start)
        else:
            self._show(shown_formula(self.session.board))
