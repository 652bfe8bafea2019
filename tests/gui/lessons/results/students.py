"""A homework, and results for it that are made as the player would make them."""

import csv
from functools import cache
from pathlib import Path

import msgspec

from engine.data.reading.progress import unwatched
from gui.board.lessons.format import parse_lesson
from gui.board.lessons.moment import moment_of
from gui.board.lessons.questions import marked
from gui.board.lessons.record import Record, Response, StageRecord
from gui.board.results.format import write_results
from gui.board.results.handing_in import results_of
from gui.board.results.marking import mark_folder
from gui.files.export.text import write_csv

# The line is y = 2.2x + 0.7, which predicts 11.7 at x = 5.
HOMEWORK = """
title = "Homework 1"

[[stage]]
title = "Look"
points = [[0, 1], [1, 3], [2, 4], [3, 8]]
text = "Four points."

[[stage]]
title = "Guess"
question = "Can one point reverse the slope?"
choices = ["Yes", "No", "=Maybe"]
correct = "Yes"

[[stage]]
title = "Predict"
question = "With slope {slope}, what is $y$ at x = 5?"
correct = "5 * slope + intercept"
tolerance = 0.05
slips = [
    { value = "5 * slope", why = "You left out the intercept." },
    { value = "slope + 5 * intercept", why = "You swapped them." },
]

[[stage]]
title = "Tip"
task = "Make the slope negative."
check = "slope < 0"
answer.move = [[4, 3, -8]]
"""
PERSONAL = HOMEWORK.replace("\n\n", "\npersonal = true\n\n", 1).replace(
    "text =", "jitter = 2\ntext ="
)


@cache
def lesson_for(source, name="", file="homework.toml"):
    return parse_lesson(source, Path(file), name)


def results(name, guesses=(), numbers=(), reveals=0, source=HOMEWORK, **task):
    lesson = lesson_for(source, name if "personal" in source else "")
    _, guess, predict, tip = lesson.stages
    start = moment_of(predict.board) if numbers else None
    typed = tuple(marked(predict.question, str(text), start) for text in numbers)
    record = (
        Record()
        .with_stage(guess, StageRecord(tuple(Response(g, g == "Yes") for g in guesses)))
        .with_stage(predict, StageRecord(typed, reveals))
        .with_stage(tip, StageRecord(**task))
    )
    return results_of(lesson, record, name)


def renamed(work, name):
    return msgspec.structs.replace(work, name=name)


def hand_in(folder, file, work):
    path = folder / file
    path.parent.mkdir(parents=True, exist_ok=True)
    write_results(path, work)
    return path


def only_lesson(folder):
    (lesson,) = mark_folder(folder, unwatched).lessons
    return lesson


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported(report, lesson, folder):
    write_csv(folder / "out.csv", report.columns(lesson), unwatched)
    return csv_rows(folder / "out.csv")
