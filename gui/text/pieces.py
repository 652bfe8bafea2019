"""What an equation is made of, and how each part is written in LaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.numerals import number
from engine.types import Floats

_LATEX = str.maketrans(
    {"−": "-", "∞": r"\infty", "⋮": r"\vdots", "⋯": r"\cdots", "⋱": r"\ddots", "·": r"\cdot"}
    | {"θ": r"\theta", "β": r"\beta"}
)
_SYMBOLS_IN_TEXT = {"θ": r"\theta", "β": r"\beta", "∂": r"\partial", "ŷ": r"\hat y", "⋮": r"\vdots"}
_SUBSCRIPT = re.compile("[₀-₉]+")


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


@dataclass(frozen=True)
class System:
    """Equations one above another, with their terms and signs in columns."""

    cells: tuple[tuple[str, ...], ...]

    @property
    def latex(self) -> str:
        rows = r" \\ ".join(" & ".join(map(_latex, row)) for row in self.cells)
        columns = "rc" * (len(self.cells[0]) // 2) + "r"
        return rf"\begin{{array}}{{{columns}}} {rows} \end{{array}}"


Piece = Symbols | Plain | Ratio | Matrix | System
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
    rows: Sequence[int | None],
    columns: Sequence[int | None],
) -> Matrix:
    """A vector stands as a column. `digits` is for all, or for each row. None lists the dots."""
    least = np.broadcast_to(digits, len(values)).tolist()
    grid = np.reshape(values, (len(values), -1))

    def cell(row: int | None, column: int | None) -> str:
        if row is None:
            return "⋱" if column is None else "⋮"
        return "⋯" if column is None else number(float(grid[row, column]), least=least[row])

    return Matrix(tuple(tuple(cell(r, c) for c in columns) for r in rows))


def as_latex(notes: str, equations: Sequence[Equation]) -> str:
    """Words go in comments, where no name of a column can upset LaTeX."""
    lines = [r"% Needs \usepackage{amsmath}", latex_comment(notes)]
    for equation in equations:
        body = " ".join(piece.latex for piece in equation.pieces)
        lines += [latex_comment(equation.caption), rf"\[ {body} \]"]
    return "\n".join(lines) + "\n"


def latex_comment(text: str) -> str:
    return "% " + " ".join("".join(c if c.isprintable() else " " for c in text).split())


def latex_symbols(text: str) -> str:
    """Put the Working's own symbols in maths mode, in LaTeX that is otherwise text."""
    text = text.translate({ord(sign): f"${latex}$" for sign, latex in _SYMBOLS_IN_TEXT.items()})
    return _SUBSCRIPT.sub(lambda found: f"${_subscript(found)}$", text).replace("$$", "")


def _subscript(found: re.Match[str]) -> str:
    return f"_{{{unicodedata.normalize('NFKC', found[0])}}}"


def _latex(text: str) -> str:
    if text == "undefined":
        return r"\text{undefined}"
    powered = re.sub(
        r"×10(\S+)",
        lambda power: rf" \times 10^{{{unicodedata.normalize('NFKC', power[1])}}}",
        text,
    )
    return _SUBSCRIPT.sub(_subscript, powered).translate(_LATEX)
