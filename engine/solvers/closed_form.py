"""Least squares in one go. A zero gradient gives the normal equations, XᵀX θ = Xᵀy.

The answer is written θ = (XᵀX)⁻¹Xᵀy, but the equations are solved without forming the inverse.
"""

from collections.abc import Iterable, Iterator

from engine.models.model import MODELS
from engine.models.penalties import PENALTIES
from engine.numerics.factorisation import solve
from engine.settings import Settings
from engine.solvers import normal_equations
from engine.solvers.solver import SOLVERS, Objection, Script, Solver
from engine.solvers.working import Line, Working
from engine.types import Floats


@SOLVERS.register
class ClosedForm(Solver):
    def steps(self, theta: Floats) -> Iterator[Floats]:
        # Only XᵀX and Xᵀy matter, so the data come as a few rows that have the same two sums.
        ((X, y),) = self.objective.blocks
        if not self.objective.penalties:
            yield solve(X.T @ X, X.T @ y)
        else:  # ridge adds nλ to the diagonal, for each weight but the intercept
            ridge = self.objective.n / 2 * self.objective.penalty_hessian(theta)  # n/2 × 2λI
            yield solve(X.T @ X + ridge, X.T @ y)

    # How Fitboard describes it.
    key, title, phrase = "closed-form", "Closed form", "the closed form"
    hint = "One formula gives the best fit, with no steps."
    is_exact, parts, solution_part = True, normal_equations.PARTS, 2

    @classmethod
    def objection(cls, settings: Settings) -> Objection | None:
        model, remedy = MODELS[settings.model], "Use Newton or gradient descent."
        if not model.losses[0].is_quadratic:
            why = (
                "The weights sit inside the sigmoid, so a zero gradient cannot be solved for them."
            )
            return Objection(f"{model.title} regression has no closed form.", why, remedy)
        for each in PENALTIES.values():
            if not each.is_quadratic and settings.value(each.strength):
                why = "A zero gradient gives linear equations only if the penalty is quadratic."
                remedy = "Use coordinate descent." if each.corner else remedy
                return Objection(f"The {each.key} penalty has no closed form.", why, remedy)
        return None

    def working(self, work: Working) -> Iterable[Line]:
        return normal_equations.working(work)

    def script(self) -> Script:
        return Script({}, _RIDGE_SCRIPT if self.objective.penalties else _SCRIPT)


_SCRIPT = """\
# Solve the normal equations X.T @ X @ theta = X.T @ y, without forming an inverse.
theta = np.linalg.lstsq(X, y, rcond=None)[0]"""
_RIDGE_SCRIPT = """\
# Ridge is least squares with an extra row for each coefficient, which pulls it to zero.
Q, R = np.linalg.qr(np.vstack([np.sqrt(n * STRENGTH) * W, X]))
theta = np.linalg.solve(R, Q[len(W) :].T @ y)"""
