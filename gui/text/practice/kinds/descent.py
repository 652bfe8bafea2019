"""One step of gradient descent."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from gui.board.board import Board
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.kinds.step import Step
from gui.text.practice.problem import require, require_tidy
from gui.text.practice.slips import swapped, wrong_factors
from gui.text.practice.writing import (
    line,
    matrix_of,
    numeral,
)


class Descent(Step):
    rates: ClassVar[tuple[float, ...]]  # for the mean loss; other scales take the same step

    def __init__(self, draws: Draws) -> None:
        super().__init__(draws)
        self.mean_rate = draws.one_of(self.rates)
        self.after = self.start - self.mean_rate * self.gradient(Conventions())
        largest = np.linalg.eigvalsh(self.factor(Conventions()) * self.hessian_sum)[-1]
        require(self.mean_rate * largest < 1.987)  # so that the step lowers the loss
        require_tidy(2, *self.after)

    @abstractmethod
    def loss_part(self, style: Conventions) -> Part: ...

    @abstractmethod
    def loss_terms(self) -> str: ...

    @abstractmethod
    def error_name(self, style: Conventions) -> str:
        """What each point adds to the gradient's sum, before it is multiplied by x."""

    def error_slips(self, style: Conventions, at: int) -> list[Slip]:
        return []

    def rate(self, style: Conventions) -> float:
        return self.mean_rate / style.scale.factor(self.n)

    def statement(self, style: Conventions) -> str:
        return (
            f"{self.setting(style)}\nStart at {style.values(self.start)}. Take one step of "
            f"gradient descent, with learning rate η = {numeral(self.rate(style))}."
        )

    def parts(self, style: Conventions) -> list[Part]:
        return [
            self.loss_part(style),
            *(self._gradient_part(style, at) for at in style.order()),
            *(self._update_part(style, at) for at in style.order()),
        ]

    def _gradient_part(self, style: Conventions, at: int) -> Part:
        gradient, error = self.gradient(style), self.error_name(style)
        term = (f"x times {error}", error)[at]
        times = f", and multiply by {style.fraction_text(self.top)}" * (self.factor(style) != 1)
        return Part(
            f"gradient-{at}",
            f"Gradient ∂L/∂{style.name(at)}",
            gradient[at],
            f"Add {term} over the points{times}.",
            [
                Slip(-gradient[at], f"The sign is wrong. Each point adds {term}."),
                *wrong_factors(style, self.gradient_sum[at], self.top, self.n, "the gradient"),
                swapped(style, gradient[1 - at]),
                *self.error_slips(style, at),
            ],
        )

    def _update_part(self, style: Conventions, at: int) -> Part:
        start, rate, slope = self.start[at], self.rate(style), self.gradient(style)[at]
        name = style.name(at)
        slips = [Slip(start + rate * slope, "This adds the step, which goes uphill. Subtract it.")]
        if rate != 1:
            slips.append(Slip(start - slope, "This leaves out η. Multiply the gradient by η."))
        if start:
            slips.append(Slip(-rate * slope, f"This is only the change. Add it to the old {name}."))
        hint = f"Take the old {name}, and subtract η times its gradient."
        rule = Rule((f"gradient-{at}",), lambda typed: start - rate * typed)
        return self.after_part(style, at, self.after, hint, slips, rule)

    def formulas(self, style: Conventions) -> list[Equation]:
        formulas, ones = style.formulas(self.loss), ", ".join(("x", "1")[i] for i in style.order())
        return [
            line("The loss, over n points", Symbols(f"L={formulas.value}")),
            line(
                f"Its gradient. Each point is a row ({ones}) of X",
                Symbols(rf"\nabla L={formulas.first}"),
            ),
            line("The step", style.tex(r"@\leftarrow @-\eta\nabla L")),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        gradient, in_front = style.matrix(self.gradient(style)), style.fraction(self.top, self.n)
        return [
            self.errors_line(style),
            line(
                "2. The loss at the start",
                *(Symbols("L"), "=", *style.fraction(1, self.n), f"({self.loss_terms()})"),
                *("=", self.loss_part(style).value),
            ),
            line(
                "3. The gradient: Xᵀ times the column from 1",
                *(Symbols(r"\nabla L"), "=", *in_front, matrix_of(style.design(self.x).T)),
                *(matrix_of(self.errors), "="),
                *([*in_front, style.matrix(self.gradient_sum), "="] * bool(in_front)),
                gradient,
            ),
            line(
                "4. The step",
                *(style.tex(r"@-\eta\nabla L"), "=", style.matrix(self.start), "−"),
                *(self.rate(style), gradient, "=", style.matrix(self.after)),
            ),
        ]

    def board(self) -> Board:
        return self.points().with_settings(solver="gd", rate=self.mean_rate)
