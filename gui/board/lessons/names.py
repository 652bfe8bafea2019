"""Checking the names of views and controls in a lesson, against those that the window has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from gui.board.board import Board
from gui.board.lessons.checks import SHOWN
from gui.board.lessons.entries import within
from gui.board.lessons.lesson import Stage
from gui.board.lessons.measures import suggestion


@dataclass(frozen=True)
class Names:
    shown: tuple[str, ...]
    views: tuple[str, ...]
    tabs: tuple[str, ...]
    controls: tuple[str, ...]


def validate_names(stage: Stage, known: Names) -> None:
    shown, tabs = known.shown, known.tabs

    def validate_board(board: Board) -> None:
        display = board.display
        _known("show", display.shown, shown)
        _known("display.tab", filter(None, [display.tab]), tabs)
        _known("display.maximised", filter(None, [display.maximised]), [*known.views, *shown])

    validate_board(stage.board)
    _known("controls", stage.board.display.controls or (), known.controls)
    if stage.task:
        named = (str(check.value) for check in stage.task.checks if check.name == SHOWN)
        _known("check", named, [*shown, *tabs])
        with within("`answer`"):
            validate_board(stage.task.answer.board)


def _known(key: str, given: Iterable[str], known: Sequence[str]) -> None:
    for name in sorted(set(given) - set(known)):
        with within(f"`{key}`"):
            raise InputError(f"There is nothing called “{name[:60]}”.", suggestion(name, known))
