"""A solver's run, kept in arrays whose size does not depend on the number of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import overload

import numpy as np

from engine.models.predictor import Predictor, PredictorPath
from engine.numerals import count
from engine.types import Floats


class Ending(Enum):
    ARRIVED = auto()
    ENDLESS = auto()  # there is no optimum, and the run has shown that
    DIVERGED = auto()
    STALLED = auto()
    OUT_OF_STEPS = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Run:
    """What the loop returns."""

    parameters: Floats
    basis_coefficients: Floats
    losses: Floats
    ending: Ending
    trace: Floats  # (step, vector, parameter): θ, then whatever else the solver yielded

    @property
    def step_text(self) -> str:
        return count(len(self.losses) - 1, "step")

    @property
    def stopped(self) -> str:
        return f"Stopped after {self.step_text}"

    def ending_at(self, theta: Floats, best: Predictor, loss: float) -> "Run":
        """With one more step, to the optimum."""
        trace = np.concatenate([self.trace[: len(self.losses), :1], [[theta], [theta]]])
        return Run(
            np.vstack([self.parameters, best.parameters]),
            np.vstack([self.basis_coefficients, best.basis_coefficients]),
            np.append(self.losses, loss),
            Ending.ARRIVED,
            trace,
        )


@dataclass(frozen=True, eq=False, slots=True)
class LineSearch:
    """What backtracking did on the way from one step to the next."""

    rejected: tuple[Predictor, ...] = ()
    step_size: float = 1.0


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    predictor: Predictor
    loss: float
    rejected: tuple[Predictor, ...]  # refused by backtracking on the way from this step
    fraction: float  # the share of the full Newton step taken from here


@dataclass(frozen=True, eq=False, slots=True)
class Steps(PredictorPath, Sequence[Step]):
    losses: Floats  # the mean loss plus the penalty
    gaps: Floats | None  # loss − best loss, without cancellation; exactly 0 at the optimum
    searches: Mapping[int, LineSearch] = field(default_factory=dict)  # those that cut a step
    trace: Floats | None = None  # as in `Run`

    def __post_init__(self) -> None:
        for array in (self.parameters, self.basis_coefficients, self.losses, self.gaps):
            if array is not None:
                array.setflags(write=False)

    def __len__(self) -> int:
        return len(self.losses)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        search = self.searches.get(index) or LineSearch()
        predictor = Predictor(
            self.model, self.parameters[index], self.basis, self.basis_coefficients[index]
        )
        return Step(predictor, float(self.losses[index]), search.rejected, search.step_size)

    def at(self, position: float) -> Predictor:
        """A blend of the two steps around `position`, which is held within the run."""
        whole, share = divmod(min(max(position, 0), len(self) - 1), 1)
        index = int(whole)
        if not share:
            return self[index].predictor
        parameters, coefficients = (
            (1 - share) * array[index] + share * array[index + 1]
            for array in (self.parameters, self.basis_coefficients)
        )
        return Predictor(self.model, parameters, self.basis, coefficients)
