"""The board that a request asks for: blank, from a table, or from a board file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.data.formula import sample_of
from engine.data.formula.parsing import column_named
from engine.data.formula.sampling import dropped_for_terms, meeting_conditions
from engine.data.reading import Choice, Sheet, read_file
from engine.errors import InputError
from engine.models.model import MODELS, model_for
from engine.models.terms import MAX_TERMS, parameter_count
from engine.solvers.solver import default_solver
from engine.types import Indices, Monitor
from engine.validation import check_settings
from gui.board import presets
from gui.board.board import Board
from gui.board.columns import with_columns, with_specification
from gui.board.formats.board_checks import check_board
from gui.board.formats.board_format import read_board
from gui.board.formats.specifying import (
    check_request,
    counts_on_offer,
    from_sheet,
    with_row_options,
)
from gui.board.formula import specification_of, with_formula
from gui.board.request import Request, is_board


@dataclass(frozen=True, eq=False)
class Imported:
    board: Board
    choice: Choice
    counts_on_offer: str | None

    @property
    def notes(self) -> list[str]:
        """Sentences on all that was left out of the file."""
        table, roles = self.board.table, self.board.roles
        notes = self.choice.notes_for(meeting_conditions(table, roles))
        return [*notes, *dropped_for_terms(table, roles, self.choice.lines)]

    @property
    def command_line_notes(self) -> list[str]:
        name = self.counts_on_offer
        offer = f'If "{name}" says how many points each row stands for, add --counts {name}.'
        return [*self.notes, *[offer] * bool(name)]


def board_for(request: Request, monitor: Monitor | None = None) -> tuple[Board, int | None]:
    """The board and its playhead, with the request's options on top. Raises InputError."""
    if request.path is None:
        return _with_options(Board(), request), None
    if is_board(request.path):
        saved, step = read_board(request.path)
        board = _with_options(saved, request)
        return board, step if board.question == saved.question else None
    return table_board(request, read_file(request.path, request.reading, monitor)).board, None


def table_board(request: Request, sheet: Sheet) -> Imported:
    check_request(request)
    choice, specification, settings = from_sheet(request, sheet)
    board = presets.from_dataset(choice.dataset, specification=specification)
    board = _with_settings(board, {**settings, **request.settings})
    if "solver" not in request.settings:
        board = board.with_settings(solver=default_solver(board.settings).key)
    offer = counts_on_offer(request, sheet)
    is_settled = specification.weights or (request.formula and offer in specification.columns)
    return Imported(_checked(board, sheet.lines), choice, None if is_settled else offer)


def _with_options(board: Board, request: Request) -> Board:
    check_request(request)
    if request.positive is not None:
        raise InputError(
            "--positive applies only to a table.", "Leave it out: a board's classes are settled."
        )
    if request == Request(request.path, request.reading):
        return board
    board = _with_columns(board, request)
    specification = with_row_options(specification_of(board), request, board.table)
    board = with_specification(board, specification)
    model = MODELS[request.settings.get("model", board.settings.model)]
    if board.roles.trials and not model.classifies:
        raise InputError("This board counts successes out of trials.", "Use the logistic model.")
    if model.classifies and not board.has_classes:
        if request.y or request.formula:
            raise InputError(
                f"The column “{board.roles.target}” does not hold classes.", "Use the linear model."
            )
        board = presets.with_task(board, model.key, board.is_plane)
    return _checked(_with_settings(board, request.settings))


def _with_columns(board: Board, request: Request) -> Board:
    if request.formula is not None:
        return with_formula(board, request.formula)
    if not (request.x or request.y):
        return board
    features = tuple(column_named(name, board.table.names) for name in request.x)
    numeric = [column.name for column in board.table.numeric]
    target = column_named(request.y, numeric) if request.y else board.roles.target
    if len({*features, target}) <= len(features):
        raise InputError("A column is chosen twice.", "Use it once, as x or as y.")
    board = with_columns(board, features or board.roles.features, target)
    return board.with_settings(model=model_for(board.has_classes).key)


def _with_settings(board: Board, given: Mapping[str, Any]) -> Board:
    values = dict(given)
    if "degree" in values and not board.is_plain:
        parameter_count(1, values["degree"], intercept=True)  # which refuses a bad degree
        if board.numeric_features and values["degree"] > board.highest_degree:
            raise InputError(
                f"Degree {values['degree']} makes more than {MAX_TERMS} terms of this formula.",
                f"Lower the degree to {board.highest_degree}, or use fewer interactions.",
            )
        board = board.with_degree(values.pop("degree"))
    board = board.with_settings(**values)
    # That may have replaced a solver that does not apply, which should be refused.
    return replace(board, settings=board.settings.with_values(**values))


def _checked(board: Board, lines: Indices | None = None) -> Board:
    if board.roles.weights or board.coding.problem:  # so that a refusal names the file's own row
        sample_of(board.table, board.roles.specification, board.settings.intercept, lines)
    check_settings(board.usable(board.settings), len(board.table), len(board.coding.columns))
    check_board(board)
    return board
