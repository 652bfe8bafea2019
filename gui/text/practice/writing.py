"""Numbers, sums and lines of working, as a problem writes them."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from engine.numerals import DIGITS, number
from engine.types import Floats
from gui.text.pieces import Equation, Matrix, Piece, Plain, Ratio
from gui.text.rounding import Rounded, enough_digits


def numeral(value: float) -> str:
    return number(round(float(value), 9))


def factor(value: float) -> str:
    """In brackets if it is negative, for use after another sign."""
    text = numeral(value)
    return f"({text})" if text.startswith("−") else text


def added(terms: Iterable[Sequence[float]]) -> str:
    """A sum of products, such as 2 × (−1) + 3."""
    return " + ".join(" × ".join(map(factor, term)) for term in terms)


def total(values: Iterable[float]) -> str:
    return added((value,) for value in values)


def squares(values: Iterable[float]) -> str:
    return " + ".join(f"{factor(value)}²" for value in values)


def operands(result: Callable[..., float], *values: float) -> list[str]:
    """With the digits from which a calculator gives the result as it is written."""
    rounded = [Rounded(float(value), DIGITS) for value in values]
    found = enough_digits(rounded, lambda *shown: numeral(result(*shown)), numeral(result(*values)))
    return list(map(str, found))


def over(top: float | str, bottom: float | str) -> Ratio:
    return Ratio(*(each if isinstance(each, str) else numeral(each) for each in (top, bottom)))


def matrix_of(values: Floats, inverted: bool = False) -> Matrix:
    """A vector stands as a column."""
    rows = np.reshape(values, (len(values), -1))
    return Matrix(tuple(tuple(map(numeral, row)) for row in rows), inverted)


def inverse_of(shown: Floats) -> list[Piece]:
    """A 2 × 2 inverse, as it is found by hand."""
    (a, b), (c, d) = shown
    determinant = f"{added([(a, d)])} − {added([(b, c)])}"
    return [over(1, determinant), matrix_of(np.array([[d, -b], [-c, a]]))]


def line(caption: str, *parts: Piece | str | float) -> Equation:
    def piece(part: Piece | str | float) -> Piece:
        if isinstance(part, Piece):
            return part
        return Plain(part if isinstance(part, str) else numeral(part))

    return Equation(caption, "", tuple(map(piece, parts)))


def row(heading: str, values: Iterable[float]) -> list[str]:
    return [heading, *map(numeral, values)]


INVERSE = line(
    "The inverse of a 2 × 2 matrix",
    *(Matrix((("a", "b"), ("c", "d")), inverted=True), "="),
    *(over(1, "ad − bc"), Matrix((("d", "−b"), ("−c", "a")))),
)
