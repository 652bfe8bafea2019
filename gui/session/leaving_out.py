"""Leaving the selected points out of the fit and putting them back, for menus and buttons alike."""

from collections.abc import Callable
from typing import NamedTuple

from numpy.typing import ArrayLike

from gui.board.board import Board
from gui.board.keys import Offer
from gui.board.leaving_out import is_left_out, left_out, left_out_rows, put_back
from gui.session.session import Session


class RowEdit(NamedTuple):
    title: str  # short, for a button and for Undo
    hint: str
    change: Callable[[Board, ArrayLike], Board]
    is_possible: Callable[[Session], bool]
    rows: Callable[[Session], ArrayLike]

    def is_enabled(self, session: Session) -> bool:
        return session.board.offers(Offer.POINTS) and self.is_possible(session)

    def run(self, session: Session) -> None:
        session.apply(self.change(session.board, self.rows(session)), self.title)


def _has_fitted_selection(session: Session) -> bool:
    board, selection = session.board, session.interaction.selection
    return len(selection) > len(board.left_out) or not is_left_out(board, selection).all()


def _to_put_back(session: Session) -> ArrayLike:
    board, selection = session.board, session.interaction.selection
    return selection if is_left_out(board, selection).any() else left_out_rows(board)


LEAVE_OUT = RowEdit(
    "Leave out",
    "Fit without the selected points. They stay on the plot, as crosses.",
    left_out,
    _has_fitted_selection,
    lambda session: session.interaction.selection,
)
PUT_BACK = RowEdit(
    "Put back",
    "Put the selected crosses back into the fit. With no cross selected, put them all back.",
    put_back,
    lambda session: bool(session.board.left_out),
    _to_put_back,
)
