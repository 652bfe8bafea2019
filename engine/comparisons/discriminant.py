"""Linear discriminant analysis: two Gaussian classes that share one covariance."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import out_of_range
from engine.comparisons.points import checked_points, require_both_classes
from engine.errors import InputError
from engine.models.logistic import Logistic
from engine.models.predictor import Predictor
from engine.numerics.factorisation import EPSILON, blocked_qr, gram_factor, rank_factor
from engine.types import Floats

_TURN = np.linspace(0, 2 * np.pi, 97)
_BELL_DEVIATIONS = np.linspace(-3.5, 3.5, 71)
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1)


@dataclass(frozen=True, eq=False, slots=True)
class Discriminant:
    intercept: float
    coefficients: Floats  # Σ⁻¹(μ₁ − μ₀)
    means: Floats  # (2, d): class 0, then class 1
    covariance: Floats  # pooled, and divided by n
    priors: Floats  # each class's share of the points

    @property
    def predictor(self) -> Predictor:
        """The posterior probability of class 1, which has the logistic form."""
        parameters = np.append(self.coefficients, self.intercept)
        return Predictor.from_parameters(Logistic.key, parameters, len(self.coefficients))

    @property
    def angle(self) -> float | None:
        """In degrees, between the weights and μ₁ − μ₀. None if the means coincide."""
        vectors = self.coefficients, self.means[1] - self.means[0]
        if not all(vector.any() for vector in vectors):
            return None
        first, second = (vector / np.hypot.reduce(np.abs(vector)) for vector in vectors)
        return math.degrees(math.acos(np.clip(first @ second, -1, 1)))

    def bells(self, feature: int) -> Floats:
        """Each class's density along a feature times its prior, as (class, vertex, 2).

        The taller peaks at 1. With a single feature, they cross on the boundary.
        """
        spread = np.sqrt(self.covariance[feature, feature])
        x = self.means[:, feature, None] + spread * _BELL_DEVIATIONS
        y = np.outer(self.priors / self.priors.max(), np.exp(-(_BELL_DEVIATIONS**2) / 2))
        return np.stack([x, y], axis=-1)

    def ellipses(self, deviations: float, pair: tuple[int, int] = (0, 1)) -> Floats:
        """Closed outlines this many standard deviations from each mean: (class, vertex, 2)."""
        if len(self.coefficients) < 2:
            raise InputError("Ellipses are drawn for two features.", "Choose two columns.")
        spreads = np.sqrt(self.covariance[pair, pair])
        correlation = np.clip(self.covariance[pair] / spreads[0] / spreads[1], -1, 1)
        root = np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]]) * spreads
        outlines: Floats = self.means[:, None, pair] + deviations * _CIRCLE @ root
        return outlines


@np.errstate(all="ignore")
def lda(X: ArrayLike, y: ArrayLike) -> Discriminant:
    """Maximum-likelihood estimates, with each class's share of the points as its prior."""
    rows, classes = checked_points(X, y, classes=True)
    require_both_classes(classes, "LDA")
    groups = [rows.T.compress(classes == label, axis=1) for label in (0, 1)]
    means = np.array([_centre_in_place(group) for group in groups])
    scatter = groups[0] @ groups[0].T + groups[1] @ groups[1].T
    varies = groups[0].any(axis=1) | groups[1].any(axis=1)
    if not np.isfinite(scatter).all() or (scatter.diagonal()[varies] < 1e-280).any():
        raise out_of_range("The covariance")

    features = rows.shape[1]
    rounding = EPSILON * np.abs(means).max(axis=0) * np.sqrt(len(rows))
    factor = gram_factor(scatter, rounding) or rank_factor(
        blocked_qr(groups, features), rounding, intercept=False
    )
    if factor.rank < features:
        raise InputError(
            "LDA cannot invert the covariance, because in some direction neither class has any "
            "spread about its mean.",
            "Add points that spread the classes out, or drop a redundant feature.",
        )
    coefficients = len(rows) * factor.solve(means[1] - means[0])
    priors = np.array([group.shape[1] for group in groups]) / len(rows)
    intercept = float(np.log(priors[1] / priors[0]) - coefficients @ means.mean(axis=0))
    if not np.isfinite(intercept):
        raise out_of_range("LDA's weights")
    return Discriminant(intercept, coefficients, means, scatter / len(rows), priors)


def _centre_in_place(group: Floats) -> Floats:
    """Return the mean. Going by way of a member leaves a constant feature exactly zero."""
    member = group[:, :1].copy()
    group -= member
    rest = group.mean(axis=1, keepdims=True)
    group -= rest
    mean: Floats = (member + rest)[:, 0]
    return mean
