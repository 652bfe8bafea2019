"""Each student's own numbers."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.errors import Cancelled
from gui.board.lessons.format import parse_lesson
from gui.board.lessons.personal import own_seed
from gui.lessons.library import Progress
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


SHARED = '[[stage]]\ndata = "line"\nquestion = "What is 1 + 1?"\ncorrect = 2\n'


def change_name(user, name):
    answering(name)
    user.choose("student-name")


def answers(user):
    stages = user.window.lessons.playing.record.stages.values()
    return [response.text for stage in stages for response in stage.responses]


def test_students_who_share_an_account_have_their_own_answers(user, write):
    lessons, path = user.window.lessons, write(SHARED)
    lessons.open(path)
    lessons.playing.give_number("3")
    change_name(user, "Ana Silva")
    assert answers(user) == ["3"]
    change_name(user, "Ben Okoye")
    assert answers(user) == []
    lessons.playing.give_number("2")
    change_name(user, "ana silva")
    assert answers(user) == ["3"]
    change_name(user, "Ben Okoye")
    assert answers(user) == ["2"]
    home = user.window.home
    assert Progress(home, kept_name(home)).of(path) == lessons.playing.record


def test_correcting_a_name_keeps_the_answers(user, write):
    change_name(user, "Ana Slva")
    user.window.lessons.open(write(SHARED))
    user.window.lessons.playing.give_number("3")
    change_name(user, "Ana Silva")
    assert answers(user) == ["3"]


def test_answers_follow_a_file_that_is_moved_but_not_another_of_its_name(user, write, tmp_path):
    lessons, path = user.window.lessons, write(SHARED, "week 1.toml")
    lessons.open(path)
    lessons.playing.give_number("3")
    lessons.leave()
    (tmp_path / "course").mkdir()
    moved = write(SHARED, "course/week 1.toml")
    assert not lessons.progress.of(moved).stages
    path.unlink()
    lessons.open(moved)
    assert answers(user) == ["3"]
