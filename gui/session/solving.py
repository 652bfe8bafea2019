"""Getting a board solved without ever holding up the pointer."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from gui.board.board import Board
from gui.board.solution import Solution, solve_board
from gui.session.deadline import INLINE_SECONDS, cancel_after
from gui.session.worker import Job, Worker

INLINE_CELLS = 200_000


class Solving(Worker):
    """Solves at once when that fits in a frame, and otherwise in the background."""

    solved = Signal(object)  # a Solution, or None after a fault

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._slow: object = None  # the settings that last took more than a frame
        self.finished.connect(self._deliver)

    def request(self, board: Board, mid_gesture: bool) -> None:
        if not mid_gesture:
            self.cancel()
        if not self.busy and (solution := self._within_a_frame(board)):
            self.solved.emit(solution)
        else:
            self.submit(partial(solve_board, board))

    def _within_a_frame(self, board: Board) -> Solution | None:
        if _kind(board) == self._slow or len(board.table) * board.parameter_count > INLINE_CELLS:
            return None
        try:
            return solve_board(board, cancel_after(INLINE_SECONDS))
        except Exception:  # out of time; or a fault, which the worker meets again and reports
            self._slow = _kind(board)
            return None

    def _deliver(self, job: Job) -> None:
        if isinstance(job.outcome, Solution):
            self._slow = _kind(job.outcome.board) if job.seconds > 0.8 * INLINE_SECONDS else None
            self.solved.emit(job.outcome)
        elif isinstance(job.outcome, Exception):
            self.solved.emit(None)
            raise job.outcome


def _kind(board: Board) -> object:
    return board.question.without_rows
