"""A model with values for its parameters: a fit, a step on the way to one, or a guess."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import feature_rows, parameter_values, targets
from engine.errors import InputError
from engine.models.model import MODELS, Model
from engine.models.terms import parameter_count
from engine.numerics.basis import Basis, spans
from engine.numerics.exact import recentred
from engine.types import Floats, Indices, Mask


@dataclass(frozen=True, eq=False, slots=True)
class Assessment:
    """How a predictor does on each point."""

    score: Floats
    prediction: Floats  # the value, or the probability of class 1
    residual: Floats  # y − prediction
    loss: Floats  # r², or log(1 + e^−z)
    margin: Floats | None  # classifiers only
    wrong: Mask | None  # classifiers only


@dataclass(frozen=True, eq=False, slots=True)
class Predictor:
    model: type[Model]
    parameters: Floats  # in the data's units, the intercept last
    basis: Basis
    basis_coefficients: Floats  # the same function, in a form that evaluates without cancellation

    def __post_init__(self) -> None:
        self.parameters.setflags(write=False)
        self.basis_coefficients.setflags(write=False)

    @classmethod
    def from_parameters(
        cls,
        model: str,
        parameters: ArrayLike,
        n_features: int,
        degree: int = 1,
        intercept: bool = True,
    ) -> Self:
        size = parameter_count(n_features, degree, intercept)
        values = parameter_values(parameters, size, "The parameters")
        basis = Basis(degree, intercept, (0,) * n_features, (0.0,) * n_features)
        return cls(MODELS[model], values, basis, values)

    @property
    def intercept(self) -> float | None:
        return float(self.parameters[-1]) if self.basis.intercept else None

    @property
    def coefficients(self) -> Floats:
        return self.parameters[: self.basis.terms]

    @property
    def is_zero(self) -> bool:
        return not self.basis_coefficients.any()

    def coefficients_about(self, centres: tuple[float, ...]) -> Floats:
        """The same function as a polynomial in x − `centres`, with the constant last."""
        return recentred(self.basis, self.basis_coefficients, centres)

    @np.errstate(all="ignore")
    def score(self, X: ArrayLike) -> Floats:
        """θᵀx for each row: the prediction of a linear model, the log-odds of a logistic one."""
        rows = feature_rows(X, self.basis.features)
        score = np.empty(len(rows))
        for span in spans(len(rows), self.basis.size):
            np.dot(self.basis_coefficients, self.basis.expand(rows[span]), out=score[span])
        return score

    def predict(self, X: ArrayLike) -> Floats:
        return self.model.predict(self.score(X))

    @np.errstate(all="ignore")
    def assess(self, X: ArrayLike, y: ArrayLike, threshold: float = 0.5) -> Assessment:
        score = self.score(X)
        target = targets(y, len(score), self.model.classifies)
        prediction, curve = self.model.predict(score), self.model.losses[0].curve
        residual = target - prediction
        if not self.model.classifies:
            return Assessment(score, prediction, residual, curve(residual), None, None)
        margin = score * (2 * target - 1)
        wrong = (positive(score, threshold) != (target == 1)) & (not self.is_zero)
        return Assessment(score, prediction, residual, curve(margin), margin, wrong)


@dataclass(frozen=True, eq=False, slots=True)
class PredictorPath:
    """A sequence of predictors with the same terms, one to a row."""

    model: type[Model]
    parameters: Floats
    basis: Basis
    basis_coefficients: Floats

    def some(self, rows: Indices) -> "PredictorPath":
        parameters, coefficients = self.parameters[rows], self.basis_coefficients[rows]
        return PredictorPath(self.model, parameters, self.basis, coefficients)


@np.errstate(divide="ignore")
def threshold_score(threshold: float) -> float:
    """The score at which the boundary lies: the threshold's log-odds, ∓∞ for 0 and 1."""
    return float(np.log(threshold) - np.log(1 - threshold))


def log_odds(probability: Floats | float, gap: float) -> Floats:
    """The score that gives a probability, which is first held `gap` away from 0 and 1."""
    held = np.clip(probability, gap, 1 - gap)
    return np.asarray(np.log(held / (1 - held)))


def positive(score: Floats, threshold: float) -> Mask:
    """Which scores predict class 1. Scores are compared, since probabilities round to 0 and 1."""
    if not 0 <= threshold <= 1:
        raise InputError(
            f"The threshold cannot be {threshold!r}.", "Choose a probability from 0 to 1."
        )
    return score >= threshold_score(threshold)
