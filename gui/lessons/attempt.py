"""A student's go at one stage: answer, try, then see."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from gui.board.board import Board
from gui.board.lessons.judging import Judge
from gui.board.lessons.lesson import Stage
from gui.board.lessons.moment import Moment, moment_of
from gui.board.lessons.prose import Prose
from gui.board.lessons.record import Response


class Phase(Enum):
    GUESS = auto()
    TRY = auto()
    SEE = auto()


@dataclass
class Attempt:
    stage: Stage
    response: Response | None = None  # the latest
    is_told: bool = False  # the question's answer was given away, so it is no longer asked
    was_marked: bool = False  # in an earlier visit, which `response` is from
    hinted: bool = False
    is_shown: bool = False  # Show me did the task
    met_at: Moment | None = None  # the latest moment at which the task was met
    is_done: bool = False
    has_moved_on: bool = False  # the board has changed since, and no longer meets the task
    objection: str | Prose | None = None  # to the student's latest move

    @cached_property
    def start(self) -> Moment:
        """The stage as it begins, whatever the student has changed."""
        return moment_of(self.stage.board, self.stage.step)

    @cached_property
    def _judge(self) -> Judge | None:
        return Judge(self.stage, self.stage.task) if self.stage.task else None

    @property
    def is_asking(self) -> bool:
        """A choice is made once. A number is asked for until it is right."""
        if self.stage.question is None or self.is_told:
            return False
        return self.response is None or not (self.stage.guess or self.response.is_right)

    @property
    def phase(self) -> Phase:
        if self.is_asking:
            return Phase.GUESS
        return Phase.TRY if self.stage.task and self.met_at is None else Phase.SEE

    @property
    def is_marked(self) -> bool:
        """Whether the student may know if their answer is right."""
        return self.was_marked or self.phase is Phase.SEE or self.stage.guess is None

    @property
    def is_wrong(self) -> bool:
        return self.response is not None and not self.response.is_right

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.SEE and (self.is_done or self.stage.task is None)

    def judge(self, moment: Moment, in_gesture: bool) -> None:
        """A task that is met stays met, unless it was only passed through in mid-drag."""
        judge = self._judge
        if judge is None or moment.frame.updating:
            return
        self.has_moved_on = False
        if judge.passes(moment):
            self.met_at, self.is_done = moment, self.is_done or not in_gesture
            self.objection = None
        elif not self.is_done:
            self.met_at = None
            if not in_gesture:  # words that came and went would move the controls below them
                self.objection = judge.objection(moment) if self._has_acted(moment) else None
        elif self.met_at is not None:
            self.has_moved_on = not fit_alike(self.met_at.frame.board, moment.frame.board)

    def _has_acted(self, moment: Moment) -> bool:
        board, start, step = moment.frame.board, self.stage.board, self.stage.step
        last = moment.frame.timeline.played.last
        has_played = int(moment.frame.playhead) != (last if step is None else min(step, last))
        seen = board.with_display(notation=start.display.notation, ranges=start.display.ranges)
        return has_played or moment.pointer is not None or seen != start


def fit_alike(one: Board, other: Board) -> bool:
    """Pointing, stepping and zooming leave what was said about a fit true."""
    return (
        one.question == other.question
        and one.threshold == other.threshold
        and one.display.neighbours == other.display.neighbours
    )
