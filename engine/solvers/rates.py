"""Defaults for first-order solvers: the learning rate, and the length of a run."""

import numpy as np

from engine.errors import InputError
from engine.models.loss_scale import step_factor
from engine.models.objective import Objective
from engine.solvers.setup import FitSetup
from engine.types import Floats

LONG_RUN = 300_000
_MOST_STORED = 20_000_000  # steps × parameters
SHORT_RUN = 1000  # enough to show a run that will not arrive
_FEW_ROWS = 1000
_SLOW_RUN = 20_000  # the most steps to spend for the sake of a slow start
_LARGEST_SHARE = 0.15  # the most of the way to the optimum that one step should cover


def rate_limit(setup: FitSetup) -> float | None:
    """Descent's stability limit, for the loss in its chosen scale."""
    limit = setup.stability_limit(setup.settings.momentum)
    return limit and limit / step_factor(setup.settings, setup.design.n)


def default_rate(setup: FitSetup) -> float:
    """For the loss in its chosen scale. The run is the same in every scale."""
    return _rate_for_mean(setup) / step_factor(setup.settings, setup.design.n)


def _rate_for_mean(setup: FitSetup) -> float:
    """Always below the limit of 2/λ_max, and slow enough to watch wherever that still arrives."""
    largest, local = setup.largest_eigenvalue, float(setup.local_curvatures[0])
    if largest is None:
        if not setup.design.factor.rank and not setup.design.ridge:
            return 1.0  # the loss is the same everywhere
        raise InputError(
            "No learning rate suits features of this size.", "Scale the features, or use Newton."
        )
    if size := setup.batch_rows:
        # A batch can curve more than the whole table does, most of all with its farthest row.
        data, to_basis = setup.design, setup.objective.system.to_basis
        farthest = max(
            float(np.max(np.sum((to_basis.T @ block[: data.size]) ** 2, axis=0)))
            for _, block in data.blocks()
        )
        largest += setup.point_loss.max_curvature * farthest / size / (1 - setup.settings.momentum)
    if setup.optimum is None:
        return _separating_rate(setup, 1 / largest)
    slow, fast = 1 / max(largest, local / _LARGEST_SHARE), 1.8 / largest
    needed = steps_needed(setup, slow)
    if size or not needed * slow / fast < LONG_RUN:
        return slow  # no safe rate would arrive
    return min(fast, slow * max(1.0, needed / _SLOW_RUN))


def _separating_rate(setup: FitSetup, fast: float) -> float:
    """With no optimum the loss only flattens, so a run that starts fast soon creeps.

    The rate is lowered to spread out the first fall, unless a trial shows that the boundary
    needs the fast one to reach the gap in time.
    """
    objective = setup.objective
    theta = objective.coordinates(setup.start)
    fall = fast * np.sum(objective.gradient(theta) ** 2) / objective.loss(theta)
    if not _LARGEST_SHARE < fall < np.inf:
        return fast
    share = float(_LARGEST_SHARE / fall)
    for _ in range(int(share * endless_steps(setup) / 20)):
        for _ in range(10):
            theta = theta - fast * objective.gradient(theta)
        if separates(objective, theta):
            return share * fast
    return fast


def separates(objective: Objective, theta: Floats) -> bool:
    """Whether every point has a positive margin."""
    return all((y * (X @ theta)).min() > 0 for X, y in objective.blocks)


def endless_steps(setup: FitSetup) -> int:
    """Time for the boundary to find a narrow gap, where steps are cheap."""
    return SHORT_RUN * (5 if setup.design.rows <= _FEW_ROWS and not setup.batch_rows else 1)


def steps_needed(setup: FitSetup, rate: float) -> float:
    """Roughly, from how slowly each direction closes in once the optimum is near.

    `rate` is for the mean loss.
    """
    root = setup.local_root
    if setup.optimum is None or not root.size or not np.isfinite(root).all():
        return np.inf
    objective, rank = setup.objective, setup.design.size - len(setup.redundant)
    goal = objective.coordinates(setup.optimum.predictor)
    lengths, axes = setup.local_axes
    away = np.abs(axes[:rank] @ (objective.coordinates(setup.start) - goal))
    folds = np.log(away / (1e-5 * np.abs(goal).max()))  # how many times to shrink by e
    steps = np.minimum(folds, 30) * (1 - setup.settings.momentum) / (rate * lengths[:rank] ** 2)
    return float(np.max(steps, where=folds > 0, initial=0.0))


def storable_steps(setup: FitSetup) -> int:
    return min(LONG_RUN, _MOST_STORED // setup.design.size)


def steps_per_check(setup: FitSetup) -> int:
    """About half a millisecond's worth."""
    data = setup.design
    rows = setup.batch_rows
    microseconds = 6 + data.size**2 / 2000 + (30 + rows * data.size / 100 if rows else 0)
    if not setup.point_loss.is_quadratic:
        microseconds += 4 + data.rows * (data.size + 12) / 2000
    return max(1, int(500 / microseconds))
