"""Blocks of rows that are made again each time that they are read, to save memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.types import Floats

Block = tuple[Floats, Floats]  # some rows of X, and their y


@dataclass(frozen=True, eq=False, slots=True)
class Remade:
    make: Callable[[], Iterator[Block]]

    def __iter__(self) -> Iterator[Block]:
        return self.make()
