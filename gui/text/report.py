"""A fit as text for people, and as an object for programs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from engine.data.table import Column, Dataset, Kind
from engine.fitting import solve
from engine.models.penalties import penalties_of
from engine.numerals import count, digits_for
from engine.result import Fit
from engine.settings import Settings
from engine.solvers.solver import SOLVERS
from engine.statistics.summary import Summary, summarise
from gui.board.formats.opening import board_for
from gui.board.request import Request
from gui.text.equation import Extents, Polynomial, raw_polynomial, usable_polynomial
from gui.text.summary_tables import Statistic, coefficient_columns, confusion_columns, measures


@dataclass(frozen=True, slots=True)
class Report:
    dataset: Dataset
    fit: Fit
    summary: Summary
    notes: Sequence[str]  # sentences on what was left out of the data
    step: int = -1  # the one that `summary` describes

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings, notes: Sequence[str] = ()) -> Self:
        """Fit the complete rows of a dataset."""
        sample = dataset.table.sample(dataset.features, dataset.target)
        fit = solve(sample.X, sample.y, settings, dataset.features)
        return cls(dataset, fit, summarise(fit, sample.X, sample.y), notes)

    @property
    def _used(self) -> list[Column]:
        dataset = self.dataset
        return [dataset.table[name] for name in (*dataset.features, dataset.target)]

    @property
    def _extents(self) -> Extents:
        return Extents.of(self.dataset.table, self.dataset.features, self.dataset.target)

    @property
    def parameters(self) -> Polynomial:
        return raw_polynomial(self.fit.steps[self.step].predictor, self._extents)

    @property
    def centred_form(self) -> str:
        """A sentence with the equation, if the coefficients cancel too much to be used."""
        polynomial = usable_polynomial(self.fit.steps[self.step].predictor, self._extents)
        if not any(polynomial.centres):
            return ""
        score = polynomial.text(self.dataset.features)
        return f"These coefficients need more digits than a calculator has. Use this form: {score}."

    def as_object(self) -> dict[str, Any]:
        """Plain values that JSON can hold. An undefined number is None."""
        fit, summary, target = self.fit, self.summary, self._used[-1]
        coefficients = errors = None
        if fit.coefficients is not None:
            coefficients = [_finite(value) for value in fit.coefficients]
            errors = [_finite(row.standard_error) for row in summary.coefficients]
        quality = "log_likelihood" if summary.model.classifies else "r_squared"
        centring = {"r_squared_centred": summary.centred} if quality == "r_squared" else {}
        return {
            "status": fit.status.value,
            "message": fit.message,
            "model": fit.settings.model,
            "solver": fit.settings.solver,
            "features": list(self.dataset.features),
            "target": target.name,
            "positive": target.labels[1] if target.kind is Kind.CLASS else None,
            "terms": list(fit.terms),
            "coefficients": coefficients,
            "standard_errors": errors,
            "intercept": _finite(fit.intercept),
            "intercept_standard_error": summary.intercept
            and _finite(summary.intercept.standard_error),
            quality: _finite(getattr(summary, quality)),
            **centring,
            "steps": fit.step_count,
            "rows_used": fit.rows,
            "rows_dropped": len(self.dataset.table) - fit.rows,
            "notes": [*self._codings(), *self.notes],
        }

    def as_text(self) -> str:
        fit, summary = self.fit, self.summary
        parts = [self._heading(), [f"Status: {fit.status.value}", fit.message]]
        if fit.coefficients is not None:
            # The terms of a polynomial can cancel, and then every digit counts.
            estimate = partial(_number, least=10 if fit.settings.degree == 1 else 16)
            columns = coefficient_columns(summary, self.parameters, _number, estimate)
            parts += [_aligned(_rows(columns)), list(filter(None, [self.centred_form]))]
        if len(fit.steps):
            parts.append([summary.withheld] if summary.withheld else [])
            parts.append(_aligned([(m.name, *m.cells) for m in measures(summary, _number)]))
        if summary.confusion:
            columns = confusion_columns(summary.confusion, self._used[-1].classes)
            parts.append(_aligned(_rows(columns)))
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _heading(self) -> list[str]:
        settings, dataset = self.fit.settings, self.dataset
        solver = SOLVERS[settings.solver]
        method = f"{self.summary.model.title} regression by {solver.phrase}"
        for penalty, strength in penalties_of(settings).items():
            method += f", with {penalty.key} penalty {strength:g}"
        steps = [] if solver.parts else [f"Steps: {self.fit.step_count:,}"]
        return [
            method,
            f"y: {dataset.target}",
            f"x: {', '.join(dataset.features)}",
            f"Rows used: {self.fit.rows:,}",
            *steps,
            *self._codings(),
            *self.notes,
        ]

    def _codings(self) -> Iterator[str]:
        yield from self.feature_codings()
        target = self._used[-1]
        if target.kind is Kind.CLASS:
            yield f'The positive class is "{target.labels[1]}", against "{target.labels[0]}".'
        else:
            yield from _coding(target)

    def feature_codings(self) -> Iterator[str]:
        """What a coefficient is per, where its column does not hold plain numbers."""
        for column in self._used[:-1]:
            yield from _coding(column)


def _coding(column: Column) -> Iterator[str]:
    negative, positive = column.classes
    if column.kind is Kind.DATE:
        yield f'"{column.name}" is counted in days since 1970-01-01.'
    elif column.kind is Kind.CLASS:
        yield f'"{column.name}" is 1 for "{positive}" and 0 for "{negative}".'


def _rows(columns: Sequence[Statistic]) -> list[Sequence[str]]:
    return list(zip(*((column.name, *column.cells) for column in columns), strict=True))


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _number(value: float | None, spread: float, least: int = 6) -> str:
    """In a form that can be pasted into a program or a spreadsheet."""
    if value is None or not math.isfinite(value):
        return "undefined"
    return f"{value:.{digits_for(value, spread, least)}g}"


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows]


def board_report(request: Request) -> Report:
    """The fit that the window shows for a board file, which leaves out any test points."""
    board, _ = board_for(request)
    table, notes = board.table, []
    if board.split:
        test = np.flatnonzero(board.held_out(np.arange(len(table))))
        table = table.without_rows(test)
        notes.append(f"Held out {count(len(test), 'row')} as test points.")
    dataset = Dataset(table, board.roles.features, board.roles.target)
    return Report.of(dataset, board.settings, notes)
