"""The one loop: take a solver's steps until its stopping rule ends the run."""

from itertools import islice

import numpy as np

from engine.arrays import out_of_range
from engine.progress import checkpoint
from engine.solvers.solver import Solver
from engine.solvers.steps import Ending, Run
from engine.solvers.stopping import StoppingRule
from engine.types import Floats

_DRAWABLE = 1e154  # the largest coefficient that a view can still square


def run(solver: Solver, rule: StoppingRule, share: float = 1.0) -> Run:
    """`share` is how much of the whole solve this run is, for reporting progress."""
    limit = rule.max_steps if solver.settings.max_steps is None else solver.settings.max_steps
    start = solver.objective.coordinates(solver.setup.start)
    steps, taken = solver.steps(start), 0
    first, ending = rule.check(start[None])
    losses, records = [first], []
    while ending is None and taken < limit:
        checkpoint(share * taken / max(min(rule.expected_steps, limit), taken + 1))
        batch = list(islice(steps, min(rule.interval, 32 + taken, limit - taken)))
        if not batch:
            ending = Ending.STALLED
            break
        records.append(_stacked(batch))
        checked, ending = rule.check(records[-1][:, 0])
        losses.append(checked)
        taken += len(batch)
    if not solver.is_exact:  # the working shows what one more step would give
        records += [_stacked([step]) for step in islice(steps, 1)]
    zeroth = np.zeros((1, records[0].shape[1] if records else 1, len(start)))
    zeroth[0, 0] = start
    return _drawable(solver, np.concatenate([zeroth, *records]), np.concatenate(losses), ending)


def _stacked(steps: list[Floats | tuple[Floats, ...]]) -> Floats:
    array = np.array(steps)
    return array if array.ndim == 3 else array[:, None]


def _drawable(solver: Solver, trace: Floats, losses: Floats, ending: Ending | None) -> Run:
    """The run up to its first step that is too large to hold or to draw."""
    start, count = solver.setup.start, len(losses)
    parameters, coefficients = solver.objective.system.convert(trace[:count, 0])
    parameters[0], coefficients[0] = start.parameters, start.basis_coefficients
    sizes = np.abs(coefficients)
    if not (sizes.max() < _DRAWABLE and np.isfinite(parameters.sum() + losses.sum())):
        small = sizes.max(axis=1) < _DRAWABLE
        held = small & np.isfinite(parameters).all(axis=1) & np.isfinite(losses)
        if not held[0]:
            raise out_of_range("The loss at the start")
        if not held.all():
            count = int(held.argmin())
            if small[count] and losses[count] <= losses[0]:
                raise out_of_range("The coefficients")
            ending = Ending.DIVERGED
    kept = parameters[:count], coefficients[:count], losses[:count]
    return Run(*kept, ending or Ending.OUT_OF_STEPS, trace[: count + 1])
