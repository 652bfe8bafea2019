"""What solvers that use only the gradient share: a learning rate, and mini-batches."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import ClassVar

import numpy as np

from engine.settings import Option
from engine.solvers import rates
from engine.solvers.options import BATCH_SIZE, OBJECTIVE, RATE
from engine.solvers.setup import FitSetup
from engine.solvers.solver import Script, Solver
from engine.solvers.stopping import NearOptimum, StoppingRule
from engine.solvers.working import Line, Working
from engine.types import Floats


class FirstOrderSolver(Solver):
    """A subclass needs only its names and `steps`. The rest has defaults."""

    options: ClassVar[tuple[Option, ...]] = (RATE, BATCH_SIZE, OBJECTIVE)
    rate: float

    def __init__(self, setup: FitSetup) -> None:
        super().__init__(setup)
        self.rate = float(self.settings.rate or self.default_rate(setup))
        self._random = np.random.default_rng(self.settings.seed) if setup.batch_rows else None

    def gradient(self, theta: Floats) -> Floats:
        """∇L, from every row or from a fresh mini-batch."""
        if self._random is None:
            return self.objective.gradient(theta)
        batch = self._random.choice(self.objective.n, self.setup.batch_rows, replace=False)
        return self.objective.gradient(theta, batch)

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
        yield work.gradient(self.objective.gradient(work.theta), batched=False)
        yield work.update(r"@-\eta\,d", self.rate, (work.theta - work.next_theta) / self.rate)

    def loop_script(self, constants: Mapping[str, float], before: str, step: str) -> Script:
        """A loop over the steps. The source of one `step` finds the gradient in `slope`."""
        constants, rows = {"RATE": self.rate, **constants}, "slope = gradient(theta, X, y)"
        if self.setup.batch_rows:
            constants |= {"BATCH_SIZE": self.setup.batch_rows, "SEED": self.settings.seed}
            before += "\nrandom = np.random.default_rng(SEED)"
            rows = "rows = random.choice(n, BATCH_SIZE, replace=False)\n"
            rows += "slope = gradient(theta, X[rows], y[rows])"
        body = textwrap.indent(f"{rows}\n{step}", "    ")
        return Script(constants, f"{before}\nfor step in range(STEPS):\n{body}".strip())
