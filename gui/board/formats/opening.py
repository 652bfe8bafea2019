"""The board that a request asks for: blank, from a table, or from a board file."""

from dataclasses import replace

from engine.data.reading import Choice, Sheet, read_file
from engine.errors import InputError
from engine.models.model import MODELS, model_for
from engine.types import Monitor
from engine.validation import check_settings
from gui.board import presets
from gui.board.board import Board
from gui.board.formats.board_checks import check_board
from gui.board.formats.board_format import read_board
from gui.board.request import Request, is_board, resolve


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
    return _checked(replace(presets.from_dataset(choice.dataset), settings=settings)), choice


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
        board = presets.with_columns(board, features or board.roles.features, target)
        board = board.with_settings(model=model_for(board.has_classes).key)
    model = MODELS[request.settings.get("model", board.settings.model)]
    if model.classifies and not board.has_classes:
        if request.y:
            raise InputError(
                f"The column “{request.y}” does not hold classes.", "Use the linear model."
            )
        board = presets.with_task(board, model.key, board.is_plane)
    board = board.with_settings(**request.settings)
    # That may have replaced a solver that does not apply, which should be refused.
    return _checked(replace(board, settings=board.settings.with_values(**request.settings)))


def _checked(board: Board) -> Board:
    check_settings(board.settings, len(board.table), len(board.roles.features))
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
