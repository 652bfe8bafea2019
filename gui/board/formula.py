"""A board's model as a formula, and back."""

from dataclasses import replace
from functools import partial

from engine.data.formula.parsing import Formula, FormulaError, read_formula
from engine.data.formula.specification import Specification
from engine.data.formula.writing import formula_text
from engine.data.reading.words import quoted
from engine.data.table import Kind
from engine.models.model import model_for
from gui.board.board import Board
from gui.board.columns import only_tells_rows_apart, with_specification
from gui.board.names import namings, typed_name


def specification_of(board: Board) -> Specification:
    """With the powers that the board's degree stands for."""
    return board.roles.specification.written_out(board.settings.degree)


def formula_of(board: Board) -> str:
    return formula_text(specification_of(board), board.settings.intercept)


def shown_formula(board: Board) -> str:
    """With the columns' names as the window shows them."""
    own, names = specification_of(board), board.shown_names
    terms = tuple(tuple(variable.renamed(names) for variable in term) for term in own.all_terms)
    trials = own.trials and board.name_of(own.trials)
    shown = replace(own, target=board.name_of(own.target), terms=terms, trials=trials)
    return formula_text(shown, board.settings.intercept)


def _read(board: Board, text: str) -> Formula:
    """In the names that are shown or, failing that, in the columns' other names."""
    table, errors = board.table, []
    filled = (c for c in table.columns if c.has_values and c.name != board.roles.weights)
    usable = {c.name for c in filled if board.drawn or not only_tells_rows_apart(table, c)}
    for columns in namings(table.names, board.shown_names, board.drawn):
        others = [name for name, column in columns.items() if column in usable]
        try:
            formula = read_formula(text, list(columns), others, partial(typed_name, names=columns))
        except FormulaError as error:
            errors.append(error)
        else:
            return formula.renamed(columns)
    raise errors[0]


def with_formula(board: Board, text: str) -> Board:
    """The rows, the counts and the references stay, where they still apply. Raises InputError."""
    table, old = board.table, board.roles.specification
    formula = _read(board, text)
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
