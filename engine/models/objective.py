"""The objective L(θ): the mean of the points' losses, plus any penalty. It suits any model."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import feature_rows
from engine.models.model import Loss, Model, Repeated
from engine.models.penalties import Strengths, corner_slope, smooth_part, total_penalty
from engine.models.predictor import Predictor, PredictorPath
from engine.numerics.blocks import Block
from engine.numerics.coordinates import Coordinates
from engine.numerics.factorisation import Gram, quiet
from engine.numerics.rows import Rows
from engine.numerics.sums import weighted_gram
from engine.progress import checkpoint
from engine.types import Floats, Indices

PointLoss = Callable[[Floats, Floats], Loss]

_GRID_CELLS = 16_384  # scores held at once


@dataclass(frozen=True, eq=False, slots=True)
class Quadratic:
    """The loss and its first two derivatives at one θ."""

    loss: float
    gradient: Floats
    hessian: Gram
    penalty: float = 0.0  # the part of `loss` that is not the data's


class Objective:
    """θ is in the given coordinates. The rows come in blocks (X, y), whose sums are added up."""

    def __init__(
        self,
        model: type[Model],
        point_loss: type[Loss],
        penalties: Strengths,
        rows: Rows,
        system: Coordinates,
    ) -> None:
        self.model, self.point_loss, self.penalties = model, point_loss, penalties
        self.rows, self.system, self.n = rows, system, rows.design.n
        self.latest: tuple[bytes, Quadratic] | None = None
        self._made: list[Iterable[Block]] = []  # `blocks`, shared with copies once it is needed

    @cached_property
    @quiet
    def W(self) -> Floats:
        """The penalised weights w are W @ θ."""
        data = self.rows.design
        return data.penalty_scales[:, None] * self.system.to_parameters[: data.basis.terms]

    # The formulas.

    @quiet
    def losses(self, thetas: ArrayLike) -> Floats:
        """L at each row of `thetas`."""
        thetas = np.asarray(thetas, dtype=np.float64)
        totals = np.full(len(thetas), self.rows.remainder)
        for X, y, point_loss in self._each_block():
            count = _GRID_CELLS // max(len(y), 1) + 1
            for some in (slice(at, at + count) for at in range(0, len(thetas), count)):
                checkpoint()
                totals[some] += point_loss(thetas[some] @ X.T, y).value().sum(axis=1)
        return np.asarray(totals / self.n + self.penalty_at(thetas))

    def loss(self, theta: ArrayLike) -> float:
        return float(self.losses(np.asarray(theta)[None])[0])

    @quiet
    def gradient(self, theta: Floats, batch: Indices | None = None) -> Floats:
        """∇L = Xᵀ(each point's derivative) / n. A `batch` of rows gives an estimate of it."""
        total, n = np.zeros(len(theta)), self.n if batch is None else len(batch)
        for X, y, point_loss in self._each_block() if batch is None else [self._batch(batch)]:
            total += X.T @ point_loss(X @ theta, y).derivative()
        return self._plus_penalty_gradient(total / n, theta)

    @quiet
    def quadratic(self, theta: Floats) -> Quadratic:
        """L, ∇L and H = Xᵀ diag(each point's curvature) X / n, in one pass over the rows."""
        if (latest := self.latest) and latest[0] == theta.tobytes():
            return latest[1]  # the line search, the stopping rule and the solver all ask
        at_zero = self.model.classifies and self.system.is_basis and not np.count_nonzero(theta)
        loss, gradient, hessian = self._sums_at_zero() if at_zero else self._sums(theta)
        penalty, hessian = 0.0, hessian / self.n
        if self.penalties:
            penalty, hessian = self.penalty(theta), hessian + self.penalty_hessian(theta)
        gradient = self._plus_penalty_gradient(gradient / self.n, theta)
        # Of a copy, since a cycle through `latest` would keep the rows in memory after their use.
        rows = partial(self.with_penalties(self.penalties)._hessian_rows, theta)
        found = Quadratic(loss / self.n + penalty, gradient, Gram(hessian, rows), penalty)
        self.latest = theta.tobytes(), found
        return found

    def _sums(self, theta: Floats) -> tuple[float, Floats, Floats]:
        loss, gradient, hessian = self.rows.remainder, np.zeros(len(theta)), np.zeros(1)
        for X, y, point_loss in self._each_block():
            points = point_loss(X @ theta, y)
            loss += float(points.value().sum())
            gradient += X.T @ points.derivative()
            hessian = hessian + weighted_gram(X, points.curvature())
        return loss, gradient, hessian

    def _sums_at_zero(self) -> tuple[float, Floats, Floats]:
        """Every margin is then 0, so the points differ only in y, and Xᵀy and XᵀX give the sums."""
        point, gram, size = (
            self.point_loss(np.zeros(1), 1.0),
            self.rows.design.gram,
            self.rows.design.size,
        )
        return (
            self.n * point.value()[0],
            point.derivative() * gram[:size, -1],
            point.curvature() * gram[:size, :size],
        )

    def hessian(self, theta: ArrayLike) -> Floats:
        return self.quadratic(np.array(theta, dtype=np.float64)).hessian.matrix.copy()

    def partial_derivatives(self, theta: Floats, j: int) -> tuple[float, float]:
        """∂L/∂θⱼ and ∂²L/∂θⱼ², for less work than the whole gradient."""
        if bowl := self._bowl:
            row = bowl.hessian.matrix[j]
            return bowl.gradient[j] + row.dot(theta), row[j]
        slope = curvature = 0.0
        for X, y, point_loss in self._each_block():
            points, column = point_loss(X @ theta, y), X[:, j]
            slope += column.dot(points.derivative()) / self.n
            curvature += (column * column).dot(points.curvature()) / self.n
        if self.penalties:
            slope += self.penalty_gradient(theta)[j]
            curvature += np.square(self._penalty_rows(theta)[:, j]).sum()
        return slope, curvature

    @cached_property
    def is_quadratic(self) -> bool:
        return self.point_loss.is_quadratic and all(each.is_quadratic for each in self.penalties)

    @cached_property
    def _bowl(self) -> Quadratic | None:
        """If L is a quadratic, its derivatives at zero give those everywhere."""
        return self.quadratic(np.zeros(len(self.system.from_basis))) if self.is_quadratic else None

    def with_penalties(self, penalties: Strengths) -> "Objective":
        other = Objective(self.model, self.point_loss, penalties, self.rows, self.system)
        other._made = self._made
        return other

    @cached_property
    def smooth(self) -> "Objective":
        """All of L but the lasso, which has no derivative at 0."""
        return self.with_penalties(smooth_part(self.penalties))

    @cached_property
    def thresholds(self) -> Floats:
        """The lasso is Σ thresholdsⱼ·|θⱼ|, in coordinates that keep each weight apart."""
        slope = corner_slope(self.penalties)
        return slope * np.abs(self.W).sum(axis=0) if slope else np.zeros(self.rows.design.size)

    @quiet
    def penalty_at(self, thetas: Floats) -> Floats | float:
        """For one θ, or for one in each row."""
        return total_penalty(self.penalties, thetas @ self.W.T) if self.penalties else 0.0

    def penalty(self, theta: ArrayLike) -> float:
        return float(self.penalty_at(np.asarray(theta)))

    def penalty_gradient(self, theta: ArrayLike) -> Floats:
        if not self.penalties:
            return np.zeros(np.shape(theta))
        w = self.W @ np.asarray(theta)
        slopes = (strength * each.derivative(w) for each, strength in self.penalties.items())
        return self.W.T @ sum(slopes, np.zeros(len(w)))

    def penalty_hessian(self, theta: Floats) -> Floats:
        rows = self._penalty_rows(theta)
        return rows.T @ rows

    def _plus_penalty_gradient(self, gradient: Floats, theta: ArrayLike) -> Floats:
        return gradient + self.penalty_gradient(theta) if self.penalties else gradient

    # The data, in these coordinates.

    @property
    def blocks(self) -> Iterable[Block]:
        if not self._made:
            self._made.append(self.rows.blocks(self.system))
        return self._made[0]

    def _each_block(self) -> Iterator[tuple[Floats, Floats, PointLoss]]:
        counts, loss = self.rows.counts, self.point_loss
        for at, (X, y) in enumerate(self.blocks):
            checkpoint()
            yield X, y, loss if counts is None else partial(Repeated, loss, counts[at])

    def _batch(self, points: Indices) -> tuple[Floats, Floats, PointLoss]:
        data, rows = self.rows.design, self.rows.holding(points)
        return self.design(data.X[rows]), data.targets[rows], self.point_loss

    @quiet
    def design(self, rows: ArrayLike) -> Floats:
        """The rows of the design matrix for these rows of X, which has shape (m, features)."""
        basis = self.rows.design.basis
        return basis.expand(feature_rows(rows, basis.features)).T @ self.system.to_basis

    @quiet
    def normal_equations(self) -> tuple[Floats, Floats]:
        """XᵀX and Xᵀy, as sums and without the penalty."""
        data, to_basis = self.rows.design, self.system.to_basis
        gram = to_basis.T @ data.gram[: data.size, : data.size] @ to_basis
        return (gram + gram.T) / 2, data.moments @ to_basis

    @quiet
    def predictor(self, theta: ArrayLike) -> Predictor:
        parameters, coefficients = self.system.convert(np.asarray(theta, dtype=np.float64))
        return Predictor(self.model, parameters, self.rows.design.basis, coefficients)

    @quiet
    def coordinates(self, source: Predictor | PredictorPath) -> Floats:
        """θ for any predictor with the same terms, also one fitted to other data."""
        basis, coefficients = self.rows.design.basis, source.basis_coefficients
        if source.basis is not basis:
            coefficients = basis.from_parameters(source.parameters.T).T
        return self.system.locate(source.parameters, coefficients)

    def path(self, steps: PredictorPath) -> Floats:
        """θ at every step, one to a row."""
        return self.coordinates(steps)

    # Square roots of the Hessian, for when forming it would lose too many digits.

    @cached_property
    @quiet
    def bound_root(self) -> Floats:
        """R for which RᵀR is the largest Hessian anywhere; for least squares, the only one."""
        data = self.rows.design
        share = (self.point_loss.max_curvature / self.n) ** 0.5
        root = share * data.factor.root @ self.system.to_scores
        return np.concatenate([root, (2 * data.ridge) ** 0.5 * self.W]) if data.ridge else root

    def _penalty_rows(self, theta: Floats) -> Floats:
        if not self.penalties:
            return np.empty((0, len(theta)))
        w = self.W @ theta
        curvatures = sum(strength * each.curvature(w) for each, strength in self.penalties.items())
        return np.asarray(np.sqrt(curvatures)[:, None] * self.W)

    def _hessian_rows(self, theta: Floats) -> Iterator[Floats]:
        """Negative curvature, which only a loss that is not convex has, is left out."""
        for X, y, point_loss in self._each_block():
            curvatures = np.maximum(point_loss(X @ theta, y).curvature(), 0.0)
            yield X.T * np.sqrt(curvatures / self.n)
        yield self._penalty_rows(theta).T
