"""A fit seen as maximum likelihood: how probable it makes each point, and all of them together."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import out_of_range
from engine.comparisons.points import checked_points
from engine.comparisons.scientific import Scientific
from engine.errors import InputError
from engine.models.model import model_for
from engine.models.predictor import Predictor
from engine.numerics.factorisation import EPSILON
from engine.types import Floats

_BELL_DEVIATIONS = np.linspace(-3, 3, 61)
_ROUNDING = 16 * EPSILON  # residuals this small, relative to y, are not noise in the data


@dataclass(frozen=True, eq=False, slots=True)
class Likelihood:
    points: Floats  # each point's Gaussian density, or its probability of its own label
    negative_log: float  # minus the log of their product: a sum, not a mean
    sigma: float | None  # linear only: the standard deviation of the noise

    @property
    def product(self) -> Scientific:
        return Scientific.from_log(-self.negative_log)


@np.errstate(all="ignore")
def likelihood(predictor: Predictor, X: ArrayLike, y: ArrayLike) -> Likelihood:
    """For a linear model, σ is the likeliest for this predictor: its root mean squared residual."""
    rows, target = checked_points(X, y, predictor.model.classifies)
    assessment = predictor.assess(rows, target)
    sigma, losses = None, assessment.loss
    if not predictor.model.classifies:
        sigma = _noise_level(assessment.residual, target)
        losses = (assessment.residual / sigma) ** 2 / 2 + np.log(sigma * math.sqrt(2 * math.pi))
    total = float(losses.sum())
    if not math.isfinite(total):
        raise out_of_range("The log of the likelihood")
    return Likelihood(np.exp(-losses), total, sigma)


def _noise_level(residual: Floats, y: Floats) -> float:
    largest = np.abs(residual).max()
    if largest <= _ROUNDING * np.abs(y).max():
        raise InputError(
            "The fit passes through every point, so the noise would be zero and the likelihood "
            "unbounded.",
            "Add a point that lies off it.",
        )
    return float(largest * np.sqrt(np.mean((residual / largest) ** 2)))


def bells(bases: Floats, means: Floats, sigma: float, width: float) -> Floats:
    """Gaussians that stand sideways on a fit, as (bell, vertex, 2).

    Each stands on the vertical at its base, runs to ±3σ, and peaks `width` to the right.
    """
    x = bases[:, None] + width * bell_height(_BELL_DEVIATIONS, 1.0)
    y = means[:, None] + sigma * _BELL_DEVIATIONS
    return np.stack([x, y], axis=-1)


@np.errstate(over="ignore")
def bell_height(residual: Floats, sigma: float) -> Floats:
    """The density at each residual, as a share of the peak's."""
    return np.exp(-((residual / sigma) ** 2) / 2)


def flat_line(X: ArrayLike, y: ArrayLike) -> Predictor:
    """The likeliest linear model with every slope held at zero: its intercept is the mean of y."""
    rows, target = checked_points(X, y, classes=False)
    features = rows.shape[1]
    return Predictor.from_parameters(
        model_for(classes=False).key, [*[0.0] * features, target.mean()], features
    )
