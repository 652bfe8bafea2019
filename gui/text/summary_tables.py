"""A summary laid out in tables, for the window and the command line alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf

from engine.numerals import spread_about_one
from engine.statistics.inference import JointTest
from engine.statistics.summary import Coefficient, Confusion, Summary
from gui.text.equation import Polynomial

Write = Callable[[float | None, float], str]  # a number, given its spread
_TENTHS = 100.0  # the spread that shows tenths: these numbers are compared by their differences


@dataclass(frozen=True, slots=True)
class Statistic:
    name: str
    hint: str  # one sentence
    cells: tuple[str, ...]


def coefficient_columns(
    summary: Summary,
    parameters: Polynomial,
    write: Write,
    write_estimate: Write,
    order: Sequence[int] | None = None,
) -> list[Statistic]:
    """Each column has a cell for each parameter, in `order`. What is withheld has no column."""
    rows = summary.table if order is None else [summary.table[at] for at in order]
    spreads = dict(zip(map(id, summary.table), parameters.spreads.tolist(), strict=True))

    def interval(row: Coefficient) -> str:
        if row.interval is None:
            return write(None, inf)
        low, high = row.interval
        spread = min(spreads[id(row)], 10 * (high - low) or inf)
        return f"{write(low, spread)} to {write(high, spread)}"

    def column(name: str, hint: str, cell: Callable[[Coefficient], str]) -> Statistic:
        return Statistic(name, hint, tuple(map(cell, rows)))

    has_odds = summary.model.classifies
    outcome = "log-odds (a natural log)" if has_odds else "prediction"
    columns = [
        column(
            "Term",
            "What the coefficient multiplies; the intercept stands alone.",
            lambda row: row.name,
        ),
        column(
            "Coefficient",
            f"The change in the {outcome} when the term rises by 1 and the others stay put.",
            lambda row: write_estimate(row.estimate, spreads[id(row)]),
        ),
    ]
    if not summary.withheld:
        columns += [
            column(
                "Std. error",
                "How much the coefficient would typically vary from one sample to another.",
                lambda row: write(row.standard_error, inf),
            ),
            column(
                summary.statistic_name,
                "The coefficient over its standard error: how many of them it lies from 0.",
                lambda row: write(row.statistic, inf),
            ),
            column(
                "p",
                "The chance of a coefficient at least this far from 0, were the true one 0.",
                lambda row: _p_value(write, row.p_value),
            ),
            column(
                "95% interval",
                "A range found in a way that covers the true coefficient in 95% of samples.",
                interval,
            ),
        ]
    if has_odds:
        hint = "What a rise of 1 in the term multiplies the odds by (the intercept: the odds at 0)."
        columns.append(column("Odds ratio", hint, lambda row: _near_one(write, row.odds_ratio)))
    if not summary.withheld and len(summary.coefficients) > 1:
        hint = (
            "Variance inflation: how many times larger the coefficient's variance is because the "
            "other terms resemble this one. 1 is the least; above 5 or 10 is high."
        )
        columns.append(
            column("VIF", hint, lambda row: "" if row is summary.intercept else write(row.vif, inf))
        )
    return columns


def measures(summary: Summary, write: Write) -> list[Statistic]:
    """How good the fit is, with one cell each."""
    about = "its mean" if summary.centred else "zero"
    r_squared = summary.r_squared_name
    found = (
        (
            "Log-likelihood",
            "The natural log of the probability that the fit gives to the labels.",
            summary.log_likelihood,
        ),
        (
            "Pseudo-R² (McFadden)",
            "The share of the log loss that is saved over giving every point one probability.",
            summary.pseudo_r_squared,
        ),
        (
            "Accuracy",
            "The share of the points whose predicted class is their own.",
            summary.accuracy,
        ),
    )
    if not summary.model.classifies:
        found = (
            (
                r_squared,
                f"The share of y's variation about {about} that the fit explains.",
                summary.r_squared,
            ),
            (
                f"Adjusted {r_squared}",
                "R², marked down for each parameter, so that useless terms do not raise it.",
                summary.adjusted_r_squared,
            ),
            (
                "RMSE",
                "The root of the mean squared error: a typical residual, in y's units.",
                summary.rmse,
            ),
        )
    shares = [Statistic(name, hint, (_near_one(write, value),)) for name, hint, value in found]
    return [
        *shares,
        *(Statistic(name, hint, (text,)) for name, hint, text in _more(summary, write)),
    ]


def _more(summary: Summary, write: Write) -> Iterator[tuple[str, str, str]]:
    """The rest of a textbook's table. What is withheld is left out."""
    if summary.model.classifies:
        hint = "−2 × the log-likelihood, above that of a perfect fit. Lower is better."
        yield "Deviance", hint, write(summary.deviance, _TENTHS)
        yield "Null deviance", "The deviance with no terms.", write(summary.null_deviance, _TENTHS)
    if summary.withheld:
        return
    if not summary.model.classifies:
        hint = "The residual standard error estimates the noise: √(RSS / degrees of freedom)."
        yield "Residual std. error", hint, write(summary.residual_sd, inf)
    hint = "The residual degrees of freedom: the number of points, less one for each parameter."
    yield "Residual df", hint, f"{summary.degrees_of_freedom:,}"
    if test := summary.f_test:
        hint = "Compares what all the terms together explain with the noise."
        yield f"F ({test.terms} and {test.freedom:.0f} df)", hint, write(test.statistic, inf)
        hint = "The chance of an F at least this large, if no term had any effect."
        yield "p of F", hint, _p_value(write, test.p_value)
    hint = "−2 × the log-likelihood, plus {} for each parameter. On the same data, lower is better."
    yield "AIC", hint.format("2"), write(summary.aic, _TENTHS)
    yield "BIC", hint.format("log n"), write(summary.bic, _TENTHS)


def category_columns(tests: Sequence[tuple[str, JointTest]], write: Write) -> list[Statistic]:
    if not tests:
        return []
    names, found = zip(*tests, strict=True)
    hint = "One test of all of a category's coefficients, whichever level is the reference."
    return [
        Statistic("Category as a whole", hint, names),
        Statistic(found[0].name, hint, tuple(write(test.statistic, inf) for test in found)),
        Statistic("df", "How many coefficients are tested.", tuple(str(t.terms) for t in found)),
        Statistic(
            "p",
            "The chance of levels at least this far apart, if they were all the same in truth.",
            tuple(_p_value(write, test.p_value) for test in found),
        ),
    ]


def _p_value(write: Write, value: float | None) -> str:
    return f"<{write(1e-300, inf)}" if value == 0 else write(value, inf)


def _near_one(write: Write, value: float | None) -> str:
    """For a share or a ratio, where a bare 1 would say "perfect" or "no effect"."""
    return write(value, spread_about_one(value))


def confusion_columns(counts: Confusion, labels: tuple[str, str]) -> list[Statistic]:
    hint = "The confusion matrix counts the points by their actual and their predicted class."
    predicted = (
        (counts.true_negatives, counts.false_negatives),
        (counts.false_positives, counts.true_positives),
    )
    return [
        Statistic("", hint, tuple(f"Actual {label}" for label in labels)),
        *(
            Statistic(f"Predicted {label}", hint, tuple(f"{count:,}" for count in column))
            for label, column in zip(labels, predicted, strict=True)
        ),
    ]
