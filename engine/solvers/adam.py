"""Adam: descent on a running mean of the gradient, with each parameter's step scaled by the
running root mean square of its own gradient."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from engine.solvers.first_order import FirstOrderSolver
from engine.solvers.setup import FitSetup
from engine.solvers.solver import SOLVERS, Script
from engine.solvers.steps import Ending, Run
from engine.solvers.stopping import NearOptimum
from engine.solvers.working import Line, Working
from engine.types import Floats


class AdamRule(NearOptimum):
    """Adam's steps are about η long whatever the gradient, so it may hover but cannot diverge."""

    most_steps, patience = 20_000, 4_000

    def explain(self, run: Run) -> str:
        if self.is_noisy or run.ending is Ending.DIVERGED or self.setup.settings.max_steps:
            return super().explain(run)
        remedy = "Try another rate" if self.setup.settings.scale else "Scale the features"
        return f"{run.stopped}, short of the optimum. {remedy} or use Newton."


@SOLVERS.register
class Adam(FirstOrderSolver):
    def steps(self, theta: Floats) -> Iterator[tuple[Floats, ...]]:
        m = v = np.zeros_like(theta)
        for t in count(1):
            gradient = self.gradient(theta)
            m = 0.9 * m + 0.1 * gradient
            v = 0.999 * v + 0.001 * gradient**2
            m_hat, v_hat = m / (1 - 0.9**t), v / (1 - 0.999**t)
            direction = m_hat / (np.sqrt(v_hat) + 1e-8)
            theta = theta - self.rate * direction
            yield theta, gradient, m, v, m_hat, v_hat, direction

    @classmethod
    def default_rate(cls, setup: FitSetup) -> float:
        """A step moves each parameter by about η, so this would cross to the optimum in 20."""
        if setup.optimum is None:
            return float(f"{0.1 / np.sqrt(setup.largest_eigenvalue or 1.0):.1g}")
        objective = setup.objective
        goal, start = (objective.coordinates(p) for p in (setup.optimum.predictor, setup.start))
        return float(f"{max(np.abs(goal).max(), np.abs(goal - start).max()) / 20:.1g}") or 0.1

    def stopping_rule(self) -> AdamRule:
        return AdamRule(self.setup)

    # How Fitboard describes it.
    key, title, phrase = "adam", "Adam", "Adam"
    hint = "Descent in which each parameter finds its own step size."
    is_adaptive = yields_gradient = True

    def working(self, work: Working) -> Iterator[Line]:
        gradient, m, v, m_hat, v_hat, direction = work.values
        _, last_m, last_v, *_ = work.last_values
        t = work.index + 1
        yield work.gradient(gradient, within=m)
        hint = "A running mean, in which each step counts for a little less than the next."
        formula = r"m=0.9\,m_{\text{last}}+0.1\,\nabla L"
        yield work.weighted_sum(
            "The mean gradient", hint, formula, [(0.9, last_m), (0.1, gradient)], m
        )
        formula = r"v=0.999\,v_{\text{last}}+0.001\,(\nabla L)^2"
        terms = [(0.999, last_v), (0.001, gradient**2)]
        yield work.weighted_sum("The mean squared gradient", hint, formula, terms, v)
        caption, hint = (
            f"Bias correction, t = {t:,}",
            "The means start at 0, so early ones are too small.",
        )
        yield work.weighted_sum(
            caption, hint, r"\hat m=m/(1-0.9^t)", [(1 / (1 - 0.9**t), m)], m_hat
        )
        yield work.weighted_sum(
            caption, hint, r"\hat v=v/(1-0.999^t)", [(1 / (1 - 0.999**t), v)], v_hat
        )
        hint = "Each entry of m̂ is divided by the root of its own entry of v̂."
        yield work.result("The direction", hint, r"d=\hat m/(\sqrt{\hat v}+10^{-8})", direction)
        yield work.update(r"@-\eta\,d", self.rate, direction)

    def script(self) -> Script:
        return self.loop_script({}, "m = v = np.zeros(len(theta))", _STEP)


_STEP = """\
m = 0.9 * m + 0.1 * slope
v = 0.999 * v + 0.001 * slope**2
m_hat, v_hat = m / (1 - 0.9 ** (step + 1)), v / (1 - 0.999 ** (step + 1))
theta = theta - RATE * m_hat / (np.sqrt(v_hat) + 1e-8)"""
