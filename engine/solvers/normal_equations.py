"""The working of the closed form, part by part, in the data's own units."""

import numpy as np

from engine.models.predictor import Predictor
from engine.numerals import DIGITS
from engine.solvers.working import Line, Numbers, Tex, Working
from engine.solvers.working_digits import digits_to_multiply, digits_to_solve, shown
from engine.types import Floats

PARTS = ("the design matrix", "the normal equations", "the solution", "the residuals")
_DATA_ROWS = 4


def working(work: Working) -> list[Line]:
    """The parts as far as `work.index`."""
    objective, best, data = work.objective, work.steps.at(0), work.setup.design
    theta, ridge = best.parameters, bool(objective.penalties)
    gram, moments = objective.normal_equations()
    shrinkage = objective.penalty_hessian(theta) * objective.n / 2
    system, solution = gram + shrinkage, work.as_parameters(theta)
    if work.setup.redundant:  # it is then checked by multiplying out, not by solving
        digits = digits_to_multiply(system, theta, moments)
    else:
        digits = digits_to_solve(system, theta) + int(np.max(solution.digits)) - DIGITS
    listed = shown(data.n, _DATA_ROWS)
    rows = work.setup.rows.holding(np.array([row or 0 for row in listed]))
    kept = [None if row is None else at for at, row in enumerate(listed)]
    X, y, xty = data.X[rows], data.y[rows], Numbers(moments, digits)

    ones = ", and last a column of ones for the intercept" * data.basis.intercept
    design = Line(
        "1. The design matrix",
        f"X has a row for each point and a column for each term{ones}.",
        (
            *(Tex("X"), "=", Numbers(_plain_terms(best, X), digits + 2, kept), " "),
            *(Tex("y"), "=", Numbers(y, digits + 2, kept)),
        ),
    )
    sums = Line(
        f"2. The normal equations, {'(XᵀX + nλD)' if ridge else 'XᵀX'}@ = Xᵀy",
        "A zero gradient gives these equations, whose entries are sums over the points.",
        (Tex("X'X"), "=", Numbers(gram, digits), " ", Tex("X'y"), "=", xty),
    )
    if work.setup.redundant:
        solved = Line(
            "3. XᵀX has no inverse: this is one solution of many",
            "A column of X is a combination of the others, so many answers fit equally well.",
            (Tex("X'X@"), "=", Numbers(system, digits), Numbers(theta, digits + 1), "=", xty),
        )
    else:
        formula = Tex(r"@=(X'X+n\lambda D)^{-1}X'y" if ridge else "@=(X'X)^{-1}X'y")
        solved = Line(
            "3. The solution",
            "The inverse is how the answer is written; it is found without inverting anything.",
            (formula, "=", Numbers(system, digits, inverted=True), xty, "=", solution),
        )
    residuals = y - best.score(X)
    residuals[np.abs(residuals) <= 1e-14 * np.abs(y).max()] = 0.0
    overlap = shrinkage @ theta
    if not ridge:
        overlap = -objective.gradient(theta) * objective.n / 2
        overlap[np.abs(overlap) <= 1e-11 * (np.abs(gram) @ np.abs(theta) + np.abs(moments))] = 0.0
    orthogonal = Line(
        "4. Ridge keeps the residuals from being orthogonal"
        if ridge
        else "4. The residuals are orthogonal to the columns",
        "Xᵀr is each column's dot product with the residuals; 0 means a right angle.",
        (
            *(Tex("r=y-X@"), "=", Numbers(residuals, rows=kept), " "),
            *(Tex("X'r" + r"=n\lambda D@" * ridge), "=", Numbers(overlap)),
        ),
    )
    *done, current = [design, sums, solved, orthogonal][: work.index + 1]
    loss = [work.loss(work.steps[0].loss, theta)] if current is orthogonal else []
    return [*done, current._replace(current=True), *loss]


def _plain_terms(fit: Predictor, X: Floats) -> Floats:
    """The fit's own basis is shifted, so multiplying back would leave rounding where X holds 0."""
    basis = fit.basis
    shape = basis.features, basis.degree, basis.intercept
    return Predictor.from_parameters(fit.model.key, fit.parameters, *shape).basis.expand(X).T
