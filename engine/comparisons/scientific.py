"""Positive numbers known by their logarithms, which may be far outside the range of a float."""

import math
from dataclasses import dataclass
from typing import Self

from engine.numerals import DIGITS, number, superscript

_LARGEST_SURE_POWER = 10**12  # past this, a float's logarithm no longer fixes the mantissa


@dataclass(frozen=True, slots=True)
class Scientific:
    """mantissa × 10^power, with the mantissa from 1 up to 10."""

    mantissa: float
    power: int

    @classmethod
    def from_log(cls, natural_log: float) -> Self:
        power, fraction = divmod(natural_log / math.log(10), 1.0)
        return cls(10 ** (fraction % 1.0), int(power + fraction // 1.0))

    def __str__(self) -> str:
        """Such as 0.04512, 148.4 or 3.72×10⁻⁴⁴."""
        if abs(self.power) < 300:
            return number(self.mantissa * 10.0**self.power)
        if abs(self.power) > _LARGEST_SURE_POWER:
            size = self.from_log(math.log(abs(self.power)))
            return f"10^({'−' if self.power < 0 else ''}{size})"
        digits, _, carry = f"{self.mantissa:.{DIGITS - 1}e}".partition("e")
        return f"{number(float(digits))}×10{superscript(self.power + int(carry))}"
