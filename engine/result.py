"""What a solve returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import InputError
from engine.models.objective import Objective
from engine.models.predictor import Predictor
from engine.models.terms import term_names
from engine.settings import Settings
from engine.solvers.setup import FitSetup
from engine.solvers.solver import SOLVERS, Solver
from engine.solvers.steps import Steps
from engine.solvers.working import Line, Numbers, Working
from engine.types import Floats


class Status(StrEnum):
    """How a fit ended. Where several apply, the first in this order is reported."""

    NO_DATA = "no_data"
    ONE_CLASS = "one_class"
    RANK_DEFICIENT = "rank_deficient"  # also too few rows
    SEPARABLE = "separable"
    QUASI_SEPARABLE = "quasi_separable"
    DIVERGED = "diverged"
    STEP_LIMIT = "step_limit"  # also a stall
    CONVERGED = "converged"


@dataclass(frozen=True, eq=False)
class Fit:
    settings: Settings
    status: Status
    message: str
    names: Sequence[str]  # of the features
    steps: Steps = field(repr=False)
    # None only where there are no rows. Other modules of the engine read it; callers need not.
    setup: FitSetup | None = field(default=None, repr=False)
    solver: Solver | None = field(default=None, repr=False)  # None where there are no steps
    separated: bool = False  # true also where the status reports rank deficiency first
    counts: Floats | None = field(default=None, repr=False)  # as they were given

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return term_names(self.names, self.settings.degree)

    @property
    def rows(self) -> int:
        """The n of the formulas: with counts, the rows of the table written out in full."""
        return self.setup.design.n if self.setup else 0

    @property
    def rank(self) -> int:
        """Of the design matrix, with its column of ones."""
        return self.setup.design.factor.rank if self.setup else 0

    @property
    def step_count(self) -> int:
        if SOLVERS[self.settings.solver].parts:
            return len(self.steps)
        return max(len(self.steps) - 1, 0)

    @property
    def _answer(self) -> Predictor | None:
        return self.steps[-1].predictor if len(self.steps) and not self.separated else None

    @property
    def coefficients(self) -> Floats | None:
        """Those of the last step. Separated classes have none."""
        return answer.coefficients if (answer := self._answer) else None

    @property
    def intercept(self) -> float | None:
        return answer.intercept if (answer := self._answer) else None

    def at(self, position: float) -> Predictor:
        """The step at a whole position, and a blend of its neighbours in between."""
        if not len(self.steps):
            raise InputError("There is no fit to predict with.", self.message)
        return self.steps.at(position)

    def predict(self, X: ArrayLike) -> Floats:
        """The value, or the probability of the positive class, at the last step."""
        return self.at(len(self.steps)).predict(X)

    @property
    def optimum(self) -> Predictor | None:
        return self.setup.optimum.predictor if self.setup and self.setup.optimum else None

    @property
    def best_loss(self) -> float | None:
        return self.setup.optimum.loss if self.setup and self.setup.optimum else None

    @property
    def problem(self) -> Objective | None:
        return self.setup.objective if self.setup else None

    @property
    def penalty_scales(self) -> Floats:
        """What each coefficient is multiplied by before it is penalised: 1, or with `standardise`
        its term's standard deviation."""
        return self.setup.design.penalty_scales if self.setup else np.ones(len(self.terms))

    @property
    def rate(self) -> float | None:
        """The learning rate that was used, if the solver has one."""
        return self.solver.rate if self.solver else None

    @property
    def rate_limit(self) -> float | None:
        """2(1 + β)/λ_max. Least squares diverges above it; logistic is safe below it."""
        return SOLVERS[self.settings.solver].rate_limit(self.setup) if self.setup else None

    @property
    def condition(self) -> float | None:
        """Of the Hessian at the optimum, in the coordinates of `problem`; None if singular."""
        return self.setup.condition if self.setup else None

    @np.errstate(all="ignore")
    def working(
        self, index: int, signed: bool, as_parameters: Callable[[Floats], Numbers]
    ) -> list[Line]:
        """The arithmetic of a step or, for a direct solver, as far as one of its parts."""
        setup, solver = self.setup, self.solver
        assert setup is not None and solver is not None, "a fit with steps has both"
        objective = setup.unscaled if solver.parts else setup.objective
        work = Working(setup, objective, self.steps, index, signed, as_parameters)
        lines = list(solver.working(work))
        if solver.parts:
            return lines
        step = self.steps[index]
        lines.append(work.loss(step.loss, objective.coordinates(step.predictor)))
        if work.is_scaled:
            caption, parameters = (
                f"Step {index:,} in the data's own units",
                step.predictor.parameters,
            )
            lines.append(work.parameters(caption, r"@_{\text{data}}", parameters))
        return lines
