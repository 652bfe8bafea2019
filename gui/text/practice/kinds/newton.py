"""One step of Newton's method."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from engine.types import Floats
from gui.board.board import Board
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import GAP, Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.kinds.step import Step
from gui.text.practice.problem import require_tidy
from gui.text.practice.slips import wrong_factors
from gui.text.practice.writing import (
    INVERSE,
    inverse_of,
    line,
    numeral,
    over,
    squares,
    total,
)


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
