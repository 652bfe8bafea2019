"""The weights of linear discriminant analysis, from two means and one covariance."""

import numpy as np

import engine
from gui.board.board import Board
from gui.board.practice.boards import board_of, held_at
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require, require_tidy
from gui.text.practice.writing import added, line, matrix_of, row

# Twelve points with mean 0 and covariance I.
_TURNS = np.arange(12) * np.pi / 6
CLOUD = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) * np.sqrt([[0.5], [3.5]] * 6)
SUBSCRIPTS = "₁₂"


@KINDS.register
class Discriminant(Problem):
    key, title = "lda", "Discriminant analysis (LDA)"
    reveals = frozenset({"lda"})

    def __init__(self, draws: Draws) -> None:
        self.variances = np.array(draws.shuffled((0.5, 2, 4, 5))[:2], dtype=np.float64)
        require(self.variances.max() >= 2 * self.variances.min())  # the clouds are not round
        self.means = draws.numbers(range(-3, 5), 4).reshape(2, 2)
        self.difference, self.middle = self.means[1] - self.means[0], self.means.mean(axis=0)
        require(2.01 < self.difference @ (self.difference / self.variances) < 8.01)  # they overlap
        self.X = np.vstack([mean + CLOUD * np.sqrt(self.variances) for mean in self.means])
        self.y = np.repeat([0.0, 1.0], len(CLOUD))
        model = engine.lda(self.X, self.y)
        self.weights, self.intercept = model.coefficients, model.intercept
        require_tidy(2, *self.weights, self.intercept)

    def statement(self, style: Conventions) -> str:
        return (
            "Two Gaussian classes are equally common, and share one covariance Σ. It has these "
            "variances on its diagonal, and 0 elsewhere.\n"
            f"Find LDA's score for class {style.positive}, w₁x₁\u00a0+\u00a0w₂x₂\u00a0+\u00a0b."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        means = zip(style.notation.labels, self.means, strict=True)
        return [
            ["", "x₁", "x₂"],
            *(row(f"Mean of class {label}", mean) for label, mean in means),
            row("Variance", self.variances),
        ]

    def parts(self, style: Conventions) -> list[Part]:
        b, middle = self.intercept, self.middle
        hint = "The score is 0 at the middle m of the two means, so b = −(w₁m₁ + w₂m₂)."
        slips = [
            Slip(-b, f"The sign is wrong. {hint}"),
            Slip(2 * b, "This uses the sum of the two means. Halve it, to get their middle."),
        ]
        rule = Rule(("weight-0", "weight-1"), lambda *weights: float(-middle @ weights))
        return [
            *(self._weight_part(style, at) for at in (0, 1)),
            Part("intercept", "Intercept b", b, hint, slips, rule),
        ]

    def _weight_part(self, style: Conventions, at: int) -> Part:
        gap, variance, weight = self.difference[at], self.variances[at], self.weights[at]
        subtract = f"the mean of class {style.positive} minus that of class {style.negative}"
        slips = [
            Slip(
                gap,
                "This is the difference of the means. The weights lie along it only for round "
                "clouds. Divide by the variance.",
            ),
            Slip(-weight, f"The sign is wrong. Take {subtract}."),
            Slip(gap * variance, "This multiplies by Σ. Use its inverse: divide by the variance."),
            Slip(gap / variance**0.5, "This divides by the standard deviation, not the variance."),
        ]
        hint = f"For x{SUBSCRIPTS[at]}, take {subtract}, and divide by the variance."
        return Part(f"weight-{at}", f"Weight w{SUBSCRIPTS[at]}", weight, hint, slips)

    def formulas(self, style: Conventions) -> list[Equation]:
        weights, middle, intercept = self._symbols(style)
        return [
            line("The weights, from the class means μ", weights),
            line("The middle of the means", middle),
            line("The score is 0 there", intercept),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        weights, middle, intercept = self._symbols(style)
        low, high = map(matrix_of, self.means)
        products = added(zip(self.weights, self.middle, strict=True))
        return [
            line("1. The difference of the means", high, "−", low, "=", matrix_of(self.difference)),
            line(
                "2. The weights",
                *(weights, "=", matrix_of(np.diag(1 / self.variances)), matrix_of(self.difference)),
                *("=", matrix_of(self.weights)),
            ),
            line("3. The middle of the means", middle, "=", matrix_of(self.middle)),
            line("4. The score is 0 there", intercept, "=", f"−({products})", "=", self.intercept),
        ]

    def board(self) -> Board:
        return held_at(
            board_of(self.X, self.y, "logistic"), np.append(self.weights, self.intercept)
        )

    @staticmethod
    def _symbols(style: Conventions) -> tuple[Symbols, ...]:
        low, high = (r"\mu_-", r"\mu_+") if style.notation.signed else (r"\mu_0", r"\mu_1")
        latex = rf"w=\Sigma^{{-1}}({high}-{low})", rf"m=\frac{{{low}+{high}}}{{2}}", "b={-}w'm"
        return tuple(map(style.tex, latex))
