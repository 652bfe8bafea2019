"""`fitboard export`: a figure from the command line, with no display."""

import os
import sys
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine import Status
from engine.data.reading import read_file
from engine.errors import InputError
from gui.board.board import Board
from gui.board.formats.atomic import replacing
from gui.board.formats.opening import board_for, table_board
from gui.board.lessons.format import read_lesson
from gui.board.request import Request, is_board, is_lesson
from gui.board.solution import solve_board
from gui.files.export import stills
from gui.files.export.figure import Figure, Subject
from gui.files.export.formats import GIF, PNG, SVG, Format, format_of
from gui.files.export.gif import gif
from gui.panels.view_grid import views_on
from gui.widgets.theme import Theme


def run(request: Request, output: Path, width: int | None) -> int:
    kind = format_of(output)
    width = kind.checked_width(width)
    with replacing(output) as draft:
        board, step = _board_for(request)
        solution = solve_board(board)
        if solution.error:
            raise InputError(solution.error, "Nothing was written.")
        _start_without_display()
        subject = Subject(board, solution, tuple(views_on(board)), Theme(), step)
        draft.write_bytes(_drawn(subject, kind, width))
    if solution.fit and solution.fit.status is not Status.CONVERGED:
        _tell(solution.fit.message)
    elif kind is GIF and not board.has_steps:
        _tell("The closed form has no steps to animate. Try --solver gd.")
    return 0


def _board_for(request: Request) -> tuple[Board, int | None]:
    path = request.path
    if path is None or is_board(path):
        return board_for(request)
    if is_lesson(path):
        if request != Request(path):
            raise InputError("A lesson has its own data and settings.", "Leave out the options.")
        stage = read_lesson(path).stages[0]
        return stage.board, stage.step
    imported = table_board(request, read_file(path, request.reading))
    for note in imported.command_line_notes:
        _tell(note)
    return imported.board, None


def _tell(note: str) -> None:
    print(f"fitboard: {note}", file=sys.stderr)


def _start_without_display() -> None:
    # Windows and macOS need no display server, and only their own platforms find their fonts.
    if sys.platform not in ("win32", "darwin"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # GTK's would open the display
    if QApplication.instance() is None:
        QApplication(["fitboard"])


def _drawn(subject: Subject, kind: Format, width: int) -> bytes:
    with Figure(subject, width if kind is GIF else None) as figure:

        def picture_at(position: float, tick: object) -> QImage:
            figure.move_to(position)
            figure.session.settle()
            return figure.film_frame()

        if kind is GIF:
            return gif(figure.session.timeline.pace, picture_at, lambda _: None)
        figure.session.settle()
        if kind is PNG:
            return stills.png(figure.still(width))
        return (stills.svg if kind is SVG else stills.pdf)(figure, width)
