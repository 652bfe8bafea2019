"""The arithmetic of one step of a solver, laid out so that a student can check it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.numerals import DIGITS
from engine.predictor import Predictor
from engine.problem import Problem, quiet
from engine.result import Fit
from engine.settings import Model, Solver
from engine.solvers.pacing import batch_rows
from engine.types import Floats, Indices

_MOST_DIGITS = 15


@dataclass(frozen=True, eq=False)
class Mean:
    """value = (factor / rows) × total + penalty, for a loss or its gradient."""

    factor: int
    rows: int
    total: Floats
    penalty: Floats | None
    value: Floats


@dataclass(frozen=True, eq=False)
class Move:
    """after = before − length × direction."""

    before: Floats
    length: float  # the learning rate, or the share of Newton's step that backtracking kept
    direction: Floats
    after: Floats
    velocity: Floats | None = None  # the previous direction, where there is momentum


@dataclass(frozen=True, eq=False)
class StepWorking:
    step: int
    loss: Mean
    gradient: Mean  # over a mini-batch, it has fewer rows than the loss
    hessian: Floats | None
    move: Move | None  # from the last step, the move that would have come next
    parameters: Floats  # in the data's units


@dataclass(frozen=True, eq=False)
class ClosedWorking:
    """In the data's own units. `design`, `y` and `residuals` hold only the rows asked for."""

    design: Floats
    y: Floats
    gram: Floats
    moments: Floats
    system: Floats  # XᵀX, with any penalty added
    solution: Floats
    residuals: Floats
    overlap: Floats  # Xᵀr
    loss: Mean


def is_singular(fit: Fit) -> bool:
    return bool(fit.task and fit.task.redundant)


def _unscaled(fit: Fit) -> Problem:
    assert fit.task is not None
    return replace(fit.task, settings=replace(fit.settings, scale=False)).problem


def _mean(fit: Fit, factor: int, rows: int, value: Floats | float, penalty: Floats | float) -> Mean:
    value, penalty = np.asarray(value), np.asarray(penalty)
    total = (value - penalty) * rows / factor
    return Mean(factor, rows, total, penalty if fit.settings.ridge else None, value)


def _swept(fit: Fit, values: Floats) -> Floats:
    """Scaled coordinates are all of one size, so an entry dwarfed by the rest is a rounded 0."""
    floor = 1e-13 * np.abs(values).max() if fit.settings.scale else 0.0
    return np.where((np.abs(values) < floor) & np.isfinite(floor), 0.0, values)


def _factor(fit: Fit) -> int:
    """Differentiating a square brings down a 2."""
    return 2 if fit.settings.model is Model.LINEAR or (fit.task and fit.task.squared_sigmoid) else 1


@quiet
def closed_working(fit: Fit, rows: Indices) -> ClosedWorking:
    problem, best = _unscaled(fit), fit.at(0)
    X, y, theta = problem.data.X[rows], problem.data.y[rows], best.parameters
    gram, moments = problem.normal_equations()
    shrinkage = problem.penalty_hessian * fit.rows / 2
    overlap = shrinkage @ theta - problem.gradient(theta) * fit.rows / 2
    rounding = 1e-11 * (np.abs(gram) @ np.abs(theta) + np.abs(moments))
    overlap = np.where(np.abs(overlap) <= rounding, 0.0, overlap)
    if fit.settings.ridge:  # a small nλw would be lost in that rounding
        overlap = shrinkage @ theta
    residuals = y - best.score(X)
    residuals[np.abs(residuals) <= 1e-14 * np.abs(y).max()] = 0.0
    # The basis is shifted, so multiplying back leaves crumbs where the data hold a 0.
    design = Predictor.from_parameters(
        best.model, theta, best.basis.features, best.basis.degree, best.basis.intercept
    ).basis.expand(X)
    loss = _mean(fit, 1, fit.rows, fit.steps[0].loss, problem.penalty(theta))
    return ClosedWorking(
        design.T, y, gram, moments, gram + shrinkage, theta, residuals, overlap, loss
    )


@quiet
def guess_working(fit: Fit, guess: Predictor) -> StepWorking:
    """The loss and the gradient at parameters that the closed form did not choose."""
    problem, theta = _unscaled(fit), guess.parameters
    loss = _mean(fit, 1, fit.rows, problem.loss(theta), problem.penalty(theta))
    gradient = _mean(fit, 2, fit.rows, problem.gradient(theta), problem.penalty_hessian @ theta)
    return StepWorking(0, loss, gradient, None, None, theta)


