"""The ways of looking at a lesson's results, each as a table to read and as columns for CSV."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.data.table import Column
from gui.board.results.marking import LessonResults
from gui.text.results.questions import question_columns, question_table
from gui.text.results.students import student_columns, student_table
from gui.text.results.table import ResultsTable


@dataclass(frozen=True)
class ResultsReport:
    title: str
    table: Callable[[LessonResults], ResultsTable]
    columns: Callable[[LessonResults], list[Column]]


BY_STUDENT = ResultsReport("By student", student_table, student_columns)
BY_QUESTION = ResultsReport("By question", question_table, question_columns)
REPORTS = {"student": BY_STUDENT, "question": BY_QUESTION}
