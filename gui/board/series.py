"""What the playhead can count in place of a solver's steps."""

from collections.abc import Callable
from typing import NamedTuple

from gui.board.board import Board
from gui.board.options.choose import FOLD_VIEWS
from gui.board.options.sample import SAMPLE_VIEWS
from gui.board.sample_sources import source_of

STEPS = "steps"


class Series(NamedTuple):
    key: str
    noun: str
    hint: Callable[[Board], str]
    views: frozenset[str]  # it can be played while one of these is shown
    length: Callable[[Board], int]


SAMPLES = Series(
    "samples",
    "sample",
    lambda board: source_of(board).hint,
    SAMPLE_VIEWS,
    lambda board: board.display.sample.count,
)
FOLDS = Series(
    "folds",
    "fold",
    lambda _: "Each fold is held out in turn, and the rest are fitted. Press Play to see each.",
    FOLD_VIEWS,
    lambda board: board.display.choose.folds,
)


def playable(board: Board) -> list[Series]:
    return [series for series in (SAMPLES, FOLDS) if series.views & board.display.shown]


def played(board: Board) -> Series | None:
    """The one that the user chose, or else the first; None for the solver's steps."""
    offered, chosen = playable(board), board.display.plays
    if chosen == STEPS or not offered:
        return None
    return next((series for series in offered if series.key == chosen), offered[0])
