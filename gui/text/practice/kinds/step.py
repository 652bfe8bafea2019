"""What the problems about one step of a solver share, for each model."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from engine.models.model import MODELS
from engine.types import Floats
from gui.board.board import Board
from gui.board.practice.boards import board_of
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import Problem, require
from gui.text.practice.slips import swapped
from gui.text.practice.writing import (
    line,
    matrix_of,
    over,
    row,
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
