"""Rounding the numbers of a calculation so that a calculator gives the result that is shown."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.numerals import DIGITS, number, significant

ALL_DIGITS = 15


class Rounded(NamedTuple):
    value: float
    digits: int

    def __str__(self) -> str:
        return self.like(self.value)

    def like(self, other: float) -> str:
        """Another number, to the same digits."""
        return significant(other, self.digits) if math.isfinite(other) else number(other)

    @property
    def shown(self) -> float:
        """The number that a reader would type."""
        whole = len(f"{abs(self.value):.0f}")  # `significant` keeps up to seven whole digits
        return float(f"{self.value:.{max(self.digits, whole * (whole <= 7))}g}")


def enough_digits(
    numbers: Sequence[Rounded], write: Callable[..., str], result: str
) -> list[Rounded]:
    """With the fewest further digits from which `write(*numbers)` gives the result."""
    for extra in range(ALL_DIGITS - DIGITS):
        tried = [Rounded(value, min(digits + extra, ALL_DIGITS)) for value, digits in numbers]
        if write(*(each.shown for each in tried)) == result:
            return tried
    return list(numbers)
