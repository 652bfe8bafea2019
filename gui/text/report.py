"""A fit as text for people, and as an object for programs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from engine.data.formula.sampling import dropped_rows, meeting_conditions
from engine.data.table import Kind, Sample
from engine.models.penalties import penalties_of, penalty_choice
from engine.numerals import count, number
from engine.result import Fit
from engine.solvers.solver import SOLVERS
from engine.statistics.inference import JointTest
from engine.statistics.summary import Summary, summarise
from engine.statistics.table_summary import as_binomial, category_tests
from gui.board.board import Board
from gui.board.formula import formula_of
from gui.board.notation import Notation
from gui.board.solution import fit_sample, split_sample
from gui.text.calls import r_call, statsmodels_call
from gui.text.codings import feature_codings, row_codings, target_coding
from gui.text.console_tables import aligned, finite, paragraphs, plain_number
from gui.text.equation import Extents, Polynomial, extents_of, raw_polynomial, usable_polynomial
from gui.text.left_out import left_out_notes
from gui.text.parameters import parameter_order
from gui.text.summary_tables import (
    Statistic,
    category_columns,
    coefficient_columns,
    confusion_columns,
    measures,
)
from gui.text.table_markup import rows_of


@dataclass(frozen=True, slots=True)
class Report:
    board: Board
    sample: Sample
    fit: Fit
    summary: Summary
    tests: Sequence[tuple[str, JointTest]]  # of each category as a whole
    rows: int  # of the table, that the fit uses
    notes: Sequence[str] = ()  # sentences on what was left out of the data
    step: int = -1  # the one that `summary` describes

    @classmethod
    def of(cls, board: Board, notes: Sequence[str] = ()) -> Self:
        """The fit that the window shows for a board, which leaves out any test points."""
        board = board.with_own_names
        sample, test = split_sample(board)
        if test is not None:
            noun = "point" if board.roles.weights else "row"
            notes = [*notes, f"Held out {count(test.n, noun)} as test points."]
        notes = [*notes, *left_out_notes(board)]
        fit = fit_sample(board, sample, board.settings)
        return replace(cls.at(board, sample, fit), notes=notes)

    @classmethod
    def at(
        cls, board: Board, sample: Sample, fit: Fit, step: int = -1, threshold: float = 0.5
    ) -> Self:
        summary, roles = summarise(fit, sample.X, sample.y, step, threshold), board.roles
        rows = len(sample.y)
        if roles.weights:  # a row that counts 0 is used too
            empty = meeting_conditions(board.table, roles) & (
                board.table[roles.weights].values == 0
            )
            rows = len(np.unique(sample.rows)) + int(empty.sum())
        summary = as_binomial(summary, sample) if roles.trials else summary
        tests = category_tests(summary, board.coding)
        return cls(board, sample, fit, summary, tests, rows, (), step)

    @property
    def _extents(self) -> Extents:
        return extents_of(self.board)

    @property
    def parameters(self) -> Polynomial:
        return raw_polynomial(self.fit.steps[self.step].predictor, self._extents)

    @property
    def centred_form(self) -> str:
        """A sentence with the equation, if the coefficients cancel too much to be used."""
        polynomial = usable_polynomial(self.fit.steps[self.step].predictor, self._extents)
        if not any(polynomial.centres):
            return ""
        score = polynomial.text(self.board.coding.symbols, self.board.display.notation)
        return f"These coefficients need more digits than a calculator has. Use this form: {score}."

    def as_object(self) -> dict[str, Any]:
        """Plain values that JSON can hold. An undefined number is None."""
        fit, summary, table, roles = self.fit, self.summary, self.board.table, self.board.roles
        target = table[roles.target]
        coefficients = errors = None
        if fit.coefficients is not None:
            coefficients = [finite(value) for value in fit.coefficients]
            errors = [finite(row.standard_error) for row in summary.coefficients]
        quality = "log_likelihood" if summary.model.classifies else "r_squared"
        centring = {"r_squared_centred": summary.centred} if quality == "r_squared" else {}
        return {
            "status": fit.status.value,
            "message": fit.message,
            "model": fit.settings.model,
            "solver": fit.settings.solver,
            "penalties": {each.key: value for each, value in penalties_of(fit.settings).items()},
            "standardise": fit.settings.standardise,
            "features": list(roles.features),
            "target": target.name,
            "formula": formula_of(self.board),
            "positive": target.labels[1] if target.kind is Kind.CLASS else None,
            "terms": list(fit.terms),
            "coefficients": coefficients,
            "standard_errors": errors,
            "intercept": finite(fit.intercept),
            "intercept_standard_error": summary.intercept
            and finite(summary.intercept.standard_error),
            quality: finite(getattr(summary, quality)),
            **centring,
            **self._statistics(),
            "steps": fit.step_count,
            "rows_used": self.rows,
            "rows_dropped": len(dropped_rows(table, roles)),
            "points": fit.rows,
            "notes": [*self._codings(), *self.notes],
        }

    def _statistics(self) -> dict[str, Any]:
        summary, test = self.summary, self.summary.f_test
        own = {"deviance": summary.deviance, "null_deviance": summary.null_deviance}
        if not summary.model.classifies:
            own = {
                "residual_standard_error": None if summary.withheld else summary.residual_sd,
                "f_statistic": finite(test.statistic) if test else None,
                "f_p_value": finite(test.p_value) if test else None,
            }
        return {
            "residual_df": None if penalties_of(self.fit.settings) else summary.degrees_of_freedom,
            **own,
            "aic": summary.aic,
            "bic": summary.bic,
            "category_tests": [
                {
                    "term": name,
                    "statistic": finite(t.statistic),
                    "df": t.terms,
                    "p_value": finite(t.p_value),
                }
                for name, t in self.tests
            ],
        }

    def as_text(self) -> str:
        fit, summary = self.fit, self.summary
        parts = [self._heading(), [f"Status: {fit.status.value}", fit.message]]
        if fit.coefficients is not None:
            # The terms of a polynomial can cancel, and then every digit counts.
            estimate = partial(plain_number, least=10 if fit.settings.degree == 1 else 16)
            columns = coefficient_columns(summary, self.parameters, plain_number, estimate)
            parts += [aligned(rows_of(columns)), list(filter(None, [self.centred_form]))]
        if len(fit.steps):
            parts.append([summary.withheld] if summary.withheld else [])
            parts.append(aligned([(m.name, *m.cells) for m in measures(summary, plain_number)]))
        if self.tests:
            parts.append(aligned(rows_of(category_columns(self.tests, plain_number))))
        if summary.confusion:
            names = self.board.with_display(notation=Notation.THETA).class_names
            parts.append(aligned(rows_of(confusion_columns(summary.confusion, names))))
        parts.append(["In R:", r_call(self.board)])
        parts.append(["In statsmodels:", statsmodels_call(self.board)])
        return paragraphs(parts)

    def tables(self) -> list[list[Statistic]]:
        """For a document, with the digits that the window shows."""
        summary, found = self.summary, measures(self.summary, number)
        tables = [
            [
                Statistic("Measure", "", tuple(each.name for each in found)),
                Statistic("Value", "", tuple(each.cells[0] for each in found)),
            ],
            category_columns(self.tests, number),
            confusion_columns(summary.confusion, self.board.class_names)
            if summary.confusion
            else [],
        ]
        if self.fit.coefficients is not None:
            order = parameter_order(self.board)
            tables.insert(0, coefficient_columns(summary, self.parameters, number, number, order))
        return list(filter(None, tables))

    def _heading(self) -> list[str]:
        settings, roles = self.fit.settings, self.board.roles
        solver = SOLVERS[settings.solver]
        method = f"{self.summary.model.title} regression by {solver.phrase}"
        for penalty, strength in penalties_of(settings).items():
            method += f", with {penalty.key} penalty {strength:g}"
        method += " on standardised terms" * penalty_choice(settings)[1]
        steps = [] if solver.parts else [f"Steps: {self.fit.step_count:,}"]
        return [
            method,
            f"y: {roles.response.name}",
            f"x: {', '.join(roles.features)}",
            f"Rows used: {self.rows:,}",
            *steps,
            *self._codings(),
            *self.notes,
        ]

    def _codings(self) -> Iterator[str]:
        yield from feature_codings(self.board)
        yield from target_coding(self.board)
        yield from row_codings(self.board, self.fit.rows)
