"""The checks on a lesson that need the window's parts: its formulas, views and controls."""

from engine.errors import InputError
from gui.board.lessons.entries import within
from gui.board.lessons.lesson import Lesson
from gui.board.lessons.names import validate_names
from gui.board.lessons.prose import Piece
from gui.lessons.prose_view import formula_of
from gui.panels.names import names
from gui.widgets.theme import Theme

MAX_FORMULAS = 200


def validate(lesson: Lesson, theme: Theme) -> None:
    """Raises InputError now, and not in front of a class. It leaves every formula typeset."""
    seen: set[Piece] = set()
    for number, stage in enumerate(lesson.stages, start=1):
        with within(lesson.path.name), within(f"stage {number}"):
            validate_names(stage, names())
            for key, prose in stage.texts():
                seen |= prose.formulas()
                if len(seen) > MAX_FORMULAS:
                    what = f"The lesson has more than {MAX_FORMULAS} formulas."
                    raise InputError(what, "Split it in two.")
                with within(f"`{key}`"):
                    for formula in prose.formulas():
                        formula_of(formula, theme)
