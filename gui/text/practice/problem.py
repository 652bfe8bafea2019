"""What a kind of problem must provide, and making a problem from its number."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import product
from typing import ClassVar

from engine.models.loss_scale import MEAN, SCALES
from engine.registry import Registry
from gui.board.board import Board
from gui.board.notation import Notation
from gui.board.practice.marking import Part, has_places
from gui.text.pieces import Equation
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws

EVERY_CONVENTION = tuple(Conventions(*each) for each in product(Notation, SCALES.values()))


class Unsuitable(Exception):
    """The numbers that were drawn do not make a good problem, so others are drawn."""


class Problem(ABC):
    """A subclass is a kind of problem. Its `__init__` draws the numbers."""

    key: ClassVar[str]
    title: ClassVar[str]
    has_loss: ClassVar[bool] = False  # whether the loss scale changes it
    gives_fit: ClassVar[bool] = False  # whether the fit is drawn before the problem is answered
    reveals: ClassVar[frozenset[str]] = frozenset()  # the overlays and views that come on after

    @abstractmethod
    def __init__(self, draws: Draws) -> None:
        """May raise Unsuitable."""

    @abstractmethod
    def statement(self, style: Conventions) -> str:
        """Plain text, with a line for each paragraph."""

    def table(self, style: Conventions) -> Sequence[Sequence[str]]:
        """Rows of cells under the statement. The first of each is its heading."""
        return ()

    @abstractmethod
    def parts(self, style: Conventions) -> list[Part]: ...

    @abstractmethod
    def formulas(self, style: Conventions) -> list[Equation]:
        """The method, with none of this problem's numbers."""

    @abstractmethod
    def working(self, style: Conventions) -> list[Equation]: ...

    @abstractmethod
    def board(self) -> Board:
        """For the mean loss. Its run ends at the answer, and starts at any fit that is given."""


KINDS: Registry[Problem] = Registry("kind of problem")


def make_problem(kind: str, number: int) -> Problem:
    """Its numbers depend on nothing else, so its slips are kept apart in every convention."""
    draws, make = Draws(f"{kind} {number}"), KINDS[kind]
    styles = [each for each in EVERY_CONVENTION if make.has_loss or each.scale is MEAN]
    while True:
        try:
            problem = make(draws)
        except Unsuitable:
            continue
        if all(part.is_clear for style in styles for part in problem.parts(style)):
            return problem


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


def require_tidy(places: int, *values: float) -> None:
    require(all(has_places(value, places) for value in values))
