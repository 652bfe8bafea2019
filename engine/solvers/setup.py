"""Everything that a solve works from. Each part is worked out when it is first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.models.model import Loss, Model
from engine.models.objective import Objective
from engine.models.penalties import Strengths, corner_slope
from engine.models.predictor import Predictor
from engine.numerics.coordinates import (
    Coordinates,
    basis_coordinates,
    orthonormal_coordinates,
    raw_coordinates,
    standard_coordinates,
)
from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import Gram, quiet
from engine.numerics.ridge import ridge_coordinates
from engine.numerics.rows import ReducedRows, Rows
from engine.progress import checkpoint
from engine.settings import Settings
from engine.types import Floats


@dataclass(frozen=True, eq=False, slots=True)
class Optimum:
    predictor: Predictor
    loss: float
    root_loss: float  # √loss, which survives where the loss underflows
    hessian: Gram | None  # in the best-conditioned coordinates; None where it is constant
    # For the lasso. Its slope at each weight that balances the loss's: ±1, or between them at 0.
    subgradient: Floats | None = None
    tie: tuple[int, ...] = ()  # terms among which the lasso can move weight at no cost


@dataclass(frozen=True, eq=False)
class FitSetup:
    settings: Settings
    model: type[Model]
    point_loss: type[Loss]
    penalties: Strengths
    rows: Rows
    system: Coordinates  # those in which rounding does least harm
    optimum: Optimum | None = None  # for stopping rules, default rates and plots; never for steps

    @classmethod
    def of(
        cls, design: DesignMatrix, settings: Settings, model: type[Model], penalties: Strengths
    ) -> Self:
        """With the model's maximum-likelihood loss."""
        loss = model.losses[0]
        if penalties:
            system = ridge_coordinates(design)
        elif loss.is_quadratic and design.factor.ill_conditioned:
            system = orthonormal_coordinates(design)
        else:
            system = basis_coordinates(design)
        if not loss.is_quadratic:
            return cls(settings, model, loss, penalties, Rows(design), system)
        rows = ReducedRows(design)
        return cls(settings, model, loss, penalties, rows, replace(system, origin=rows.y_centre))

    @property
    def design(self) -> DesignMatrix:
        return self.rows.design

    @property
    def is_quadratic(self) -> bool:
        return self.point_loss.is_quadratic and all(each.is_quadratic for each in self.penalties)

    @property
    def has_corners(self) -> bool:
        return bool(self.penalties and corner_slope(self.penalties))

    @property
    def may_separate(self) -> bool:
        return self.model.classifies and not self.penalties

    @property
    def redundant(self) -> dict[int, Floats]:
        """The terms whose coefficients are not settled. A penalty settles them all."""
        return {} if self.penalties else self.design.factor.redundant

    @property
    def batch_rows(self) -> int:
        """The size of a mini-batch, or 0 if every step uses every row."""
        size = self.settings.batch_size
        return int(size) if size is not None and size < self.design.n else 0

    @cached_property
    def start(self) -> Predictor:
        basis = self.design.basis
        if self.settings.start is None:
            return Predictor(self.model, np.zeros(basis.size), basis, np.zeros(basis.size))
        parameters = np.array(self.settings.start, dtype=np.float64)
        return Predictor(self.model, parameters, basis, basis.from_parameters(parameters))

    # The objective, in three systems of coordinates.

    def _objective_in(self, system: Coordinates) -> Objective:
        return Objective(self.model, self.point_loss, self.penalties, self.rows, system)

    @cached_property
    def conditioned(self) -> Objective:
        return self._objective_in(self.system)

    @cached_property
    @quiet
    def unscaled(self) -> Objective:
        """θ is the parameters, in the data's own units."""
        return self._objective_in(raw_coordinates(self.design))

    @cached_property
    def objective(self) -> Objective:
        """As the lectures have it: θ is the parameters, or those of the standardised terms."""
        return self._objective_in(self.standard) if self.settings.scale else self.unscaled

    @cached_property
    @quiet
    def standard(self) -> Coordinates:
        checkpoint()
        return standard_coordinates(self.design, self.model.losses[0].max_curvature)

    # The shape of the objective.

    @property
    def _optimum_root(self) -> Floats:
        hessian = self.optimum and self.optimum.hessian
        return hessian.factor.root if hessian else self.conditioned.bound_root

    def gaps(self, parameters: Floats, coefficients: Floats, losses: Floats) -> Floats | None:
        """How far each of these steps' losses is above the best."""
        if self.optimum is None:
            return None
        best, gaps = self.optimum.predictor, losses - self.optimum.loss
        # Close in, subtraction leaves only rounding, but the loss is a quadratic.
        close = np.abs(gaps) <= 1e-9 * self.optimum.loss
        moves = self.system.displacement(
            parameters[close] - best.parameters, coefficients[close] - best.basis_coefficients
        )
        away = moves @ self._optimum_root.T
        gaps[close] = np.vecdot(away, away) / 2
        if (slopes := self.optimum.subgradient) is not None:  # a weight that should be 0 adds more
            w = parameters[close, : len(slopes)] * self.design.penalty_scales
            gaps[close] += corner_slope(self.penalties) * (np.abs(w) - slopes * w).sum(axis=1)
        return np.maximum(gaps, 0.0)

    @cached_property
    def _greatest_curvatures(self) -> Floats:
        root = self.objective.bound_root
        checkpoint()
        return _curvatures(root)

    @cached_property
    def largest_eigenvalue(self) -> float | None:
        """λ_max: the greatest curvature that the loss has anywhere."""
        return _positive(self._greatest_curvatures[0])

    @cached_property
    @quiet
    def local_root(self) -> Floats:
        """The root of the Hessian at the optimum, or of the largest Hessian if there is none."""
        if self.optimum is None or self.optimum.hessian is None:
            return self.objective.bound_root
        return self._optimum_root @ self.system.map_from(self.objective.system)

    @cached_property
    def local_curvatures(self) -> Floats:
        if self.local_root is self.objective.bound_root:
            return self._greatest_curvatures
        checkpoint()
        return _curvatures(self.local_root)

    @cached_property
    def local_axes(self) -> tuple[Floats, Floats]:
        """The singular values of `local_root`, and the direction of each, one to a row."""
        checkpoint()
        _, lengths, axes = np.linalg.svd(self.local_root, full_matrices=False)
        checkpoint()
        return lengths, axes

    def stability_limit(self, momentum: float) -> float | None:
        """2(1 + β)/λ_max. From this rate up, descent on a quadratic diverges."""
        return self.largest_eigenvalue and _positive(2 * (1 + momentum) / self.largest_eigenvalue)

    @property
    @quiet
    def condition(self) -> float | None:
        if self.design.factor.redundant and not self.design.ridge:
            return None
        return _positive(self.local_curvatures[0] / self.local_curvatures[-1])


def _positive(value: float) -> float | None:
    return float(value) if 1e-300 < value < np.inf else None


@quiet
def _curvatures(root: Floats) -> Floats:
    """The eigenvalues of RᵀR, the largest first."""
    if not root.size or not np.isfinite(root).all():
        return np.full(1, np.nan)
    values: Floats = np.linalg.svd(root, compute_uv=False) ** 2
    return values
