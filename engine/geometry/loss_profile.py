"""The least loss for each value of the first parameter, with the others refitted.

A quadratic loss has a parabola as its profile: L* + (θ₁ − θ₁*)² / (2 [H⁻¹]₁₁).
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.numerics.factorisation import column_norms, quiet
from engine.result import Fit
from engine.statistics.loss_value import beyond_rounding, loss_factor
from engine.types import Floats


@dataclass(frozen=True, eq=False)
class LossProfile:
    """Losses are in the chosen scale."""

    best: Floats  # the optimum's parameters
    lowest: float
    width: float  # the change in the first parameter that adds 1 to the loss; ∞ if none does
    direction: Floats  # how the refitted parameters change with the first

    @property
    def is_level(self) -> bool:
        return self.width == math.inf

    @quiet
    def losses(self, first: Floats | float) -> Floats:
        return np.asarray(self.lowest + np.square((first - self.best[0]) / self.width))

    @quiet
    def parameters(self, first: float) -> Floats:
        return np.asarray(self.best + (first - self.best[0]) * self.direction)


@quiet
def loss_profile(fit: Fit) -> LossProfile:
    """For a fit by a direct solver, whose loss is quadratic."""
    setup, optimum, factor = fit.setup, fit.at(0), loss_factor(fit)
    assert setup is not None and setup.is_quadratic
    best, lowest = optimum.parameters, factor * beyond_rounding(fit.steps[0].loss, setup.design.y)
    for combination in setup.redundant.values():
        level = setup.design.basis.parameters(combination)  # a move that changes no prediction
        if level[0]:
            return LossProfile(best, lowest, math.inf, level / level[0])
    objective = setup.conditioned
    hessian = objective.quadratic(objective.coordinates(optimum)).hessian
    root = (
        objective.system.to_parameters @ hessian.factor.inverse
    )  # H⁻¹ is this times its transpose
    spread = float(column_norms(root[0]))
    direction = root @ (root[0] / spread) / spread
    return LossProfile(best, lowest, spread * math.sqrt(2 / factor), direction)
