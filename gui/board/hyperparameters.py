"""What a model can be chosen by: its degree, a penalty's λ, or the k of nearest neighbours."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from engine.comparisons.learners import Learner, NearestNeighbours, PenalisedRegression, Regression
from engine.data.formula import Specification
from engine.models.penalties import PENALTIES, Penalty
from engine.numerals import entered
from gui.board.board import Board
from gui.board.keys import Offer

NEIGHBOURS = "neighbours"
_FEW_KS, _MORE_KS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50), (70, 100, 150, 200)


class Candidate(NamedTuple):
    """A model to judge. It stands for as many values as its learner has variants."""

    specification: Specification
    intercept: bool
    learner: Learner


def regression_of(board: Board) -> Candidate:
    learner = Regression.optimum_of(board.settings)
    return Candidate(board.roles.specification, board.settings.intercept, learner)


def neighbours_of(board: Board, ks: tuple[int, ...] | None = None) -> Candidate:
    ks = ks or (board.display.neighbours,)
    learner = NearestNeighbours(ks, board.settings.model, board.has_ties)
    return Candidate(board.roles.specification, board.settings.intercept, learner)


class Hyperparameter(ABC):
    key: str  # in saved boards, and the name of its control in lessons
    title: str
    name: str  # in a sentence, and on an axis
    rises_to_simple = True  # whether a larger value gives a less flexible model

    def applies(self, board: Board) -> bool:
        return True

    @abstractmethod
    def values(self, board: Board) -> tuple[float, ...]:
        """Those to try, in rising order."""

    @abstractmethod
    def value(self, board: Board) -> float: ...

    @abstractmethod
    def with_value(self, board: Board, value: float) -> Board: ...

    def text(self, value: float) -> str:
        return f"{self.name} = {entered(value)}"

    def has_tick(self, value: float) -> bool:
        return True

    def present(self, board: Board) -> Candidate:
        return regression_of(board)

    def candidates(self, board: Board) -> tuple[Candidate, ...]:
        return tuple(self.present(self.with_value(board, value)) for value in self.values(board))

    def position(self, board: Board, value: float) -> float | None:
        """Its place among the values, which are at 1, 2, 3, …; None if it lies beyond them."""
        values = self.values(board)
        if not values[0] <= value <= values[-1]:
            return None
        return float(np.interp(value, values, range(1, len(values) + 1)))


class Degree(Hyperparameter):
    key, title, name, rises_to_simple = Offer.DEGREE.value, "Degree", "degree", False

    def applies(self, board: Board) -> bool:
        return board.highest_degree > 1

    def values(self, board: Board) -> tuple[float, ...]:
        return tuple(range(1, board.highest_degree + 1))

    def value(self, board: Board) -> float:
        return board.degree

    def with_value(self, board: Board, value: float) -> Board:
        return board.with_degree(int(value))

    def text(self, value: float) -> str:
        return f"degree {value:g}"


class Strength(Hyperparameter):
    def __init__(self, penalty: type[Penalty]) -> None:
        self.penalty, option = penalty, penalty.strength
        self.option, self.key, self.title = option, option.key, option.title
        self.name = option.title[0].lower() + option.title[1:]

    def values(self, board: Board) -> tuple[float, ...]:
        """0, and then 1 and 3 times each power of ten on the slider."""
        low, high, _ = self.option.slider or (1e-4, 100.0, 0)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        steps = (float(f"{digit}e{power}") for power in powers for digit in (1, 3))
        return 0.0, *(value for value in steps if low <= value <= high)

    def value(self, board: Board) -> float:
        return float(board.settings.value(self.option))

    def with_value(self, board: Board, value: float) -> Board:
        return board.with_settings(**{self.key: value})

    def has_tick(self, value: float) -> bool:
        return f"{value:e}"[0] != "3"

    def candidates(self, board: Board) -> tuple[Candidate, ...]:
        if not self.penalty.corner:  # many samples at once are quicker than a path for each
            return super().candidates(board)
        off, strengths = self.with_value(board, 0.0), self.values(board)[1:]
        settings = Regression.optimum_of(self.with_value(board, 1.0).settings).settings
        path = PenalisedRegression(settings, self.penalty.key, strengths)
        return regression_of(off), regression_of(off)._replace(learner=path)


class NeighbourCount(Hyperparameter):
    key, title, name = NEIGHBOURS, "Neighbours k (KNN)", "k"

    def values(self, board: Board) -> tuple[int, ...]:
        return _FEW_KS + _MORE_KS * (len(board.table) >= 2 * _MORE_KS[-1])

    def value(self, board: Board) -> float:
        return board.display.neighbours

    def with_value(self, board: Board, value: float) -> Board:
        return board.with_display(neighbours=int(value)).showing(NEIGHBOURS)

    def present(self, board: Board) -> Candidate:
        return neighbours_of(board)

    def candidates(self, board: Board) -> tuple[Candidate, ...]:
        return (neighbours_of(board, self.values(board)),)


_DEGREE, _NEIGHBOUR_COUNT = Degree(), NeighbourCount()


def hyperparameters(board: Board) -> list[Hyperparameter]:
    strengths = (Strength(penalty) for penalty in PENALTIES.values())
    return [each for each in (_DEGREE, *strengths, _NEIGHBOUR_COUNT) if each.applies(board)]


def varied(board: Board) -> Hyperparameter:
    """The one that the user chose or, if that does not apply, the first that does."""
    offered = hyperparameters(board)
    return next((each for each in offered if each.key == board.display.choose.vary), offered[0])
