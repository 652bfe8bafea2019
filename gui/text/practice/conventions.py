"""The user's notation and loss scale, and how a problem is written in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.models.loss_scale import MEAN, LossScale, scale_of
from engine.models.model import Formulas, Loss
from engine.types import Floats
from gui.board.board import Board
from gui.board.notation import Notation, subscript
from gui.text.pieces import Matrix, Piece, Ratio, Symbols
from gui.text.practice.writing import matrix_of, numeral


@dataclass(frozen=True)
class Conventions:
    """Arrays that are given to it have the intercept last, as in the engine."""

    notation: Notation = Notation.THETA
    scale: LossScale = MEAN

    @classmethod
    def of(cls, board: Board) -> Self:
        return cls(board.display.notation, scale_of(board.settings))

    @property
    def symbol(self) -> str:
        return self.notation.symbol

    @property
    def negative(self) -> str:
        return self.notation.labels[0]

    @property
    def positive(self) -> str:
        return self.notation.labels[1]

    def order(self, size: int = 2) -> list[int]:
        return self.notation.order(size, intercept=True)

    def name(self, index: int, size: int = 2) -> str:
        return self.notation.parameter(index, size, intercept=True)

    def score(self, features: int = 1) -> str:
        """Such as θ₁x + θ₂."""
        terms = ["x"] if features == 1 else [f"x{subscript(at + 1)}" for at in range(features)]
        named = [self.name(at, features + 1) + term for at, term in enumerate([*terms, ""])]
        return " + ".join(named[at] for at in self.order(features + 1)).replace(" ", "\u00a0")

    def values(self, parameters: Floats) -> str:
        """Such as θ₁ = 2, θ₂ = −1."""
        size = len(parameters)
        return ", ".join(
            f"{self.name(at, size)} = {numeral(parameters[at])}" for at in self.order(size)
        )

    def products(self, parameters: Floats, x: Sequence[float]) -> list[tuple[float, ...]]:
        """The terms of a score, for `writing.added`."""
        terms = [*zip(parameters[:-1], x, strict=True), (parameters[-1],)]
        return [terms[at] for at in self.order(len(terms))]

    def labels(self, classes: Floats) -> list[str]:
        return [self.notation.labels[int(each)] for each in classes]

    def matrix(self, values: Floats, inverted: bool = False) -> Matrix:
        """A vector or a square matrix, with an entry for each parameter."""
        order = self.order(len(values))
        return matrix_of(values[np.ix_(*[order] * values.ndim)], inverted)

    def design(self, x: Floats) -> Floats:
        """X, with its columns in the notation's order."""
        return np.column_stack([x, np.ones(len(x))])[:, self.order()]

    def latex(self, template: str) -> str:
        """As in the engine's formulas, @ is the parameter vector and ' a transpose."""
        latex = template.replace("@", f"{{{self.notation.latex}}}").replace("#", "n")
        return latex.replace("'", r"^{\top}")

    def tex(self, template: str) -> Symbols:
        return Symbols(self.latex(template))

    def formulas(self, loss: type[Loss]) -> Formulas:
        """L, ∇L and H."""
        mean = (self.notation.signed and loss.signed_latex) or loss.latex
        return Formulas(*(self.latex(self.scale.latex(each)) for each in mean))

    def fraction(self, top: int, rows: int) -> list[Piece | str]:
        """What stands in front of a sum whose mean has top / rows; nothing, if that is 1."""
        top, bottom = self.scale.fraction(top, rows)
        return [Ratio(str(top), str(bottom))] if bottom > 1 else [str(top)] * (top > 1)

    def fraction_text(self, top: int) -> str:
        """The same in symbols, such as 2/n."""
        top, bottom = self.scale.fraction(top, 1)
        if self.scale.is_summed:
            return str(top)
        return f"{top}/n" if bottom == 1 else f"{top}/({bottom}n)"
