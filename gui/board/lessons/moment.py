"""What is on screen at one moment of a lesson, and what a measure of it is."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from engine import Fit, Predictor
from engine.data.table import Sample
from engine.statistics.loss_value import LossValue, as_fit
from engine.statistics.summary import Summary, summarise
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.lessons.point_edits import PointEdits, point_edits
from gui.board.points import points_of
from gui.board.solution import Solution, solve_board
from gui.board.timeline import timeline_of

MAX_REFITTED_ROWS = 20_000  # a measure that needs a fit of its own is undefined beyond this

Value = float | str | None
_Part = TypeVar("_Part")


class Undefined(Exception):
    """The moment has nothing to measure."""


def needed(part: _Part | None) -> _Part:
    if part is None:
        raise Undefined
    return part


@dataclass(frozen=True)
class Moment:
    """What is on screen: the frame, and where the pointer is on the data plot."""

    frame: Frame
    pointer: tuple[float, float] | None = None
    start: Board | None = None  # as the stage began; None if that is the frame's board

    @property
    def solution(self) -> Solution:
        return needed(self.frame.solution)

    @property
    def fit(self) -> Fit:
        return needed(self.frame.fit)

    @property
    def predictor(self) -> Predictor:
        return needed(self.frame.step_predictor)

    @property
    def loss_value(self) -> LossValue:
        return needed(self.frame.loss_value)

    @cached_property
    def summary(self) -> Summary:
        """As the Summary tab has it."""
        frame, sample = self.frame, self.solution.sample
        fit = as_fit(self.predictor, self.fit) if frame.fit_step is None else self.fit
        return summarise(fit, sample.X, sample.y, frame.fit_step or 0, frame.board.threshold)

    @cached_property
    def edits(self) -> PointEdits:
        return point_edits((self.start or self.frame.board).table, self.frame.board.table)

    def rows(self, test: bool = False, at_most: float = math.inf) -> Sample:
        sample = needed(self.solution.test) if test else self.solution.sample
        if not 0 < sample.n <= at_most:
            raise Undefined
        return sample.written_out()

    def classes(self, at_most: float = math.inf) -> Sample:
        if not self.frame.board.classifies:
            raise Undefined
        return self.rows(at_most=at_most)


def moment_of(
    board: Board,
    step: int | None = None,
    pointer: tuple[float, float] | None = None,
    start: Board | None = None,
) -> Moment:
    """Solve a board, with no window. A `step` of None is the last."""
    timeline = timeline_of(board, solve_board(board))
    last = timeline.played.last
    playhead = last if step is None else min(step, last)
    return Moment(Frame(board, points_of(board), timeline, playhead, False), pointer, start)


@dataclass(frozen=True)
class Measure:
    read: Callable[[Moment], Value]
    words: Collection[str] = ()  # the values that it can take, if it is not a number
