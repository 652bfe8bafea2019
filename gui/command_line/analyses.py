"""What `fitboard fit` can print after the fit, each as text and as plain values for JSON."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from engine.comparisons.learners import Regression
from engine.comparisons.measures import MISCLASSIFIED, SQUARED_ERROR
from engine.errors import InputError
from engine.numerals import count
from engine.solvers.solver import loss_of
from engine.statistics.cross_validation import cross_validate, standard_error
from engine.statistics.diagnostics import diagnose
from engine.statistics.folds import Folds
from engine.statistics.penalty_path import penalty_path
from engine.statistics.resampling import bootstrap
from engine.types import Floats, Indices
from gui.text.console_tables import aligned, finite, plain_number
from gui.text.report import Report

MOST_ROWS = 30


@dataclass(frozen=True)
class Analysis:
    values: dict[str, Any]
    text: Sequence[Sequence[str]]  # paragraphs of lines


def diagnostics(report: Report, row_numbers: Indices) -> Analysis:
    """`row_numbers` has the user's number for each row of the table."""
    sample = report.sample
    found = diagnose(report.fit, sample.X, sample.y, sample.rows)
    rows, notes = row_numbers[found.rows], list(found.notes)
    # A row with leverage 1 has no distance, but it sways the fit most of all.
    sway = np.where(found.leverage == 1, np.inf, np.nan_to_num(found.cooks_distance))
    listed = np.sort(np.argsort(-sway, kind="stable")[:MOST_ROWS])
    if len(listed) < len(rows):
        notes.append(
            f"These are the {MOST_ROWS} rows of {len(rows):,} with the largest Cook's distance. "
            "--json gives them all."
        )
    measures = np.column_stack([found.leverage, found.studentised, found.cooks_distance])
    headings = "Row", "Leverage", "Studentised residual", "Cook's distance"
    return Analysis(
        {
            "rows": rows.tolist(),
            "leverage": finite(found.leverage),
            "studentised": finite(found.studentised),
            "cooks_distance": finite(found.cooks_distance),
            "vif": finite(found.vif),
            "notes": list(found.notes),
        },
        [_table(headings, map(str, rows[listed]), measures[listed]), notes],
    )


def bootstrapped(report: Report, samples: int) -> Analysis:
    sample, seed = report.sample, report.fit.settings.seed
    found = bootstrap(sample.X, sample.y, samples, **_keywords(report))
    errors, intervals = found.standard_errors, found.intervals
    failures = Counter(
        each.value.replace("_", " ") for each in found.fits.statuses[~found.fits.found]
    )
    notes = [f"{count(samples, 'sample')} of {count(sample.n, 'point')}, with seed {seed}."]
    if failures:
        reasons = ", ".join(f"{times:,} {status}" for status, times in failures.most_common())
        notes.append(
            f"Left out, with no finite or unique fit: {count(found.failed, 'sample')} ({reasons})."
        )
    if errors is None or intervals is None:
        raise InputError(
            f"A spread needs two samples with a fit. {notes[-1]}",
            "Add a penalty, or use fewer terms.",
        )
    headings = "Term", "Std. error", "2.5%", "97.5%"
    table = _table(headings, _names(report), np.column_stack([errors, intervals]))
    return Analysis(
        {
            "samples": samples,
            "seed": seed,
            "failed": found.failed,
            "names": _names(report),
            "standard_errors": finite(errors),
            "intervals": finite(intervals),
            "parameters": finite(found.parameters),
            "notes": notes,
        },
        [notes, table],
    )


def cross_validated(report: Report, folds: int) -> Analysis:
    sample, seed, loss = report.sample, report.fit.settings.seed, _loss_name(report)
    found = cross_validate(sample.X, sample.y, folds, **_keywords(report))
    sizes = [int(size) for size in found.folds.sizes]
    rows = [
        (str(fold), f"{size:,}", plain_number(value))
        for fold, (size, value) in enumerate(zip(sizes, found.fold_losses, strict=True), start=1)
    ]
    others = _class_errors(report, found.folds) if report.board.classifies else {}
    return Analysis(
        {
            "folds": folds,
            "seed": seed,
            "loss": loss,
            "fold_sizes": sizes,
            "fold_losses": finite(found.fold_losses),
            "mean": finite(found.mean),
            "standard_error": finite(found.standard_error),
            "other_errors": {name: finite(errors) for name, errors in others.items()},
        },
        [
            [f"{folds:,} folds, with seed {seed}. A fold's loss is its {loss}, with no penalty."],
            aligned([("Fold", "Points", "Loss"), *rows]),
            [
                f"Mean over the folds: {_mean_text(found.fold_losses)}",
                *(f"By {name}: {_mean_text(errors)}" for name, errors in others.items()),
            ],
        ],
    )


def _class_errors(report: Report, folds: Folds) -> dict[str, Floats]:
    """Each fold's error by the other measures that the window offers for a classifier."""
    sample, learner = report.sample, Regression.optimum_of(report.fit.settings)
    scores, y = learner.fold_scores(sample, folds, report.fit.names), sample.y[folds.rows]
    return {
        name: folds.means(learner.errors(scores, y, measure, report.board.threshold))[0]
        for name, measure in (
            ("squared error", SQUARED_ERROR),
            ("share misclassified", MISCLASSIFIED),
        )
    }


def _mean_text(errors: Floats) -> str:
    mean, error = float(errors.mean()), float(standard_error(errors))
    return f"{plain_number(mean)} (standard error {plain_number(error)})"


def path(
    report: Report, penalty: str, strengths: Sequence[float] | None, folds: int | None
) -> Analysis:
    sample, names = report.sample, _names(report)
    found = penalty_path(sample.X, sample.y, penalty, strengths, folds, **_keywords(report))
    values = {
        "penalty": penalty,
        "names": names,
        "strengths": finite(found.strengths),
        "parameters": finite(found.parameters),
    }
    on = "standardised terms" if report.fit.settings.standardise else "the terms as they are"
    notes = [f"The {penalty} penalty is on {on}. The parameters are in the data's own units."]
    headings, numbers, best = ["λ", *names], found.parameters, []
    if found.mean_losses is not None and found.standard_errors is not None:
        values |= {
            "fold_losses": finite(found.fold_losses),
            "mean_losses": finite(found.mean_losses),
            "standard_errors": finite(found.standard_errors),
            "best_strength": found.best_strength,
        }
        notes.append(f"The loss is the {_loss_name(report)}, averaged over {folds:,} folds.")
        headings += ["Loss", "Std. error"]
        numbers = np.column_stack([numbers, found.mean_losses, found.standard_errors])
        best = [f"The loss is least at λ = {plain_number(found.best_strength)}."]
    table = _table(headings, map(plain_number, found.strengths), numbers)
    return Analysis(values, [notes, table, best])


def _keywords(report: Report) -> dict[str, Any]:
    """Those of `engine.fit` that give the report's fit."""
    settings = report.fit.settings
    given = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return {**given, "counts": report.sample.counts, "names": report.fit.names}


def _names(report: Report) -> list[str]:
    return [*report.fit.terms, *["intercept"] * report.fit.settings.intercept]


def _loss_name(report: Report) -> str:
    return f"mean {loss_of(report.fit.settings).title.lower()}"


def _table(headings: Sequence[str], names: Iterable[str], numbers: Floats) -> list[str]:
    rows = zip(names, numbers.tolist(), strict=True)
    return aligned([headings, *((name, *map(plain_number, row)) for name, row in rows)])
