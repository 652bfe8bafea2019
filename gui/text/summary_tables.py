"""A summary laid out in tables, for the window and the command line alike."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from engine.numerals import spread_about_one
from engine.statistics.summary import Coefficient, Confusion, Summary
from gui.text.equation import Polynomial

Write = Callable[[float | None, float], str]  # a number, given its spread


@dataclass(frozen=True, slots=True)
class Statistic:
    name: str
    hint: str  # one sentence
    cells: tuple[str, ...]


def coefficient_columns(
    summary: Summary, parameters: Polynomial, write: Write, write_estimate: Write
) -> list[Statistic]:
    """Each column has a cell for each term. What is withheld has no column."""
    spreads = dict(zip(map(id, summary.table), parameters.spreads.tolist(), strict=True))

    def interval(row: Coefficient) -> str:
        if row.interval is None:
            return write(None, inf)
        low, high = row.interval
        spread = min(spreads[id(row)], 10 * (high - low) or inf)
        return f"{write(low, spread)} to {write(high, spread)}"

    def column(name: str, hint: str, cell: Callable[[Coefficient], str]) -> Statistic:
        return Statistic(name, hint, tuple(map(cell, summary.table)))

    has_odds = summary.model.classifies
    outcome = "log-odds" if has_odds else "prediction"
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
                lambda row: (
                    f"<{write(1e-300, inf)}" if row.p_value == 0 else write(row.p_value, inf)
                ),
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
    return columns


def measures(summary: Summary, write: Write) -> list[Statistic]:
    """How good the fit is, with one cell each."""
    about = "its mean" if summary.centred else "zero"
    r_squared = summary.r_squared_name
    found = (
        (
            "Log-likelihood",
            "The log of the probability that the fit gives to the labels: a sum over the points.",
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
    return [Statistic(name, hint, (_near_one(write, value),)) for name, hint, value in found]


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
