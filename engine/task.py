"""Everything that a solver is given. Each part is worked out when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.design import Design
from engine.frames import Frame, basis_frame, raw_frame, standard_frame
from engine.objectives import LogLoss, SquaredError, SquaredSigmoid
from engine.optimum import Optimum
from engine.predictor import Predictor
from engine.problem import Problem, quiet
from engine.progress import checkpoint
from engine.settings import Model, Objective, Settings, Solver
from engine.types import Floats


@dataclass(frozen=True, eq=False)
class Task:
    data: Design
    settings: Settings
    optimum: Optimum | None = None
    known_frame: Frame | None = None  # the frame that the optimum is found in, if it took one

    @cached_property
    @quiet
    def frame(self) -> Frame:
        """The coordinates in which rounding does least harm."""
        return self.known_frame or basis_frame(self.data)

    @property
    def redundant(self) -> dict[int, Floats]:
        """The terms whose coefficients are not settled. Ridge settles them all."""
        return {} if self.data.ridge else self.data.factor.redundant

    def gaps(self, parameters: Floats, weights: Floats, losses: Floats) -> Floats | None:
        """How far each of these steps' losses is above the best."""
        if self.optimum is None:
            return None
        best, gaps = self.optimum.predictor, losses - self.optimum.loss
        # Close in, subtraction leaves only rounding, but the loss is a quadratic.
        close = np.abs(gaps) <= 1e-9 * self.optimum.loss
        moves = self.frame.locate(
            parameters[close] - best.parameters, weights[close] - best.weights
        )
        away = moves @ self.optimum.root.T
        gaps[close] = np.vecdot(away, away) / 2
        return np.maximum(gaps, 0.0)

    @property
    def squared_sigmoid(self) -> bool:
        settings = self.settings
        chosen = (settings.model, settings.solver, settings.objective)
        return chosen == (Model.LOGISTIC, Solver.GD, Objective.SQUARED)

    def _posed(self, frame: Frame) -> Problem:
        if self.data.model is Model.LOGISTIC:
            return (SquaredSigmoid if self.squared_sigmoid else LogLoss)(self.data, frame)
        assert self.optimum is not None, "least squares always has an optimum"
        return SquaredError(self.data, frame, self.optimum.predictor, self.optimum.loss)

    @cached_property
    @quiet
    def standard(self) -> Frame:
        checkpoint()
        linear = self.data.model is Model.LINEAR
        return standard_frame(self.data, (SquaredError if linear else LogLoss).curvature)

    @cached_property
    @quiet
    def problem(self) -> Problem:
        """In the lecture's coordinates: the parameters, or those of the standardised terms."""
        return self._posed(self.standard if self.settings.scale else raw_frame(self.data))

    @cached_property
    @quiet
    def conditioned(self) -> Problem:
        return self._posed(self.frame)

    @cached_property
    def start(self) -> Predictor:
        basis = self.data.basis
        if self.settings.start is None:
            return Predictor(self.data.model, np.zeros(basis.size), basis, np.zeros(basis.size))
        parameters = np.array(self.settings.start, dtype=np.float64)
        return Predictor(self.data.model, parameters, basis, basis.weights(parameters))

    @cached_property
    def _greatest_curvatures(self) -> Floats:
        root = self.problem.bound_root
        checkpoint()
        return _curvatures(root)

    @cached_property
    def steepest(self) -> float | None:
        """λ_max: the greatest curvature that the loss has anywhere."""
        return _positive(self._greatest_curvatures[0])

    @cached_property
    @quiet
    def local_root(self) -> Floats:
        """The root of the Hessian at the optimum, or of the largest Hessian if there is none."""
        if self.optimum is None or self.data.model is Model.LINEAR:
            return self.problem.bound_root
        return self.optimum.root @ self.frame.map_from(self.problem.frame)

    @cached_property
    def local_curvatures(self) -> Floats:
        if self.local_root is self.problem.bound_root:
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

    @property
    def rate_limit(self) -> float | None:
        return self.steepest and _positive(2 * (1 + self.settings.momentum) / self.steepest)

    @property
    @quiet
    def condition(self) -> float | None:
        if self.redundant:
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
