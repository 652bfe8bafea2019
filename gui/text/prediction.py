"""A prediction, worked out with the user's numbers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine import Predictor
from engine.comparisons.scientific import Scientific
from engine.data.formula.coding import Multiplier
from engine.data.formula.variables import TRANSFORMS
from engine.data.table import Kind
from engine.errors import InputError
from engine.models.predictor import positive
from engine.numerals import DIGITS, count, digits_for, listed, number, significant
from engine.statistics.inference import Uncertainty
from engine.statistics.prediction import Interval, intervals, term_values
from engine.types import Span
from gui.board.board import Board
from gui.board.predict import design_row, off_the_section
from gui.text.equation import added, extents_of, usable_polynomial
from gui.text.probe import brief_probability, percent, probability_text
from gui.text.readouts import cell_text, positive_text, target_text
from gui.text.rounding import ALL_DIGITS, Rounded, enough_digits

MOST_TERMS = 16  # that are written out
CONFIDENCE, PREDICTION = "95% confidence interval", "95% prediction interval"
_ROUNDING_ERROR = 1e-13
_LARGEST_EXPONENT = 600.0  # that leaves the odds within the range of a float


class Line(NamedTuple):
    caption: str
    text: str
    hint: str = ""


def value_text(board: Board, name: str, value: float) -> str:
    """A feature's value, with every digit that was typed."""
    column = board.table[name]
    if column.kind is Kind.NUMBER:
        return significant(value, ALL_DIGITS)
    return column.level_name(value)


