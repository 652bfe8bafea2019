"""Choosing the two parameters that the landscape is drawn over."""

from functools import partial

from engine.geometry.loss_slice import chosen_axes
from engine.models.penalties import penalties_of
from engine.models.terms import term_names
from gui.board.board import Board
from gui.board.keys import Shown
from gui.session.session import Session
from gui.text.parameters import parameter_name, parameter_order
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec

KEY = Shown.LANDSCAPE  # a lesson that offers the switch offers the pair too


def landscape_axes(board: Board) -> tuple[int, ...]:
    """With a penalty the default is two weights, where its circle or diamond shows."""
    weights = board.parameter_count - board.settings.intercept
    default = (0, 1) if weights > 1 and penalties_of(board.settings) else None
    return chosen_axes(board.display.landscape_pair or default, board.parameter_count)


def parameter_titles(board: Board, scaled: bool = False) -> list[str]:
    """Such as "θ₁ (x)", in the engine's order."""
    terms = term_names(board.coding.symbols, board.settings.degree)
    names = [*terms, *["intercept"] * board.settings.intercept]
    prefix = "scaled " if scaled else ""
    return [f"{prefix}{parameter_name(board, at)} ({name})" for at, name in enumerate(names)]


def _items(board: Board) -> list[Item]:
    titles = parameter_titles(board)
    return [Item(index, titles[index]) for index in parameter_order(board)]


def pair_controls(session: Session) -> list[Control]:
    hint = "The landscape is a slice through two parameters; the others are held still."
    return [
        DropDownList(
            session,
            Spec(KEY, title, hint, lambda board: board.parameter_count > 2),
            Bind(partial(_chosen, side), partial(_choose, side)),
            _items,
        )
        for side, title in enumerate(("Across", "Up"))
    ]


def _chosen(side: int, board: Board) -> int:
    return landscape_axes(board)[side]


def _choose(side: int, board: Board, index: int) -> Board:
    """Picking the other axis's parameter swaps the two."""
    pair = list(landscape_axes(board))
    if pair[1 - side] == index:
        pair.reverse()
    pair[side] = index
    return board.with_display(landscape_pair=tuple(pair))
