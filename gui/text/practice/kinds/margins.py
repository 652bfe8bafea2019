"""Two points' margins, their losses, and a distance to the boundary."""

import math

import numpy as np

from engine import Predictor
from engine.models.logistic import LogLoss, sigmoid
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.practice.boards import board_of, held_at
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import GAP, Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require
from gui.text.practice.slips import LOG_OF_ONE_PLUS_E, base_ten, wrong_factors
from gui.text.practice.writing import added, factor, line, numeral, operands, over, row, squares

NAMES = "AB"
WEIGHTS = ((3, 4), (1.5, 2), (0.3, 0.4), (1.2, 1.6), (1.2, 0.5))  # each has a tidy length
LOSS, DISTANCE = Symbols(r"\log(1+e^{-z})"), Symbols(r"\frac{z}{\|w\|}")


def _loss(margin: float) -> float:
    return float(LogLoss.curve(np.array(margin)))


@KINDS.register
class Margins(Problem):
    key, title, has_loss = "margins", "Margins and the log loss", True
    reveals = frozenset({Shown.PERPENDICULARS, "mistakes"})

    def __init__(self, draws: Draws) -> None:
        weights = np.array(draws.shuffled(draws.one_of(WEIGHTS))) * draws.numbers((-1, 1), 2)
        self.theta = np.append(weights, draws.one_of((-3, -2, -1, 1, 2, 3)))
        self.X = draws.numbers(range(-3, 5), 4).reshape(2, 2)
        self.y = np.array(draws.shuffled((0.0, 1.0)))
        self.scores = np.round(
            Predictor.from_parameters("logistic", self.theta, 2).score(self.X), 9
        )
        require(np.abs(self.scores).max() <= 3 and (self.X[0] != self.X[1]).any())
        require(draws.one_of(range(8)) == 0 or not self.scores[1])  # more with a margin of 0
        self.margins = (2 * self.y - 1) * self.scores
        self.losses, self.length = LogLoss.curve(self.margins), math.hypot(*weights)

    def statement(self, style: Conventions) -> str:
        return (
            f"A logistic model has the score f = {style.score(2)}, with "
            f"{style.values(self.theta)}.\n"
            f"The loss L is {style.scale.plainly} of the two points' log losses."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        columns = row("x₁", self.X[:, 0]), row("x₂", self.X[:, 1]), ["y", *style.labels(self.y)]
        return [list(cells) for cells in zip(["", *NAMES], *columns, strict=True)]

    def parts(self, style: Conventions) -> list[Part]:
        z, scale, whole = self.margins[0], style.scale.factor(2) / 2, self.losses.sum()
        weights = f"{style.name(0, 3)} and {style.name(1, 3)}"
        return [
            *(self._margin_part(style, at) for at in (0, 1)),
            *(self._loss_part(at) for at in (0, 1)),
            Part(
                "loss",
                "Loss L",
                scale * whole,
                f"Take {style.scale.plainly} of the two losses.",
                wrong_factors(style, whole, 1, 2, "L"),
                Rule(("loss-0", "loss-1"), lambda first, second: scale * (first + second)),
            ),
            Part(
                "distance",
                "A's signed distance",
                z / self.length,
                f"Divide A's margin by ‖w‖, the length of the weights {weights}.",
                [
                    Slip(-z / self.length, "The sign is wrong. It is the sign of the margin."),
                    Slip(z, "This is the margin. Divide it by the length of the weights, ‖w‖."),
                    Slip(z / self.length**2, "This divides by ‖w‖². Take the square root first."),
                    Slip(
                        z / math.hypot(*self.theta),
                        f"This has the intercept in ‖w‖. Use only {weights}.",
                    ),
                ],
                Rule(("margin-0",), lambda margin: margin / self.length),
            ),
        ]

    def _margin_part(self, style: Conventions, at: int) -> Part:
        z, sign = self.margins[at], 2 * self.y[at] - 1
        rule = f"The margin is f for class {style.positive}, and −f for class {style.negative}."
        slips = [Slip(z - sign * self.theta[2], "This leaves the intercept out of the score.")]
        if z:
            slips.append(Slip(-z, f"The sign is wrong. {rule}"))
        if z and sign < 0 and not style.notation.signed:
            slips.append(Slip(0, f"This multiplies the score by the label 0. {rule}"))
        hint = f"First find the score f. {rule}"
        return Part(f"margin-{at}", f"Margin z of {NAMES[at]}", z, hint, slips)

    def _loss_part(self, at: int) -> Part:
        z, loss = self.margins[at], self.losses[at]
        slips = [
            base_ten(loss),
            Slip(1 + math.exp(-z), "This is 1 + exp(−z). Now take its logarithm."),
            Slip(-loss, "The sign is wrong. A loss is minus the log of a probability."),
            Slip(float(sigmoid(z)), "This is the probability of the label. Take minus its log."),
            Slip(_loss(-z), "This has exp(z) in place of exp(−z).") if z else LOG_OF_ONE_PLUS_E,
        ]
        hint = "A point's loss is log(1 + exp(−z)), with the natural logarithm."
        rule = Rule((f"margin-{at}",), _loss)
        return Part(f"loss-{at}", f"Log loss of {NAMES[at]}", loss, hint, slips, rule)

    def formulas(self, style: Conventions) -> list[Equation]:
        length = style.tex(r"\|w\|=\sqrt{@_1^2+@_2^2}")
        return [
            line("The margin is positive on the point's own side", self._margin(style)),
            line("A point's loss, with the natural log", LOSS),
            line("The signed distance to the boundary", DISTANCE, GAP, length),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        z, scale = self.margins, style.scale.factor(2) / 2
        written = operands(lambda *losses: scale * sum(losses), *self.losses)
        margins = [
            line(
                f"The score and the margin of {name}",
                *(Symbols("f"), "=", added(style.products(self.theta, list(x))), "=", f, GAP),
                *(
                    self._margin(style),
                    "=",
                    f"{factor(2 * y - 1)} × {factor(f)}",
                    "=",
                    (2 * y - 1) * f,
                ),
            )
            for name, x, y, f in zip(NAMES, self.X, self.y, self.scores, strict=True)
        ]
        losses = [
            line(f"The loss of {name}", LOSS, "=", f"log(1 + exp({numeral(-margin)}))", "=", loss)
            for name, margin, loss in zip(NAMES, z, written, strict=True)
        ]
        return [
            *margins,
            *losses,
            line(
                "The loss of both",
                *(Symbols("L"), "=", *style.fraction(1, 2), f"({' + '.join(written)})"),
                *("=", scale * self.losses.sum()),
            ),
            line(
                "A's signed distance to the boundary",
                *(DISTANCE, "=", over(z[0], f"√({squares(self.theta[:2])})")),
                *("=", over(z[0], self.length), "=", z[0] / self.length),
            ),
        ]

    def board(self) -> Board:
        feet = self.X - np.outer(self.scores, self.theta[:2]) / self.length**2
        return held_at(board_of(self.X, self.y, "logistic", *feet.T), self.theta)

    @staticmethod
    def _margin(style: Conventions) -> Symbols:
        return Symbols(r"z=y\,f" if style.notation.signed else r"z=(2y-1)\,f")
