"""Checking the names of views and controls in a lesson, and those of its terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from gui.board.board import Board
from gui.board.lessons.checks import SHOWN
from gui.board.lessons.entries import within
from gui.board.lessons.expressions import Reference, read_expression, references
from gui.board.lessons.lesson import Stage
from gui.board.lessons.measures import suggestion
from gui.board.lessons.summary_measures import INTERCEPT, is_term, terms_of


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
        when = [check for move in stage.task.wrong for check in move.when]
        for key, checks in (("check", stage.task.checks), ("wrong", when)):
            _known(key, (str(c.value) for c in checks if c.name == SHOWN), [*shown, *tabs])
        with within("`answer`"):
            validate_board(stage.task.answer.board)


def validate_terms(stage: Stage) -> None:
    """A misspelt term would otherwise leave a gap in the text, or a task that cannot be passed."""
    boards = [stage.board, *([stage.task.answer.board] if stage.task else [])]
    for key, reference in _references(stage):
        term = reference.term
        if term is not None and not any(is_term(board, term) for board in boards):
            known = [*(name for board in boards for name in terms_of(board)), INTERCEPT]
            remedy = suggestion(term, [*dict.fromkeys(known)][:30])
            with within(f"`{key}`"):
                raise InputError(f"The model has no term called “{term[:60]}”.", remedy)


def _references(stage: Stage) -> Iterator[tuple[str, Reference]]:
    """Not those of wrong moves, which may speak of a term that only the student adds."""
    for key, prose in stage.texts():
        yield from ((key, each) for each in prose.references() if key != "wrong")
    for check in stage.task.checks if stage.task else ():
        yield from (("check", each) for each in check.references())
    if question := stage.number_question:
        values = ("correct", question.correct), *(("slips", s.value) for s in question.slips)
        for key, value in values:
            if isinstance(value, str):
                yield from ((key, each) for each in references(read_expression(value)))


def _known(key: str, given: Iterable[str], known: Sequence[str]) -> None:
    for name in sorted(set(given) - set(known)):
        with within(f"`{key}`"):
            raise InputError(f"There is nothing called “{name[:60]}”.", suggestion(name, known))
