"""What solvers that use only the gradient share: a learning rate, and mini-batches."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from engine.models.loss_scale import scale_of, step_factor
from engine.numerals import ends_within
from engine.settings import Option, Settings
from engine.solvers import rates
from engine.solvers.options import BATCH_SIZE, OBJECTIVE, RATE
from engine.solvers.setup import FitSetup
from engine.solvers.solver import SOLVERS, Script, Solver
from engine.solvers.stopping import NearOptimum, StoppingRule
from engine.solvers.working import Line, Working
from engine.types import Floats, Indices

_MOST_REMEMBERED = 100_000  # points of mini-batches


class FirstOrderSolver(Solver):
    """A subclass needs only its names and `steps`. The rest has defaults."""

    options: ClassVar[tuple[Option, ...]] = (RATE, BATCH_SIZE, OBJECTIVE)
    is_adaptive: ClassVar[bool] = False  # whether its steps ignore the scale of the loss
    yields_gradient: ClassVar[bool] = False  # whether `steps` yields ∇L straight after θ
    rate: float

    def __init__(self, setup: FitSetup) -> None:
        super().__init__(setup)
        self.rate = float(self.settings.rate or self.default_rate(setup))
        self.factor = step_factor(self.settings, setup.design.n)  # 1 for the mean loss
        self._batches: list[Indices] = []
        self._random = np.random.default_rng(self.settings.seed) if setup.batch_rows else None

    def gradient(self, theta: Floats) -> Floats:
        """∇L, from every row or from a fresh mini-batch."""
        batch = None
        if self._random is not None:
            batch = self._random.choice(self.objective.n, self.setup.batch_rows, replace=False)
            if len(self._batches) * len(batch) < _MOST_REMEMBERED:
                self._batches.append(batch)
        of_mean = self.objective.gradient(theta, batch)
        return of_mean if self.factor == 1 else self.factor * of_mean

    def batch_at(self, step: int) -> Indices | None:
        """The rows that the step from here drew, if it drew any and they are still known."""
        return self.setup.rows.holding(self._batches[step]) if step < len(self._batches) else None

    @classmethod
    def default_rate(cls, setup: FitSetup) -> float:
        return rates.default_rate(setup)

    @classmethod
    def rate_limit(cls, setup: FitSetup) -> float | None:
        """Descent's limit does not hold for other first-order solvers."""
        return None

    def stopping_rule(self) -> StoppingRule:
        return NearOptimum(self.setup)

    def working(self, work: Working) -> Iterator[Line]:
        yield work.gradient(work.factor * self.objective.gradient(work.theta), batched=False)
        yield work.update(r"@-\eta\,d", self.rate, (work.theta - work.next_theta) / self.rate)

    def loop_script(self, constants: Mapping[str, float], before: str, step: str) -> Script:
        """A loop over the steps. The source of one `step` finds the gradient in `slope`."""
        constants, scale = {"RATE": self.rate, **constants}, scale_of(self.settings)
        rows = f"slope = {scale.python('gradient(theta, X, y)', 'n')}"
        if self.setup.batch_rows:
            constants |= {"BATCH_SIZE": self.setup.batch_rows, "SEED": self.settings.seed}
            before += "\nrandom = np.random.default_rng(SEED)"
            rows = "rows = random.choice(n, BATCH_SIZE, replace=False)\n"
            rows += f"slope = {scale.python('gradient(theta, X[rows], y[rows])', 'BATCH_SIZE')}"
        rows += f"  # RATE refers to {scale.plainly} loss" * (self.factor != 1)
        body = textwrap.indent(f"{rows}\n{step}", "    ")
        return Script(constants, f"{before}\nfor step in range(STEPS):\n{body}".strip())


def with_loss_scale(settings: Settings, key: str, rows: int) -> Settings:
    """The same run on so many rows with the loss in another scale: a set rate is converted."""
    changed, solver = replace(settings, loss_scale=key), SOLVERS[settings.solver]
    if settings.rate is None or (issubclass(solver, FirstOrderSolver) and solver.is_adaptive):
        return changed
    rate = settings.rate * step_factor(settings, rows) / step_factor(changed, rows)
    return replace(changed, rate=float(f"{rate:.12g}") if ends_within(rate, 12) else rate)
