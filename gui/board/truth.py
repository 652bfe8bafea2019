"""The generator behind a board, where fresh samples of it can be fitted as the board is."""

from collections.abc import Callable

import numpy as np

from engine.data.formula import Coding
from engine.data.population import Population
from engine.errors import InputError
from engine.types import Floats
from gui.board.board import Board


def population_of(board: Board) -> Population:
    """Raises InputError if the true function is not known."""
    if board.recipe is None:
        raise InputError(
            "This needs the true function, which only generated points have.",
            "Load an example such as Curve or Sigmoid.",
        )
    population, roles = Population(board.recipe), board.roles
    shape = population.shape
    is_own = set(roles.features) <= set(shape.features) and roles.target == shape.target
    if not is_own or roles.target_transform or roles.weights or roles.where or board.coding.levels:
        raise InputError(
            "The true function is known only for the example's own target and features, "
            "with no groups, counts or conditions.",
            "Undo, or load the example again.",
        )
    return population


def terms_of(population: Population, coding: Coding) -> Callable[[Floats], Floats]:
    """From the population's features to the columns of the design. It raises InputError."""

    def terms(X: Floats) -> Floats:
        design = coding.encode(dict(zip(population.shape.features, X.T, strict=True)))
        if len(lacking := np.flatnonzero(~np.isfinite(design).all(axis=0))):
            raise InputError(
                f"Some of the generator's points have no {coding.names[lacking[0]]}.",
                "Use a term that every point has.",
            )
        return design

    return terms
