"""Each student's own numbers."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.errors import Cancelled
from gui.board.lessons.format import parse_lesson
from gui.board.lessons.personal import own_seed
from gui.lessons.student import kept_name

LESSON = """
personal = true

[[stage]]
points = [[0, 1], [1, 3], [2, 4], [3, 8], [4, 9], [5, 9]]
jitter = 2
question = "What is the mean of y?"
correct = "mean"

[[stage]]
data = "line"

[[stage]]
data = "galton"
subset = 30

[[stage]]
show = ["residuals"]
"""


def targets(student, text=LESSON):
    boards = (stage.board for stage in parse_lesson(text, Path("mine.toml"), student).stages)
    return [board.table[board.roles.target].values.tolist() for board in boards]


@pytest.mark.parametrize("typed", ["zoë  van dam", " ZOË VANDAM\u00a0", "Zoe\u0308 van Dam\u200b"])
def test_case_and_spacing_make_no_difference(typed):
    assert targets(typed) == targets("Zoë van Dam")


def test_each_student_has_other_numbers_which_later_stages_keep():
    one, other = targets("A"), targets("B")
    assert all(mine != theirs for mine, theirs in zip(one, other, strict=True))
    assert len(one[2]) == 30 and one[3] == one[2]


def test_the_numbers_never_change():
    """Results that were handed in rest on them."""
    assert (targets("A")[0], own_seed(0, "A")) == ([2, 5, 2, 10, 8, 10], 878722040)


def test_an_ordinary_lesson_ignores_the_name():
    text = '[[stage]]\ndata = "line"'
    assert targets("A", text) == targets("B", text)


def answering(name):
    def answer():
        dialog = QApplication.activeModalWidget()
        QTest.keyClicks(dialog.field, name or "")
        QTest.keyClick(dialog.field, Qt.Key.Key_Return if name else Qt.Key.Key_Escape)

    QTimer.singleShot(0, answer)


def test_the_name_is_asked_for_once_and_each_student_has_a_record(user, write):
    lessons, path = user.window.lessons, write(LESSON)
    answering(None)
    with pytest.raises(Cancelled):
        lessons.open(path)
    assert not lessons.active
    answering(" A ")
    lessons.open(path)
    assert user.board.table["y"].values.tolist() == targets("A")[0]
    lessons.playing.give_number(str(sum(targets("A")[0]) / 6))
    lessons.leave()
    lessons.open(path)
    assert kept_name(user.window.home) == "A" and lessons.playing.attempt.is_over
    answering("B")
    lessons.window.commands["student-name"].trigger()
    user.settle()
    assert user.board.table["y"].values.tolist() == targets("B")[0]
    assert not lessons.playing.record.stages


def test_moved_points_stay_in_view():
    board = parse_lesson(LESSON.replace("= 2", "= 9"), Path("mine.toml"), "A").stages[0].board
    (low, high), (least, most) = board.view[1], board.table["y"].extent
    assert low < least and most < high
