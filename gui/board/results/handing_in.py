"""From a lesson and a student's record of it to the results that they hand in."""

import hashlib
import json
import tomllib

from engine.numerals import shortened
from gui.board.lessons.lesson import Lesson, Stage
from gui.board.lessons.prose import Piece, Prose, Style
from gui.board.lessons.record import Record, Response, Standing
from gui.board.notation import Notation
from gui.board.results.format import (
    FORMAT,
    MAX_TEXT,
    GivenAnswer,
    QuestionResult,
    Results,
    StageResult,
    TaskResult,
)

# A lecturer can reword these while the homework is out, and the lesson keeps its version.
_EXPLANATIONS = ("text", "formula", "derivation", "hint", "why", "after", "recap")


def results_of(lesson: Lesson, record: Record, name: str) -> Results:
    """Only the stages that ask for something are in it."""
    stages = tuple(
        _stage(lesson, number, stage, record)
        for number, stage in enumerate(lesson.stages, start=1)
        if stage.question or stage.task
    )
    return Results(FORMAT, name, _cut(lesson.title), lesson_version(lesson.source), stages)


def lesson_version(source: str) -> str:
    """A hash of the lesson's file, apart from its explanations, comments and layout."""
    content = tomllib.loads(source)
    for stage in content["stage"]:
        for key in _EXPLANATIONS:
            stage.pop(key, None)
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:8]


def _stage(lesson: Lesson, number: int, stage: Stage, record: Record) -> StageResult:
    own, question, task = record.of(stage), None, None
    if stage.question:
        answers = tuple(_answer(stage, response) for response in own.responses)
        varies = lesson.personal and isinstance(stage.question.correct, str)
        question = QuestionResult(_written(stage.question.question), answers, own.reveals, varies)
    if stage.task:
        task = TaskResult(_written(stage.task.text), own.passed, own.tries, own.hints, own.shown)
    is_done = record.standing(stage) is Standing.DONE
    return StageResult(number, _cut(stage.key), stage.title, is_done, question, task)


def _answer(stage: Stage, response: Response) -> GivenAnswer:
    slips = stage.number_question.slips if stage.number_question else ()
    why = next((_written(slip.why) for slip in slips if str(slip.value) == response.slip), "")
    slip = _cut(response.slip or "")
    return GivenAnswer(response.text, response.is_right, response.value, slip, why)


def _written(prose: Prose) -> str:
    """Placeholders are left unfilled, so that the text is the same for every student."""

    def source(piece: Piece) -> str:
        if piece.style is Style.PLACEHOLDER:
            return Notation.THETA.symbol if piece.text == "param" else f"{{{piece.text}}}"
        return piece.text if piece.style is Style.WORDS else f"${piece.text}$"

    return _cut("".join(map(source, prose.versions[Notation.THETA])))


def _cut(text: str) -> str:
    return shortened(text, MAX_TEXT)
