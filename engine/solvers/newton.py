"""Newton's method: θ ← θ − H⁻¹∇L, a jump to the lowest point of the local quadratic.

Squared error is its own quadratic, so it takes one step. On other losses a full step can
overshoot, and backtracking then shortens it.
"""

from collections.abc import Iterator
from itertools import count

from engine.numerics.factorisation import solve
from engine.settings import Option
from engine.solvers import newton_working
from engine.solvers.line_search import backtrack, damped_hessian
from engine.solvers.newton_stopping import NewtonRule
from engine.solvers.solver import SOLVERS, Script, Solver
from engine.solvers.working import Line, Working
from engine.types import Floats

BACKTRACKING = Option(
    "backtracking",
    "Backtracking",
    "Halve a Newton step until it lowers the loss, so that it cannot overshoot.",
    default=True,
)


@SOLVERS.register
class Newton(Solver):
    def steps(self, theta: Floats) -> Iterator[Floats]:
        for step in count():
            here = self.objective.quadratic(theta)
            # Damping leaves H as it is, except far out, where H would round to zero.
            gradient, hessian = here.gradient, damped_hessian(self.objective, here)
            direction = solve(hessian, gradient)  # H⁻¹∇L, without forming the inverse
            step_size = 1.0
            if self.settings.backtracking:
                search = backtrack(self.objective, theta, direction)
                if search is None:  # no step, however short, lowers the loss
                    return
                self.line_searches[step], step_size = search, search.step_size
            theta = theta - step_size * direction
            yield theta

    def stopping_rule(self) -> NewtonRule:
        return NewtonRule(self.setup)

    # How Fitboard describes it.
    key, title, phrase = "newton", "Newton", "Newton's method"
    hint = "Fits a bowl to the loss, and jumps to its bottom."
    options, is_exact, uses_hessian = (BACKTRACKING,), True, True

    def working(self, work: Working) -> Iterator[Line]:
        return newton_working.working(work)

    def script(self) -> Script:
        # With separated classes there is no optimum, and the Hessian ends up singular.
        solution = "solve(hessian(theta), slope)" if self.setup.optimum else _LEAST_SQUARES
        searches = self.settings.backtracking and not self.setup.is_quadratic
        return Script({}, _SCRIPT.format(solution=solution, search=_SEARCH * searches))


_SCRIPT = """\
for step in range(STEPS):
    slope = gradient(theta, X, y)
    move = np.linalg.{solution}{search}
    theta = theta - move"""
_LEAST_SQUARES = "lstsq(hessian(theta), slope, rcond=None)[0]"
_SEARCH = """
    # Backtracking: halve the move until the loss falls, give or take rounding.
    while loss(theta - move) > loss(theta) * (1 + 1e-14) - 1e-4 * slope @ move:
        move /= 2"""
