"""What is said about the rows that the user has left out of the fit."""

from engine.data.reading.extras import rows_named
from gui.board.board import Board
from gui.board.leaving_out import left_out_rows


def left_out_notes(board: Board) -> list[str]:
    """One sentence, or none."""
    rows = left_out_rows(board)
    return [f"Left out by choice: {rows_named(rows + 1)} of the Table."] if len(rows) else []
