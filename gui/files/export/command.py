"""`fitboard export`: a figure from the command line, with no display."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine import Status
from engine.data.reading import read_file
from engine.errors import InputError
from gui.board.board import Board
from gui.board.formats.atomic import replacing
from gui.board.formats.opening import board_for, table_board
from gui.board.keys import Shown
from gui.board.lessons.format import read_lesson
from gui.board.request import Request, is_board, is_lesson
from gui.board.series import playable, played
from gui.board.solution import solve_board
from gui.files.export import stills
from gui.files.export.figure import Figure
from gui.files.export.formats import GIF, PNG, SVG
from gui.files.export.gif import gif
from gui.files.export.options import ExportOptions
from gui.files.export.subject import CONTENTS, Subject
from gui.panels.view_grid import views_on
from gui.widgets.theme import Theme


def run(request: Request, output: Path, options: ExportOptions) -> int:
    options.kind.check_width(options.width)
    with replacing(output) as draft:
        board, playhead = _board_for(request)
        shown = _showing(board, options.views)
        if (shown.question, played(shown)) != (board.question, played(board)):
            playhead = None
        solution = solve_board(shown)
        if solution.error:
            raise InputError(solution.error, "Nothing was written.")
        _start_without_display()
        subject = Subject(shown, solution, views_on(shown), Theme(), playhead)
        draft.write_bytes(_drawn(subject.with_options(options), options))
    if solution.fit and solution.fit.status is not Status.CONVERGED:
        _tell(solution.fit.message)
    return 0


def _showing(board: Board, keys: Sequence[str]) -> Board:
    """With these views turned on, and the playhead counting any samples or folds of theirs."""
    for key in keys:
        if key not in CONTENTS or not CONTENTS[key].applies(board):
            offered = [each.key for each in CONTENTS.values() if each.applies(board)]
            raise InputError(
                f"This fit has no view called “{key}”.", f"Choose from {', '.join(offered)}."
            )
        board = board.showing(key)
    if sum(key.startswith(Shown.WORKING) for key in keys) > 1:
        raise InputError("A figure holds one page of the Working.", "Export each by itself.")
    series = next((each for each in playable(board) if each.views.intersection(keys)), None)
    return board.with_display(plays=series.key) if series else board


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


def _drawn(subject: Subject, options: ExportOptions) -> bytes:
    kind, width = options.kind, options.width_for(len(subject.views))
    with Figure(subject, width if kind is GIF else None) as figure:

        def picture_at(position: float, tick: object) -> QImage:
            figure.move_to(position)
            figure.settle()
            return figure.film_frame()

        if kind is GIF:
            return gif(figure.pace, picture_at, lambda _: None)
        figure.settle()
        if kind is PNG:
            return stills.png(figure.still(width))
        return (stills.svg if kind is SVG else stills.pdf)(figure, width)
