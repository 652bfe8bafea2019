"""The card under a stage's text: first the guess, then the task, then what it showed."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QPushButton, QSizePolicy, QStackedLayout, QWidget

from gui.board.lessons.prose import Piece
from gui.lessons.attempt import Phase
from gui.lessons.playing import Playing
from gui.lessons.prose_view import ProseView
from gui.text.lesson_text import filled
from gui.widgets.basics import box, button, label
from gui.widgets.theme import Theme

WIDE_NUMBER = "−0.00000"  # keeps room on the face that is not on show yet


class Card(QFrame):
    """It is as tall as its tallest face, so that no control moves from under the pointer."""

    def __init__(self, playing: Playing, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("card")
        self.playing, self.theme = playing, theme
        self.faces = QStackedLayout(self)
        self.question, self.task, self.outcome = (ProseView(theme) for _ in range(3))
        self.hint = button("Hint", "A nudge in the right direction.")
        self.hint.clicked.connect(playing.give_hint)
        again = button("Try again", "Put this stage back as it began.")
        again.clicked.connect(playing.restart)
        self._phase: Phase | None = None
        self._add_guess(self._face(self.question))
        self._add_task(self._face(self.task))
        self._face(self.outcome).addLayout(self._row(again))

    def refresh(self) -> None:
        attempt, moment = self.playing.attempt, self.playing.moment
        stage, phase = attempt.stage, attempt.phase
        if stage.guess:
            self.question.set([_lead("Guess first. "), *filled(stage.guess.question, moment)])
        if stage.task:
            hint = [Piece("\n"), _lead("Hint. "), *filled(stage.task.hint, moment)]
            task = [_lead("Try it. "), *filled(stage.task.text, moment)]
            self.task.set(task + hint if attempt.hinted else task)
            self.hint.setEnabled(not attempt.hinted)
        # The numbers are those of when the task was last met, so the words round them stay true.
        if phase is Phase.SEE or phase is not self._phase:
            stand_in = "" if phase is Phase.SEE else WIDE_NUMBER
            after = filled(stage.after, self.playing.noted(attempt.met_at or moment), stand_in)
            self.outcome.set([*self._verdict(), *after])
        if phase is not self._phase:
            self._phase = phase
            self.faces.setCurrentIndex(list(Phase).index(phase))
            self._outline(phase is Phase.SEE)

    def _verdict(self) -> list[Piece]:
        attempt = self.playing.attempt
        if attempt.has_moved_on:
            return [_lead("✓ Before you changed it: ")]
        guess, done = attempt.stage.guess, "✓ Done. " if attempt.stage.task else ""
        if guess is None or attempt.guess is None:
            return [_lead(done)]
        if attempt.guess == guess.correct:
            return [_lead("✓ You guessed right. ")]
        answer = guess.choices[guess.correct].rstrip(".")
        return [_lead(done), Piece(f"The answer was “{answer}”.\n")]

    def _face(self, text: ProseView) -> QBoxLayout:
        face = QWidget()
        rows = box(face, vertical=True, spacing=self.theme.px(4), margin=self.theme.px(8))
        rows.addWidget(text)
        rows.addStretch(1)
        self.faces.addWidget(face)
        return rows

    def _add_guess(self, rows: QBoxLayout) -> None:
        guess = self.playing.attempt.stage.guess
        for index, choice in enumerate(guess.choices if guess else ()):
            widget = _wrapping_button(choice, self.theme)
            widget.clicked.connect(partial(self._guess, index))
            rows.insertWidget(index + 1, widget)

    def _add_task(self, rows: QBoxLayout) -> None:
        task = self.playing.attempt.stage.task
        show = button("Show me", "Do the task for me.")
        show.clicked.connect(self.playing.show_answer)
        rows.addLayout(self._row(self.hint, show))
        self.hint.setVisible(bool(task and task.hint))

    def _row(self, *buttons: QWidget) -> QBoxLayout:
        row = box(None, vertical=False, spacing=self.theme.px(4))
        for widget in buttons:
            row.addWidget(widget)
        row.addStretch(1)
        return row

    def _guess(self, index: int) -> None:
        self.playing.make_guess(index)

    def _outline(self, is_over: bool) -> None:
        colours, px = self.theme.palette, self.theme.px
        edge = colours.success if is_over else colours.accent
        self.setStyleSheet(
            f"#card {{ background: {colours.paper}; border: {px(2)}px solid {edge}; "
            f"border-radius: {px(6)}px; }}"
        )


def _wrapping_button(text: str, theme: Theme) -> QPushButton:
    widget, words = button(""), label(text, wrap=True)
    widget.setAccessibleName(text)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
    words.setAlignment(Qt.AlignmentFlag.AlignCenter)
    words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    box(widget, vertical=True, margin=theme.px(5)).addWidget(words)
    return widget


def _lead(words: str) -> Piece:
    return Piece(words, bold=True)
