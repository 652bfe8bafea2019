"""What the window says about a board's columns, cells and points."""

from itertools import islice

import numpy as np

from engine.data.dates import date_text
from engine.data.formula import Specification
from engine.data.formula.sampling import dropped_for_terms, meeting_conditions
from engine.data.formula.variables import Variable
from engine.data.reading.extras import rows_named
from engine.data.reading.words import quoted
from engine.data.table import Kind
from engine.numerals import entered, listed, number
from engine.statistics.loss_value import point_losses
from gui.board.board import Board
from gui.board.edits import held_values
from gui.board.frame import Frame
from gui.board.groups import has_own_lines
from gui.board.points import marks_of
from gui.text.probe import percent, probability_text


def positive_text(board: Board) -> str:
    """The event whose probability a logistic fit gives."""
    target, name = board.name_of(board.roles.target), board.class_names[1]
    self_explaining = board.roles.trials or (len(name) > 4 and not name[0].isdigit())
    return name if self_explaining else f"{target} = {name}"


def axis_title(board: Board, name: str) -> str:
    if name == board.roles.target and board.classifies:
        return f"P({positive_text(board)})"
    return (
        board.name_of(name) if name in board.coding.levels else _meaning(board, board.scale(name))
    )


def target_text(board: Board) -> str:
    """What a linear fit predicts."""
    return _meaning(board, board.roles.response)


def _meaning(board: Board, variable: Variable) -> str:
    if variable.column in board.shown_names:
        return variable.renamed(board.shown_names).name
    return variable.of(board.table).meaning


def cell_text(board: Board, name: str, value: float) -> str:
    """A value in a column's units."""
    column = board.table[name]
    if column.kind is Kind.TEXT or (column.kind is Kind.CLASS and name in board.coding.levels):
        return column.level_name(value)
    return date_text(value) if column.kind is Kind.DATE else entered(value, column.spread)


def prediction_text(board: Board, score: float) -> str:
    """A linear fit's prediction. A transformed one is given in the target's own units too."""
    response = board.roles.response
    own = cell_text(board, response.column, float(response.invert(score)))
    if not response.changes_values:
        return own
    return f"{own}, where {target_text(board)} is {number(score, response.of(board.table).spread)}"


def held_text(board: Board) -> str:
    held = held_values(board)
    if has_own_lines(board):
        del held[board.roles.group or ""]
    averaged = held.keys() - board.coding.levels.keys() - board.display.held.keys()
    means = " (means)" * (averaged == held.keys())
    parts = [
        f"{board.name_of(name)} = {cell_text(board, name, value)}"
        + " (mean)" * (name in averaged and not means)
        for name, value in islice(held.items(), 3)
    ]
    more = f" and {len(held) - 3} more" if len(held) > 3 else ""
    return f"Fit drawn at {', '.join(parts)}{more}{means}" if parts else ""


def point_lines(frame: Frame, row: int) -> list[str]:
    """A point's place, prediction, residual or margin, and loss."""
    board, mark = frame.board, marks_of(frame.board, np.array([row]))
    roles = board.roles
    categories = list(board.coding.levels)[:3]
    shown = (roles.across, roles.vertical, roles.target, roles.group, *categories, roles.weights)
    lines = [", ".join(_named_cell(board, name, row) for name in dict.fromkeys(shown) if name)]
    mark = mark[mark.complete]
    point = frame.assess(frame.step_predictor, mark.outcomes if roles.trials else mark)
    if point is None:
        return lines
    aside = " (left out)" if mark.left_out[0] else " (held out)" if mark.held_out[0] else ""
    if roles.trials:
        chance = f"P({board.class_names[1]}) {probability_text(float(point.score[0]))}"
        return [*lines, chance, f"observed share {percent(mark.target[0])}{aside}"]
    if point.margin is not None:
        lines.append(f"P({board.class_names[1]}) {probability_text(float(point.score[0]))}")
        lines.append(f"margin {number(point.margin[0])}")
    else:
        lines.append(f"prediction {prediction_text(board, point.prediction[0])}")
        lines.append(f"residual {number(point.residual[0])}")
    loss = point_losses(point, board.settings)[0]
    return [*lines, f"loss {number(loss)}{aside}"]


def _named_cell(board: Board, name: str, row: int) -> str:
    column, shown = board.table[name], board.name_of(name)
    if np.isnan(value := column.values[row]):
        return f"no {shown} yet"
    if column.kind is Kind.CLASS:
        return f"{shown} {board.names_in(column)[int(value)]}"
    return f"{shown} {cell_text(board, name, value)}"


def dropped_text(board: Board) -> str:
    """The rows that the fit leaves out, as the Table numbers them."""
    table, roles = board.table, board.roles
    if not table[roles.target].has_values:  # the prompt on the plot says what is missing
        return ""
    meets = meeting_conditions(table, roles)
    notes = dropped_for_terms(table, roles, names=board.shown_names)
    gaps = {name: np.isnan(table[name].values) & meets for name in (*roles.features, roles.target)}
    if len(rows := np.flatnonzero(np.any(list(gaps.values()), axis=0))):
        columns = listed([quoted(board.name_of(n)) for n in gaps if gaps[n].any()], most=3)
        dropped = f"Dropped {len(rows):,} of {len(table):,} rows for an empty cell in {columns}"
        notes.insert(0, f"{dropped}: {rows_named(rows + 1)}.")
    return " ".join(note.removesuffix(".") + " of the Table." for note in notes)


def drop_reason(specification: Specification) -> str:
    variables = (specification.response, *specification.variables)
    return "a term with no value" if any(v.changes_values for v in variables) else "an empty cell"
