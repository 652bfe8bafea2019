"""The one loop that every stepping solver runs: θ ← θ + length × direction."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

import numpy as np

from engine.inputs import out_of_range
from engine.problem import Problem
from engine.progress import checkpoint
from engine.settings import Solver
from engine.steps import Search
from engine.task import Task
from engine.types import Floats

_DRAWABLE = 1e154  # the largest weight that a view can still square


class Ending(Enum):
    ARRIVED = auto()
    ENDLESS = auto()  # there is no optimum, and the run has shown that
    DIVERGED = auto()
    STALLED = auto()
    OUT_OF_STEPS = auto()


class Method(ABC):
    """A solver is a direction and a rule for how far to go along it."""

    solver: ClassVar[Solver]  # the setting that chooses this method
    _known: ClassVar[dict[Solver, type["Method"]]] = {}

    problem: Problem  # in the coordinates that the method works in
    max_steps: int
    expected_steps = 8.0  # for reporting progress
    batch = 1  # how many steps to take between reviews
    rate: float | None = None

    def __init__(self, task: Task) -> None:
        self.task = task
        self.searches: dict[int, Search] = {}

    def __init_subclass__(cls) -> None:
        if "solver" in vars(cls):
            Method._known[cls.solver] = cls

    @staticmethod
    def chosen(task: Task) -> "Method":
        return Method._known[task.settings.solver](task)

    @abstractmethod
    def direction(self, theta: Floats) -> Floats: ...

    @abstractmethod
    def length(self, theta: Floats, direction: Floats) -> float: ...

    @abstractmethod
    def review(self, thetas: Floats) -> tuple[Floats, Ending | None]:
        """The losses of the latest steps, cut short at any that ends the run, and how it ends.

        The first review is of the start alone. `Referee.review` suits most methods.
        """


@dataclass(frozen=True, eq=False, slots=True)
class Run:
    method: Method
    parameters: Floats
    weights: Floats
    losses: Floats
    ending: Ending
    theta: Floats  # at the last step


def run(method: Method, share: float = 1.0) -> Run:
    """`share` is how much of the whole solve this run is, for reporting progress."""
    task, direction, length = method.task, method.direction, method.length
    limit = method.max_steps if task.settings.max_steps is None else task.settings.max_steps
    theta = method.problem.coordinates(task.start)
    path: list[Floats] = []
    losses: list[Floats] = []
    batch, taken = [theta], 0
    while True:
        thetas = np.array(batch)
        reviewed, ending = method.review(thetas)
        path.append(thetas[: len(reviewed)])
        losses.append(reviewed)
        if ending or taken == limit:
            break
        checkpoint(share * taken / max(min(method.expected_steps, limit), taken + 1))
        batch = []
        for _ in range(min(method.batch, 32 + taken, limit - taken)):
            heading = direction(theta)
            theta = theta + length(theta, heading) * heading
            batch.append(theta)
        taken += len(batch)
    return _drawable(method, np.concatenate(path), np.concatenate(losses), ending)


def _drawable(method: Method, path: Floats, losses: Floats, ending: Ending | None) -> Run:
    """The run up to its first step that is too large to hold or to draw."""
    frame, start = method.problem.frame, method.task.start
    parameters, weights = path @ frame.to_parameters.T, path @ frame.to_weights.T
    parameters[0], weights[0] = start.parameters, start.weights
    count = len(losses)
    if not (np.abs(weights).max() < _DRAWABLE and np.isfinite(parameters.sum() + losses.sum())):
        small = np.abs(weights).max(axis=1) < _DRAWABLE
        held = small & np.isfinite(parameters).all(axis=1) & np.isfinite(losses)
        if not held[0]:
            raise out_of_range("The loss at the start")
        if not held.all():
            count = int(held.argmin())
            if small[count] and losses[count] <= losses[0]:
                raise out_of_range("The coefficients")
            ending = Ending.DIVERGED
    ending = ending or Ending.OUT_OF_STEPS
    return Run(method, parameters[:count], weights[:count], losses[:count], ending, path[count - 1])
