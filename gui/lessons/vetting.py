"""The checks on a lesson that need the window's parts: its formulas, views and controls."""

from collections.abc import Iterable, Sequence

from engine.errors import InputError
from gui.lessons.checks import SHOWN
from gui.lessons.entries import within
from gui.lessons.lesson import Lesson, Stage
from gui.lessons.measures import suggestion
from gui.lessons.prose import Piece
from gui.lessons.prose_view import formula_of
from gui.panels.names import names
from gui.state.board import Board
from gui.theme import Theme

MAX_FORMULAS = 200


def vet(lesson: Lesson, theme: Theme) -> None:
    """Raises InputError now, and not in front of a class. It leaves every formula typeset."""
    seen: set[Piece] = set()
    for number, stage in enumerate(lesson.stages, start=1):
        with within(lesson.path.name), within(f"stage {number}"):
            _vet_names(stage)
            for key, prose in stage.texts():
                seen |= prose.formulas()
                if len(seen) > MAX_FORMULAS:
                    what = f"The lesson has more than {MAX_FORMULAS} formulas."
                    raise InputError(what, "Split it in two.")
                with within(f"`{key}`"):
                    for formula in prose.formulas():
                        formula_of(formula, theme)


def _vet_names(stage: Stage) -> None:
    known = names()
    shown, tabs = known.shown, known.tabs

    def vet_board(board: Board) -> None:
        display = board.display
        _known("show", display.shown, shown)
        _known("display.tab", filter(None, [display.tab]), tabs)
        _known("display.maximised", filter(None, [display.maximised]), [*known.views, *shown])

    vet_board(stage.board)
    _known("controls", stage.board.display.controls or (), known.controls)
    if stage.task:
        named = (str(check.value) for check in stage.task.checks if check.name == SHOWN)
        _known("check", named, [*shown, *tabs])
        with within("`answer`"):
            vet_board(stage.task.answer.board)


def _known(key: str, given: Iterable[str], known: Sequence[str]) -> None:
    for name in sorted(set(given) - set(known)):
        with within(f"`{key}`"):
            raise InputError(f"There is nothing called “{name[:60]}”.", suggestion(name, known))
