"""Solving a board: the one path from the window and the exports to the engine."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import engine
from engine.data.formula import sample_of
from engine.data.formula.sampling import dropped_rows
from engine.data.table import Sample
from engine.errors import InputError
from engine.progress import checkpoint
from engine.settings import Settings
from engine.types import Monitor
from gui.board.board import Board
from gui.board.leaving_out import is_left_out


@dataclass(frozen=True, eq=False)
class Solution:
    board: Board
    sample: Sample  # the rows that were fitted
    test: Sample | None  # the rows that were held out
    fit: engine.Fit | None
    rival: engine.Fit | None = None  # the pinned run
    error: str = ""  # why there is no fit

    @cached_property
    def dropped(self) -> int:
        """How many rows lack a value that the fit needs."""
        board = self.board
        if board.roles.where or board.roles.weights or board.left_out or self.error:
            return len(dropped_rows(board.table, board.roles))
        return len(board.table) - sum(len(part.y) for part in (self.sample, self.test) if part)

    @cached_property
    def diagnostics(self) -> engine.Diagnostics:
        """Of the fitted rows, numbered as in the table. Raises InputError."""
        if self.fit is None:
            raise InputError("There is no fit to check.", self.error)
        return engine.diagnose(self.fit, self.sample.X, self.sample.y, self.sample.rows)

    def suits(self, board: Board) -> bool:
        """Whether this fit can stand in on `board` until a new one arrives."""
        return _shape(self.board) == _shape(board)


def solve_board(board: Board, monitor: Monitor | None = None) -> Solution:
    """A refusal becomes the solution's `error`."""
    width = len(board.coding.columns)
    sample, test = Sample(np.empty((0, width)), np.empty(0), np.empty(0, dtype=np.intp)), None
    try:
        sample, test = split_sample(board)
        checkpoint()
        pinned = rival_settings(board)
        fit = fit_sample(board, sample, board.settings, monitor)
        rival = fit_sample(board, sample, pinned, monitor) if pinned else None
    except InputError as error:
        return Solution(board, sample, test, None, error=str(error))
    return Solution(board, sample, test, fit, rival)


def fit_sample(
    board: Board, sample: Sample, settings: Settings, monitor: Monitor | None = None
) -> engine.Fit:
    names = board.coding.names if settings.degree == 1 else board.coding.symbols
    return engine.solve(sample.X, sample.y, board.usable(settings), names, monitor, sample.counts)


def split_sample(board: Board) -> tuple[Sample, Sample | None]:
    """The points to fit, and any that are held out. Raises InputError."""
    train, test = _split(board)
    if not board.left_out:
        return train, test
    # After the split, so that leaving a row out moves no other point to the other side.
    return _kept(board, train), test and _kept(board, test)


def _kept(board: Board, sample: Sample) -> Sample:
    return sample.only(~is_left_out(board, sample.rows))


def _split(board: Board) -> tuple[Sample, Sample | None]:
    sample = sample_of(board.table, board.roles.specification, board.settings.intercept)
    if board.split is None:
        return sample, None
    checkpoint()
    if sample.counts is None:
        out = board.held_out(sample.rows)
        return sample.only(~out), sample.only(out)
    share, seed = board.split
    tested = np.random.default_rng(seed).binomial(sample.counts.astype(np.int64), share)
    train, test = (
        replace(sample, counts=counts).only(counts > 0)
        for counts in (sample.counts - tested, tested.astype(np.float64))
    )
    return train, test


def rival_settings(board: Board) -> Settings | None:
    """Two different solvers race from one start; a pinned run of the same solver keeps its own."""
    pinned, own = board.pinned, board.settings
    if pinned is None or pinned.solver == own.solver:
        return pinned
    same_terms = (pinned.degree, pinned.intercept) == (own.degree, own.intercept)
    return replace(pinned, start=own.start) if same_terms else pinned


def _shape(board: Board) -> tuple[object, ...]:
    settings = board.settings
    terms = (board.coding.columns, settings.degree, settings.intercept)
    return (*terms, board.roles.response, settings.model, settings.solver)
