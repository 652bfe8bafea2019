"""The board that a request asks for: blank, from a table, or from a board file."""

from dataclasses import replace

import numpy as np

from engine.data.reading import Choice, Sheet, read_file
from engine.data.table import Dataset
from engine.errors import InputError
from engine.inputs import checked_settings
from engine.numerals import count
from engine.report import Report
from engine.request import Request, is_board, resolve
from engine.settings import Model
from engine.types import Monitor
from gui.files.board_checks import check_board
from gui.files.board_format import read_board
from gui.state import tasks
from gui.state.board import Board


def board_for(request: Request, monitor: Monitor | None = None) -> tuple[Board, int | None]:
    """The board and its playhead, with the request's options on top. Raises InputError."""
    if request.path is None:
        return _with_options(Board(), request), None
    if is_board(request.path):
        saved, step = read_board(request.path)
        board = _with_options(saved, request)
        return board, step if board.question == saved.question else None
    return table_board(request, read_file(request.path, request.reading, monitor))[0], None


def table_board(request: Request, sheet: Sheet) -> tuple[Board, Choice]:
    choice, settings = resolve(request, sheet)
    return _checked(replace(tasks.from_dataset(choice.dataset), settings=settings)), choice


def board_report(request: Request) -> Report:
    """The fit that the window shows for a board file, which leaves out any test points."""
    board, _ = board_for(request)
    table, notes = board.table, []
    if board.split:
        test = np.flatnonzero(board.held_out(np.arange(len(table))))
        table = table.without_rows(test)
        notes.append(f"Held out {count(len(test), 'row')} as test points.")
    dataset = Dataset(table, board.roles.features, board.roles.target)
    return Report.of(dataset, board.settings, notes)


def _with_options(board: Board, request: Request) -> Board:
    if request.positive is not None:
        raise InputError(
            "--positive applies only to a table.", "Leave it out: a board's classes are settled."
        )
    if not (request.x or request.y or request.settings):
        return board
    if request.x or request.y:
        features = tuple(_column_name(board, name) for name in request.x)
        target = _column_name(board, request.y) if request.y else board.roles.target
        if len({*features, target}) <= len(features):
            raise InputError("A column is chosen twice.", "Use it once, as x or as y.")
        board = tasks.with_columns(board, features or board.roles.features, target)
        board = board.with_settings(model=Model.LOGISTIC if board.has_classes else Model.LINEAR)
    if request.settings.get("model") is Model.LOGISTIC and not board.has_classes:
        if request.y:
            raise InputError(
                f"The column “{request.y}” does not hold classes.", "Use the linear model."
            )
        board = tasks.with_task(board, Model.LOGISTIC, board.is_plane)
    board = board.with_settings(**request.settings)
    # That may have put Newton in place of a logistic closed form, which should be refused.
    return _checked(replace(board, settings=replace(board.settings, **request.settings)))


def _checked(board: Board) -> Board:
    checked_settings(board.settings, len(board.table), len(board.roles.features))
    check_board(board)
    return board


def _column_name(board: Board, wanted: str) -> str:
    names = [column.name for column in board.table.numeric]
    alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
    if not alike:
        raise InputError(
            f"There is no column called “{wanted}” that can be fitted.",
            f"The columns are {', '.join(names)}.",
        )
    return wanted if wanted in alike else alike[0]
