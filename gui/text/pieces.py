"""What an equation is made of, and how each part is written in LaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.numerals import number
from engine.solvers.working_digits import shown
from engine.types import Floats

_LATEX = str.maketrans(
    {"−": "-", "∞": r"\infty", "⋮": r"\vdots", "⋯": r"\cdots", "⋱": r"\ddots", "·": r"\cdot"}
)


@dataclass(frozen=True)
class Symbols:
    """Typeset, which is slow: it must hold nothing that depends on the data."""

    latex: str


@dataclass(frozen=True)
class Plain:
    """A number or an operator."""

    text: str

    @property
    def latex(self) -> str:
        return _latex(self.text)


@dataclass(frozen=True)
class Ratio:
    top: str
    bottom: str

    @property
    def latex(self) -> str:
        return rf"\frac{{{self.top}}}{{{self.bottom}}}"


@dataclass(frozen=True)
class Matrix:
    cells: tuple[tuple[str, ...], ...]
    inverted: bool = False

    @property
    def latex(self) -> str:
        rows = r" \\ ".join(" & ".join(map(_latex, row)) for row in self.cells)
        return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}" + "^{-1}" * self.inverted


Piece = Symbols | Plain | Ratio | Matrix
EQUALS = Plain("=")
GAP = Symbols(r"\quad")


@dataclass(frozen=True)
class Equation:
    caption: str
    hint: str
    pieces: tuple[Piece, ...]
    current: bool = False  # the stage that the playhead is on


def matrix(
    values: Floats,
    digits: int | Sequence[int],
    rows: Sequence[int | None] | None = None,
) -> Matrix:
    """A vector stands as a column. It may have a least number of digits for each row."""
    least = np.broadcast_to(digits, len(values)).tolist()
    grid = np.reshape(values, (len(values), -1))

    def cell(row: int | None, column: int | None) -> str:
        if row is None:
            return "⋱" if column is None else "⋮"
        return "⋯" if column is None else number(float(grid[row, column]), least=least[row])

    columns = shown(grid.shape[1])
    return Matrix(tuple(tuple(cell(r, c) for c in columns) for r in rows or shown(len(grid))))


def as_latex(notes: str, equations: Sequence[Equation]) -> str:
    """Words go in comments, where no name of a column can upset LaTeX."""
    lines = [r"% Needs \usepackage{amsmath}", _comment(notes)]
    for equation in equations:
        body = " ".join(piece.latex for piece in equation.pieces)
        lines += [_comment(equation.caption), rf"\[ {body} \]"]
    return "\n".join(lines) + "\n"


def _comment(text: str) -> str:
    return "% " + " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _latex(text: str) -> str:
    if text == "undefined":
        return r"\text{undefined}"
    powered = re.sub(
        "×10(.+)", lambda power: rf" \times 10^{{{unicodedata.normalize('NFKC', power[1])}}}", text
    )
    return powered.translate(_LATEX)
