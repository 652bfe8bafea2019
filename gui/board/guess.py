"""The fit that the user sets by hand, which is also where the solver starts."""

from functools import lru_cache

import numpy as np

from engine import Predictor
from engine.data.formula.variables import Variable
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
    """The range of each column of the design."""
    roles = board.roles
    if not board.is_plain:
        return [
            span if span[0] < span[1] else ACROSS_SPAN for span in board.coding.extents(board.table)
        ]
    on_axes = dict(zip((roles.across, roles.vertical), board.view, strict=True))
    return [
        on_axes.get(name) or _span(board, Variable(name)) or ACROSS_SPAN for name in roles.features
    ]


def score_span(board: Board) -> Span:
    if board.classifies:
        return SCORE_SPAN
    if board.shows_fitted_target and not board.is_plane:
        return board.view[1]
    return _span(board, board.roles.response) or UP_SPAN


def _span(board: Board, variable: Variable) -> Span | None:
    values = variable.of(board.table).values
    return board.display.ranges.get(variable.name) or span_of(values[:RECOUNT_ROWS])


def guess_loss(frame: Frame) -> LossValue | None:
    guess, solution = frame.timeline.by_hand, frame.solution
    if guess is None or solution is None or not len(solution.sample.y):
        return None
    return _loss_value(guess, solution)


@lru_cache(maxsize=1)
def _loss_value(guess: Predictor, solution: Solution) -> LossValue | None:
    return loss_of_guess(guess, solution.sample, solution.board.settings, solution.fit)
