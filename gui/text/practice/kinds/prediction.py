"""A line's prediction, a residual and the loss."""

import numpy as np

from engine import Predictor
from gui.board.board import Board
from gui.board.practice.boards import board_of, held_at
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import GAP, Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require, require_tidy
from gui.text.practice.slips import wrong_factors
from gui.text.practice.writing import added, factor, line, numeral, row, squares

ROWS = 3


@KINDS.register
class Prediction(Problem):
    key, title, has_loss = "prediction", "A prediction and its loss", True
    reveals = frozenset({"residuals"})

    def __init__(self, draws: Draws) -> None:
        slope = draws.one_of((-3, -2, -1, -0.5, 0.5, 1.5, 2, 3))
        self.theta = np.array([slope, draws.one_of(range(-4, 7))], dtype=np.float64)
        self.x = draws.rising(range(-3, 7), ROWS)
        self.asked = draws.one_of(range(ROWS))
        self.residuals = draws.numbers(range(-3, 4), ROWS)
        self.fitted = Predictor.from_parameters("linear", self.theta, 1).predict(self.x)
        self.y = self.fitted + self.residuals
        self.squared = float(self.residuals @ self.residuals)
        require_tidy(0, *self.y)
        require(self.residuals[self.asked])

    def statement(self, style: Conventions) -> str:
        return (
            f"A line predicts ŷ = {style.score()}, with {style.values(self.theta)}.\n"
            f"The loss L is {style.scale.plainly} of the squared residuals of these points."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        return [row("x", self.x), row("y", self.y)]

    def parts(self, style: Conventions) -> list[Part]:
        (slope, intercept), r = self.theta, self.residuals
        x, y, at = self.x[self.asked], self.y[self.asked], self.asked
        scale, weight, constant = style.scale.factor(ROWS) / ROWS, style.name(0), style.name(1)
        return [
            Part(
                "prediction",
                f"Prediction ŷ at x = {numeral(x)}",
                self.fitted[at],
                f"Multiply x by {weight}, then add {constant}.",
                [
                    Slip(slope * x, f"This leaves out the intercept. Add {constant}."),
                    Slip(
                        intercept * x + slope,
                        f"The two parameters are swapped. It is {weight} that multiplies x.",
                    ),
                    Slip(y, "This is the point's own y. The prediction comes from the line."),
                ],
            ),
            Part(
                "residual",
                f"Residual at x = {numeral(x)}",
                r[at],
                "A residual is the point's y minus the prediction ŷ.",
                [Slip(-r[at], "The sign is wrong. A residual is y − ŷ, not ŷ − y.")],
                Rule(("prediction",), lambda fitted: y - fitted),
            ),
            Part(
                "loss",
                "Loss L",
                scale * self.squared,
                f"Find all {ROWS} residuals, square each, and take {style.scale.plainly}.",
                [
                    *wrong_factors(style, self.squared, 1, ROWS, "L"),
                    Slip(scale * np.abs(r).sum(), "The residuals are not squared. Square each."),
                    Slip(scale * r.sum() ** 2, "This adds and then squares. Square each first."),
                ],
            ),
        ]

    def formulas(self, style: Conventions) -> list[Equation]:
        return [
            line(
                "The prediction is the line's height at x", Symbols(r"\hat y"), "=", style.score()
            ),
            line("A residual is what the line misses", Symbols(r"r=y-\hat y")),
            line("The loss, over n points", self._loss(style)),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        r, scale = self.residuals, style.scale.factor(ROWS) / ROWS
        points = [
            line(
                f"At x = {numeral(x)}",
                *(
                    Symbols(r"\hat y"),
                    "=",
                    added(style.products(self.theta, [x])),
                    "=",
                    fitted,
                    GAP,
                ),
                *(Symbols(r"r=y-\hat y"), "=", f"{numeral(y)} − {factor(fitted)}", "=", y - fitted),
            )
            for x, y, fitted in zip(self.x, self.y, self.fitted, strict=True)
        ]
        loss = *style.fraction(1, ROWS), f"({squares(r)})", "=", scale * self.squared
        return [*points, line("The loss", self._loss(style), "=", *loss)]

    def board(self) -> Board:
        return held_at(
            board_of(self.x, np.asarray(self.y), "linear", also_y=self.fitted), self.theta
        )

    @staticmethod
    def _loss(style: Conventions) -> Symbols:
        return Symbols("L=" + style.scale.latex(r"\frac{1}{n}\sum r_i^2"))
