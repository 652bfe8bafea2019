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
from gui.widgets.controls import Button, Control, Note, Spec

RACE = "race"
HEADINGS = ("", "steps", "final loss")


def _is_racing(board: Board) -> bool:
    return board.pinned is not None


def _why_no_race(frame: Frame) -> str:
    objection = None if frame.board.is_guided else board_race.objection(frame.board)
    return objection.what if objection else ""


def race_controls(session: Session) -> Iterator[Control]:
    hint = "Race gradient descent against Newton's method, from one start."
    yield Button(
        session,
        Spec(RACE, "Descent against Newton", hint),
        board_race.descent_against_newton,
        lambda board: (
            not (board_race.objection(board) or board_race.is_descent_against_newton(board))
        ),
    )
    yield Note(session, _why_no_race)
    hint = "Keep this run on the plots, to compare it with the next setting that you try."
    spec = Spec(RACE, "Pin this run", hint)
    yield Button(session, spec, board_race.pinned, lambda board: board.pinned != board.settings)
    spec = Spec(RACE, "End the race", "Take the second run off the plots.")
    yield Button(session, spec, board_race.unpinned, _is_racing)
    yield Results(session)
    yield Note(session, race.pinned_note)
    yield Note(session, race.measure_note)


class Results(Control):
    """Each run's steps and final loss."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec(RACE, applies=_is_racing))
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
