"""Solving a board: the one path from the window and the exports to the engine."""

from dataclasses import dataclass, replace

import engine
from engine.data.table import Sample
from engine.errors import InputError
from engine.progress import checkpoint
from engine.settings import Settings
from engine.types import Monitor
from gui.board.board import Board


@dataclass(frozen=True, eq=False)
class Solution:
    board: Board
    sample: Sample  # the rows that were fitted
    test: Sample | None  # the rows that were held out
    fit: engine.Fit | None
    rival: engine.Fit | None = None  # the pinned run
    error: str = ""  # why there is no fit

    def suits(self, board: Board) -> bool:
        """Whether this fit can stand in on `board` until a new one arrives."""
        return _shape(self.board) == _shape(board)


def solve_board(board: Board, monitor: Monitor | None = None) -> Solution:
    names = board.roles.features
    sample, test = board.table.sample(names, board.roles.target), None
    if board.split:
        checkpoint()
        out = board.held_out(sample.rows)
        test, sample = (Sample(sample.X[m], sample.y[m], sample.rows[m]) for m in (out, ~out))
    checkpoint()
    pinned = rival_settings(board)
    try:
        fit = engine.solve(sample.X, sample.y, board.settings, names, monitor)
        rival = engine.solve(sample.X, sample.y, pinned, names, monitor) if pinned else None
    except InputError as error:
        return Solution(board, sample, test, None, error=str(error))
    return Solution(board, sample, test, fit, rival)


def rival_settings(board: Board) -> Settings | None:
    """Two different solvers race from one start; a pinned run of the same solver keeps its own."""
    pinned, own = board.pinned, board.settings
    if pinned is None or pinned.solver == own.solver:
        return pinned
    same_terms = (pinned.degree, pinned.intercept) == (own.degree, own.intercept)
    return replace(pinned, start=own.start) if same_terms else pinned


def _shape(board: Board) -> tuple[object, ...]:
    settings = board.settings
    terms = (board.roles.features, settings.degree, settings.intercept)
    return (*terms, board.roles.target, settings.model, settings.solver)
