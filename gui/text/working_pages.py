"""The pages of the Working."""

from collections.abc import Callable
from dataclasses import dataclass

from engine import Fit
from gui.board.board import Board
from gui.board.frame import Frame
from gui.text.pieces import Equation
from gui.text.working import present_equations
from gui.text.working_rows import row_table
from gui.text.working_steps import step_table
from gui.text.working_table import WorkingTable

Content = list[Equation] | WorkingTable


@dataclass(frozen=True)
class WorkingPage:
    key: str  # its name in `Display.working_page`
    title: str
    hint: str
    content: Callable[[Frame, Fit], Content]
    applies: Callable[[Board], bool] = lambda board: True


WORKING_PAGES = (
    WorkingPage(
        "arithmetic",
        "Equations",
        "The arithmetic of the present step, with your own numbers.",
        present_equations,
    ),
    WorkingPage(
        "rows",
        "Row by row",
        "What each row adds to the sums. Click a point to find its row.",
        row_table,
    ),
    WorkingPage(
        "steps",
        "Steps so far",
        "The parameters and the loss at each step, for a solver that takes steps.",
        step_table,
        lambda board: board.has_steps,
    ),
)


def open_page(board: Board) -> WorkingPage:
    """The chosen page, or the first where that does not apply."""
    chosen = (page for page in WORKING_PAGES if page.key == board.display.working_page)
    return next((page for page in chosen if page.applies(board)), WORKING_PAGES[0])
