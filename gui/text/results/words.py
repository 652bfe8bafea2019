"""Sentences about results, which the window and the console share."""

from collections.abc import Sequence

from engine.numerals import count
from gui.board.results.folder import Skipped
from gui.board.results.format import SUFFIX, GivenAnswer, StageResult
from gui.board.results.marking import LessonResults
from gui.text.results.table import Cell, Heading, ResultsTable, Tone

NOT_TAMPER_PROOF = (
    "Results files are not tamper-proof. A student can edit or copy one, and the lesson's file "
    "holds the answers. Do not rely on them for an exam."
)
HOW_TO_HAND_IN = f"Students save a {SUFFIX} file with Lessons > Save my results."


def stage_name(stage: StageResult) -> str:
    return f"{stage.number}. {stage.title}" if stage.title else f"Stage {stage.number}"


def answer_text(answer: GivenAnswer) -> str:
    """A choice is in quotation marks, since it may hold commas."""
    if answer.value is None:
        return f"“{answer.text}”"
    is_worked_out = any(character.isalpha() for character in answer.slip)
    return f"{answer.text} (the slip {answer.slip})" if is_worked_out else answer.text


def times(uses: int) -> str:
    return "once" if uses == 1 else f"{uses:,} times"


def overview(lesson: LessonResults) -> str:
    """How many files there are, and anything about them that the lecturer should check."""
    sentences = [f"{count(len(lesson.counted), 'file')} counted."]
    if lesson.uncounted:
        why = ", as a copy or an earlier save" * (lesson.uncounted <= lesson.superseded.keys())
        sentences.append(f"{len(lesson.uncounted):,} not counted{why}.")
    if shared := sum(map(bool, lesson.namesakes.values())):
        sentences.append(f"{shared:,} have the same name as another.")
    if len(lesson.versions) > 1:
        sentences.append(
            f"There are {len(lesson.versions):,} versions of the lesson, "
            "whose questions are added up separately."
        )
    return " ".join(sentences)


def skipped_table(skipped: Sequence[Skipped]) -> ResultsTable:
    rows = [
        [Cell(each.file), Cell(each.reason, tone=Tone.BAD if each.is_problem else Tone.PLAIN)]
        for each in skipped
    ]
    headings = [Heading("File"), Heading("Why it was skipped")]
    return ResultsTable(headings, rows, lambda row: "\n".join(c.text for c in rows[row]), 60)
