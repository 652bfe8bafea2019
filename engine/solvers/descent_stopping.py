"""Gradient descent's stopping rule, which knows the rates at which descent is unstable."""

import numpy as np

from engine.numerals import number
from engine.solvers.rates import LONG_RUN, SHORT_RUN, rate_limit, steps_needed, storable_steps
from engine.solvers.setup import FitSetup
from engine.solvers.steps import Ending, Run
from engine.solvers.stopping import NearOptimum
from engine.types import Floats, Indices, Mask

_FEWEST_SWINGS, _MOST_SWINGS = 10, 40  # steps of a diverging run that a class gets to see
_PATIENCE = 300


class DescentRule(NearOptimum):
    most_steps = LONG_RUN

    def __init__(self, setup: FitSetup, rate: float, factor: float) -> None:
        """`rate` is for a loss that is `factor` times the mean, as the messages give it."""
        super().__init__(setup)
        momentum = setup.settings.momentum
        self._rate, self._limit, self._factor = rate, rate_limit(setup), factor
        rate *= factor  # the curvatures are those of the mean
        self.patience = _PATIENCE / (1 - momentum)
        bound = 2 * (1 + momentum) * (1 - 1e-12)
        self._unsafe = rate * (setup.largest_eigenvalue or 0) >= bound
        # Past the limit at the optimum itself, no run can settle there.
        self._unstable = setup.optimum is not None and rate * setup.local_curvatures[0] >= bound
        self._recent = np.empty((0, setup.design.size))
        if setup.optimum is not None:
            self.expected_steps = steps_needed(setup, rate)
            if self.is_noisy or not self.expected_steps < 1.2 * storable_steps(setup):
                self.max_steps, self.expected_steps = SHORT_RUN, np.inf  # it will not arrive

    def _diverged(self, thetas: Floats, losses: Floats, steps: Indices) -> Mask:
        diverged = super()._diverged(thetas, losses, steps)
        if self._unsafe or self.is_noisy:
            growth = losses / (self._first or 1.0)
            diverged |= (growth > 1e60) | ((growth > 1e6) & (steps >= _FEWEST_SWINGS))
        if self._unstable:
            path = np.concatenate([self._recent, thetas])
            self._recent, moves = path[-2:], np.diff(path, axis=0)
            turned = np.zeros(len(path), dtype=np.bool_)
            turned[2:] = np.einsum("ij,ij->i", moves[1:], moves[:-1]) < 0
            diverged |= turned[-len(thetas) :] & (steps >= _MOST_SWINGS)
        return diverged

    def _stuck_ending(self, thetas: Floats) -> Ending:
        swinging = np.ptp(thetas, axis=0).max() > 1e-6 * np.abs(thetas).max() or len(thetas) == 1
        return Ending.DIVERGED if self._unsafe and swinging else Ending.STALLED

    def explain(self, run: Run) -> str:
        if run.ending is Ending.DIVERGED:
            return self._explain_divergence()
        needed = steps_needed(self.setup, self._rate * self._factor)
        if self.is_noisy and needed < 3 * len(run.losses):
            return super().explain(run)
        return run.stopped + (self._plateau(run) or self._shortfall(needed))

    def _explain_divergence(self) -> str:
        quadratic, rate, limit = self.setup.point_loss.is_quadratic, self._rate, self._limit
        effect = "each step overshoots further" if quadratic else "the steps oscillate"
        if limit is None:
            return f"Diverged: {effect}. Scale the features."
        if rate < limit * (1 - 1e-9):
            return (
                f"Diverged: the rate {number(rate)} is below the limit of {number(limit)} for all "
                "the rows, but too high for batches this small. Lower it or use larger batches."
            )
        return (
            f"Diverged: the rate {number(rate)} is not below the "
            f"{'stability limit' if quadratic else 'safe limit'} of {number(limit)}, so {effect}. "
            "Lower the rate."
        )

    def _plateau(self, run: Run) -> str:
        """Why a run on a loss that is not convex stopped, if that is the cause."""
        if self.setup.point_loss.is_convex:
            return ""
        if (optimum := self.setup.optimum) is None:
            return (
                ": here squared error keeps falling as the sigmoid steepens, and has no optimum "
                "to reach. Use the log loss."
            )
        fallen = run.losses[len(run.losses) // 2] - run.losses[-1]
        if run.ending is Ending.STALLED or fallen < 0.01 * (run.losses[-1] - optimum.loss):
            return (
                " on a plateau: squared error on a sigmoid goes flat where the fit is confidently "
                "wrong. Start nearer zero or use the log loss."
            )
        return ""

    def _shortfall(self, needed: float) -> str:
        setup, rate, limit, condition = self.setup, self._rate, self._limit, self.setup.condition
        curvature = self._factor * setup.local_curvatures[0]
        valley = f" (the condition number is {number(condition)})" if condition else ""
        if setup.settings.max_steps is not None and needed < 1e4:
            return f", short of the optimum{valley}. Allow more steps."
        if limit and rate < limit / 20 and (condition or 1) < limit / rate:
            cause, remedy = "the rate is low", f"Raise it towards {number(limit / 2)}"
        elif limit and curvature * limit * (condition or 1) ** 0.5 < 0.02:
            cause, remedy = "the loss is almost flat on the way there", "Use Newton"
        else:
            cause = "the valley is too narrow for descent"
            remedy = (
                f"{'Add momentum' if setup.settings.scale else 'Scale the features'} or use Newton"
            )
        return f", short of the optimum: {cause}{valley}. {remedy}."
