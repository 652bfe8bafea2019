"""A board's model as a formula, and back."""

from dataclasses import replace

from engine.data.formula.parsing import FormulaError, read_formula
from engine.data.formula.specification import Specification
from engine.data.formula.writing import formula_text
from engine.data.reading import Content, SheetColumn
from engine.data.reading.identifiers import is_identifier
from engine.data.reading.words import quoted
from engine.data.table import MAX_LEVELS, Column, Kind
from engine.models.model import model_for
from gui.board.board import Board
from gui.board.columns import with_specification


def specification_of(board: Board) -> Specification:
    """With the powers that the board's degree stands for."""
    return board.roles.specification.written_out(board.settings.degree)


def formula_of(board: Board) -> str:
    return formula_text(specification_of(board), board.settings.intercept)


def with_formula(board: Board, text: str) -> Board:
    """The rows, the counts and the references stay, where they still apply. Raises InputError."""
    table, old = board.table, board.roles.specification
    others = [c.name for c in table.columns if c.name != old.weights and _may_be_feature(board, c)]
    formula = read_formula(text, table.names, others)
    response = formula.response
    if table[response.column].kind is Kind.TEXT:
        raise FormulaError(
            f"{quoted(response.column)} holds words, and the target needs numbers or two classes.",
            "Open the file again, and choose its positive class in the preview.",
            *formula.places[response],
        )
    new = formula.applied_to(old, table)
    if new.response != old.response:
        new = replace(new, trials=None)
    changed = with_specification(board, new).with_settings(intercept=formula.intercept)
    if new.target == old.target:
        return changed
    return changed.with_settings(model=model_for(changed.has_classes).key)


def _may_be_feature(board: Board, column: Column) -> bool:
    """Whether a formula's dot takes this column. Names and row numbers only tell rows apart."""
    if column.kind is Kind.TEXT and not board.drawn:
        return len(column.labels) < min(len(column.values), MAX_LEVELS + 1)
    read = SheetColumn(
        column.name, Content.NUMBER, column.values, is_named=column.name != "column 1"
    )
    return column.has_values and not is_identifier(read, column is board.table.columns[0], True)
