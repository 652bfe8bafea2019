"""The Working's row-by-row table."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine import Fit
from engine.models.linear import SquaredError
from engine.models.logistic import LogLoss, SquaredSigmoid
from engine.models.loss_scale import scale_of
from engine.models.terms import term_names
from engine.numerals import DIGITS, ends_within, entered, number, spread_about_one, superscript
from engine.solvers.first_order import FirstOrderSolver
from engine.statistics.row_by_row import MOST_TERMS, Kind, Quantity, RowByRow
from gui.board.frame import Frame
from gui.board.notation import subscript
from gui.text.working_notes import NATURAL_LOG, meaning_of_y, quoted, sentence
from gui.text.working_table import Cells, Heading, WorkingTable

LONGEST_NAME = 12  # longer names give way to x and y
MOST_MULTIPLIED = 4  # terms; their products take 14 columns
DATA_DIGITS = 6
FEW_ROWS = 5  # so many fit on one page
_LETTER = re.compile(r"[^\W\d_][₀-₉]*[²³⁴-⁹]?")
_WORD = re.compile(r"[^\W⁰¹²³⁴-⁹]+")
# One point's loss and its derivative, with labels 0 and 1 and then with −1 and +1.
_FORMULAS = {
    SquaredError: [("", "ŷ − y")] * 2,
    LogLoss: [("−log p where y = 1, else −log(1 − p)", "p − y"), ("log(1 + e⁻ᶻ)", "−y σ(−z)")],
    SquaredSigmoid: [("(y − p)²", "(p − y) p (1 − p)"), ("σ(−z)²", "−y σ(−z)² σ(z)")],
}


class _Names(NamedTuple):
    features: Sequence[str]
    terms: Sequence[str]
    target: str
    meanings: list[str]


def row_table(frame: Frame, fit: Fit) -> WorkingTable:
    assert frame.solution is not None
    work, sample = _row_by_row(frame, fit), frame.solution.sample
    points = sample.rows if sample.counts is None else sample.rows[sample.counts > 0]

    def rows(start: int, stop: int) -> list[Cells]:
        values = work.values(slice(start, stop))
        columns = [[_cell(key, v, fit) for v in each.tolist()] for key, each in values.items()]
        return list(zip((f"{row + 1:,}" for row in points[start:stop]), *columns, strict=True))

    first = Heading("row", "The row's number in the Table tab.")
    names = _names(frame)
    headings = first, *(_heading(key, frame, work, names) for key in work.sums)
    sums = "sum", *(_cell(key, total, fit) for key, total in work.sums.items())
    notes = sentence([*_notes(frame, fit, work), *names.meanings])
    return WorkingTable(notes, headings, len(points), rows, sums, points=points)


def _row_by_row(frame: Frame, fit: Fit) -> RowByRow:
    """With the columns that go into the solver's own sums."""
    setup, solver, step = fit.setup, fit.solver, frame.fit_step or 0
    assert setup is not None and solver is not None
    multiplied = MOST_MULTIPLIED if solver.is_exact else 1
    batched = isinstance(solver, FirstOrderSolver) and bool(setup.batch_rows)
    batch = solver.batch_at(step) if isinstance(solver, FirstOrderSolver) else None
    return RowByRow(
        setup,
        frame.step_predictor,
        frame.board.display.notation.signed,
        with_products=setup.point_loss.is_quadratic and len(fit.terms) <= multiplied,
        with_gradient=not solver.parts and (batch is not None or not batched),
        scaled=fit.settings.scale,
        batch=batch,
    )


def _cell(key: Quantity, value: float, fit: Fit) -> str:
    """Data and their products are in full where they could have been worked out in full."""
    if key.kind.is_data:
        rounded = float(f"{value:.13g}")  # without the error of adding up in binary
        is_typed = key.kind in (Kind.TERM, Kind.TARGET) and ends_within(value, 11)
        in_full = is_typed or ends_within(rounded, 9)
        return entered(rounded) if in_full else number(value, least=DATA_DIGITS)
    if key.kind is Kind.PREDICTION and fit.setup and fit.setup.model.classifies:
        return number(value, max(spread_about_one(value), 1e-4))
    # A prediction needs the digits in which it differs from its target.
    spread = fit.setup.design.y_spread if fit.setup and key.kind is Kind.PREDICTION else 0.0
    return number(value, spread, DIGITS)


