"""Coordinate descent: move one parameter to its best value, hold the rest, and go on to the next.

Along one parameter the loss is a parabola, or close to one, with slope g and curvature h.
Its lowest point is at (hθⱼ − g) / h. The lasso pulls the top of that fraction towards 0 by λ,
and stops at 0. That is soft-thresholding, and it is how weights become exactly zero.
"""

from collections.abc import Iterator
from itertools import cycle

from engine.solvers import coordinate_script, coordinate_working
from engine.solvers.coordinate_stopping import CoordinateRule
from engine.solvers.line_search import DAMPING, overshoots
from engine.solvers.setup import FitSetup
from engine.solvers.solver import SOLVERS, Script, Solver
from engine.solvers.working import Line, Working
from engine.types import Floats


def soft_threshold(z: float, threshold: float) -> float:
    if z > threshold:
        return z - threshold
    if z < -threshold:
        return z + threshold
    return 0.0


@SOLVERS.register
class CoordinateDescent(Solver):
    def steps(self, theta: Floats) -> Iterator[Floats]:
        for j in cycle(range(len(theta))):
            theta, _, _ = self.step(theta, j)
            yield theta

    def step(self, theta: Floats, j: int) -> tuple[Floats, float, float]:
        """The new θ, and the slope and the curvature that led to it."""
        smooth = self.objective.smooth  # the loss without the lasso
        threshold = self.objective.thresholds[j]  # the lasso's λ, or 0 for the intercept
        slope, curvature = smooth.partial_derivatives(theta, j)
        curvature, new = curvature or DAMPING, theta.copy()  # a constant term has none
        while True:
            new[j] = soft_threshold(curvature * theta[j] - slope, threshold) / curvature
            if smooth.is_quadratic or not overshoots(self.objective, theta, new):
                return new, slope, curvature
            curvature *= 2  # the log loss is not quite a parabola, so try a shorter step

    def stopping_rule(self) -> CoordinateRule:
        return CoordinateRule(self.setup)

    # How Fitboard describes it.
    key, title, phrase = "coordinate", "Coordinate descent", "coordinate descent"
    hint = "Moves one parameter at a time to its best value."
    handles_corners = True

    @classmethod
    def rate_limit(cls, setup: FitSetup) -> None:
        """It has no learning rate."""

    def working(self, work: Working) -> Iterator[Line]:
        if self.handed_over is not None and work.index >= self.handed_over:
            return coordinate_working.last_step(work)
        j = work.index % len(work.theta)
        return coordinate_working.one_step(work, j, *self.step(work.theta, j))

    def script(self) -> Script:
        return coordinate_script.script(self)
