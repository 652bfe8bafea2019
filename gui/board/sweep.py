"""A sweep: one estimate of the error for each value of the degree, λ or k."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.comparisons.estimates import Estimate
from engine.errors import InputError
from engine.progress import checkpoint
from engine.types import Floats
from gui.board.hyperparameters import Candidate

Judge = Callable[[Candidate], Estimate]

_NO_FIT = "There are too few training points for this. Add points."
_INFINITE = "The error is infinite, or too large to compute. Choose another value or another error."


@dataclass(frozen=True, eq=False)
class Outcome:
    """For one value: its errors, or why it has none."""

    errors: Floats | None = None
    problem: str = ""
    separable: int = 0  # as in `Estimate`
    failed: int = 0


@dataclass(frozen=True, eq=False)
class Sweep:
    outcomes: tuple[Outcome, ...]  # of the values that have been tried so far

    @cached_property
    def found(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.errors is not None]

    @cached_property
    def positions(self) -> Floats:
        """Of the values that have errors: 1 for the first value, and so on."""
        return np.array([at for at, each in enumerate(self.outcomes, 1) if not each.problem], float)

    @cached_property
    def errors(self) -> Floats:
        """A row for each of `positions`."""
        return np.array([each.errors for each in self.found])


def swept(candidates: Sequence[Candidate], judge: Judge) -> Iterator[Sweep]:
    """The sweep so far, after each candidate."""
    outcomes: list[Outcome] = []
    for candidate in candidates:
        checkpoint()
        outcomes += judged(candidate, judge)
        yield Sweep(tuple(outcomes))


@np.errstate(all="ignore")
def judged(candidate: Candidate, judge: Judge) -> list[Outcome]:
    try:
        errors, separable, failed = judge(candidate)
    except InputError as error:
        return [Outcome(problem=str(error))] * candidate.learner.variants
    return [
        Outcome(row, "", separable, failed)
        if np.isfinite(row).all()
        else Outcome(problem=_NO_FIT if np.isnan(row).any() else _INFINITE)
        for row in errors
    ]
