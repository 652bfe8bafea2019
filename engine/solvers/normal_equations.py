"""The working of the closed form, part by part, in the data's own units."""

import numpy as np

from engine.models.predictor import Predictor
from engine.numerals import DIGITS
from engine.solvers.working import Line, LinearSystem, Numbers, Tex, Working
from engine.solvers.working_digits import MOST_DIGITS, digits_to_multiply, digits_to_solve, shown
from engine.types import Floats

PARTS = (
    "write the points as a table of numbers (the design matrix)",
    "add up sums over the points, to get an equation for each unknown (the normal equations)",
    "solve those equations, which gives the fit",
    "look at what the fit misses (the residuals)",
)
_DATA_ROWS = 5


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
    digits = min(digits, MOST_DIGITS)
    listed = shown(data.n, _DATA_ROWS)
    rows = work.setup.rows.holding(np.array([row or 0 for row in listed]))
    kept = [None if row is None else at for at, row in enumerate(listed)]
    X, y, xty = data.X[rows], data.y[rows], Numbers(moments, digits)

    ones = ", and a column of ones for the intercept" * data.basis.intercept
    design = Line(
        "1. The design matrix",
        f"X has a row for each point and a column for each term{ones}.",
        (
            *(Tex("X"), "=", Numbers(plain_terms(best, X), digits + 2, kept), " "),
            *(Tex("y"), "=", Numbers(y, digits + 2, kept)),
        ),
    )
    sums = Line(
        f"2. The normal equations, {'(XᵀX + nλD)' if ridge else 'XᵀX'}@ = Xᵀy",
        "A zero gradient gives these equations, whose entries are sums over the points.",
        (Tex("X'X"), "=", Numbers(gram, digits), " ", Tex("X'y"), "=", xty),
    )
    written_out = Line(
        "The normal equations, written out" + ", with nλ added" * ridge,
        "Solve these as you would any simultaneous equations.",
        (LinearSystem(system, moments, digits),),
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
    residuals = without_rounding(y - best.score(X), np.abs(y).max())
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
    loss = work.loss(work.steps[0].loss, theta)
    parts = [[design], [sums, written_out], [solved], [orthogonal, loss]][: work.index + 1]
    return [line._replace(current=part is parts[-1]) for part in parts for line in part]


def without_rounding(values: Floats, size: float) -> Floats:
    """0 for a value that is only the rounding error of numbers of this size."""
    return np.where(np.abs(values) <= 1e-14 * size, 0.0, values)


def plain_terms(fit: Predictor, X: Floats) -> Floats:
    """The fit's own basis is shifted, so multiplying back would leave rounding where X holds 0."""
    basis = fit.basis
    shape = basis.features, basis.degree, basis.intercept
    return Predictor.from_parameters(fit.model.key, fit.parameters, *shape).basis.expand(X).T
