"""Reading the summary of a linear fit."""

import math

import numpy as np

import engine
from gui.board.board import Board
from gui.board.practice.boards import board_of
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require, require_tidy
from gui.text.practice.writing import line, numeral, over, row

T = Symbols(r"t=\frac{\text{coefficient}}{\text{standard error}}")
R_SQUARED = Symbols(r"R^2=1-\frac{\text{RSS}}{\text{TSS}}")
NOISE = Symbols(r"s=\sqrt{\text{RSS}/(n-2)}")


@KINDS.register
class ReadingASummary(Problem):
    key, title, gives_fit = "summary", "Reading a summary", True
    reveals = frozenset({"residuals", "confidence-band"})

    def __init__(self, draws: Draws) -> None:
        self.n, self.noise = draws.one_of((10, 12, 14, 17, 22)), draws.one_of((2, 3, 4, 5))
        spread = draws.one_of((5, 10, 20))  # √Σ(x − x̄)²
        self.slope = draws.one_of(range(-25, 26)) / 10
        self.error, self.t = self.noise / spread, self.slope * spread / self.noise
        require(1 <= abs(self.t) <= 8)
        require_tidy(1, self.t)
        self.rss = (self.n - 2) * self.noise**2
        self.tss = self.rss + (self.slope * spread) ** 2
        require_tidy(0, self.tss)
        # The fit has just these numbers if x and the residuals are centred and at right angles.
        x, residuals = (each - each.mean() for each in (draws.bell(self.n), draws.bell(self.n)))
        residuals -= x * (x @ residuals) / (x @ x)
        self.x = x * spread / np.linalg.norm(x) + spread / 2
        residuals *= math.sqrt(self.rss) / np.linalg.norm(residuals)
        self.y = self.slope * self.x + draws.one_of(range(2, 15)) + residuals
        summary = engine.summarise(engine.fit(self.x, self.y), self.x, self.y)
        slope, intercept = summary.table
        assert slope.interval and intercept.estimate and intercept.standard_error
        self.intercept = round(intercept.estimate, 2), round(intercept.standard_error, 2)
        self.critical = round((slope.interval[1] - self.slope) / self.error, 2)
        self.reach = self.critical * self.error

    def statement(self, style: Conventions) -> str:
        return (
            f"A line was fitted to n = {self.n} points. The residual sum of squares is "
            f"RSS = {numeral(self.rss)}, and the total sum of squares is TSS = {numeral(self.tss)}."
            f"\nFor the slope's 95% interval, use the critical value {numeral(self.critical)}."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        rows = row("x", (self.slope, self.error)), row("intercept", self.intercept)
        return [["", "Coefficient", "Std. error"], *(rows[at] for at in style.order())]

    def parts(self, style: Conventions) -> list[Part]:
        n, rss, tss = self.n, self.rss, self.tss
        return [
            Part(
                "t",
                "t of the slope",
                self.t,
                "Divide the coefficient of x by its standard error.",
                [
                    Slip(1 / self.t, "This is upside down. The standard error goes underneath."),
                    Slip(
                        self.intercept[0] / self.intercept[1],
                        "This is from the intercept's row. The slope is in the row for x.",
                    ),
                ],
            ),
            self._end_part("lower", -1),
            self._end_part("upper", 1),
            Part(
                "r-squared",
                "R²",
                1 - rss / tss,
                "R² is the share of TSS that the line explains: 1 − RSS / TSS.",
                [
                    Slip(rss / tss, "This is the share that is not explained. Subtract it from 1."),
                    Slip(tss / rss - 1, "This divides by RSS. Divide the explained part by TSS."),
                ],
                is_share=True,
            ),
            Part(
                "freedom",
                "Degrees of freedom",
                n - 2,
                "Take the number of points, less one for each parameter.",
                [
                    Slip(n, "This is the number of points. Subtract one for each parameter."),
                    Slip(n - 1, "The intercept is a parameter too, so there are two."),
                ],
            ),
            Part(
                "noise",
                "Residual std. error s",
                self.noise,
                "Divide RSS by the degrees of freedom, and take the square root.",
                [
                    Slip(self.noise**2, "This is s². Take its square root."),
                    Slip(math.sqrt(rss / n), "This divides by n, which gives the RMSE. Use n − 2."),
                    Slip(math.sqrt(rss / (n - 1)), "This divides by n − 1. A line needs n − 2."),
                ],
                Rule(("freedom",), lambda freedom: math.sqrt(rss / freedom)),
            ),
        ]

    def _end_part(self, end: str, sign: int) -> Part:
        hint = f"Take the coefficient {'+' if sign > 0 else '−'} critical value × standard error."
        slips = [
            Slip(self.slope + sign * self.error, f"This goes only one standard error. {hint}"),
            Slip(self.slope + sign * self.critical, f"This leaves out the standard error. {hint}"),
            Slip(self.slope - sign * self.reach, f"This is the other end. {hint}"),
        ]
        return Part(end, f"Interval, {end} end", self.slope + sign * self.reach, hint, slips)

    def formulas(self, style: Conventions) -> list[Equation]:
        return [
            line("How far a coefficient is from 0", T),
            line("Its 95% interval", "coefficient ± critical value × standard error"),
            line("The share that the line explains", R_SQUARED),
            line("A line leaves n − 2 degrees of freedom", NOISE),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        slope, reach, freedom = self.slope, self.reach, self.n - 2
        verdict = "does not include 0" if abs(slope) > reach else "includes 0"
        interval = f"{numeral(slope)} ± {numeral(self.critical)} × {numeral(self.error)}"
        return [
            line("1. From the row for x", T, "=", over(slope, self.error), "=", self.t),
            line(
                f"2. The slope's 95% interval, which {verdict}",
                *(interval, "=", f"{numeral(slope - reach)} to {numeral(slope + reach)}"),
            ),
            line(
                "3. The share that the line explains",
                *(R_SQUARED, "=", "1 −", over(self.rss, self.tss), "=", 1 - self.rss / self.tss),
            ),
            line("4. The degrees of freedom", Symbols("n-2"), "=", f"{self.n} − 2", "=", freedom),
            line(
                "5. The residual standard error",
                *(NOISE, "=", f"√({numeral(self.rss)}/{freedom})", "=", self.noise),
            ),
        ]

    def board(self) -> Board:
        return board_of(self.x, self.y, "linear")
