"""A solver's arithmetic as plain data, laid out so that a student can check it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from engine.models.loss_scale import LossScale, scale_of
from engine.models.model import Formulas
from engine.models.objective import Objective
from engine.numerals import DIGITS, number
from engine.solvers.setup import FitSetup
from engine.solvers.steps import Steps
from engine.solvers.working_digits import digits_to_add
from engine.types import Floats


class Tex(NamedTuple):
    """LaTeX with no data in it. @ is the parameter vector, @[j] its entry j, and ' a transpose."""

    template: str


class Numbers(NamedTuple):
    """A number, a vector or a matrix. Each axis is over the parameters, unless `rows` is given."""

    values: Floats | float
    digits: int | Sequence[int] = DIGITS  # at least so many, for all or for each row
    rows: Sequence[int | None] | None = None  # those to write out; None stands for the dots
    inverted: bool = False


class Fraction(NamedTuple):
    top: int
    bottom: int


class LinearSystem(NamedTuple):
    """matrix θ = right, to be written as one ordinary equation for each row."""

    matrix: Floats
    right: Floats
    digits: int


Part = Tex | Numbers | Fraction | LinearSystem | Literal["=", "+", "−", "·", " "]


class Line(NamedTuple):
    caption: str  # @ and @[j] are as in `Tex`
    hint: str
    parts: tuple[Part, ...]
    current: bool = False  # the part of a direct solver that the playhead is on