def _names(frame: Frame) -> _Names:
    """The columns' own names, where they are short and cannot be taken for the symbol y."""
    board, features = frame.board, frame.board.coding.symbols
    target = board.roles.response.written_with(board.name_of(board.roles.target))
    is_coded = board.has_classes or board.roles.response.of(board.table).is_category
    meanings = []
    if is_coded or len(target) > LONGEST_NAME:
        target, meanings = "y", [meaning_of_y(board)]
    if any(len(name) > LONGEST_NAME or name == target for name in features[:MOST_TERMS]):
        symbols = [f"x{subscript(at + 1) * (len(features) > 1)}" for at in range(len(features))]
        pairs = zip(symbols[:MOST_TERMS], features, strict=False)
        meanings = [*(f"{symbol} is {quoted(name)}" for symbol, name in pairs), *meanings]
        return _Names(symbols, term_names(symbols, board.settings.degree), target, meanings)
    return _Names(features, frame.terms, target, meanings)


def _heading(key: Quantity, frame: Frame, work: RowByRow, names: _Names) -> Heading:
    board, classifies = frame.board, frame.board.classifies
    terms, target = [names.terms[at] for at in key.terms], names.target
    term, symbol = next(iter(terms), ""), board.display.notation.symbol
    scaled = f"scaled {term}" if work.scaled else term
    if key.kind is Kind.PRODUCT:
        powers = Counter(names.features[at] for at in work.factors(key.terms)).items()
        name = _product(*(f if n == 1 else _grouped(f) + superscript(n) for f, n in powers))
        return Heading(name, "The sum of this column is an entry of XᵀX.")
    headings = {
        Kind.COUNT: ("count", "How many points the row stands for."),
        Kind.TERM: (term, "A column of X."),
        Kind.TARGET: (target, "The value that the fit tries to predict."),
        Kind.MOMENT: (_product(term, target), "The sum of this column is an entry of Xᵀy."),
        Kind.SCORE: ("score", f"{symbol}ᵀx: each term times its weight, plus any intercept."),
        Kind.MARGIN: ("margin z", "The score times the label."),
        Kind.PREDICTION: ("probability p", "σ(score): the probability of the positive class.")
        if classifies
        else ("prediction ŷ", "Each term times its weight, plus any intercept."),
        Kind.RESIDUAL: ("residual r", "The value minus the prediction."),
        Kind.LOSS: ("loss", "This point's own loss.")
        if classifies
        else ("r²", "The squared residual, which is this point's own loss."),
        Kind.SCALED: (scaled, "The term as the solver sees it, with its features scaled."),
        Kind.DRAWN: ("in batch", "How many of the row's points are in this step's batch."),
        Kind.DERIVATIVE: ("e", "Its sum is the one in the gradient, for an intercept."),
        Kind.GRADIENT: (f"e·{scaled}", "Its sum is the one in the gradient, for this term."),
    }
    return Heading(*headings[key.kind])


def _grouped(name: str) -> str:
    return name if _WORD.fullmatch(name) else f"({name})"


def _product(*names: str) -> str:
    if len(names) == 1 or all(map(_LETTER.fullmatch, names)):
        return "".join(names)
    return "·".join(f"({name})" if " " in name else name for name in names)


def _notes(frame: Frame, fit: Fit, work: RowByRow) -> list[str]:
    board, point_loss, notes = frame.board, work.setup.point_loss, []
    loss, derivative = _FORMULAS.get(point_loss, [("", "")] * 2)[work.signed]
    if work.predictor is None:
        notes.append("Predictions come with the solution")
    else:
        top, bottom = scale_of(fit.settings).fraction(1, fit.rows)
        total = work.sums[Quantity(Kind.LOSS)]
        divided = f"{number(total, least=DIGITS + 1)} / {bottom:,} = " * (bottom > 1)
        penalty = ", without its penalty," * bool(work.setup.penalties)
        notes.append(f"The loss{penalty} is {divided}{number(top * total / bottom)}")
        notes.append(f"a point's loss is {loss}" * bool(loss) if board.classifies else "r = y − ŷ")
        notes.append(NATURAL_LOG * point_loss.is_log_likelihood)
    if work.with_gradient:
        within = ", summed over the batch" * (work.batch is not None)
        notes.append(f"e = {derivative or 'the derivative of that loss by the score'}{within}")
    rows = work.setup.design.rows
    notes.append(f"the sums are over all {rows:,} rows" * (rows > FEW_ROWS))
    notes.append("each sum takes a row as often as its count" * (fit.counts is not None))
    if len(work.terms) < len(fit.terms):
        notes.append(f"the first {len(work.terms)} of {len(fit.terms):,} terms are listed")
    return notes