class Prediction:
    """Raises InputError where the fit has no value."""

    def __init__(self, board: Board, predictor: Predictor, values: Mapping[str, float]) -> None:
        _check_terms(board, values)
        self.board, self.values, self.row = board, values, design_row(board, values)
        self._extents = extents_of(board)
        self._polynomial = polynomial = usable_polynomial(predictor, self._extents)
        self._terms = term_values(self.row, polynomial.centres, polynomial.degree)
        pairs = zip(polynomial.coefficients.tolist(), [*self._terms, 1.0], strict=False)
        self._products = [coefficient * term for coefficient, term in pairs]
        size = sum(map(abs, self._products))
        score = float(predictor.score([self.row])[0]) if math.isfinite(size) else math.inf
        if not math.isfinite(score):
            raise InputError("The prediction is too large to work out.", "Type a smaller value.")
        self.score = 0.0 if abs(score) < _ROUNDING_ERROR * size else score

    @property
    def label(self) -> int:
        return int(positive(np.array(self.score), self.board.threshold))

    @property
    def place(self) -> str:
        """Such as "x = 2.5"."""
        board = self.board
        parts = [f"{board.name_of(n)} = {value_text(board, n, v)}" for n, v in self.values.items()]
        return listed(parts) if len(parts) <= 3 else "these values"

    @property
    def result(self) -> str:
        """The probability, or the prediction in the target's own units."""
        return self._outcome(self.score)

    @property
    def answer(self) -> str:
        board = self.board
        if board.classifies:
            chance = f"P({positive_text(board)}) = {self.result}"
            return f"At {self.place}, {chance}, so the prediction is {self._class_title}."
        name = board.name_of(board.roles.target) if self._undoing else target_text(board)
        return f"At {self.place}, the predicted {name} is {self.result}."

    def arithmetic(self) -> list[Line]:
        return self._to_class() if self.board.classifies else self._to_value()

    def interval_lines(self, spread: Uncertainty) -> Iterator[Line]:
        mean, single = intervals(spread, self.row)
        if self.board.classifies:
            hint = "The score ± z × its standard error. The sigmoid turns each end into a "
            yield self._interval(CONFIDENCE, "the probability", mean, f"{hint}probability.")
            return
        name = self.board.name_of(self.board.roles.target)
        freedom = f"{count(int(spread.freedom), 'degree')} of freedom"
        hint = f"The prediction ± t × its standard error, where t has {freedom}."
        yield self._interval(
            CONFIDENCE, f"the {'median' if self._undoing else 'mean'} {name}", mean, hint
        )
        if single:
            hint += " This standard error includes the noise of one point."
            yield self._interval(PREDICTION, "one new point", single, hint)

    def notes(self) -> Iterator[str]:
        """What the reader needs in order to follow the arithmetic, or to find the mark."""
        board = self.board
        for name in board.numeric_features:
            if board.table[name].kind is Kind.DATE:
                day, days = value_text(board, name, self.values[name]), self.values[name]
                yield f"{day} is day {significant(days, ALL_DIGITS)}, counted from 1970-01-01."
        if any(each.level is not None for column in board.coding.columns for each in column):
            yield "A term in [brackets] is 1 if it is true, and 0 if it is not."
        used = (board.roles.response, *board.roles.variables)
        if any(variable.transform in ("log", "log1p") for variable in used):
            yield "log is the natural logarithm, ln."
        if moved := off_the_section(board):
            names = listed([board.name_of(name) for name in moved], most=3)
            yield f"The plot draws the fit at another value of {names}."

    def outside(self, ranges: Mapping[str, Span]) -> str:
        """A warning, if a value is beyond those that were fitted."""
        board, values = self.board, self.values
        names = [n for n, (low, high) in ranges.items() if not low <= values.get(n, low) <= high]
        if not names:
            return ""
        first, *others = names
        low, high = (cell_text(board, first, end) for end in ranges[first])
        also = listed([board.name_of(name) for name in others], most=3)
        return (
            f"{board.name_of(first)} = {value_text(board, first, values[first])} is outside the "
            f"data, which run from {low} to {high}. "
            + f"So {'are' if len(others) > 1 else 'is'} {also}. " * bool(others)
            + "The fit may not hold there."
        )

    @property
    def _undoing(self) -> str:
        """The pattern that undoes the target's transform, if it has one."""
        transform = TRANSFORMS.get(self.board.roles.target_transform)
        return transform.inverse_pattern if transform else ""

    @property
    def _class_title(self) -> str:
        return self.board.class_titles[self.label]

    def _rounded(self, score: float) -> Rounded:
        spread = math.inf if self.board.classifies else self._extents.target_spread
        return Rounded(score, digits_for(score, spread))

    def _outcome(self, score: float) -> str:
        board = self.board
        if board.classifies:
            return probability_text(score)
        column, value = board.table[board.roles.target], float(board.roles.response.invert(score))
        if column.kind is Kind.DATE:
            return cell_text(board, column.name, value)
        return "over 10³⁰⁰" if self._undoing and value >= 1e300 else number(value, column.spread)

    def _to_value(self) -> list[Line]:
        board = self.board
        (score,) = enough_digits([self._rounded(self.score)], self._outcome, self.result)
        hint = "Multiply each term by its coefficient, and add up."
        name = board.roles.response.written_with("ŷ")
        lines = [Line("Prediction", f"{name} = {self._sum(score)}", hint)]
        if self._undoing:
            least = TRANSFORMS[board.roles.target_transform].least
            undone = f"ŷ = {self._undoing.format(_bracketed(str(score)))} = {self.result}"
            if self.score < least:
                undone = f"{name} cannot be below {number(least)}, so ŷ = {self.result}"
            lines.append(Line("In its own units", undone, "Undo the transform of the target."))
        elif board.table[board.roles.target].kind is Kind.DATE:
            lines.append(Line("As a date", f"day {score} from 1970-01-01 is {self.result}"))
        return lines

    def _to_class(self) -> list[Line]:
        chance, threshold = self.result, percent(self.board.threshold)
        digits = DIGITS
        if abs(self.score) < _LARGEST_EXPONENT:
            exact = Rounded(math.exp(self.score), digits_for(math.exp(self.score)))
            ((_, digits),) = enough_digits([exact], lambda v: probability_text(math.log(v)), chance)

        def odds_at(score: float) -> str:
            if abs(score) < _LARGEST_EXPONENT:
                return significant(math.exp(score), digits)
            return str(Scientific.from_log(score))

        odds = odds_at(self.score)
        (score,) = enough_digits([self._rounded(self.score)], odds_at, odds)
        side = "at or above" if self.label else "just below" if chance == threshold else "below"
        return [
            Line(
                "Score",
                self._sum(score),
                "Multiply each term by its coefficient, and add up. The score is the log-odds: the "
                "natural log of the odds.",
            ),
            Line("Odds", f"e^{_bracketed(str(score))} = {odds}", "The odds are e to the score."),
            Line("Probability", f"{odds} / (1 + {odds}) = {chance}", "It is odds / (1 + odds)."),
            Line(
                "Class",
                f"{chance} is {side} the threshold of {threshold}, so {self._class_title}",
                "The threshold is the probability from which the positive class is predicted.",
            ),
        ]

    def _sum(self, score: Rounded) -> str:
        """Such as "0.5 × 3 + 2 = 1.5 + 2 = 3.5"."""
        polynomial, size = self._polynomial, len(self._products)
        order = self.board.display.notation.order(size, size > len(self._terms))
        if size > MOST_TERMS:  # most of a category's indicators are 0
            order = [at for at in order if self._products[at]] or order[:1]
        if len(order) > MOST_TERMS:
            return f"the sum of {len(order):,} terms = {score}"
        products = enough_digits(
            [self._rounded(self._products[at]) for at in order],
            lambda *shown: score.like(sum(shown)),
            str(score),
        )
        factors, digits, parts = self._factors(), polynomial.digits, []
        for at, product in zip(order, products, strict=True):
            if at == len(factors):
                parts.append(str(product))
                continue
            (coefficient,) = enough_digits(
                [Rounded(float(polynomial.coefficients[at]), digits[at])],
                lambda shown, at=at, product=product: product.like(shown * self._terms[at]),
                str(product),
            )
            parts.append(f"{coefficient} × {factors[at]}")
        steps = added(parts), added(list(map(str, products))), str(score)
        return " = ".join(dict.fromkeys(steps))

    def _factors(self) -> list[str]:
        """Each term, with the user's numbers in place of the names."""
        columns = self.board.coding.columns
        texts = ["·".join(map(self._substituted, column)) for column in columns]
        return [term.replace("·", " × ") for term in self._polynomial.terms(texts)]

    def _substituted(self, multiplier: Multiplier) -> str:
        variable, _, level = multiplier
        value = self.values[variable.column]
        if level is not None:
            return str(int(value == level))
        text = significant(value, ALL_DIGITS)
        return variable.written_with(text if variable.transform in TRANSFORMS else _bracketed(text))

    def _interval(self, caption: str, subject: str, interval: Interval, hint: str) -> Line:
        if not all(map(math.isfinite, interval.limits)):
            return Line(caption, "It is too wide to work out here.")
        critical, error = number(interval.critical), number(interval.standard_error)
        formula = f"{self._rounded(self.score)} ± {critical} × {error}"
        board = self.board
        low, high = map(brief_probability if board.classifies else self._outcome, interval.limits)
        if board.classifies or self._undoing:
            name = "the score" if board.classifies else target_text(board)
            formula = f"{name} is {formula}"
        return Line(caption, f"{low} to {high} for {subject} ({formula})", hint)


def _bracketed(text: str) -> str:
    return f"({text})" if text.startswith("−") or "×" in text else text


def _check_terms(board: Board, values: Mapping[str, float]) -> None:
    for variable in board.roles.variables:
        name, value = board.name_of(variable.column), np.array(values[variable.column])
        if np.isnan(variable.apply(value)):
            remedy = "Type another value."
            if np.isnan(replace(variable, power=1).apply(value)):
                remedy = f"Type a value {TRANSFORMS[variable.transform].needs}."
            where = f"{name} = {significant(float(value), ALL_DIGITS)}"
            raise InputError(f"{variable.written_with(name)} has no value at {where}.", remedy)
