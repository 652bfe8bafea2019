"""One score read as odds, a probability and a class, never rounded to certainty."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import out_of_range
from engine.comparisons.scientific import Scientific
from engine.models.predictor import positive
from engine.numerals import number

_NEARLY_SURE = math.log(9999)  # the score at which four digits of the probability run out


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
    """σ(score), such as 0.7311, 3.72×10⁻⁴⁴ or 1 − 3.72×10⁻⁴⁴."""
    if score > _NEARLY_SURE:
        return f"1 − {probability_text(-score)}"
    return str(Scientific.from_log(-float(np.logaddexp(0, -score))))
