"""Coordinate descent's stopping rule."""

import numpy as np

from engine.numerals import number
from engine.solvers.rates import SHORT_RUN, storable_steps
from engine.solvers.setup import FitSetup
from engine.solvers.steps import Ending, Run
from engine.solvers.stopping import NearOptimum
from engine.types import Floats, Mask

_SWEEPS = 100  # through every parameter
_MOST_WORK = 500_000_000  # steps × rows × parameters, where each step reads the rows


class CoordinateRule(NearOptimum):
    """With the lasso it is the only solver, so it goes on to nine digits and the same zeros."""

    takes_batches = False

    def __init__(self, setup: FitSetup) -> None:
        if setup.has_corners:
            self.tolerance = 5e-10
        super().__init__(setup)
        data, sweeps = setup.design, _SWEEPS * setup.design.size
        self.patience, self.expected_steps = max(self.patience, 3 * data.size), 10 * data.size
        if setup.has_corners:
            limit = min(max(SHORT_RUN, sweeps), storable_steps(setup) // 4)
            if not setup.point_loss.is_quadratic:
                limit = min(limit, max(_MOST_WORK // (data.rows * (data.size + 12)), data.size))
            self.max_steps = limit
        elif setup.optimum:
            self.max_steps = min(max(self.max_steps, sweeps), storable_steps(setup))

    def _is_near(self, thetas: Floats, losses: Floats) -> Mask:
        best = self.setup.optimum
        assert best is not None
        goal = self._objective.coordinates(best.predictor)
        if self.setup.redundant or best.tie:  # any of the equally good fits will do
            scores = (thetas - goal) @ self._objective.bound_root.T
            near = np.abs(scores).max(axis=1, initial=0.0) <= self._tolerance.min()
            return np.asarray(
                near & (losses <= best.loss * (1 + 1e-9) + self._tolerance.min() ** 2)
            )
        near = super()._is_near(thetas, losses)
        if best.subgradient is not None:
            terms = len(best.subgradient)
            near &= ((thetas[:, :terms] == 0) == (goal[:terms] == 0)).all(axis=1)
        return near

    def check(self, thetas: Floats) -> tuple[Floats, Ending | None]:
        if self.setup.optimum is None and self.setup.penalties:  # a low loss is not separation
            return self._objective.losses(thetas), None
        return super().check(thetas)

    def explain(self, run: Run) -> str:
        setup, settings = self.setup, self.setup.settings
        if run.ending is Ending.DIVERGED:
            return "Diverged: the terms are too large to work with as they are. Scale the features."
        if setup.optimum is None:
            remedy = "Use a stronger penalty" if settings.standardise else "Standardise the terms"
            return f"{run.stopped}: rounding hides the optimum. {remedy} or use fewer terms."
        if settings.max_steps is not None:
            return super().explain(run)
        valley = f" (the condition number is {number(setup.condition)})" if setup.condition else ""
        remedy = "Use Newton" if settings.scale else "Scale the features or use Newton"
        return (
            f"{run.stopped}: the valley is narrow{valley}, so each parameter can move only a "
            f"little while the others are held. {remedy}."
        )
