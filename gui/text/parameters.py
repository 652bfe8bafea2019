"""A board's parameters, named and ordered as its notation has them."""

from dataclasses import replace

from engine import Fit
from engine.data.formula import coding_of
from gui.board.board import Board


def parameter_order(board: Board) -> list[int]:
    """The engine's indices, in the order in which they are shown."""
    return board.display.notation.order(board.parameter_count, board.settings.intercept)


def parameter_name(board: Board, index: int) -> str:
    """Such as θ₁."""
    return board.display.notation.parameter(index, board.parameter_count, board.settings.intercept)


def own_names(fit: Fit, board: Board) -> Fit:
    """The fit of this board with the columns' own names, as exports have them."""
    coding = coding_of(board.table, board.roles.specification, board.settings.intercept)
    return replace(fit, names=coding.names if fit.settings.degree == 1 else coding.symbols)
