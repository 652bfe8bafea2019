"""Stopping rules. Unlike a solver, a rule may know the optimum."""

import math

import numpy as np

from engine.numerics.factorisation import projection
from engine.solvers.rates import (
    SHORT_RUN,
    endless_steps,
    separates,
    steps_per_check,
    storable_steps,
)
from engine.solvers.separation import SEPARATED_LOSS, Separation
from engine.solvers.setup import FitSetup
from engine.solvers.steps import Ending, Run
from engine.types import Floats, Indices, Mask

_SHOWN = 300  # steps that show weights growing for ever


class StoppingRule:
    """Says when a run has ended, and why. This one stops only at its limit of steps."""

    max_steps = SHORT_RUN
    expected_steps = 8.0  # for reporting progress
    interval = 1  # how many steps to take between checks
    separation: Separation | None = None  # proof that there is no optimum, if it finds one

    def __init__(self, setup: FitSetup) -> None:
        self.setup = setup

    def check(self, thetas: Floats) -> tuple[Floats, Ending | None]:
        """The losses of the latest steps, cut short at any that ends the run, and how it ends.

        The first check is of the start alone.
        """
        return self.setup.objective.losses(thetas), None

    def explain(self, run: Run) -> str:
        """What went wrong in a run that did not arrive, and what to try."""
        if run.ending is Ending.DIVERGED:
            return "Diverged: the steps grow without limit. Lower the rate."
        return f"{run.stopped}, short of the optimum. Allow more steps."


class NearOptimum(StoppingRule):
    """Stops when each standardised coefficient agrees with the optimum to five digits."""

    tolerance = 5e-6  # five digits
    takes_batches = True
    most_steps = 20_000
    patience: float = 1_000  # steps without a new lowest loss

    def __init__(self, setup: FitSetup) -> None:
        super().__init__(setup)
        self._objective = setup.objective
        self.is_noisy = self.takes_batches and bool(setup.batch_rows)
        self.interval, self.expected_steps = steps_per_check(setup), SHORT_RUN
        if setup.optimum is None:
            self.max_steps = endless_steps(setup)
        else:
            self._aim()
            if not self.is_noisy:
                self.max_steps = max(SHORT_RUN, min(self.most_steps, storable_steps(setup)))
        # A loss that is not convex has plateaus, which a run would creep over for ever.
        self._least_gain = 1e-3 if setup.optimum and not setup.point_loss.is_convex else 1e-12
        self._seen = self._lowest_at = 0
        self._first = self._lowest = math.inf

    def _aim(self) -> None:
        """Set the goal, and how near to it counts, in standardised coordinates."""
        setup, design, system = self.setup, self.setup.design, self._objective.system
        assert setup.optimum is not None
        best, start = setup.optimum.predictor, self._objective.coordinates(setup.start)
        self._to_standard = setup.standard.map_from(system)
        self._goal = setup.standard.locate(best.parameters, best.basis_coefficients)
        if setup.redundant:
            # The optima fill a valley floor, along which the gradient never moves.
            level = np.array(list(setup.redundant.values()))
            floor = system.displacement(design.basis.parameters(level.T).T, level).T
            along = projection(floor, start - self._objective.coordinates(best))
            self._goal += self._to_standard @ along
        # A coefficient of zero has no digits, so tiny ones are measured against the spread of y.
        sizes, spread = np.abs(self._goal), design.y_spread
        least = max(0.01 * spread, 1e-9 * sizes.max()) or np.abs(self._to_standard @ start).max()
        if design.basis.intercept and spread and not design.classes:
            # Five digits of a large mean could still leave the line far from every point.
            sizes[-1] = min(sizes[-1], 100 * spread)
        self._tolerance = self.tolerance * np.maximum(sizes, least)

    def _is_near(self, thetas: Floats, losses: Floats) -> Mask:
        away = np.abs(thetas @ self._to_standard.T - self._goal)
        return np.asarray((away - self._tolerance).max(axis=1) <= 0)

    def check(self, thetas: Floats) -> tuple[Floats, Ending | None]:
        losses = self._objective.losses(thetas)
        if not self._seen:
            self._first = float(losses[0])
        steps = np.arange(self._seen, self._seen + len(thetas))
        self._seen += len(thetas)
        if self.setup.optimum is not None:
            done, success = self._is_near(thetas, losses), Ending.ARRIVED
        else:
            done, success = losses * self._objective.n < SEPARATED_LOSS, Ending.ENDLESS
        ended = done | self._diverged(thetas, losses, steps)
        if ended.any():
            last = int(ended.argmax())
            return losses[: last + 1], success if done[last] else Ending.DIVERGED
        is_shown = self.setup.optimum is None and self._seen >= _SHOWN
        if is_shown and separates(self._objective, thetas[-1]):
            return losses, Ending.ENDLESS
        return losses, self._stuck_ending(thetas) if self._is_stuck(thetas, losses) else None

    def _diverged(self, thetas: Floats, losses: Floats, steps: Indices) -> Mask:
        return ~(losses < max(1e300, 10 * self._first))

    def _is_stuck(self, thetas: Floats, losses: Floats) -> bool:
        """Whether the loss has reached no new low for a long time."""
        if self.is_noisy:
            return False
        gaps = self.setup.gaps(*self._objective.system.convert(thetas), losses)
        lowest = float((losses if gaps is None else gaps).min())
        if lowest < self._lowest - self._least_gain * abs(lowest):
            self._lowest, self._lowest_at = lowest, self._seen
        return self._seen - self._lowest_at >= self.patience

    def _stuck_ending(self, thetas: Floats) -> Ending:
        return Ending.STALLED

    def explain(self, run: Run) -> str:
        if not self.is_noisy or run.ending is Ending.DIVERGED:
            return super().explain(run)
        return (
            f"{run.stopped}: each mini-batch pulls its own way, so descent hovers near the "
            "optimum and does not settle. Use larger batches or a lower rate to come closer."
        )
