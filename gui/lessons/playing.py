"""One lesson in progress: which stage is on the board, and how the student is getting on."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.lessons.lesson import Lesson
from gui.board.lessons.moment import Moment
from gui.board.notation import Notation
from gui.lessons.attempt import Attempt, Phase
from gui.lessons.stage_work import StageWork
from gui.session.interaction import Tool
from gui.session.memo import Memo
from gui.session.session import Session

REST_MS = 450  # a pointer that only sweeps across the right place has not found it


class Playing(QObject):
    turning = Signal()
    turned = Signal()  # there is a new attempt, at this stage or another
    changed = Signal()
    progressed = Signal()  # `index` or `done` is new

    attempt: Attempt
    moment: Moment  # the latest with a settled fit

    work: StageWork

    def __init__(
        self,
        lesson: Lesson,
        session: Session,
        index: int,
        done: set[int],
        work_on: Callable[[Lesson, int], StageWork],
    ) -> None:
        super().__init__(session)
        self._work_on = work_on
        self.lesson, self.session, self.index, self.done = lesson, session, index, done
        self.memo = Memo()
        self._play_when_solved = False
        self._pointer: tuple[float, float] | None = None
        self._moving = QTimer(self, singleShot=True, interval=REST_MS)
        self._moving.timeout.connect(self._follow)
        self._begin(lesson.notation or session.board.display.notation)
        session.interacted.connect(self._follow)

    def stop(self) -> None:
        self.session.interacted.disconnect(self._follow)
        self._moving.stop()
        self.deleteLater()

    def go_to(self, index: int) -> None:
        self.turning.emit()
        self.index = index
        self._begin(self.session.board.display.notation)
        self.turned.emit()
        self.progressed.emit()

    def turn(self, by: int) -> bool:
        """Go forwards or back. False if there is no stage there."""
        exists = 0 <= self.index + by < len(self.lesson.stages)
        if exists:
            self.go_to(self.index + by)
        return exists

    def restart(self) -> None:
        """Begin the stage again, undoably. A guess that has not been put to the test is kept."""
        guess = None if self.attempt.is_over else self.attempt.guess
        self.turning.emit()
        self.session.apply(_in(self.work.start, self.session.board.display.notation), "Reset")
        self.go_to(self.index)
        if guess is not None:
            self.make_guess(guess)

    def make_guess(self, choice: int) -> None:
        self.attempt.guess = choice
        self.changed.emit()

    def give_hint(self) -> None:
        self.attempt.hinted = True
        self.changed.emit()

    def show_answer(self) -> None:
        """It starts from the stage's own board, so it works whatever the student has done."""
        if (task := self.attempt.stage.task) is None:
            return
        session, answer = self.session, task.answer
        session.apply(_in(answer.board, session.board.display.notation), "Show me")
        session.playback.aim(0 if answer.plays else answer.step)
        self._play_when_solved = answer.plays
        self._pointer = answer.pointer
        self._moving.stop()
        session.interact(pointer=answer.pointer, hover=None, selection=())

    def noted(self, moment: Moment) -> Moment:
        """An earlier moment, in the notation that is now in use."""
        frame, notation = moment.frame, self.session.board.display.notation
        if frame.board.display.notation is notation:
            return moment
        return replace(moment, frame=replace(frame, board=_in(frame.board, notation)))

    def _begin(self, notation: Notation) -> None:
        stage = self.lesson.stages[self.index]
        self.attempt, self._play_when_solved = Attempt(stage), False
        self.work = self._work_on(self.lesson, self.index)
        history = self.work.history
        history.amend(_in(history.board, notation))
        self.session.borrow(history, stage.step)
        self.session.interact(tool=Tool.POINT, pointer=None)
        self.moment = Moment(self.session.frame)
        self.memo.forget()

    def _follow(self) -> None:
        session = self.session
        frame = session.frame
        pointer = session.interaction.pointer if frame.board.shows(Shown.PROBE) else None
        if pointer != self._pointer:
            self._pointer = pointer
            self._moving.start()
        if frame.updating or not session.is_borrowed:
            return
        if self._play_when_solved:
            self._play_when_solved = False
            session.playback.play()
        in_gesture = session.gesture is not None
        has_rested = not self._moving.isActive() and self.attempt.phase is not Phase.GUESS
        probed = pointer if has_rested else None
        state = frame.board, frame.timeline, frame.step, probed, in_gesture
        if not self.memo.changed("moment", *state):
            return
        self.moment = Moment(frame, probed)
        self.attempt.judge(self.moment, in_gesture)
        if self.attempt.is_done:
            self.work.mark_kept()
        if self.attempt.is_done and self.index not in self.done:
            self.done.add(self.index)
            self.progressed.emit()
        self.changed.emit()


def _in(board: Board, notation: Notation) -> Board:
    return board.with_display(notation=notation)
