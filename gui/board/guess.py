"""The fit that the user sets by hand, which is also where the solver starts."""

from functools import lru_cache

import numpy as np

from engine import Predictor
from engine.geometry.spans import span_of
from engine.statistics.loss_value import RECOUNT_ROWS, LossValue, loss_of_guess
from engine.types import Floats, Span
from gui.board.board import ACROSS_SPAN, UP_SPAN, Board
from gui.board.frame import Frame
from gui.board.parameter_ranges import SCORE_SPAN
from gui.board.solution import Solution


def with_guess(board: Board, parameters: Floats | None) -> Board:
    if parameters is None or not np.isfinite(parameters).all():
        return board
    return board.with_settings(start=tuple(parameters.tolist()))


def feature_spans(board: Board) -> list[Span]:
    roles = board.roles
    on_axes = dict(zip((roles.across, roles.vertical), board.view, strict=True))
    return [on_axes.get(name) or _span(board, name) or ACROSS_SPAN for name in roles.features]


def score_span(board: Board) -> Span:
    if board.classifies:
        return SCORE_SPAN
    return (_span(board, board.roles.target) or UP_SPAN) if board.is_plane else board.view[1]


def _span(board: Board, name: str) -> Span | None:
    return board.display.ranges.get(name) or span_of(board.table[name].values[:RECOUNT_ROWS])


def guess_loss(frame: Frame) -> LossValue | None:
    guess, solution = frame.timeline.by_hand, frame.solution
    if guess is None or solution is None or not len(solution.sample.y):
        return None
    return _loss_value(guess, solution)


@lru_cache(maxsize=1)
def _loss_value(guess: Predictor, solution: Solution) -> LossValue | None:
    return loss_of_guess(guess, solution.sample, solution.board.settings, solution.fit)
