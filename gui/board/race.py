"""Starting and ending a race between two runs."""

from dataclasses import replace

from engine.comparisons.race import same_optimum
from engine.solvers.gradient_descent import GradientDescent
from engine.solvers.newton import Newton
from engine.solvers.solver import Objection
from gui.board.board import Board


def descent_against_newton(board: Board) -> Board:
    """Both lower the same loss, from the same start."""
    board = board.with_settings(solver=GradientDescent.key, objective=board.model.losses[0].key)
    return replace(board, pinned=replace(board.settings, solver=Newton.key))


def objection(board: Board) -> Objection | None:
    """Why descent and Newton cannot race on this board, if they cannot."""
    settings = replace(board.settings, objective=board.model.losses[0].key)
    return GradientDescent.objection(settings) or Newton.objection(settings)


def is_descent_against_newton(board: Board) -> bool:
    own, other = board.settings, board.pinned
    if other is None or not same_optimum(own, other):
        return False
    return (own.solver, other.solver) == (GradientDescent.key, Newton.key)


def pinned(board: Board) -> Board:
    return replace(board, pinned=board.settings)


def unpinned(board: Board) -> Board:
    return replace(board, pinned=None)
