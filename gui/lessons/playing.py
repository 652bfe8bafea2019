"""One lesson in progress: which stage is on the board, and how the student is getting on."""

from collections.abc import Callable
from dataclasses import replace

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.lessons.lesson import Lesson
from gui.board.lessons.moment import Moment
from gui.board.lessons.questions import marked
from gui.board.lessons.record import Record, Response, StageRecord
from gui.board.notation import Notation
from gui.lessons.attempt import Attempt, Phase, fit_alike
from gui.lessons.stage_work import StageWork
from gui.session.interaction import Tool
from gui.session.memo import Memo
from gui.session.session import Session

REST_MS = 450  # a pointer that only sweeps across the right place has not found it


class Playing(QObject):
    turning = Signal()
    turned = Signal()  # there is a new attempt, at this stage or another
    changed = Signal()
    progressed = Signal()  # `index` or `record` is new

    attempt: Attempt
    moment: Moment  # the latest with a settled fit

    work: StageWork

    def __init__(
        self,
        lesson: Lesson,
        session: Session,
        index: int,
        record: Record,
        work_on: Callable[[Lesson, int], StageWork],
    ) -> None:
        super().__init__(session)
        self._work_on = work_on
        self.lesson, self.session, self.index = lesson, session, index
        self.record = record.brought_up_to_date(lesson)
        self.in_recap = False
        self.lines_shown: int | None = None  # of the derivation; None is all
        self.memo = Memo()
        self._play_when_solved = False
        self._pointer: tuple[float, float] | None = None
        self._moving = QTimer(self, singleShot=True, interval=REST_MS)
        self._moving.timeout.connect(self._follow)
        self._begin(lesson.notation or session.board.display.notation)
        session.interacted.connect(self._follow)

    def stop(self) -> None:
        self.session.interacted.disconnect(self._follow)
        self.session.playback.hide_fit(False)
        self._moving.stop()
        self.deleteLater()

    def go_to(self, index: int, asks_again: bool = False) -> None:
        self.turning.emit()
        self.index, self.in_recap = index, False
        self._begin(self.session.board.display.notation, asks_again)
        self.turned.emit()
        self.progressed.emit()

    @property
    def has_recap(self) -> bool:
        return any(stage.question or stage.task for stage in self.lesson.stages)

    def show_recap(self) -> None:
        """It follows the last stage, whose board stays on show."""
        if self.index != len(self.lesson.stages) - 1:
            self.go_to(len(self.lesson.stages) - 1)
        self.turning.emit()
        self.in_recap = True
        self.turned.emit()

    def turn(self, by: int) -> bool:
        """Go forwards or back. False if there is no stage there."""
        by += self.in_recap and by < 0
        exists = 0 <= self.index + by < len(self.lesson.stages)
        if exists:
            self.go_to(self.index + by)
        return exists

    def restart(self) -> None:
        """Begin the stage again, undoably. An answer that still stands is kept."""
        attempt = self.attempt
        has_failed = attempt.is_told or (attempt.is_wrong and attempt.is_marked)
        self.turning.emit()
        self.session.apply(_in(self.work.start, self.session.board.display.notation), "Reset")
        self.work.is_shown = False
        self.go_to(self.index, attempt.is_over or attempt.is_asking or has_failed)

    def make_guess(self, choice: int) -> None:
        if guess := self.attempt.stage.guess:
            self._respond(Response(guess.choices[choice], choice == guess.correct))

    def give_number(self, text: str) -> None:
        """Raises InputError if it is not a number, and then it does not count."""
        if question := self.attempt.stage.number_question:
            response = marked(question, text, self.attempt.start)
            if response != self.attempt.response:  # pressing Enter twice is one answer
                self._respond(response)

    def tell_number(self) -> None:
        self.attempt.is_told = True
        self._note(reveals=self._own.reveals + 1)
        self._after_answer()

    def give_hint(self) -> None:
        self.attempt.hinted = True
        self._note(hints=self._own.hints + 1)
        self.changed.emit()

    def show_lines(self, count: int | None) -> None:
        self.lines_shown = count
        self.changed.emit()

    def show_answer(self) -> None:
        """It starts from the stage's own board, so it works whatever the student has done."""
        if (task := self.attempt.stage.task) is None:
            return
        session, answer = self.session, task.answer
        self.attempt.is_shown = self.work.is_shown = True
        self._note(shown=self._own.shown + 1)
        session.playback.hide_fit(False)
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

    @property
    def _own(self) -> StageRecord:
        return self.record.of(self.attempt.stage)

    def _note(self, **changes: object) -> None:
        self._keep(msgspec.structs.replace(self._own, **changes))
        self.progressed.emit()

    def _keep(self, record: StageRecord) -> None:
        self.record = self.record.with_stage(self.attempt.stage, record)

    def _respond(self, response: Response) -> None:
        self.attempt.response = response
        self._note(responses=self._own.with_response(response).responses)
        self._after_answer()

    def _after_answer(self) -> None:
        if not self.attempt.is_asking:
            self.session.playback.hide_fit(False)
        self.changed.emit()

    def _begin(self, notation: Notation, asks_again: bool = False) -> None:
        stage = self.lesson.stages[self.index]
        self.attempt, self._play_when_solved, self.lines_shown = Attempt(stage), False, None
        if not asks_again:
            self._recall_answer()
        self.work = self._work_on(self.lesson, self.index)
        self.attempt.is_shown = self.work.is_shown
        history = self.work.history
        history.amend(_in(history.board, notation))
        self.session.borrow(history, stage.step)
        self.session.playback.hide_fit(stage.hides_fit and self.attempt.response is None)
        self.session.interact(tool=Tool.POINT, pointer=None)
        self.moment = self._tried = Moment(self.session.frame, start=stage.board)
        self.memo.forget()

    def _recall_answer(self) -> None:
        attempt, own = self.attempt, self._own
        guess, last = attempt.stage.guess, own.responses[-1] if own.responses else None
        if last and guess and last.text in guess.choices:
            attempt.response = Response(last.text, last.text == guess.choices[guess.correct])
            attempt.was_marked = own.passed or own.shown > 0
        elif last and attempt.stage.number_question and last.value is not None:
            attempt.response = last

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
        state = (
            frame.board,
            frame.timeline,
            int(frame.playhead),
            probed,
            in_gesture,
            session.playback.fit_hidden,
        )
        if not self.memo.changed("moment", *state):
            return
        attempt = self.attempt
        self.moment = Moment(frame, probed, attempt.stage.board)
        if attempt.stage.hides_fit and not session.playback.fit_hidden and attempt.is_asking:
            attempt.is_told = True  # a clicker can reveal the fit, but cannot answer
        was_open = not attempt.is_done
        attempt.judge(self.moment, in_gesture)
        if attempt.is_done:
            self.work.mark_kept()
        if was_open and attempt.stage.task and not in_gesture:
            self._record_move(attempt.stage.task.answer.board)
        self.changed.emit()

    def _record_move(self, answer: Board) -> None:
        attempt, board, start = self.attempt, self.moment.frame.board, self.attempt.stage.board

        def is_made_from(other: Board) -> bool:
            return board.table is other.table and board.settings is other.settings

        if is_made_from(answer) and not is_made_from(start):  # Undo can bring Show me's board back
            attempt.is_shown = True
        if attempt.is_shown or self._own.passed:
            return
        has_pointed = self.moment.pointer not in (None, self._tried.pointer)
        is_try = has_pointed or not any(
            fit_alike(board, b) for b in (start, self._tried.frame.board)
        )
        self._tried = self.moment
        if attempt.is_done:
            self._note(passed=True, tries=self._own.tries + 1)
        elif is_try:  # it is saved with the next news, so that a drag never waits for the disk
            self._keep(msgspec.structs.replace(self._own, tries=self._own.tries + 1))


def _in(board: Board, notation: Notation) -> Board:
    return board.with_display(notation=notation)
