"""One step of gradient descent or of Newton's method, for each model."""

import numpy as np

from gui.board.practice.marking import Part, Slip
from gui.text.practice.conventions import Conventions
from gui.text.practice.kinds.descent import Descent
from gui.text.practice.kinds.newton import Newton
from gui.text.practice.kinds.step import OnALine, OnASigmoid
from gui.text.practice.problem import KINDS
from gui.text.practice.slips import LOG_OF_ONE_PLUS_E, base_ten, wrong_factors
from gui.text.practice.writing import (
    squares,
)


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
