"""Gradient descent: θ ← θ − η∇L. With momentum β: v ← βv + ∇L, then θ ← θ − ηv."""

from collections.abc import Iterator

import numpy as np

from engine.settings import Option
from engine.solvers import rates
from engine.solvers.descent_stopping import DescentRule
from engine.solvers.first_order import FirstOrderSolver
from engine.solvers.setup import FitSetup
from engine.solvers.solver import SOLVERS, Script
from engine.solvers.working import Line, Working
from engine.types import Floats

MOMENTUM = Option(
    "momentum",
    "Momentum",
    "Each step keeps this share of the last one, which speeds descent along a narrow valley.",
    default=0.0,
    slider=(0, 0.95, 19),
    limits=(0, 0.999),
)


@SOLVERS.register
class GradientDescent(FirstOrderSolver):
    def steps(self, theta: Floats) -> Iterator[tuple[Floats, ...]]:
        """It yields θ after each step, until the stopping rule ends the run."""
        rate, momentum = self.rate, self.settings.momentum
        velocity = np.zeros_like(theta)
        while True:
            gradient = self.gradient(theta)
            if momentum:
                velocity = momentum * velocity + gradient
                theta = theta - rate * velocity
                yield theta, gradient, velocity
            else:
                theta = theta - rate * gradient
                yield theta, gradient

    @classmethod
    def rate_limit(cls, setup: FitSetup) -> float | None:
        """2/λ_max, where λ_max is the Hessian's largest eigenvalue. Momentum raises it."""
        return rates.rate_limit(setup)

    def stopping_rule(self) -> DescentRule:
        return DescentRule(self.setup, self.rate, self.factor)

    # How Fitboard describes it.
    key, title, phrase = "gd", "Gradient descent", "gradient descent"
    hint = "Takes small steps down the slope of the loss."
    options, yields_gradient = (MOMENTUM, *FirstOrderSolver.options), True

    def working(self, work: Working) -> Iterator[Line]:
        if not (momentum := self.settings.momentum):
            (gradient,) = work.values
            yield work.gradient(gradient)
            yield work.update(r"@-\eta\nabla L", self.rate, gradient)
            return
        (gradient, velocity), (_, last_velocity) = work.values, work.last_values
        share = r"\mu" if work.signed else r"\beta"  # β is taken where it names the parameters
        yield work.gradient(gradient, within=velocity)
        yield work.weighted_sum(
            "The direction, with momentum",
            "Momentum adds a share of the last step's direction to the gradient.",
            rf"v=\nabla L+{share} v_{{\text{{last}}}}",
            [(1, gradient), (momentum, last_velocity)],
            velocity,
        )
        yield work.update(r"@-\eta v", self.rate, velocity)

    def script(self) -> Script:
        if not (momentum := self.settings.momentum):
            return self.loop_script({}, "", "theta = theta - RATE * slope")
        step = "velocity = MOMENTUM * velocity + slope\ntheta = theta - RATE * velocity"
        return self.loop_script({"MOMENTUM": momentum}, "velocity = np.zeros(len(theta))", step)
