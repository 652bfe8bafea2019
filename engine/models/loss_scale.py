"""Courses write the loss as a mean, as half a mean or as a sum.

These differ by a constant factor, which multiplies the penalty too, so they share one optimum.
`Objective`, `Steps.losses` and `Fit.best_loss` are always the mean. The factor is applied to the
gradient that a first-order solver steps along, and to every loss that is shown.
"""

import math
import re
from dataclasses import dataclass

from engine.settings import Settings

_MEAN_FRACTION = re.compile(r"\\frac\{(\d+)\}\{([n#])\}")
_COEFFICIENT = re.compile(r"^\d*")


@dataclass(frozen=True, slots=True)
class LossScale:
    key: str
    title: str
    prefix: str  # before the name of a loss, as in "mean squared error"
    plainly: str  # what it makes of the points' losses, in everyday words
    divisor: int = 1
    is_summed: bool = False

    def factor(self, rows: int) -> float:
        """What the mean over so many rows is multiplied by."""
        return (max(rows, 1) if self.is_summed else 1) / self.divisor

    def fraction(self, top: int, rows: int) -> tuple[int, int]:
        """The fraction in front of a sum, where the mean has top / rows."""
        top, bottom = self._reduced(top)
        return top, bottom * (1 if self.is_summed else rows)

    def latex(self, mean: str) -> str:
        """A formula of the mean loss, which starts with a fraction over n or #, in this scale."""

        def rescaled(found: re.Match[str]) -> str:
            top, bottom = self._reduced(int(found[1]))
            return _fraction(_product(top), _product(bottom, "" if self.is_summed else found[2]))

        return _MEAN_FRACTION.sub(rescaled, mean, count=1)

    def penalty_latex(self, penalty: str, rows: str) -> str:
        """A penalty's formula in this scale. `rows` is the symbol for the number of rows."""

        def rescaled(found: re.Match[str]) -> str:
            top, bottom = self._reduced(int(found[0] or 1))
            return _fraction(_product(top, rows * self.is_summed), _product(bottom))

        return penalty and _COEFFICIENT.sub(rescaled, penalty)

    def python(self, mean: str, rows: str) -> str:
        """Source code for this scale, from that for the mean and for the number of rows."""
        return f"{rows} * " * self.is_summed + mean + f" / {self.divisor}" * (self.divisor > 1)

    def _reduced(self, top: int) -> tuple[int, int]:
        common = math.gcd(top, self.divisor)
        return top // common, self.divisor // common


def _product(number: int, symbol: str = "") -> str:
    return str(number) * (number != 1) + symbol


def _fraction(top: str, bottom: str) -> str:
    return rf"\frac{{{top or 1}}}{{{bottom}}}" if bottom else top


MEAN = LossScale("mean", "Mean", "mean", "the average")
HALF_MEAN = LossScale("half-mean", "Half the mean", "half the mean", "half the average", divisor=2)
SUM = LossScale("sum", "Sum", "summed", "the total", is_summed=True)
SCALES = {scale.key: scale for scale in (MEAN, HALF_MEAN, SUM)}


def scale_of(settings: Settings) -> LossScale:
    return SCALES[settings.loss_scale]


def step_factor(settings: Settings, rows: int) -> float:
    """The factor of a step's gradient. With mini-batches, a sum is over the batch alone."""
    return scale_of(settings).factor(min(rows, settings.batch_size or rows))
