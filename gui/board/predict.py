"""The place at which the Predict tab reads the fit."""

import math
from collections.abc import Mapping

import numpy as np

from engine.data.table import Kind
from engine.numerals import DIGITS
from engine.types import Floats, Span
from gui.board.board import Board
from gui.board.edits import held_values
from gui.board.groups import has_own_lines
from gui.board.solution import Solution

PREDICT = "predict"  # the tab's key


def choices(board: Board, name: str) -> tuple[float, ...]:
    """The values that a feature is picked from, the reference first; none if it is typed."""
    has_two = board.table[name].kind is Kind.CLASS
    return board.coding.levels.get(name) or ((0.0, 1.0) if has_two else ())


@np.errstate(all="ignore")
def predict_values(board: Board) -> dict[str, float]:
    """Until the user gives a value, it is where the fit is drawn, or a round one near the mean."""
    held, values = held_values(board), {}
    for name in board.roles.features:
        column, levels = board.table[name], choices(board, name)
        given = board.display.predict_at.get(name)
        if levels:
            values[name] = next(v for v in (given, held.get(name), *levels) if v in levels)
        elif given is not None:
            values[name] = given
        elif name in held:
            values[name] = _rounded(board, name, held[name], DIGITS)
        else:
            values[name] = _rounded(board, name, column.mean, 1)
    return values


def _rounded(board: Board, name: str, value: float, digits: int) -> float:
    """To about so many digits of the spread, or more if that gives 0 or leaves the data."""
    column = board.table[name]
    if not (1e-300 < column.spread < math.inf and abs(value) < 1e300):
        return value if math.isfinite(value) else column.extent[0]
    places = digits - 1 - math.floor(math.log10(column.spread / 3))
    places = min(places, 0) if column.kind is Kind.DATE else places
    low, high = column.extent
    tried = (round(value, places + more) + 0.0 for more in range(DIGITS))
    return next((each for each in tried if each and low < each < high), round(value, places + 9))


def with_predict_value(board: Board, name: str, value: float | None) -> Board:
    """None goes back to the default."""
    others = {key: each for key, each in board.display.predict_at.items() if key != name}
    return board.with_display(predict_at=others if value is None else others | {name: value})


def design_row(board: Board, values: Mapping[str, float]) -> Floats:
    """NaN where a term has no value."""
    row: Floats = board.coding.encode({name: np.array([at]) for name, at in values.items()})[0]
    return row


def off_the_section(board: Board) -> list[str]:
    """The features whose given values are not those at which the plot draws the fit."""
    given, lined = board.display.predict_at, board.roles.group if has_own_lines(board) else None
    if not given.keys() & set(board.roles.off_axis):
        return []
    held, values = held_values(board), predict_values(board)
    return [n for n in held if n in given and n != lined and values[n] != held[n]]


def fitted_ranges(solution: Solution) -> dict[str, Span]:
    """The least and the greatest value of each numeric feature, in the rows that were fitted."""
    table, rows = solution.board.table, solution.sample.rows
    columns = (table[name] for name in solution.board.numeric_features)
    return {column.name: column.holding(column.values[rows]).extent for column in columns}