@dataclass(frozen=True, eq=False)
class Working:
    """One step of a run, and the lines that most solvers' working is made of."""

    setup: FitSetup
    objective: Objective
    steps: Steps
    index: int
    signed: bool  # whether the labels are written as −1 and +1
    as_parameters: Callable[[Floats], Numbers]  # with the digits that the fit's equation has

    # What the solver yielded: on the way from this step, and on the way to it.

    @cached_property
    def _records(self) -> tuple[list[Floats], list[Floats]]:
        assert self.steps.trace is not None
        this, following = self.steps.trace[self.index], self.steps.trace[self.index + 1]
        return list(map(self.cleaned, this)), list(map(self.cleaned, following))

    @property
    def theta(self) -> Floats:
        return self._records[0][0]

    @property
    def next_theta(self) -> Floats:
        return self._records[1][0]

    @property
    def values(self) -> list[Floats]:
        return self._records[1][1:]

    @property
    def last_values(self) -> list[Floats]:
        """Zeros at step 0."""
        return self._records[0][1:]

    @property
    def is_scaled(self) -> bool:
        return self.objective is not self.setup.unscaled

    def cleaned(self, values: Floats) -> Floats:
        """Scaled coordinates are all of one size, so an entry far below the rest is a rounded 0."""
        floor = 1e-13 * np.abs(values).max() if self.is_scaled else 0.0
        return np.where((np.abs(values) < floor) & np.isfinite(floor), 0.0, values)

    @property
    def scale(self) -> LossScale:
        return scale_of(self.setup.settings)

    @property
    def factor(self) -> float:
        """From the mean, which `objective` gives, to the loss as it is written."""
        return self.scale.factor(self.objective.n)

    @property
    def formulas(self) -> Formulas:
        """The loss, its gradient and its Hessian in LaTeX, with the penalties."""
        loss, scale = self.setup.point_loss, self.scale
        terms = [list(map(scale.latex, (self.signed and loss.signed_latex) or loss.latex))]
        terms += [
            list(map(scale.penalty_latex, each.latex, "n#n")) for each in self.setup.penalties
        ]
        return Formulas(*("+".join(filter(None, each)) for each in zip(*terms, strict=True)))

    # Lines.

    def result(
        self, caption: str, hint: str, formula: str, values: Floats, digits: int = DIGITS
    ) -> Line:
        return Line(caption, hint, (Tex(formula), "=", Numbers(values, digits)))

    def parameters(self, caption: str, symbol: str, parameters: Floats) -> Line:
        hint = "The parameters as the equation above the plot gives them."
        return Line(caption, hint, (Tex(symbol), "=", self.as_parameters(parameters)))

    def loss(self, value: float, theta: Floats) -> Line:
        """`value` is the mean loss with its penalty."""
        point_loss, penalty = self.setup.point_loss, self.objective.penalty(theta)
        n, total = self.objective.n, (value - penalty) * self.objective.n
        remark = (
            f"mean is {number(total / n)}" if self.scale.is_summed else f"sum is {number(total)}"
        )
        if point_loss.is_log_likelihood and not self.signed:
            remark = f"log-likelihood is {number(-total)}"
        parts = self.scaled_sum(1, n, np.asarray(self.factor * value), np.asarray(penalty), DIGITS)
        return Line(
            f"The loss: {self.scale.prefix} {point_loss.title.lower()}; the {remark}",
            f"The loss L is {self.scale.plainly} of the n points' own losses.",
            (Tex(f"L={self.formulas.value}"), *parts),
        )

    def gradient(
        self, gradient: Floats, within: Floats | None = None, batched: bool = True
    ) -> Line:
        """In a step, with enough digits for the sum that it goes into: `within`, or the new θ."""
        digits = (
            digits_to_add(self.next_theta, self.theta)
            if within is None
            else digits_to_add(within, gradient)
        )
        return self.gradient_at(self.theta, gradient, digits, self.setup.batch_rows * batched)

    def gradient_at(
        self, theta: Floats, gradient: Floats, digits: int = DIGITS, batch: int = 0
    ) -> Line:
        """`gradient` is that of the loss as it is written."""
        top, penalty = self.setup.point_loss.gradient_factor, self.objective.penalty_gradient(theta)
        formula = self.formulas.first.replace("#", "m" if batch else "n")
        return Line(
            "The gradient" + f", from this step's batch of m = {batch:,} points" * bool(batch),
            "The slope of the loss along each parameter. Each point adds one term to its sum.",
            (
                Tex(rf"\nabla L={formula}"),
                *self.scaled_sum(top, batch or self.objective.n, gradient, penalty, digits),
            ),
        )

    def weighted_sum(
        self,
        caption: str,
        hint: str,
        formula: str,
        terms: Sequence[tuple[float, Floats]],
        total: Floats,
    ) -> Line:
        digits = digits_to_add(total, *(weight * vector for weight, vector in terms))
        parts: list[Part] = []
        for weight, vector in terms:
            parts += ["+" if parts else "=", *_times(weight, digits), Numbers(vector, digits)]
        return Line(caption, hint, (Tex(formula), *parts, "=", Numbers(total)))

    def update(self, formula: str, step_size: float, direction: Floats) -> Line:
        """θ − step_size × direction, for a solver whose steps were recorded."""
        return self.update_between(self.theta, self.next_theta, formula, step_size, direction)

    def update_between(
        self,
        before: Floats,
        after: Floats,
        formula: str,
        step_size: float,
        direction: Floats,
        remark: str = "",
    ) -> Line:
        old, new = (
            np.broadcast_to(
                DIGITS if self.is_scaled else self.as_parameters(theta).digits, len(theta)
            )
            for theta in (before, after)
        )
        digits = max(digits_to_add(after, before), int(new.max()))
        caption = f"From step {self.index:,} to step {self.index + 1:,}{remark}"
        return Line(
            caption
            if self.index < len(self.steps) - 1
            else "The run ends here; one more step would give",
            "The new parameters are the old ones, moved against the slope of the loss.",
            (
                *(Tex(formula), "=", Numbers(before, np.maximum(old, digits).tolist())),
                *("−", *_times(step_size, digits), Numbers(direction, digits)),
                *("=", Numbers(after, new.tolist())),
            ),
        )

    def scaled_sum(
        self, top: int, rows: int, value: Floats, penalty: Floats, digits: int
    ) -> list[Part]:
        """= fraction × total + penalty = value. The mean has top / rows, and this `penalty`."""
        penalty = self.scale.factor(rows) * penalty
        top, bottom = self.scale.fraction(top, rows)
        more = digits + digits_to_add(value, value, penalty) - DIGITS
        parts: list[Part] = ["="]
        if top != bottom or bottom > 1:
            parts.append(Fraction(top, bottom) if bottom > 1 else Numbers(top))
            if not value.ndim:
                parts.append("·")
        elif not self.setup.penalties:
            return ["=", Numbers(value, digits)]
        parts.append(Numbers((value - penalty) * bottom / top, more))
        if self.setup.penalties:
            parts += ["+", Numbers(penalty, more)]
        return [*parts, "=", Numbers(value, digits)]


def _times(factor: float, digits: int) -> list[Part]:
    return [] if factor == 1 else [Numbers(factor, digits + 1)]
