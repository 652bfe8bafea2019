"""One step of gradient descent or of Newton's method, for each model."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from engine.models.model import MODELS
from engine.types import Floats
from gui.board.board import Board
from gui.board.practice.boards import board_of
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import GAP, Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require, require_tidy
from gui.text.practice.slips import LOG_OF_ONE_PLUS_E, base_ten, swapped, wrong_factors
from gui.text.practice.writing import (
    INVERSE,
    inverse_of,
    line,
    matrix_of,
    numeral,
    over,
    row,
    squares,
    total,
)


class Step(Problem):
    """Points, a start, and the sums in L, ∇L and H. A subclass for each solver asks about them."""

    model: ClassVar[str]
    has_loss, gives_fit, reveals = True, True, frozenset({"trail"})
    x: Floats
    y: Floats
    start: Floats

    def __init__(self, draws: Draws) -> None:
        self.n = draws.one_of((4, 5))
        self.draw_points(draws)
        model = MODELS[self.model]
        self.loss, self.X = model.losses[0], np.column_stack([self.x, np.ones(self.n)])
        score = self.X @ self.start
        each = self.loss(score, 2 * self.y - 1 if model.classifies else self.y)
        self.top = self.loss.gradient_factor  # the sums below leave it out
        self.fitted, self.errors = model.predict(score), each.derivative() / self.top
        self.loss_sum, self.gradient_sum = float(each.value().sum()), self.X.T @ self.errors
        self.hessian_sum = self.X.T * each.curvature() / self.top @ self.X

    @abstractmethod
    def draw_points(self, draws: Draws) -> None: ...

    @abstractmethod
    def setting(self, style: Conventions) -> str:
        """The model and the loss, in words."""

    @abstractmethod
    def errors_line(self, style: Conventions) -> Equation: ...

    def points(self) -> Board:
        """A board for one step, with the start in view."""
        board = board_of(self.x, self.y, self.model, also_y=self.fitted)
        return board.with_settings(start=tuple(self.start.tolist()), max_steps=1)

    def factor(self, style: Conventions) -> float:
        """In front of the sums of ∇L and H."""
        return self.top * style.scale.factor(self.n) / self.n

    def gradient(self, style: Conventions) -> Floats:
        return np.asarray(self.factor(style) * self.gradient_sum)

    def after_part(
        self, style: Conventions, at: int, after: Floats, hint: str, slips: list[Slip], rule: Rule
    ) -> Part:
        slips = [*slips, swapped(style, after[1 - at])]
        return Part(f"after-{at}", f"New {style.name(at)}", after[at], hint, slips, rule)


class OnALine(Step):
    model = "linear"

    def draw_points(self, draws: Draws) -> None:
        self.x = draws.rising(range(-2, 5), self.n)
        self.start = np.array([draws.one_of((-1, 0, 1, 2)), draws.one_of(range(-2, 3))], np.float64)
        trend = draws.one_of((-1, 1, 2)) * self.x + draws.one_of(range(-1, 4))
        self.y = trend + draws.numbers((-1, 0, 1), self.n)
        require(np.abs(self.y - self.start[0] * self.x - self.start[1]).max() <= 6)

    def setting(self, style: Conventions) -> str:
        return (
            f"The model is ŷ = {style.score()}. "
            f"The loss L is {style.scale.plainly} of the squared residuals."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        return [row("x", self.x), row("y", self.y)]

    def errors_line(self, style: Conventions) -> Equation:
        return line(
            "1. The predictions at the start, minus y",
            *(style.tex("X@-y"), "=", matrix_of(self.fitted), "−", matrix_of(self.y)),
            *("=", matrix_of(self.errors)),
        )


class OnASigmoid(Step):
    """It starts at zero, where every probability is ½, so that no calculator is needed."""

    model = "logistic"
    gives_fit = False  # pointing at a point would show its loss, which is the answer

    def draw_points(self, draws: Draws) -> None:
        self.x, self.y = draws.rising(range(-4, 7), self.n), draws.numbers((0, 1), self.n)
        self.start = np.zeros(2)
        require(np.count_nonzero(np.diff(self.y)) > 1)  # or the classes are separable

    def setting(self, style: Conventions) -> str:
        return (
            f"The probability of class {style.positive} is p = σ({style.score()}). "
            f"The loss L is {style.scale.plainly} of the log losses."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        return [row("x", self.x), ["y", *style.labels(self.y)]]

    def errors_line(self, style: Conventions) -> Equation:
        if style.notation.signed:
            return line(
                "1. Every score is 0, and σ(0) = ½",
                *(style.tex(r"{-}y_i\,\sigma({-}y_i x_i'@)"), "=", "−", over(1, 2)),
                *(matrix_of(2 * self.y - 1), "=", matrix_of(self.errors)),
            )
        return line(
            "1. Every score is 0, so every p is σ(0) = ½",
            *(Symbols("p-y"), "=", matrix_of(self.fitted), "−", matrix_of(self.y)),
            *("=", matrix_of(self.errors)),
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


class Newton(Step):
    ENTRIES = ((0, 0), (0, 1), (1, 1))
    places: ClassVar[int]  # of the new parameters

    def __init__(self, draws: Draws) -> None:
        super().__init__(draws)
        self.direction = np.linalg.solve(self.hessian_sum, self.gradient_sum)
        self.after = self.start - self.direction
        require_tidy(self.places, *self.after)
        require_tidy(3, *self.hessian(Conventions()).flat)

    @abstractmethod
    def curvature_words(self) -> str:
        """What a sum of H's is multiplied by at each point, if anything."""

    def curvature_slips(self, entry: float) -> list[Slip]:
        return []

    def hessian(self, style: Conventions) -> Floats:
        return np.asarray(self.factor(style) * self.hessian_sum)

    def statement(self, style: Conventions) -> str:
        slopes = ",\u00a0".join(map(numeral, self.gradient(style)[style.order()]))
        return (
            f"{self.setting(style)}\nAt {style.values(self.start)}, the gradient is "
            f"∇L = ({slopes}). "
            "Find the Hessian H, and take one full Newton step."
        )

    def parts(self, style: Conventions) -> list[Part]:
        entries = self.ENTRIES[::-1] if style.notation.intercept_first else self.ENTRIES
        return [
            *(self._hessian_part(style, *entry) for entry in entries),
            *(self._update_part(style, at) for at in style.order()),
        ]

    def _hessian_part(self, style: Conventions, i: int, j: int) -> Part:
        hessian, term = self.hessian(style), ("x²", "x", "1")[i + j]
        place = ("top left", "off the diagonal", "bottom right")
        place = place[::-1] if style.notation.intercept_first else place
        times = f", and multiply by {style.fraction_text(self.top)}" * (self.factor(style) != 1)
        slips = wrong_factors(style, self.hessian_sum[i, j], self.top, self.n, "H")
        if i == j:
            slips.append(Slip(hessian[1 - i, 1 - i], f"This is the other corner. Here add {term}."))
        return Part(
            f"hessian-{i}{j}",
            f"H, {place[i + j]}",
            hessian[i, j],
            f"Add {term}{self.curvature_words()} over the points{times}.",
            slips + self.curvature_slips(hessian[i, j]),
        )

    def _update_part(self, style: Conventions, at: int) -> Part:
        start, gradient, hessian = self.start[at], self.gradient(style), self.hessian(style)
        slips = [
            Slip(start + self.direction[at], "This adds H⁻¹∇L. Newton's method subtracts it."),
            Slip(start - (hessian @ gradient)[at], "This multiplies by H. Use its inverse."),
            Slip(
                start - gradient[at] / hessian[at, at],
                "This divides by H's diagonal only. Use the inverse of the whole matrix.",
            ),
        ]
        if start:
            words = f"This is only the change. Add it to the old {style.name(at)}."
            slips.append(Slip(-self.direction[at], words))

        def from_hessian(a: float, b: float, d: float) -> float:
            top = (d, a)[at] * float(gradient[at]) - b * float(gradient[1 - at])
            return float(start) - top / (a * d - b * b)

        rule = Rule(tuple(f"hessian-{i}{j}" for i, j in self.ENTRIES), from_hessian)
        hint = f"Multiply the gradient by the inverse of H, and subtract that from {style.symbol}."
        return self.after_part(style, at, self.after, hint, slips, rule)

    def formulas(self, style: Conventions) -> list[Equation]:
        ones = ", ".join(("x", "1")[at] for at in style.order())
        return [
            line(
                f"The Hessian. Each of the n points is a row ({ones}) of X",
                Symbols(f"H={style.formulas(self.loss).second}"),
            ),
            line("The step", style.tex(r"@\leftarrow @-H^{-1}\nabla L")),
            INVERSE,
        ]

    def working(self, style: Conventions) -> list[Equation]:
        gram, hessian, order = self.X.T @ self.X, self.hessian(style), style.order()
        curvature, in_front = self.hessian_sum[1, 1] / self.n, style.fraction(self.top, self.n)
        if curvature != 1:
            in_front += [*["×"] * bool(in_front), over(1, 1 / curvature)]
        return [
            line(
                "1. The sums in XᵀX",
                *(Symbols(r"\Sigma x^2"), "=", squares(self.x), "=", gram[0, 0], GAP),
                *(Symbols(r"\Sigma x"), "=", total(self.x), "=", gram[0, 1], GAP),
                *(Symbols("n"), "=", self.n),
            ),
            line(
                "2. The Hessian" + ", where every p is ½" * bool(curvature != 1),
                *(Symbols(f"H={style.formulas(self.loss).second}"), "="),
                *([*in_front, style.matrix(gram), "="] * bool(in_front)),
                style.matrix(hessian),
            ),
            line(
                "3. Its inverse, times the gradient",
                *(Symbols(r"H^{-1}\nabla L"), "=", *inverse_of(hessian[np.ix_(order, order)])),
                *(style.matrix(self.gradient(style)), "=", style.matrix(self.direction)),
            ),
            line(
                "4. The step" + ", which ends at the best fit" * self.loss.is_quadratic,
                *(style.tex(r"@-H^{-1}\nabla L"), "=", style.matrix(self.start), "−"),
                *(style.matrix(self.direction), "=", style.matrix(self.after)),
            ),
        ]

    def board(self) -> Board:
        return self.points().with_settings(solver="newton", backtracking=False)


