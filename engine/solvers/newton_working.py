"""The arithmetic of one Newton step, in the lectures' coordinates and not the solver's own."""

from collections.abc import Iterator

import numpy as np

from engine.models.objective import Quadratic
from engine.numerals import DIGITS
from engine.numerics.factorisation import solve
from engine.solvers.working import Line, Working
from engine.solvers.working_digits import digits_to_solve
from engine.types import Floats


def working(work: Working) -> Iterator[Line]:
    steps, index, objective = work.steps, work.index, work.objective
    theta, after = (work.cleaned(objective.coordinates(steps.at(at))) for at in (index, index + 1))
    here, step_size = objective.quadratic(theta), steps[index].fraction
    gradient, hessian = work.cleaned(here.gradient), work.cleaned(here.hessian.matrix)
    if index == len(steps) - 1:  # at the optimum, all that is left of the gradient is rounding
        rounding = 1e-12 * np.abs(hessian) @ np.abs(theta)
        gradient = np.where(np.abs(gradient) < rounding, 0.0, gradient)
    direction = _direction(work, theta, after, Quadratic(here.loss, gradient, here.hessian))
    digits = DIGITS if direction is None else digits_to_solve(hessian, direction)
    gradient, hessian = work.factor * gradient, work.factor * hessian  # the step stays the same
    yield work.gradient_at(theta, gradient, digits)
    hint = "The second derivatives of the loss: how it curves in each direction."
    yield work.result("The Hessian", hint, f"H={work.formulas.second}", hessian, digits)
    if direction is None:
        return
    hint = "The jump to the lowest point of the bowl that has this gradient and this Hessian."
    if work.setup.redundant:
        yield work.result("H has no inverse: one solution of Hd = ∇L", hint, "d", direction)
    else:
        yield work.result("Newton's step", hint, r"d=H^{-1}\nabla L", direction)
    if index == len(steps) - 1:
        after = theta - direction
    if step_size == 1:
        yield work.update_between(theta, after, "@-d", 1, direction)
    else:
        remark = f": backtracking keeps t = 1/{1 / step_size:,.0f} of the step"
        yield work.update_between(theta, after, r"@-t\,d", step_size, direction, remark)


def _direction(work: Working, theta: Floats, after: Floats, here: Quadratic) -> Floats | None:
    """H⁻¹∇L; None where rounding leaves none that agrees with the run."""
    step_size, size = work.steps[work.index].fraction, np.abs(theta).max()
    # The run itself gives the step, except where subtracting would leave only rounding.
    if np.abs(theta - after).max() > 1e-7 * size:
        return (theta - after) / step_size
    matrix = here.hessian.matrix
    if not (np.isfinite(matrix).all() and np.isfinite(here.gradient).all() and matrix.any()):
        return None
    direction = solve(here.hessian, here.gradient)
    misses = np.abs(theta - step_size * direction - after).max() > 1e-6 * size
    return None if misses and work.index < len(work.steps) - 1 else direction
