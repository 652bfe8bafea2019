"""What the symbols of the Working stand for."""

from collections.abc import Iterable

from engine import Fit
from engine.models.penalties import penalties_of
from engine.numerals import number, shortened
from engine.solvers.first_order import FirstOrderSolver
from engine.solvers.solver import loss_of
from engine.solvers.working_digits import shown
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.notation import Notation

LONGEST_NAME = 24
NATURAL_LOG = "log is the natural logarithm"


def sentence(clauses: Iterable[str]) -> str:
    return "; ".join(filter(None, clauses)) + "."


def equation_notes(frame: Frame, fit: Fit) -> str:
    board, settings, notation = frame.board, fit.settings, frame.board.display.notation
    symbol, scaled = notation.symbol, settings.scale and board.has_steps
    notes = [
        meaning_of_parameters(frame),
        meaning_of_y(board),
        f"n = {fit.rows:,}" + ", with each row repeated by its count" * bool(board.roles.counts),
    ]
    # With labels −1 and +1, only the second derivatives are written with p.
    if board.classifies and not (notation.signed and isinstance(fit.solver, FirstOrderSolver)):
        notes.append(f"p = σ(X{symbol})")
    notes.append(NATURAL_LOG * loss_of(settings).is_log_likelihood)
    if penalties := penalties_of(settings):
        diagonal = [f"{'sd²' if settings.standardise else 1}{'/scale²' * scaled}, …"]
        diagonal += ["0"] * settings.intercept
        diagonal = diagonal[::-1] if notation.intercept_first else diagonal
        notes += [
            f"{each.strength.symbol or each.key} = {number(value)}"
            for each, value in penalties.items()
        ]
        notes += [f"D = diag({', '.join(diagonal)})"] * any(each.is_quadratic for each in penalties)
        notes.append(
            "w is each weight times its term's standard deviation, sd" * settings.standardise
        )
    notes.append(f"X and {symbol} are in scaled coordinates" * scaled)
    return sentence(notes)


def meaning_of_parameters(frame: Frame) -> str:
    terms, notation = frame.terms, frame.board.display.notation
    listed = ["…" if at is None else quoted(terms[at]) for at in shown(len(terms))]
    parts = [f"the weight{'s' * (len(listed) > 1)} of {', '.join(listed)}"] * bool(terms)
    parts += ["the intercept"] * frame.board.settings.intercept
    parts = parts[::-1] if notation.intercept_first else parts
    return f"{notation.symbol} holds {', then '.join(parts)}"


def meaning_of_y(board: Board) -> str:
    column = board.roles.response.of(board.table)
    name = quoted(board.roles.response.written_with(board.name_of(board.roles.target)))
    low, high = (board.display.notation if board.classifies else Notation.THETA).labels
    if board.roles.trials:
        return f"each trial is a point, with y = {high} for a success and {low} for a failure"
    if column.meaning != column.name:
        return f"y is {high} where {name} is {quoted(column.labels[1])}, and {low} elsewhere"
    return f"y is the column {name}" + f", as {low} or {high}" * board.classifies


def quoted(name: str) -> str:
    """Quotation marks tell a column called y from the symbol y."""
    return f"“{shortened(name, LONGEST_NAME)}”"
