"""The results by question: a row for each question and each task."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from engine.data.table import Column
from engine.numerals import count, listed
from gui.board.results.marking import LessonResults, StageTotals, WrongAnswer
from gui.text.results.table import (
    Cell,
    Heading,
    ResultsTable,
    Value,
    csv_column,
    share,
    whole_number,
)
from gui.text.results.words import answer_text, stage_name

MOST_TIED, MOST_DESCRIBED = 3, 30
_HEADINGS = (
    Heading("Stage"),
    Heading("Part"),
    Heading("Tried", "Students who answered, made a try or used Show me."),
    Heading("Right\nfirst time", "The first answer or try was right, with no use of Show me."),
    Heading("Right in\nthe end", "Some answer was right, or the task was passed."),
    Heading("Show\nme", "Students who used Show me."),
    Heading("Median\ntries", "Answers or tries, among the students who made any."),
)
_WRONG = Heading(
    "Commonest wrong answer",
    "A student counts once for each different wrong answer. With own numbers, this is the "
    "commonest of the slips that the lesson lists.",
)


@dataclass(frozen=True)
class _Row:
    """A question or a task. The counts are of students."""

    totals: StageTotals
    part: str
    text: str
    tries: list[int]  # one for each student, as is `show_me`
    show_me: list[int]
    right_first_time: int
    right: int
    wrong: list[WrongAnswer]
    other_wrong: int = 0
    own_numbers: bool = False

    @property
    def students(self) -> int:
        return len(self.tries)

    @property
    def tried(self) -> int:
        return sum(map(any, zip(self.tries, self.show_me, strict=True)))

    @property
    def shown(self) -> int:
        return sum(map(bool, self.show_me))

    @property
    def median_tries(self) -> float | None:
        return median(filter(None, self.tries)) if any(self.tries) else None

    @property
    def commonest(self) -> list[WrongAnswer]:
        """Several, if they are equally common."""
        return [each for each in self.wrong if each.students == self.wrong[0].students]

    @property
    def commonest_text(self) -> str:
        return listed([self.name(each) for each in self.commonest], most=MOST_TIED)

    def name(self, wrong: WrongAnswer) -> str:
        return f"the slip {wrong.answer.slip}" if self.own_numbers else answer_text(wrong.answer)


def question_table(lesson: LessonResults) -> ResultsTable:
    rows, has_versions = list(_rows(lesson)), len(lesson.versions) > 1
    cells = [
        [
            Cell(stage_name(row.totals.stage)),
            Cell(row.part),
            *(share(n, row.students) for n in (row.tried, row.right_first_time, row.right)),
            whole_number(row.shown),
            Cell(f"{row.median_tries:g}", row.median_tries) if row.median_tries else Cell(""),
            *[Cell(row.totals.version)] * has_versions,
            _wrong_cell(row),
        ]
        for row in rows
    ]
    headings = [*_HEADINGS, *[Heading("Version")] * has_versions, _WRONG]
    return ResultsTable(headings, cells, lambda row: _description(rows[row]))


def question_columns(lesson: LessonResults) -> list[Column]:
    """For CSV."""
    rows = list(_rows(lesson))
    values: dict[str, list[Value]] = {
        "stage": [row.totals.stage.number for row in rows],
        "title": [row.totals.stage.title for row in rows],
        "part": [row.part.lower() for row in rows],
        "students": [row.students for row in rows],
        "tried": [row.tried for row in rows],
        "right first time": [row.right_first_time for row in rows],
        "right in the end": [row.right for row in rows],
        "Show me": [row.shown for row in rows],
        "median tries": [row.median_tries for row in rows],
        "commonest wrong answer": [row.commonest_text for row in rows],
        "students who gave it": [row.wrong[0].students if row.wrong else None for row in rows],
        "text": [row.text for row in rows],
        "lesson": [lesson.title] * len(rows),
        "version": [row.totals.version for row in rows],
    }
    return [csv_column(name, cells) for name, cells in values.items()]


def _rows(lesson: LessonResults) -> Iterator[_Row]:
    for totals in lesson.stage_totals:
        if questions := totals.questions:
            yield _Row(
                totals,
                "Question",
                questions[0].text,
                tries=[len(question.answers) for question in questions],
                show_me=[question.show_me for question in questions],
                right_first_time=sum(question.is_right_first_time for question in questions),
                right=sum(question.is_right for question in questions),
                wrong=totals.wrong_answers,
                other_wrong=totals.other_wrong_answers,
                own_numbers=questions[0].own_numbers,
            )
        if tasks := totals.tasks:
            yield _Row(
                totals,
                "Task",
                tasks[0].text,
                tries=[task.tries for task in tasks],
                show_me=[task.show_me for task in tasks],
                right_first_time=sum(t.passed and t.tries == 1 and not t.show_me for t in tasks),
                right=sum(task.passed for task in tasks),
                wrong=[],
            )


def _wrong_cell(row: _Row) -> Cell:
    if not row.wrong:
        return Cell("None matches a listed slip" if row.other_wrong else "")
    students, each = row.wrong[0].students, " each" * (len(row.commonest) > 1)
    return Cell(f"{count(students, 'student')}{each}: {row.commonest_text}", students)


def _description(row: _Row) -> str:
    lines = [f"{stage_name(row.totals.stage)}: {row.text}"]
    lines += [
        f"✗ {row.name(wrong)}, from {count(wrong.students, 'student')}. {wrong.answer.why}".strip()
        for wrong in row.wrong[:MOST_DESCRIBED]
    ]
    if rest := len(row.wrong[MOST_DESCRIBED:]):
        lines.append(f"And {count(rest, 'rarer answer')}.")
    if row.other_wrong:
        students = count(row.other_wrong, "student")
        lines.append(f"✗ a number that matches no listed slip, from {students}.")
    return "\n".join(lines)
