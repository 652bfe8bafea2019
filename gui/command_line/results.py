"""`fitboard results`: print a folder of results by student and by question, or write CSV."""

import argparse
import sys
import textwrap
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from engine.data.reading.progress import unwatched
from engine.errors import InputError
from engine.numerals import count, listed
from gui.board.results.format import one_line
from gui.board.results.marking import LessonResults, mark_folder
from gui.command_line.arguments import Parser
from gui.command_line.console import print_all
from gui.files.export.text import write_csv
from gui.text.console_tables import paragraphs
from gui.text.results.questions import question_table
from gui.text.results.reports import REPORTS
from gui.text.results.students import student_table
from gui.text.results.table import ResultsTable
from gui.text.results.words import HOW_TO_HAND_IN, NOT_TAMPER_PROOF, overview


def run(words: Sequence[str]) -> int:
    """Raises InputError if there is nothing to mark. A skipped file is named on standard error."""
    arguments = _arguments(words)
    marked = mark_folder(arguments.folder, unwatched)
    for each in marked.skipped:
        if each.is_problem:
            print(f"fitboard: skipped {each.file}. {each.reason}", file=sys.stderr)
    if not marked.lessons:
        folder = one_line(str(arguments.folder))
        raise InputError(f"{folder} has no results that can be read.", HOW_TO_HAND_IN)
    lessons = _chosen(marked.lessons, arguments.lesson)
    if arguments.csv:
        parts = [_export(lessons, arguments.csv, arguments.by or "student")]
    else:
        parts = [part for lesson in lessons for part in _printed(lesson, arguments.by)]
    if others := [each.file for each in marked.skipped if not each.is_problem]:
        parts.append([f"Not results files: {listed(others)}."])
    print_all(paragraphs([*parts, textwrap.wrap(NOT_TAMPER_PROOF, 80)]))
    return 0


def _arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = Parser("fitboard results", allow_abbrev=False)
    parser.description = "Mark a folder of students' results files. Needs no display."
    parser.epilog = NOT_TAMPER_PROOF
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="its subfolders are read too")
    add("--by", choices=list(REPORTS), help="only this table (default for CSV: student)")
    add("--lesson", metavar="TITLE", help="only this lesson; part of its title will do")
    add("--csv", metavar="FILE", type=Path, help="write the table to this .csv file")
    arguments = parser.parse_args(words)
    if arguments.csv and arguments.csv.suffix.lower() != ".csv":  # it could be a student's file
        parser.error("the name after --csv must end in .csv")
    return arguments


def _chosen(lessons: Sequence[LessonResults], wanted: str | None) -> Sequence[LessonResults]:
    if wanted is None:
        return lessons
    whole = [each for each in lessons if each.title == wanted]
    if found := whole or [each for each in lessons if wanted.casefold() in each.title.casefold()]:
        return found
    raise InputError(f"No lesson's title has “{wanted}”.", f"The folder has {_titles(lessons)}.")


def _titles(lessons: Sequence[LessonResults]) -> str:
    return listed([f"“{lesson.title}”" for lesson in lessons])


def _export(lessons: Sequence[LessonResults], path: Path, by: str) -> list[str]:
    if len(lessons) > 1:
        raise InputError(
            f"A CSV file holds one lesson, and there are results for {_titles(lessons)}.",
            "Choose one with --lesson.",
        )
    columns = REPORTS[by].columns(lessons[0])
    write_csv(path, columns, unwatched)
    rows = count(len(columns[0].values), "row")
    return [lessons[0].title, overview(lessons[0]), f"Wrote {rows} to {one_line(str(path))}."]


def _printed(lesson: LessonResults, by: str | None) -> list[list[str]]:
    """A column for each stage would be too wide for a terminal."""
    tables = {"student": student_table(lesson, by_stage=False), "question": question_table(lesson)}
    heading = [lesson.title, "=" * _width(lesson.title), *textwrap.wrap(overview(lesson), 80)]
    return [heading, *(_lines(table) for key, table in tables.items() if by in (None, key))]


def _lines(table: ResultsTable) -> list[str]:
    rows = [[heading.title.replace("\n", " ") for heading in table.headings]]
    rows += [[cell.text for cell in row] for row in table.rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int) -> str:
        return text + " " * (width - _width(text))

    return ["  ".join(map(padded, row, widths)).rstrip() for row in rows]


def _width(text: str) -> int:
    """In a terminal an accent takes no room, and a Chinese character takes two places."""
    if text.isascii():
        return len(text)
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)
