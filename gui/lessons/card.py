"""The card under a stage's text: first the question, then the task, then what it showed."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStackedLayout,
    QWidget,
)

from engine.errors import InputError
from gui.board.lessons.lesson import Task
from gui.board.lessons.moment import Moment
from gui.board.lessons.prose import Piece
from gui.board.lessons.questions import MAX_TYPED
from gui.lessons.attempt import Phase
from gui.lessons.feedback import BREAK, lead, on_answer, on_move, on_outcome, your_guess
from gui.lessons.playing import Playing
from gui.lessons.prose_view import ProseView
from gui.text.lesson_text import filled
from gui.widgets.basics import box, button, describe, label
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
        self.mark, self.answer, self.objection = (ProseView(theme) for _ in range(3))
        self.field = QLineEdit(placeholderText="A number", maxLength=MAX_TYPED)
        self.hint = button("Hint", "A nudge in the right direction.")
        self.hint.clicked.connect(playing.give_hint)
        again = button("Try again", "Put this stage back as it began.")
        again.clicked.connect(playing.restart)
        self._phase: Phase | None = None
        self._edge = self._not_a_number = ""
        self._add_question(self._face(self.question))
        self._add_task(self._face(self.answer, self.task, self.objection))
        self._face(self.outcome).addLayout(self._row(again))
        stage = playing.attempt.stage
        again.setVisible(bool(stage.question or stage.task))

    def refresh(self) -> None:
        playing, attempt = self.playing, self.playing.attempt
        stage, phase = attempt.stage, attempt.phase
        # A typed number is about the stage as it began. Other numbers are those of when the task
        # was last met, so that the words round them stay true.
        met = playing.noted(attempt.met_at or playing.moment)
        asked = playing.noted(attempt.start) if stage.number_question else met
        if stage.guess:
            self.question.set(
                [lead("Guess first. "), *filled(stage.guess.question, playing.moment)]
            )
        elif stage.question:
            self.question.set([lead("Work it out. "), *filled(stage.question.question, asked)])
            problem = [Piece(self._not_a_number)] * bool(self._not_a_number)
            _show(self.mark, problem or on_answer(attempt, asked))
        if stage.task:
            self._refresh_task(stage.task, asked)
        if phase is Phase.SEE or phase is not self._phase:
            stand_in = "" if phase is Phase.SEE else WIDE_NUMBER
            after = filled(stage.after, met if stage.task else asked, stand_in)
            self.outcome.set(_trimmed(self._outcome(on_outcome(attempt, asked, stand_in), after)))
        if phase is not self._phase:
            self._phase = phase
            self.field.clearFocus()  # or it goes to “Try again”, for the next key to press
            self.faces.setCurrentIndex(list(Phase).index(phase))
        self._outline()
        if not (stage.question or stage.task):  # it holds only what follows the hidden fit
            self.setHidden(playing.session.playback.fit_hidden)

    def _refresh_task(self, task: Task, asked: Moment) -> None:
        attempt, moment = self.playing.attempt, self.playing.moment
        hint = [BREAK, lead("Hint. "), *filled(task.hint, moment)] if attempt.hinted else []
        self.task.set([lead("Try it. "), *filled(task.text, moment), *hint])
        self.hint.setEnabled(not attempt.hinted)
        if attempt.stage.guess and not attempt.was_marked:
            _show(self.answer, your_guess(attempt.response) if attempt.response else [])
        else:
            _show(self.answer, [] if attempt.is_asking else _trimmed(on_answer(attempt, asked)))
        _show(self.objection, on_move(attempt, moment))

    def _outcome(self, mark: list[Piece], after: tuple[Piece, ...]) -> list[Piece]:
        attempt = self.playing.attempt
        if attempt.stage.task and not (mark or attempt.is_shown):
            mark = [lead("✓ Done. ")]
        if attempt.has_moved_on and after:
            mark = [*mark, lead("Before you changed it: ")]
        earned = self.playing.record.of(attempt.stage).passed
        note = [Piece("For a tick, try again without Show me.")] * (attempt.is_shown and not earned)
        return [*_trimmed([*mark, *after]), *[BREAK] * bool(mark or after), *note]

    def _face(self, *texts: ProseView) -> QBoxLayout:
        face = QWidget()
        rows = box(face, vertical=True, spacing=self.theme.px(4), margin=self.theme.px(8))
        for text in texts:
            rows.addWidget(text)
        rows.addStretch(1)
        self.faces.addWidget(face)
        return rows

    def _add_question(self, rows: QBoxLayout) -> None:
        stage = self.playing.attempt.stage
        describe(self.field, "Your answer", "A number such as 0.25, or a fraction such as 1/4.")
        check = button("Check", "Mark this number.")
        check.setAccessibleName("Check my answer")
        tell = button("Show me", "Tell me the answer.")
        for signal in (check.clicked, self.field.returnPressed):
            signal.connect(self._give_number)
        tell.clicked.connect(self.playing.tell_number)
        entry = box(None, vertical=False, spacing=self.theme.px(4))
        entry.addWidget(self.field, 1)
        entry.addWidget(check)
        rows.insertLayout(1, entry)
        rows.insertWidget(2, self.mark)
        rows.addLayout(self._row(tell))
        for widget in (self.field, check, tell, self.mark):
            widget.setVisible(stage.number_question is not None)
        guess = stage.guess
        for index, choice in enumerate(guess.choices if guess else ()):
            widget = wrapping_button(choice, self.theme)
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

    def _give_number(self) -> None:
        self._not_a_number = ""
        try:
            if self.field.text().strip():
                self.playing.give_number(self.field.text())
        except InputError as error:
            self._not_a_number = str(error)
        self.field.selectAll()
        self.refresh()

    def _outline(self) -> None:
        """Green is only for what the student got right by themselves."""
        attempt, colours, px = self.playing.attempt, self.theme.palette, self.theme.px
        edge = colours.accent
        if (attempt.is_wrong and attempt.is_marked) or (
            attempt.objection and not attempt.is_asking
        ):
            edge = colours.warning
        elif attempt.phase is Phase.SEE:
            is_own = attempt.response or (not attempt.stage.question and attempt.stage.task)
            edge = colours.success if is_own and not attempt.is_shown else colours.line
        if edge == self._edge:
            return
        self._edge = edge
        self.setStyleSheet(
            f"#card {{ background: {colours.paper}; border: {px(2)}px solid {edge}; "
            f"border-radius: {px(6)}px; }}"
        )


def wrapping_button(text: str, theme: Theme) -> QPushButton:
    widget, words = button(""), label(text, wrap=True)
    widget.setAccessibleName(text)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
    words.setAlignment(Qt.AlignmentFlag.AlignCenter)
    words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    box(widget, vertical=True, margin=theme.px(5)).addWidget(words)
    return widget


def _show(view: ProseView, pieces: list[Piece]) -> None:
    view.set(pieces)
    view.setVisible(bool(pieces))


def _trimmed(pieces: list[Piece]) -> list[Piece]:
    return pieces[:-1] if pieces[-1:] == [BREAK] else pieces