@KINDS.register
class LinearDescent(Descent, OnALine):
    key, title, rates = "descent", "A step of gradient descent", (0.05, 0.1, 0.2)

    def error_name(self, style: Conventions) -> str:
        return "(ŷ − y)"

    def loss_terms(self) -> str:
        return squares(self.errors)

    def loss_part(self, style: Conventions) -> Part:
        scale = style.scale.factor(self.n) / self.n
        unsquared = Slip(scale * np.abs(self.errors).sum(), "The residuals are not squared.")
        return Part(
            "loss",
            "L at the start",
            scale * self.loss_sum,
            f"Find each ŷ − y, square it, and take {style.scale.plainly}.",
            [*wrong_factors(style, self.loss_sum, 1, self.n, "L"), unsquared],
        )


@KINDS.register
class LinearNewton(Newton, OnALine):
    key, title, places = "newton", "A step of Newton's method", 1

    def curvature_words(self) -> str:
        return ""


@KINDS.register
class LogisticDescent(Descent, OnASigmoid):
    key, title, rates = "logistic-descent", "Logistic: a step of descent", (0.4, 0.5, 0.8, 2.0)

    def error_name(self, style: Conventions) -> str:
        return "(−y σ(−y × score))" if style.notation.signed else "(p − y)"

    def error_slips(self, style: Conventions, at: int) -> list[Slip]:
        column, factor = self.X[:, at], self.factor(style)
        if style.notation.signed:
            words = "This uses p − y, which is for labels 0 and 1. Here each point has −y σ(0)."
            return [Slip(factor * column @ (self.fitted - (2 * self.y - 1)), words)]
        return [Slip(factor * column @ -self.y, "This takes p as 0. The score is 0, so p = σ(0).")]

    def loss_terms(self) -> str:
        return f"{self.n} × log(1 + e⁰)"

    def loss_part(self, style: Conventions) -> Part:
        scale = style.scale.factor(self.n)
        value = scale * self.loss_sum / self.n
        return Part(
            "loss",
            "L at the start",
            value,
            "Every margin z is 0 at the start. A point's loss is log(1 + exp(−z)). "
            f"Take {style.scale.plainly}.",
            [
                *wrong_factors(style, self.loss_sum, 1, self.n, "L"),
                base_ten(value),
                LOG_OF_ONE_PLUS_E._replace(value=scale * LOG_OF_ONE_PLUS_E.value),
                Slip(-value, "The sign is wrong. A loss is minus the log of a probability."),
            ],
        )


@KINDS.register
class LogisticNewton(Newton, OnASigmoid):
    key, title, places = "logistic-newton", "Logistic: a step of Newton", 2

    def curvature_words(self) -> str:
        return " times p(1 − p)"

    def curvature_slips(self, entry: float) -> list[Slip]:
        return [Slip(4 * entry, "This leaves out p(1 − p). Every p is ½ here, so it is ¼.")]
