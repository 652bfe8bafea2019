"""When Newton's method has ended: at the optimum, or with proof that there is none."""

import math

import numpy as np

from engine.models.objective import Quadratic
from engine.numerics.factorisation import solve
from engine.solvers.line_search import is_damped, score_change, score_change_bound
from engine.solvers.separation import SEPARATED_LOSS, Separation, quasi_separation
from engine.solvers.setup import FitSetup
from engine.solvers.steps import Ending, Run
from engine.solvers.stopping import StoppingRule
from engine.types import Floats

_SMALL_CHANGE = 0.01  # margins that move less than this have settled


class NewtonRule(StoppingRule):
    """It tests the Newton decrement ∇LᵀH⁻¹∇L: twice the fall that the quadratic predicts."""

    max_steps = 1000

    def __init__(self, setup: FitSetup) -> None:
        super().__init__(setup)
        self._objective = setup.conditioned
        self._first_loss = self._last_loss = self._last_decrement = math.inf
        self._next: Ending | None = None  # how the run ends at the coming step, if it does

    def check(self, thetas: Floats) -> tuple[Floats, Ending | None]:
        (theta,), ending = thetas, self._next
        if ending is Ending.ARRIVED and not self.setup.is_quadratic:
            # This close, the quadratic gives the loss, which saves a pass over the rows.
            return np.array([self._last_loss - max(self._last_decrement, 0.0) / 2]), ending
        here = self._objective.quadratic(theta)
        loss = here.loss
        if self._first_loss == math.inf:
            self._first_loss = loss
        elif self.setup.settings.backtracking and not loss <= self._last_loss:
            loss = self._last_loss  # only rounding can raise it
        self._last_loss = loss
        ending = ending or self._ending_here(theta, loss)
        if ending is None:
            self._next = self._ending_after_one_more_step(theta, here)
        return np.array([loss]), ending

    def _ending_here(self, theta: Floats, loss: float) -> Ending | None:
        if self.setup.may_separate and loss * self._objective.n < SEPARATED_LOSS:
            self.separation = Separation(self._objective.system.to_basis @ theta, complete=True)
            return Ending.ENDLESS
        if not self.setup.is_quadratic and not loss < 1e4 * (self._first_loss + 1):
            return Ending.DIVERGED
        return None

    def _ending_after_one_more_step(self, theta: Floats, here: Quadratic) -> Ending | None:
        objective = self._objective
        if self.setup.is_quadratic:
            return Ending.ARRIVED
        if is_damped(objective, here):
            return None
        direction = solve(here.hessian, here.gradient)
        previous, decrement = self._last_decrement, float(here.gradient.dot(direction))
        self._last_decrement = decrement
        if not decrement <= 1e-9 * here.loss:
            return None
        if not objective.model.classifies:
            return Ending.ARRIVED
        # The loss is flat here. That is the optimum only if the margins have stopped moving too.
        change = score_change_bound(objective, direction)
        if not change < _SMALL_CHANGE:
            change = score_change(objective, theta, direction)
        if change < _SMALL_CHANGE and not here.hessian.factor.redundant:
            error_left = change * math.sqrt(max(decrement, 0.0))
            settled = error_left <= 1e-11 * math.sqrt(here.loss) or decrement > previous / 2
            return Ending.ARRIVED if settled else None
        if self.setup.may_separate and objective.point_loss.is_convex:
            to_basis = objective.system.to_basis
            design = self.setup.design
            self.separation = quasi_separation(design, to_basis @ theta, -to_basis @ direction)
        if self.separation:
            return Ending.ENDLESS
        return Ending.STALLED if change < _SMALL_CHANGE else None

    def explain(self, run: Run) -> str:
        if run.ending is Ending.DIVERGED:
            return "Diverged: full Newton steps overshoot further each time. Turn on backtracking."
        if run.ending is Ending.OUT_OF_STEPS and self.setup.optimum is not None:
            backtracking = self.setup.settings.backtracking
            remedy = "Allow more steps" if backtracking else "Turn on backtracking"
            return f"{run.stopped}, short of the optimum. {remedy}."
        return (
            f"Stalled after {run.step_text}: rounding hides the way down. "
            "Start nearer zero, use fewer terms or add a ridge penalty."
        )
