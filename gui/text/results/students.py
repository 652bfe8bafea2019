"""The results by student: a row for each file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from engine.data.table import Column
from engine.numerals import count, shortened
from gui.board.results.folder import Submission
from gui.board.results.format import GivenAnswer, QuestionResult, Results, StageResult, TaskResult
from gui.board.results.marking import LessonResults
from gui.text.results.table import (
    Cell,
    Heading,
    ResultsTable,
    Tone,
    Value,
    csv_column,
    share,
    whole_number,
)
from gui.text.results.words import answer_text, stage_name, times

_Part = TypeVar("_Part", QuestionResult, TaskResult)
_TOTALS = (
    Heading("Name"),
    Heading(
        "Stages\ndone", "Stages with a tick: a right answer, and a task passed without Show me."
    ),
    Heading("Right\nfirst time", "Questions whose first answer was right, with no use of Show me."),
    Heading("Show\nme", "Uses of Show me in the whole lesson."),
)
_QUESTION_VALUES: dict[str, Callable[[QuestionResult], Value]] = {
    "first answer": lambda question: _value(question.answers[0]) if question.answers else None,
    "right first time": lambda question: question.is_right_first_time,
    "right in the end": lambda question: question.is_right,
    "answers": lambda question: len(question.answers),
    "Show me on the question": lambda question: question.show_me,
}
_TASK_VALUES: dict[str, Callable[[TaskResult], Value]] = {
    "passed": lambda task: task.passed,
    "tries": lambda task: task.tries,
    "hints": lambda task: task.hints,
    "Show me on the task": lambda task: task.show_me,
}


class _Stage(NamedTuple):
    """A stage across the class: an entry for each file, None where its version lacks the part."""

    example: StageResult
    questions: list[QuestionResult | None]
    tasks: list[TaskResult | None]


def student_table(lesson: LessonResults, by_stage: bool = True) -> ResultsTable:
    submissions = lesson.submissions
    headings, rows = [*_TOTALS], [_totals(each.results) for each in submissions]

    def add(heading: Heading, cells: Iterator[Cell]) -> None:
        headings.append(heading)
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)

    if any(notes := [_note(lesson, each) for each in submissions]):
        add(Heading("Note"), (Cell(note, -bool(note)) for note in notes))
    for stage, questions, tasks in _stages(lesson) if by_stage else ():
        name = stage_name(stage)
        if question := next(filter(None, questions), None):
            heading = Heading(f"{shortened(name, 20)}\nQuestion", f"{name}\n{question.text}")
            add(heading, map(_question_cell, questions))
        if task := next(filter(None, tasks), None):
            heading = Heading(f"{shortened(name, 20)}\nTask", f"{name}\n{task.text}")
            add(heading, map(_task_cell, tasks))
    if len(lesson.versions) > 1:
        add(Heading("Version"), (Cell(each.results.lesson_version) for each in submissions))
    add(Heading("File"), (Cell(each.file) for each in submissions))
    return ResultsTable(headings, rows, lambda row: _description(lesson, submissions[row]))


def student_columns(lesson: LessonResults) -> list[Column]:
    """For CSV. Each count has a column of its own, and yes and no are 1 and 0."""
    submissions = lesson.submissions
    every = [each.results for each in submissions]
    values: dict[str, list[Value]] = {
        "name": [results.name for results in every],
        "counted": [each not in lesson.uncounted for each in submissions],
        "stages done": [results.stages_done for results in every],
        "stages": [len(results.stages) for results in every],
        "right first time": [_right_first_time(results) for results in every],
        "questions": [len(results.questions) for results in every],
        "tasks passed": [sum(task.passed for task in results.tasks) for results in every],
        "tasks": [len(results.tasks) for results in every],
        "Show me": [results.show_me for results in every],
        "note": [_note(lesson, each) for each in submissions],
        "lesson": [lesson.title] * len(every),
        "version": [results.lesson_version for results in every],
        "file": [each.file for each in submissions],
    }
    columns = [csv_column(name, cells) for name, cells in values.items()]
    for stage, questions, tasks in _stages(lesson):
        columns += _part_columns(stage, questions, _QUESTION_VALUES)
        columns += _part_columns(stage, tasks, _TASK_VALUES)
    return columns


def _part_columns(
    stage: StageResult, parts: list[_Part | None], values: dict[str, Callable[[_Part], Value]]
) -> Iterator[Column]:
    for name, read in values.items() if any(parts) else ():
        cells = [read(part) if part else None for part in parts]
        yield csv_column(f"{stage_name(stage)}: {name}", cells)


def _stages(lesson: LessonResults) -> list[_Stage]:
    """They are matched by id, and numbered as in the commonest version that has them."""
    every, stages = [each.results for each in lesson.submissions], {}
    ranks = {version: rank for rank, version in enumerate(lesson.versions)}
    for row in sorted(range(len(every)), key=lambda row: ranks[every[row].lesson_version]):
        for stage in every[row].stages:
            if stage.id not in stages:
                stages[stage.id] = _Stage(stage, [None] * len(every), [None] * len(every))
            stages[stage.id].questions[row] = stage.question
            stages[stage.id].tasks[row] = stage.task
    return sorted(stages.values(), key=lambda stage: stage.example.number)


def _totals(results: Results) -> list[Cell]:
    return [
        Cell(results.name),
        share(results.stages_done, len(results.stages)),
        share(_right_first_time(results), len(results.questions)),
        whole_number(results.show_me),
    ]


def _right_first_time(results: Results) -> int:
    return sum(question.is_right_first_time for question in results.questions)


def _note(lesson: LessonResults, submission: Submission) -> str:
    if submission in lesson.uncounted:
        return "Copy or earlier save" if submission in lesson.superseded else "Not counted"
    return "Same name" if lesson.namesakes[submission] else ""


def _value(answer: GivenAnswer) -> Value:
    """A spreadsheet would read 1/2 as a date."""
    return answer.text if answer.value is None else answer.value


def _question_cell(question: QuestionResult | None) -> Cell:
    if question is None:
        return Cell("", -1)
    if not question.answers:
        return Cell("Show me", 1, Tone.BAD) if question.show_me else Cell("No answer")
    first = question.answers[0]
    text = f"{'✓' if first.right else '✗'} {shortened(first.text, 16)}"
    if question.is_right_first_time:
        return Cell(text, 4, Tone.GOOD)
    if question.show_me:
        return Cell(f"{text}, Show me", 1, Tone.BAD)
    return Cell(f"{text}, then ✓", 3) if question.is_right else Cell(text, 2, Tone.BAD)


def _task_cell(task: TaskResult | None) -> Cell:
    if task is None:
        return Cell("", -1)
    if task.passed and task.show_me:
        return Cell(f"✓ {_tries(task)}, Show me", 3)
    if task.passed:
        return Cell(f"✓ {_tries(task)}", 4 + 1 / (1 + task.tries), Tone.GOOD)
    if task.show_me:
        return Cell("Show me", 1, Tone.BAD)
    return Cell(f"✗ {_tries(task)}", 2, Tone.BAD) if task.tries else Cell("Not tried")


def _tries(task: TaskResult) -> str:
    return "1 try" if task.tries == 1 else f"{task.tries:,} tries"


def _description(lesson: LessonResults, submission: Submission) -> str:
    lines = [f"{submission.results.name}, in {submission.file}"]
    if later := lesson.superseded.get(submission):
        lines.append(
            f"{later.file} has the same name and all of this work, so this is probably a copy or "
            "an earlier save. If it is another student's, it should be counted."
        )
    elif others := lesson.namesakes.get(submission):
        lines.append(
            f"This name is also on {count(others, 'other file')}. They may be from different "
            "students, so each is counted."
        )
    for stage in submission.results.stages:
        parts = [*_about_question(stage.question), *_about_task(stage.task)]
        lines.append(
            f"{stage_name(stage)}: {'done' if stage.done else 'not done'}. {' '.join(parts)}"
        )
    return "\n".join(lines)


def _about_question(question: QuestionResult | None) -> Iterator[str]:
    if question:
        given = (f"{'✓' if a.right else '✗'} {answer_text(a)}" for a in question.answers)
        yield f"Answers: {', '.join(given) or 'none'}."
        yield from _uses("Show me", question.show_me)


def _about_task(task: TaskResult | None) -> Iterator[str]:
    if task:
        yield f"Task {'passed' if task.passed else 'not passed'}, with {_tries(task)}."
        yield from (*_uses("Hint", task.hints), *_uses("Show me", task.show_me))


def _uses(button: str, uses: int) -> Iterator[str]:
    if uses:
        yield f"{button} was used {times(uses)}."
