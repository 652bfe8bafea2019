"""The panel that poses a problem, takes its answers and says how they were marked."""

from collections.abc import Callable

from PySide6.QtCore import QRegularExpression, Qt, QTimer
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QMenu, QScrollArea, QSizePolicy, QWidget

from gui.board.lessons.prose import Piece
from gui.board.practice.marking import Verdict
from gui.board.practice.tally import LAST_NUMBER, Score
from gui.lessons.practice.answers import Answers, colour_of, table_of
from gui.lessons.practice.practising import Practising
from gui.lessons.prose_view import ProseView
from gui.text.practice.problem import KINDS
from gui.views.loss_scale import loss_scale_control
from gui.widgets.basics import box, button, describe, label, literal
from gui.widgets.theme import Theme

LEAST_WIDTH = 285  # for the widest table, and the row of buttons
HOW_TO_TYPE = "Type 0.75, 3/4 or 75%. Two decimal places are enough. Enter checks what you have."


class PracticePanel(QWidget):
    """The buttons that lead to another problem are at the top, so that they stay put."""

    def __init__(self, practising: Practising, theme: Theme, leave: Callable[[], None]) -> None:
        super().__init__()
        self.practising, self.theme = practising, theme
        self.setMinimumWidth(theme.px(LEAST_WIDTH))
        self.score = label(role="note")
        self.score.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        describe(self.score, "Tally", "Problems of this kind that were right at the first try.")
        way_out = button("Leave", "End Practice, and get your own board back.")
        way_out.setStyleSheet(f"padding: {theme.px(1)}px {theme.px(6)}px")
        way_out.clicked.connect(leave)
        self.kind = button("Kind of problem", "Choose a kind of problem, and see your tally.")
        self.kind.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.kind.setStyleSheet(
            "QPushButton { font-weight: bold } "
            "QPushButton::menu-indicator { image: none; width: 0 }"
        )
        self.kinds = QMenu(self.kind)
        self.kinds.aboutToShow.connect(self._list_kinds)
        self.kind.setMenu(self.kinds)
        self.number = QLineEdit()
        digits = QRegularExpression(f"[0-9]{{0,{len(str(LAST_NUMBER))}}}")
        self.number.setValidator(QRegularExpressionValidator(digits, self))
        self.number.setFixedWidth(theme.px(72))
        hint = "The same kind and number give the same problem on every computer."
        describe(self.number, "Problem number", hint)
        self.number.editingFinished.connect(self._take_number)
        self.forward = button("Next problem ›", "Another problem of this kind.")
        self.forward.clicked.connect(practising.next_problem)

        self.statement, self.feedback = ProseView(theme), ProseView(theme)
        self.holder = box(None, vertical=True, spacing=theme.px(6))
        self.scale = loss_scale_control(practising.session)
        self.check = button("Check", "Mark the answers that you have typed. (Enter)")
        self.check.clicked.connect(self._check)
        self.formulas = button("Formulas", "Show the method, without this problem's numbers.")
        self.formulas.setCheckable(True)
        self.formulas.clicked.connect(practising.show_formulas)
        self.reveal = button("Show working", "Give the answers. The problem counts as not right.")
        self.reveal.clicked.connect(practising.show_working)
        self.card = QWidget()
        self.card.setObjectName("card")
        self.card.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        box(self.card, vertical=True, margin=theme.px(7)).addWidget(self.feedback)
        self.note = label(HOW_TO_TYPE, "note", wrap=True)
        self.note.setMinimumWidth(1)

        self.rows = box(self, vertical=True, spacing=theme.px(6))
        self.rows.setContentsMargins(0, theme.px(4), 0, theme.px(2))
        self._add_row((self.score, 1), (way_out, 0))
        self._add_row((self.kind, 1))
        self._add_row((label("Number"), 0), (self.number, 0), (self.forward, 1))
        self.rows.addWidget(self.scale, alignment=Qt.AlignmentFlag.AlignLeft)
        self.rows.addWidget(self.statement)
        self.rows.addLayout(self.holder)
        self._add_row((self.check, 1), (self.formulas, 0), (self.reveal, 0))
        for part in (self.card, self.note):
            self.rows.addWidget(part)
        practising.posed.connect(self._begin)
        practising.restyled.connect(self._restyle)
        practising.changed.connect(self._refresh)
        self._show_problem()

    def _add_row(self, *widgets: tuple[QWidget, int]) -> None:
        row = box(None, vertical=False, spacing=self.theme.px(5))
        for widget, stretch in widgets:
            row.addWidget(widget, stretch)
        self.rows.addLayout(row)

    def _begin(self) -> None:
        self._show_problem()
        self.answers.go_to(self.practising.attempt.parts[0].key)
        self._scroll_to(self.score)

    def _restyle(self) -> None:
        key = self.answers.current
        self._show_problem()
        self.answers.go_to(key or self.practising.attempt.parts[0].key)

    def _show_problem(self) -> None:
        attempt = self.practising.attempt
        problem, style = attempt.problem, attempt.style
        self.kind.setText(literal(f"{problem.title} ▾"))
        self.number.setText(str(attempt.number))
        self.statement.clear()
        self.statement.set([Piece(problem.statement(style))])
        while (item := self.holder.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        if rows := problem.table(style):
            self.holder.addWidget(table_of(rows, self.theme))
        self.answers = Answers(self.practising, self.theme)
        self.answers.entered.connect(self._enter)
        self.answers.focused.connect(self._refresh)
        self.holder.addWidget(self.answers)
        self.answers.show()
        self.scale.sync(self.practising.session.frame)
        self.scale.setHidden(not problem.has_loss)
        self._refresh()

    def _refresh(self) -> None:
        attempt = self.practising.attempt
        score = self.practising.tally.of(attempt.problem.key)
        tally = f": {_tally_text(score)} right at the first try" * bool(score.tried)
        self.score.setText(f"Practice{tally}")
        self.answers.refresh()
        self.formulas.setChecked(attempt.shows_formulas and not attempt.is_over)
        for widget in (self.formulas, self.reveal):
            widget.setEnabled(not attempt.is_over)
        for widget, on in ((self.check, not attempt.is_over), (self.forward, attempt.is_over)):
            if widget.property("role") != (role := "primary" * on):
                widget.setProperty("role", role)
                widget.style().polish(widget)
        self._say(*self._message())

    def _message(self) -> tuple[str, str, Verdict]:
        """Its opening words, the rest, and the verdict that colours it."""
        attempt = self.practising.attempt
        if attempt.is_solved:
            return "✓ All correct. ", "Press Enter for the next problem.", Verdict.RIGHT
        told = [part for part in attempt.parts if attempt.feedback(part)]
        if part := min(told, key=lambda each: each.key != self.answers.current, default=None):
            return f"{part.title}: ", attempt.feedback(part), attempt.verdict(part)
        part = attempt.next_part
        if attempt.is_over:
            return "", "The working is under the plot. Compare it with yours.", Verdict.EMPTY
        if part and part.key in attempt.marks:
            if Verdict.RIGHT in map(attempt.verdict, attempt.parts):
                return "✓ Right so far. ", f"Next: {part.title}.", Verdict.RIGHT
            return "Nothing is typed yet. ", f"Start with the first box. {part.hint}", Verdict.EMPTY
        return "", "", Verdict.EMPTY

    def _say(self, opening: str, words: str, verdict: Verdict) -> None:
        pieces = (Piece(opening, bold=True), Piece(words))
        if pieces == self.feedback.pieces:
            return
        self.feedback.clear()
        self.feedback.set(pieces)
        px = self.theme.px
        self.card.setStyleSheet(
            f"#card {{ background: {self.theme.palette.paper}; border-radius: {px(6)}px; "
            f"border: {px(2)}px solid {colour_of(verdict, self.theme)} }}"
        )
        self.card.setVisible(bool(words))
        self.note.setVisible(not words)

    def _enter(self) -> None:
        self.practising.next_problem() if self.practising.attempt.is_solved else self._check()

    def _check(self) -> None:
        self.practising.check()
        if part := self.practising.attempt.next_part:
            self.answers.go_to(part.key)
        self._refresh()
        self._scroll_to(self.card)

    def _scroll_to(self, widget: QWidget) -> None:
        """In a small window. It waits for the layout to take in the new text."""
        holder = self.parentWidget()
        while holder is not None and not isinstance(holder, QScrollArea):
            holder = holder.parentWidget()
        if area := holder:
            QTimer.singleShot(30, self, lambda: area.ensureWidgetVisible(widget, 0, 4))

    def _take_number(self) -> None:
        attempt, number = self.practising.attempt, int(self.number.text() or 0)
        if number and number != attempt.number and self.practising.is_on_board:
            self.practising.pose(attempt.problem.key, number)
        self.number.setText(str(self.practising.attempt.number))

    def _list_kinds(self) -> None:
        practising = self.practising
        scores = {key: practising.tally.of(key) for key in KINDS}
        self.kinds.clear()
        for key, kind in KINDS.items():
            action = self.kinds.addAction(f"{literal(kind.title)}\t{_tally_text(scores[key])}")
            action.setCheckable(True)
            action.setChecked(key == practising.attempt.problem.key)
            if not action.isChecked():
                action.triggered.connect(lambda _=False, key=key: practising.pose(key))
        self.kinds.addSeparator()
        clear = self.kinds.addAction("Clear the tally", practising.clear_tally)
        clear.setEnabled(any(score.tried for score in scores.values()))


def _tally_text(score: Score) -> str:
    return f"{len(score.right):,} of {len(score.tried):,}" if score.tried else ""
