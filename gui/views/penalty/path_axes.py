"""The axes of the coefficient paths: λ by powers of ten, and weights of very different sizes."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.numerals import significant, superscript
from engine.types import Floats, Span
from gui.views.plotting.axis import Ticks, round_ticks

_ZERO_GAP = 0.12  # of the powers of ten on show, between the least of them and λ = 0
_WIDE = 8  # weights that reach so many times their usual size need a log axis


def _power_text(power: int) -> str:
    return significant(10.0**power, 1) if -2 <= power <= 3 else f"10{superscript(power)}"


@dataclass(frozen=True)
class StrengthAxis:
    """Places are log₁₀ λ, and λ = 0 has a place of its own on the left."""

    low: int
    high: int

    @classmethod
    def round(cls, strengths: Floats) -> Self:
        powers = np.log10(strengths)
        return cls(math.floor(powers.min() + 0.3), math.ceil(powers.max() + 0.05))

    @property
    def zero(self) -> float:
        return self.low - _ZERO_GAP * (self.high - self.low)

    @property
    def span(self) -> Span:
        room = (self.low - self.zero) / 3
        return self.zero - room, self.high + room

    def place(self, strength: float) -> float:
        """One that is beyond the ends is just outside them."""
        if not strength:
            return self.zero
        room = (self.low - self.zero) / 4
        return min(max(math.log10(strength), self.low - room), self.high + room)

    def strength(self, place: float) -> float:
        """To two digits."""
        if place < (self.zero + self.low) / 2:
            return 0.0
        return float(f"{10 ** min(max(place, self.low), self.high):.2g}")

    def __call__(self, span: Span, room: float) -> Ticks:
        least = 0.6 * (span[1] - span[0]) / max(room, 1.0)
        powers = range(self.high, self.low - 1, -math.ceil(least))
        clear = [power for power in reversed(powers) if power - self.zero > 0.9 * least]
        return [(self.zero, "0"), *((power, _power_text(power)) for power in clear)]


@dataclass(frozen=True)
class WeightAxis:
    """Linear or, with a `unit`, linear near 0 and logarithmic beyond about that size."""

    unit: float = 0.0

    @classmethod
    def suited_to(cls, weights: Floats, usual: float) -> Self:
        """`usual` is the least weight with which one term would account for the whole fit."""
        is_wide = 1e-300 < usual < np.abs(weights).max() / _WIDE
        return cls(10.0 ** math.floor(math.log10(usual)) if is_wide else 0.0)

    def place(self, weights: Floats) -> Floats:
        return np.arcsinh(2 * weights / self.unit) if self.unit else weights

    def __call__(self, span: Span, room: float) -> Ticks:
        if not self.unit:
            return round_ticks(span, room)
        least, ticks = 0.5 * (span[1] - span[0]) / max(room, 1.0), [(0.0, "0")]
        first, last = round(math.log10(self.unit)), 0.0
        for power in range(first, min(first + 40, 300)):
            if (at := float(self.place(np.array(10.0**power)))) - last >= least:
                ticks += [(at, _power_text(power)), (-at, f"−{_power_text(power)}")]
                last = at
        return sorted(tick for tick in ticks if span[0] <= tick[0] <= span[1])
