"""A board's model as a formula, and back."""

from dataclasses import replace

from engine.data.formula.parsing import FormulaError, read_formula
from engine.data.formula.specification import Specification
from engine.data.formula.writing import formula_text
from engine.data.reading.words import quoted
from engine.data.table import Kind
from engine.models.model import model_for
from gui.board.board import Board
from gui.board.columns import only_tells_rows_apart, with_specification


def specification_of(board: Board) -> Specification:
    """With the powers that the board's degree stands for."""
    return board.roles.specification.written_out(board.settings.degree)


def formula_of(board: Board) -> str:
    return formula_text(specification_of(board), board.settings.intercept)


def with_formula(board: Board, text: str) -> Board:
    """The rows, the counts and the references stay, where they still apply. Raises InputError."""
    table, old = board.table, board.roles.specification
    filled = (c for c in table.columns if c.has_values and c.name != old.weights)
    others = [c.name for c in filled if board.drawn or not only_tells_rows_apart(table, c)]
    formula = read_formula(text, table.names, others)
    response = formula.response
    if table[response.column].kind is Kind.TEXT:
        raise FormulaError(
            f"{quoted(response.column)} holds words, and the target needs numbers or two classes.",
            "Predict another column. One class against the rest is picked as a file is opened.",
            *formula.places[response],
        )
    new = formula.applied_to(old, table)
    if new.response != old.response and formula.trials is None:
        new = replace(new, trials=None)
    changed = with_specification(board, new).with_settings(intercept=formula.intercept)
    if new.target == old.target:
        return changed
    return changed.with_settings(model=model_for(changed.has_classes).key)
