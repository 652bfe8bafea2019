"""Numbers and tables for a console or a program: plain digits, in aligned columns."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.numerals import digits_for


def finite(values: ArrayLike | None) -> Any:
    """A number, or lists of them, as JSON can hold it. An undefined number is None."""
    numbers = np.asarray(values, dtype=np.float64)
    return np.where(np.isfinite(numbers), numbers, None).tolist()  # type: ignore[call-overload]


def plain_number(value: float | None, spread: float = math.inf, least: int = 6) -> str:
    """In a form that can be pasted into a program or a spreadsheet."""
    if value is None or not math.isfinite(value):
        return "undefined"
    return f"{value:.{digits_for(value, spread, least)}g}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows]


def paragraphs(parts: Sequence[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines)
