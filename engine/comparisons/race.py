"""Two runs on the same rows, measured by one loss."""

from dataclasses import replace

import numpy as np

from engine.models.penalties import penalty_choice, total_penalty
from engine.numerics.factorisation import quiet
from engine.result import Fit
from engine.settings import Settings
from engine.solvers.solver import loss_of
from engine.types import Floats, Indices


def same_loss(one: Settings, other: Settings) -> bool:
    return (loss_of(one), penalty_choice(one)) == (loss_of(other), penalty_choice(other))


def same_optimum(one: Settings, other: Settings) -> bool:
    return same_loss(one, other) and (one.degree, one.intercept) == (other.degree, other.intercept)


def needs_rows(run: Fit, judge: Settings) -> bool:
    """Whether `scored` must pass over the rows for each step."""
    return not (loss_of(judge).is_quadratic or same_loss(run.settings, judge))


@quiet
def scored(run: Fit, steps: Indices, judge: Settings) -> Floats:
    """These steps' losses by the objective and the penalty of `judge`, whatever the run lowered."""
    if run.setup is None or same_loss(run.settings, judge):
        return run.steps.losses[steps]
    objective = replace(run.setup, point_loss=loss_of(judge), penalties={}).conditioned
    path = run.steps.some(steps)
    penalties, is_standardised = penalty_choice(judge)
    scales = run.setup.design.deviations if is_standardised else 1.0
    penalty = total_penalty(penalties, scales * path.parameters[:, : path.basis.terms])
    losses = objective.losses(objective.path(path)) + penalty
    return np.clip(np.nan_to_num(losses, nan=np.inf), 0.0, 1e300)
