"""Practice in progress: which problem is on the board, and the tally."""

from PySide6.QtCore import QObject, Signal

from gui.board.practice.tally import LAST_NUMBER, Tally
from gui.session.history import History
from gui.session.interaction import Tool
from gui.session.session import Session
from gui.text.practice.attempt import Attempt
from gui.text.practice.conventions import Conventions
from gui.text.practice.problem import KINDS


class Practising(QObject):
    posed = Signal()  # there is a new problem
    restyled = Signal()  # the same problem, in another notation or loss scale
    changed = Signal()
    refused = Signal()  # a change to the problem's board was taken back
    displaced = Signal()  # the window has another board now, and this has stopped

    attempt: Attempt

    def __init__(self, session: Session, tally: Tally) -> None:
        super().__init__(session)
        self.session, self.tally = session, tally
        self.pose(tally.last_kind if tally.last_kind in KINDS else next(iter(KINDS)))
        session.board_changed.connect(self._follow_board)
        session.playback.moved.connect(self._keep_hidden)

    @property
    def is_on_board(self) -> bool:
        return self.session.history is self._history

    def pose(self, kind: str, number: int | None = None) -> None:
        """By default, the problem of that kind that the student had got to."""
        number = number or self.tally.of(kind).number
        self.attempt = Attempt(kind, number, Conventions.of(self.session.board))
        self.tally.go_on_with(kind, number)
        self._show_board()
        self.session.interact(tool=Tool.POINT, pointer=None)
        self.posed.emit()

    def next_problem(self) -> None:
        self.pose(self.attempt.problem.key, self._next_number)

    def type(self, key: str, text: str) -> None:
        self.attempt.type(key, text)
        self.changed.emit()

    def check(self) -> None:
        attempt, was_over = self.attempt, self.attempt.is_over
        attempt.check()
        if attempt.has_wrong or attempt.is_solved:
            self.tally.record(attempt.problem.key, attempt.number, attempt.is_solved)
        if attempt.is_over and not was_over:
            self._reveal()
        self.changed.emit()

    def show_formulas(self, on: bool) -> None:
        self.attempt.shows_formulas = on
        self.changed.emit()

    def show_working(self) -> None:
        """What is typed is marked first, so that right answers are not lost."""
        self.check()
        if not self.attempt.is_over:
            self.tally.record(self.attempt.problem.key, self.attempt.number, False)
            self.attempt.is_over = True
            self._reveal()
            self.changed.emit()

    def clear_tally(self) -> None:
        self.tally.clear()
        self.changed.emit()

    @property
    def _next_number(self) -> int:
        return self.attempt.number % LAST_NUMBER + 1

    def _reveal(self) -> None:
        self.tally.go_on_with(self.attempt.problem.key, self._next_number)
        self._show_board()
        playback = self.session.playback
        if playback.pace.last and not self.session.solving.busy:
            playback.aim(0)
            playback.go_to(playback.pace.last, glide=True)

    def _show_board(self) -> None:
        self._history = History(self.attempt.board())
        self._question = self._history.board.question
        self.session.borrow(self._history)
        self._keep_hidden()

    def _keep_hidden(self) -> None:
        """A stray key must not give the answer away."""
        if self.is_on_board:
            self.session.playback.hide_fit(self.attempt.hides_fit)

    def _follow_board(self) -> None:
        session = self.session
        if not self.is_on_board:
            session.board_changed.disconnect(self._follow_board)
            session.playback.moved.disconnect(self._keep_hidden)
            session.playback.hide_fit(False)
            self.displaced.emit()
            self.deleteLater()
        elif (style := Conventions.of(session.board)) != self.attempt.style:
            self.attempt.restyle(style)
            self._show_board()
            self.restyled.emit()
        elif session.board.question != self._question:
            self._show_board()  # or the board would no longer be the problem's
            self.refused.emit()
