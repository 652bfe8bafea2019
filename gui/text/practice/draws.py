"""Random choices that are the same on every computer."""

import random
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from engine.types import Floats

_Item = TypeVar("_Item")


class Draws:
    """Python promises to keep only `random()` the same from version to version."""

    def __init__(self, seed: str) -> None:
        self._uniform = random.Random(seed).random

    def one_of(self, items: Sequence[_Item]) -> _Item:
        return items[int(self._uniform() * len(items))]

    def numbers(self, items: Sequence[float], count: int) -> Floats:
        return np.array([self.one_of(items) for _ in range(count)], dtype=np.float64)

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        return sorted(items, key=lambda _: self._uniform())

    def rising(self, items: Sequence[float], count: int) -> Floats:
        """So many different ones, in order."""
        return np.array(sorted(self.shuffled(items)[:count]), dtype=np.float64)

    def bell(self, count: int) -> Floats:
        """Roughly Gaussian about 0."""
        return np.array([sum(self._uniform() for _ in range(4)) - 2 for _ in range(count)])
