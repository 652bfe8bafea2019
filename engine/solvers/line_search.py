"""Safeguards for steps that trust the curvature: backtracking, and damping of the Hessian."""

import math

import numpy as np

from engine.models.objective import Objective, Quadratic
from engine.numerics.factorisation import EPSILON, Gram
from engine.progress import checkpoint
from engine.solvers.steps import LineSearch
from engine.types import Floats

DAMPING = 1e-12
_MOST_HALVINGS = 60
_ARMIJO = 1e-4  # the share of the fall that the slope promises, which a step must deliver
_SAFE_CHANGE = 0.5  # a Newton step that moves no margin further than this must lower the loss
_FULL_STEP = LineSearch()


def backtrack(objective: Objective, theta: Floats, direction: Floats) -> LineSearch | None:
    """Halve the step until it meets Armijo's condition. None if no step does."""
    here, has_margins = objective.quadratic(theta), objective.model.classifies
    if has_margins and score_change_bound(objective, direction) < _SAFE_CHANGE:
        return _FULL_STEP
    promised = float(here.gradient.dot(direction))
    rounding = 16 * EPSILON * here.loss
    if objective.quadratic(theta - direction).loss <= here.loss - _ARMIJO * promised + rounding:
        return _FULL_STEP
    if not has_margins and all(penalty.is_quadratic for penalty in objective.penalties):
        return _FULL_STEP  # the loss is its own quadratic, so only rounding can have raised it
    if has_margins and score_change(objective, theta, direction) < _SAFE_CHANGE:
        return _FULL_STEP
    step_size, rejected = 1.0, []
    for _ in range(_MOST_HALVINGS):
        rejected.append(objective.predictor(theta - step_size * direction))
        step_size /= 2
        if (
            objective.loss(theta - step_size * direction)
            < here.loss - step_size * _ARMIJO * promised
        ):
            return LineSearch(tuple(rejected), step_size)
    return None


def overshoots(objective: Objective, before: Floats, after: Floats) -> bool:
    """Whether a step to the lowest point of the local quadratic has raised the loss."""
    if objective.model.classifies and score_change_bound(objective, after - before) < _SAFE_CHANGE:
        return False
    old, new = objective.losses([before, after])
    return bool(new > old * (1 + 1e-14))


def is_damped(objective: Objective, here: Quadratic) -> bool:
    return here.loss - here.penalty > 1 and objective.model.classifies


def damped_hessian(objective: Objective, here: Quadratic) -> Gram:
    """Hessian damping: add a tiny multiple of the largest Hessian that there can be.

    Far from the optimum, p(1 − p) rounds to zero for every point, and the step would be infinite.
    """
    if not is_damped(objective, here):
        return here.hessian
    return here.hessian.plus(DAMPING**0.5 * objective.bound_root)


def score_change_bound(objective: Objective, direction: Floats) -> float:
    """‖X direction‖, which no single score's change exceeds. It needs no pass over the rows."""
    scores = objective.rows.design.factor.root.dot(objective.system.to_scores.dot(direction))
    return math.sqrt(scores.dot(scores))


def score_change(objective: Objective, theta: Floats, direction: Floats) -> float:
    """The most that a step moves any score; for scores beyond 100, as a percentage."""
    largest = 0.0
    for X, _ in objective.blocks:
        checkpoint()
        changes = np.abs(X @ direction) / np.maximum(1, np.abs(X @ theta) / 100)
        largest = float(np.maximum(largest, changes.max()))
    return largest
