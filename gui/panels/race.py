"""Racing two runs."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from gui.board import race as board_race
from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.memo import Memo
from gui.session.session import Session
from gui.text import race
from gui.widgets.basics import describe, label
from gui.widgets.controls import Button, Control, Fold, Note, Spec

KEY = "race"
HEADINGS = ("", "steps", "final loss")


def race_controls(session: Session) -> Iterator[Control]:
    spec = Spec(KEY, "Race", "Run two solvers, or two settings, side by side.")
    yield Fold(session, spec, lambda: _members(session), _is_racing)


def _is_racing(board: Board) -> bool:
    return board.pinned is not None


def _members(session: Session) -> Iterator[Control]:
    hint = "Race gradient descent against Newton's method, from one start."
    spec = Spec(
        KEY, "Descent against Newton", hint, lambda b: not board_race.is_descent_against_newton(b)
    )
    yield Button(session, spec, board_race.descent_against_newton)
    hint = "Keep this run on the plots, to compare it with the next setting that you try."
    spec = Spec(KEY, "Pin this run", hint, lambda board: board.pinned != board.settings)
    yield Button(session, spec, board_race.pinned)
    yield Results(session)
    yield Note(session, race.pinned_note)
    yield Note(session, race.measure_note)
    spec = Spec(KEY, "End the race", "Take the second run off the plots.", _is_racing)
    yield Button(session, spec, board_race.unpinned)


class Results(Control):
    """Each run's steps and final loss."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec(KEY, applies=_is_racing))
        self.memo, grid = Memo(), QGridLayout()
        self.cells = [[label(wrap=not column) for column in range(3)] for _ in range(2)]
        for row, cells in enumerate([[label(text, "note") for text in HEADINGS], *self.cells]):
            for column, cell in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
                cell.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                grid.addWidget(cell, row, column)
        grid.setColumnStretch(0, 1)
        grid.setHorizontalSpacing(8)
        self.rows.addLayout(grid)

    def sync(self, frame: Frame) -> bool:
        if self.memo.changed("runs", frame.solution):
            results = race.results(frame)
            for cells, result in zip(self.cells, results, strict=False):
                loss = "\n".join(filter(None, (result.loss, result.ending)))
                for cell, text in zip(cells, (result.name, f"{result.steps:,}", loss), strict=True):
                    cell.setText(text)
            describe(self, "Results of the race", ". ".join(result.text for result in results))
        return frame.timeline.rival is not None