@quiet
def step_working(fit: Fit, step: int) -> StepWorking:
    """In the coordinates of `fit.problem`. Mini-batches draw no batch at their last step, so
    there it is the step before that is worked."""
    problem, last = fit.problem, len(fit.steps) - 1
    assert problem is not None and fit.task is not None
    newton = fit.settings.solver is Solver.NEWTON
    batch = None if newton or not last else batch_rows(fit.task)
    step = min(step, last - 1) if batch else step
    earlier, theta, after = (
        _swept(fit, problem.coordinates(fit.at(at)))
        for at in (max(step - 1, 0), step, min(step + 1, last))
    )
    hessian = None
    if newton:
        local = problem.quadratic(theta)
        gradient, hessian = _swept(fit, local.gradient), _swept(fit, local.hessian)
        if step == last:  # at the optimum, all that is left of the gradient is rounding
            rounding = 1e-12 * np.abs(hessian) @ np.abs(theta)
            gradient = np.where(np.abs(gradient) < rounding, 0.0, gradient)
        move = _newton_move(fit, step, theta, after, gradient, hessian)
    else:
        rate, momentum = fit.rate or 0.0, fit.settings.momentum
        velocity = (earlier - theta) / rate
        gradient = (
            (theta - after) / rate - momentum * velocity if batch else problem.gradient(theta)
        )
        gradient = _swept(fit, gradient)
        direction = gradient + momentum * velocity
        after = after if step < last else theta - rate * direction
        move = Move(theta, rate, direction, after, velocity if momentum else None)
    return StepWorking(
        step,
        _mean(fit, 1, fit.rows, fit.steps[step].loss, problem.penalty(theta)),
        _mean(fit, _factor(fit), batch or fit.rows, gradient, problem.penalty_hessian @ theta),
        hessian,
        move,
        fit.at(step).parameters,
    )


def _newton_move(
    fit: Fit, step: int, theta: Floats, after: Floats, gradient: Floats, hessian: Floats
) -> Move | None:
    fraction = fit.steps[step].fraction
    # The run itself gives the step, except where subtracting would leave only rounding.
    if np.abs(theta - after).max() > 1e-7 * np.abs(theta).max():
        return Move(theta, fraction, (theta - after) / fraction, after)
    if not (np.isfinite(hessian).all() and np.isfinite(gradient).all() and hessian.any()):
        return None
    assert fit.problem is not None
    direction = fit.problem.hessian_factor(theta, hessian).solve(gradient)
    landing = theta - fraction * direction
    if step < len(fit.steps) - 1 and np.abs(landing - after).max() > 1e-6 * np.abs(theta).max():
        return None
    return Move(theta, fraction, direction, landing)


def _digits(loss_of_accuracy: float) -> int:
    if not loss_of_accuracy > 3:
        return DIGITS
    return min(_MOST_DIGITS, DIGITS + round(math.log10(min(loss_of_accuracy, 1e20))))


@quiet
def digits_to_add(result: Floats, *parts: Floats | None) -> int:
    """How many digits the parts of a sum need, if it is to come out right where they cancel."""
    sizes = np.max([np.abs(part) for part in parts if part is not None], axis=0)
    ratios = np.where(result != 0, sizes / np.abs(result), 0.0)
    return _digits(float(ratios.max()))


@quiet
def digits_to_multiply(matrix: Floats, vector: Floats, product: Floats) -> int:
    return digits_to_add(product, np.abs(matrix) @ np.abs(vector))


@quiet
def digits_to_solve(matrix: Floats, solution: Floats) -> int:
    """How many digits a system of equations needs, if solving it is to give this solution."""
    scales = np.sqrt(np.abs(matrix.diagonal()))
    even, sizes = matrix / scales / scales[:, None], np.abs(solution) * scales
    if not (np.isfinite(even).all() and np.isfinite(sizes).all() and sizes.any()):
        return DIGITS
    drift = np.abs(np.linalg.pinv(even, hermitian=True)) @ np.abs(even) @ sizes
    return _digits(float((drift / np.maximum(sizes, 1e-3 * sizes.max())).max()))
