"""The numbers of the Summary tab, as a lesson's measures."""

from collections.abc import Callable
from operator import attrgetter

from engine.statistics.summary import Coefficient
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
    terms, wanted = m.fit.terms, "".join(term.split())
    found = (at for at, name in enumerate(terms) if "".join(name.split()) == wanted)
    is_intercept = wanted.lower() == INTERCEPT and m.fit.settings.intercept
    return next(found, len(terms) if is_intercept else None)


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
