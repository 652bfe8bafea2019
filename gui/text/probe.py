"""One score read as odds, a probability and a class, never rounded to certainty."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import out_of_range
from engine.comparisons.scientific import Scientific
from engine.models.predictor import positive
from engine.numerals import number, spread_about_one

_NEARLY_SURE = math.log(19999)  # the score of 99.995%, which four digits would round to 100%


@dataclass(frozen=True, slots=True)
class Reading:
    score: str
    odds: str
    probability: str  # of class 1
    label: int  # 0 or 1


def probe(score: float, threshold: float = 0.5) -> Reading:
    if not math.isfinite(score):
        raise out_of_range("The score")
    return Reading(
        number(score),
        str(Scientific.from_log(score)),
        probability_text(score),
        int(positive(np.array(score), threshold)),
    )


def probability_text(score: float) -> str:
    """σ(score), such as 73.11% or 99.96%; at the ends, 3.72×10⁻⁴⁴ or 1 − 3.72×10⁻⁴⁴."""
    if abs(score) < _NEARLY_SURE:
        return percent(1 / (1 + math.exp(-score)))
    tail = Scientific.from_log(-float(np.logaddexp(0, abs(score))))
    return f"1 − {tail}" if score > 0 else str(tail)


def brief_probability(score: float) -> str:
    """For where there is no room for the distance from 1."""
    return probability_text(score) if score < _NEARLY_SURE else ">99.99%"


def percent(share: float) -> str:
    """For a threshold or a share. Where there is a score, `probability_text` keeps more digits."""
    return f"{number(100 * share, 100 * spread_about_one(share))}%"
