"""The loss as a function of the parameters, in the coordinates of one frame."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from engine.design import Design
from engine.factor import Factor, gram_factor, rank_factor, triangle
from engine.frames import Frame
from engine.inputs import feature_rows
from engine.predictor import Predictor
from engine.steps import Steps
from engine.types import Floats, Indices

quiet = np.errstate(all="ignore")  # far-out parameters give infinities, which callers test for


@dataclass(frozen=True, eq=False, slots=True)
class Quadratic:
    """The loss and its first two derivatives at one point."""

    loss: float
    gradient: Floats
    hessian: Floats


class Problem(ABC):
    """The mean loss plus the ridge penalty. θ has the intercept last."""

    # The largest second derivative that one point's loss can have, with respect to its score.
    curvature: ClassVar[float]

    def __init__(self, data: Design, frame: Frame) -> None:
        self.data, self.frame = data, frame
        # λ‖w‖² is ‖penalty_root @ θ‖², since w is in the data's units in every frame.
        penalised = data.basis.terms if data.ridge else 0
        self.penalty_root: Floats = data.ridge**0.5 * frame.to_parameters[:penalised]

    @abstractmethod
    def losses(self, thetas: ArrayLike) -> Floats:
        """The loss at each row of `thetas`."""

    @abstractmethod
    def gradient(self, theta: ArrayLike) -> Floats: ...

    @abstractmethod
    def quadratic(self, theta: Floats) -> Quadratic: ...

    @abstractmethod
    def hessian_rows(self, theta: Floats) -> Iterator[Floats]:
        """Blocks B whose products BBᵀ add up to the Hessian, for when it is ill-conditioned."""

    @abstractmethod
    def _slopes(self, score: Floats, y: Floats) -> Floats:
        """The derivative of each point's loss with respect to its score."""

    def loss(self, theta: ArrayLike) -> float:
        return float(self.losses(np.asarray(theta)[None])[0])

    def hessian(self, theta: ArrayLike) -> Floats:
        return self.quadratic(np.asarray(theta, dtype=np.float64)).hessian

    def hessian_factor(self, theta: Floats, hessian: Floats, damping: float = 0.0) -> Factor:
        """Factor the Hessian at θ, plus `damping` times the largest that it can be."""
        if damping:
            hessian = hessian + damping * self.bound_root.T @ self.bound_root
        if factor := gram_factor(hessian):
            return factor
        upper = triangle(self.hessian_rows(theta), len(theta))
        if damping:
            upper = np.concatenate([upper, damping**0.5 * self.bound_root])
        return rank_factor(upper, np.zeros(len(theta)), False)

    @quiet
    def penalty(self, theta: ArrayLike) -> float:
        return float(np.sum((self.penalty_root @ np.asarray(theta)) ** 2))

    @cached_property
    def penalty_hessian(self) -> Floats:
        return 2 * self.penalty_root.T @ self.penalty_root

    def batch_gradient(self, theta: Floats, rows: Indices) -> Floats:
        """The gradient as these rows alone estimate it."""
        design = self.design(self.data.X[rows])
        slopes = self._slopes(design @ theta, self.data.y[rows])
        return slopes @ design / len(rows) + self.penalty_hessian @ theta

    @cached_property
    @quiet
    def bound_root(self) -> Floats:
        """R for which RᵀR is the largest Hessian anywhere; for least squares, the only one."""
        share = (self.curvature / self.data.rows) ** 0.5
        data_root = share * self.data.factor.root @ self.frame.to_scores
        return np.concatenate([data_root, 2**0.5 * self.penalty_root])

    @quiet
    def predictor(self, theta: ArrayLike) -> Predictor:
        theta, frame = np.asarray(theta, dtype=np.float64), self.frame
        return Predictor(
            self.data.model, frame.to_parameters @ theta, self.data.basis, frame.to_weights @ theta
        )

    def coordinates(self, predictor: Predictor) -> Floats:
        """θ for any predictor with the same terms, also one fitted to other data."""
        return self._coordinates(predictor)

    def path(self, steps: Steps) -> Floats:
        """θ at every step, one to a row."""
        return self._coordinates(steps)

    @quiet
    def _coordinates(self, source: Predictor | Steps) -> Floats:
        basis, weights = self.data.basis, source.weights
        if source.basis is not basis:
            weights = basis.weights(source.parameters.T).T
        return self.frame.locate(source.parameters, weights)

    @quiet
    def design(self, rows: ArrayLike) -> Floats:
        """The rows of the design matrix for these rows of X, which has shape (m, features)."""
        basis = self.data.basis
        return basis.expand(feature_rows(rows, basis.features)).T @ self.frame.to_weights

    @quiet
    def normal_equations(self) -> tuple[Floats, Floats]:
        """XᵀX and Xᵀy, as sums and without the penalty."""
        size, to_weights = self.data.size, self.frame.to_weights
        gram = to_weights.T @ self.data.gram[:size, :size] @ to_weights
        return (gram + gram.T) / 2, self.data.moments @ to_weights
