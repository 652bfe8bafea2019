"""The numbers of the Summary tab, as a lesson's measures."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from operator import attrgetter

from engine.models.terms import term_names
from engine.statistics.summary import Coefficient
from gui.board.board import Board
from gui.board.lessons.moment import Measure, Moment, needed

INTERCEPT = "intercept"


def _field(name: str) -> Measure:
    return Measure(attrgetter(f"summary.{name}"))


def _count(name: str) -> Measure:
    return Measure(lambda m: getattr(needed(m.summary.confusion), name))


SUMMARY_MEASURES: dict[str, Measure] = {
    "fitted_points": _field("rows"),
    "residual_df": _field("degrees_of_freedom"),
    "residual_standard_error": _field("residual_sd"),
    **{
        name: _field(name)
        for name in (
            *("r_squared", "adjusted_r_squared", "rmse", "aic", "bic", "log_likelihood"),
            *("pseudo_r_squared", "accuracy", "deviance", "null_deviance"),
        )
    },
    "f_statistic": Measure(lambda m: needed(m.summary.f_test).statistic),
    "f_p_value": Measure(lambda m: needed(m.summary.f_test).p_value),
    **{
        name: _count(name)
        for name in ("true_positives", "false_positives", "true_negatives", "false_negatives")
    },
}


def _coefficient(m: Moment, term: str) -> Coefficient:
    return m.summary.table[needed(term_index(m, term))]


def term_index(m: Moment, term: str) -> int | None:
    """Its place among the parameters, with the intercept last."""
    return _place(term, m.fit.terms, m.fit.settings.intercept)


def is_term(board: Board, term: str) -> bool:
    """Whether the board's model has this term, or would have if a column were ticked."""
    names = [*terms_of(board), *board.table.names]
    return _place(term, names, True) is not None


def terms_of(board: Board) -> list[str]:
    """As the Summary names them, but found without a solve."""
    coding, degree = board.coding, board.settings.degree
    return list(term_names(coding.names if degree == 1 else coding.symbols, degree))


def _place(term: str, terms: Sequence[str], has_intercept: bool) -> int | None:
    wanted = _as_typed(term)
    found = (at for at, name in enumerate(terms) if _as_typed(name) == wanted)
    return next(found, len(terms) if has_intercept and wanted.lower() == INTERCEPT else None)


def _as_typed(term: str) -> str:
    """x₁² can be written as x1^2, and spaces do not count."""
    raised = re.sub("[⁰¹²³⁴-⁹]+", lambda power: f"^{power[0]}", term)
    return "".join(unicodedata.normalize("NFKC", raised).split())


def _column(name: str) -> Callable[[Moment, str], float | None]:
    return lambda m, term: getattr(_coefficient(m, term), name)


# These are written with a term, as in coefficient[Weight].
TERM_MEASURES: dict[str, Callable[[Moment, str], float | None]] = {
    "coefficient": _column("estimate"),
    **{
        name: _column(name)
        for name in ("standard_error", "statistic", "p_value", "odds_ratio", "vif")
    },
    "lower": lambda m, term: needed(_coefficient(m, term).interval)[0],
    "upper": lambda m, term: needed(_coefficient(m, term).interval)[1],
}
