"""The least-squares line, from the normal equations."""

import numpy as np

from gui.board.board import Board
from gui.board.practice.boards import board_of
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import GAP, Equation, Matrix, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require, require_tidy
from gui.text.practice.slips import swapped
from gui.text.practice.writing import INVERSE, added, inverse_of, line, row, squares, total

SUMS = ("xx", "x", "xy", "y")
LOST_SIGN = (
    "The sign is wrong. A zero gradient is 2(XᵀX{0} − Xᵀy) = 0, so XᵀX{0} = Xᵀy, with no minus."
)


def _solved(n: int, xx: float, x: float, xy: float, y: float) -> tuple[float, float]:
    determinant = n * xx - x * x
    return (n * xy - x * y) / determinant, (xx * y - x * xy) / determinant


@KINDS.register
class NormalEquations(Problem):
    key, title = "normal-equations", "The normal equations"
    reveals = frozenset({"residuals"})

    def __init__(self, draws: Draws) -> None:
        self.n = draws.one_of((3, 4, 4))
        self.x = x = draws.rising(range(-2, 6), self.n)
        trend = draws.one_of((-2, -1, 1, 2)) * x + draws.one_of(range(-2, 6))
        self.y = y = trend + draws.numbers(range(-2, 3), self.n)
        self.sums = float(x @ x), float(x.sum()), float(x @ y), float(y.sum())
        self.theta = np.array(_solved(self.n, *self.sums))
        require_tidy(1, *self.theta)
        require(np.abs(y).max() < 10 and not np.allclose(y, self.theta[0] * x + self.theta[1]))

    def statement(self, style: Conventions) -> str:
        return (
            f"Find the least-squares line ŷ = {style.score()} for these points.\n"
            "First find the sums (Σ), then solve the normal equations."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        return [row("x", self.x), row("y", self.y)]

    def parts(self, style: Conventions) -> list[Part]:
        (xx, x, xy, y), n = self.sums, self.n
        negative_squares = Slip(
            float(self.x @ np.abs(self.x)), "A negative x has a positive square."
        )

        def mean(whole: float) -> Slip:
            return Slip(whole / n, "This is the mean. The normal equations take the sum.")

        squared_sum = Slip(x * x, "This is (Σx)². Square each x first, and then add.")
        product = Slip(x * y, "This is Σx · Σy. Multiply each x by its own y, and then add.")
        return [
            Part("x", "Σx", x, "Add the values of x, with their signs.", [mean(x)]),
            Part("y", "Σy", y, "Add the values of y, with their signs.", [mean(y)]),
            Part(
                "xx",
                "Σx²",
                xx,
                "Square each x, and then add.",
                [squared_sum, mean(xx), *[negative_squares] * bool(self.x.min() < 0)],
            ),
            Part("xy", "Σxy", xy, "Multiply each x by its y, and then add.", [product, mean(xy)]),
            *(self._parameter(style, at) for at in style.order()),
        ]

    def _parameter(self, style: Conventions, at: int) -> Part:
        (xx, x, xy, y), n, value = self.sums, self.n, self.theta[at]
        determinant = n * xx - x * x
        slope, intercept = style.name(0), style.name(1)
        own = (
            Slip(xy / xx, "This is Σxy / Σx², the slope of a line with no intercept."),
            Slip(y / n, "This is the mean of y. The intercept is the line's height at x = 0."),
        )
        slips = [
            Slip(-value, LOST_SIGN.format(style.symbol)),
            swapped(style, self.theta[1 - at]),
            own[at],
            Slip(value * determinant, "This is not yet divided by the determinant of XᵀX."),
            Slip(
                ((n * xy + x * y), (xx * y + x * xy))[at] / determinant,
                "A minus sign is lost. In the inverse of XᵀX, both Σx entries change sign.",
            ),
        ]
        hint = (
            f"Solve these together: (Σx²){slope} + (Σx){intercept} = Σxy, "
            f"and (Σx){slope} + n{intercept} = Σy."
        )
        rule = Rule(SUMS, lambda *sums: _solved(n, *sums)[at])
        key = ("slope", "intercept")[at]
        return Part(key, f"{key.capitalize()} {style.name(at)}", value, hint, slips, rule)

    def formulas(self, style: Conventions) -> list[Equation]:
        order, gram, moments = style.order(), (("Σx²", "Σx"), ("Σx", "n")), ("Σxy", "Σy")
        return [
            line(
                "The normal equations, for n points",
                style.tex("X'X@=X'y"),
                GAP,
                Matrix(tuple(tuple(gram[i][j] for j in order) for i in order)),
                Matrix(tuple((style.name(at),) for at in order)),
                "=",
                Matrix(tuple((moments[at],) for at in order)),
            ),
            line("Their solution", style.tex("@=(X'X)^{-1}X'y")),
            INVERSE,
        ]

    def working(self, style: Conventions) -> list[Equation]:
        (xx, x, xy, y), order = self.sums, style.order()
        gram, moments = np.array([[xx, x], [x, self.n]]), np.array([xy, y])
        names = Matrix(tuple((style.name(at),) for at in order))
        return [
            line("1. Add x", Symbols(r"\Sigma x"), "=", total(self.x), "=", x),
            line("2. Add y", Symbols(r"\Sigma y"), "=", total(self.y), "=", y),
            line("3. Add the squares", Symbols(r"\Sigma x^2"), "=", squares(self.x), "=", xx),
            line(
                "4. Add the products",
                *(Symbols(r"\Sigma xy"), "=", added(zip(self.x, self.y, strict=True)), "=", xy),
            ),
            line(
                f"5. The normal equations XᵀX{style.symbol} = Xᵀy, with n = {self.n}",
                *(style.matrix(gram), names, "=", style.matrix(moments)),
            ),
            line(
                "6. Multiply by the inverse of XᵀX",
                *(names, "=", *inverse_of(gram[np.ix_(order, order)]), style.matrix(moments)),
                *("=", style.matrix(self.theta)),
            ),
        ]

    def board(self) -> Board:
        return board_of(self.x, self.y, "linear")
