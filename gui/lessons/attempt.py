"""A student's go at one stage: guess, try, then see."""

from dataclasses import dataclass
from enum import Enum, auto

from gui.board.board import Board
from gui.board.lessons.lesson import Stage
from gui.board.lessons.moment import Moment


class Phase(Enum):
    GUESS = auto()
    TRY = auto()
    SEE = auto()


@dataclass
class Attempt:
    stage: Stage
    guess: int | None = None
    hinted: bool = False
    met_at: Moment | None = None  # the latest moment at which the task was met
    is_done: bool = False
    has_moved_on: bool = False  # the board has changed since, and no longer meets the task

    @property
    def phase(self) -> Phase:
        if self.met_at is not None:
            return Phase.SEE
        if self.stage.guess and self.guess is None:
            return Phase.GUESS
        return Phase.TRY if self.stage.task else Phase.SEE

    @property
    def is_over(self) -> bool:
        return self.is_done or (self.stage.task is None and self.phase is Phase.SEE)

    def judge(self, moment: Moment, in_gesture: bool) -> None:
        """A task that is met stays met, unless it was only passed through in mid-drag."""
        task = self.stage.task
        if task is None or moment.frame.updating:
            return
        self.has_moved_on = False
        if task.is_met(moment):
            self.met_at, self.is_done = moment, self.is_done or not in_gesture
        elif not self.is_done:
            self.met_at = None
        elif self.met_at is not None:
            self.has_moved_on = not _fit_alike(self.met_at.frame.board, moment.frame.board)


def _fit_alike(one: Board, other: Board) -> bool:
    """Pointing, stepping and zooming leave what was said about a fit true."""
    return (
        one.table is other.table
        and one.settings == other.settings
        and one.threshold == other.threshold
        and one.display.neighbours == other.display.neighbours
    )
