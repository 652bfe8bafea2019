"""What counts as work that the user would be sorry to lose."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from engine.data.differences import same_points
from engine.data.generators import Recipe
from gui.board import presets
from gui.board.board import Board

LOOKING = ("ranges", "camera", "tab", "working_page", "maximised", "plays")


@dataclass(frozen=True)
class Origin:
    """A board's file, as it was when last read or written here."""

    name: str
    stamp: tuple[int, int] | None

    @classmethod
    def of(cls, path: Path) -> Self:
        try:
            status = path.stat()
        except OSError:
            return cls(os.fspath(path.absolute()), None)
        return cls(os.fspath(path.absolute()), (status.st_mtime_ns, status.st_size))

    @property
    def path(self) -> Path:
        return Path(self.name)

    @property
    def has_changed(self) -> bool:
        return Origin.of(self.path).stamp not in (None, self.stamp)


def same_work(one: Board, other: Board) -> bool:
    """Whether two boards differ in nothing but where the user is looking."""
    return one.with_display(**{name: getattr(other.display, name) for name in LOOKING}) == other


def is_work(board: Board, opened: Board | None) -> bool:
    """Whether a board with no file of its own is more than it would take a click to get back."""
    if not len(board.table):
        return False
    return not any(_same_settings(board, start) for start in _starts_with_its_points(board, opened))


def has_own_points(board: Board, opened: Board | None) -> bool:
    """Whether there are points that neither the opened board nor an example would give back."""
    return len(board.table) > 0 and next(_starts_with_its_points(board, opened), None) is None


def _starts_with_its_points(board: Board, opened: Board | None) -> Iterator[Board]:
    if opened is not None and same_points(board.table, opened.table):
        yield opened
    source = board.recipe or presets.example_key(board)
    if source is None or (board.recipe and board.recipe.size != len(board.table)):
        return
    if same_points(board.table, (example := _example(source)).table):
        yield example


def _same_settings(board: Board, start: Board) -> bool:
    """The views and a few settings carry over from one example to the next."""
    carried = ("solver", "loss_scale", "standardise")
    start = start.with_settings(**{name: getattr(board.settings, name) for name in carried})
    return replace(board, table=start.table, display=start.display) == start


@lru_cache(maxsize=1)
def _example(source: Recipe | str) -> Board:
    if isinstance(source, Recipe):
        return presets.from_recipe(source)
    return presets.started_from(Board(), source)
