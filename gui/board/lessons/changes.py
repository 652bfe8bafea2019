"""The kinds of change that a student can make to a stage's board."""

from collections.abc import Iterator
from dataclasses import fields

from engine.settings import Settings
from engine.solvers.solver import default_solver
from gui.board import presets
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.leaving_out import left_out_rows
from gui.board.lessons.point_edits import point_edits

ALL = "all"
POINT_EDITS = ("move", "add", "remove", "leave_out")
SETTINGS = tuple(field.name for field in fields(Settings) if field.name != "extra")
CHANGES = (
    *(*POINT_EDITS, "recipe", "data", "columns"),
    *(*SETTINGS, "threshold", "neighbours", "split", "play"),
)


def changes_between(start: Board, board: Board) -> Iterator[str]:
    """Those of CHANGES that the student made. What one change brings with it is not another."""
    if _is_other_data(start, board):
        yield "data"
        return
    yield from _point_changes(start, board)
    yield from _model_changes(start, board)
    if board.threshold != start.threshold:
        yield "threshold"
    if board.display.neighbours != start.display.neighbours:
        yield "neighbours"
    if board.split != start.split:
        yield "split"


def _is_other_data(start: Board, board: Board) -> bool:
    def origin(each: Board) -> object:
        return each.title, each.drawn, each.recipe and each.recipe.shape

    return origin(start) != origin(board) or not {*start.roles.columns} <= {*board.table.names}


def _point_changes(start: Board, board: Board) -> Iterator[str]:
    if board.recipe and board.recipe != start.recipe:
        yield "recipe"
        start = presets.with_recipe(start, board.recipe)
    edits = point_edits(start.table, board.table)
    yield from (name for name, count in zip(POINT_EDITS, edits, strict=False) if count)
    if board.left_out != start.left_out and {*left_out_rows(board)} != {*left_out_rows(start)}:
        yield "leave_out"


def _model_changes(start: Board, board: Board) -> Iterator[str]:
    old, new = start.settings, board.settings
    differing = {name for name in SETTINGS if getattr(old, name) != getattr(new, name)}
    differing -= {"degree", *(name for name in ("start", "rate") if getattr(new, name) is None)}
    if "loss_scale" in differing:  # the rate is converted with it
        differing.discard("rate")
    if start.shows(Shown.BY_HAND):
        differing.discard("start")
    if default_solver(old) is not default_solver(new) and new.solver == default_solver(new).key:
        differing.discard("solver")  # a new model or penalty needed it
    if old.extra != new.extra:
        differing.add("solver")
    if board.degree != start.degree:
        differing.add("degree")
    yield from (name for name in SETTINGS if name in differing)
    if old.model != new.model:  # which may take another target
        has_other_terms = start.roles.features != board.roles.features
    else:
        degree = min(board.degree, start.highest_degree)
        same = (start, start.with_degree(degree)) if "degree" in differing else (start,)
        has_other_terms = all(
            each.roles.specification != board.roles.specification for each in same
        )
    if has_other_terms:
        yield "columns"
