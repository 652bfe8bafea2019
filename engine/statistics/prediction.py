"""The prediction at one place: the values of its terms, and its 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np

from engine.numerics.monomials import monomials
from engine.statistics.inference import Uncertainty
from engine.types import Floats, Span


@dataclass(frozen=True, slots=True)
class Interval:
    """For the score: the value of a linear model, or the log-odds of a logistic one."""

    centre: float
    critical: float  # Student's t, or the normal distribution's z
    standard_error: float

    @property
    def limits(self) -> Span:
        reach = self.critical * self.standard_error
        return self.centre - reach, self.centre + reach


def intervals(spread: Uncertainty, row: Floats) -> tuple[Interval, Interval | None]:
    """The confidence interval and, for a linear model, the prediction interval."""
    score, bands = float(spread.best.score([row])[0]), spread.bands([row])
    mean, single = (Interval(score, spread.critical, float(error[0])) for error in bands.errors)
    return mean, single if bands.prediction else None


@np.errstate(all="ignore")
def term_values(row: Floats, centres: tuple[float, ...], degree: int) -> list[float]:
    """What each coefficient of a polynomial in `row` − `centres` multiplies."""
    shifted = row - centres
    return [float(math.prod(shifted[at] for at in term)) for term in monomials(len(row), degree)]
