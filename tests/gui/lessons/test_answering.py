"""Wrong answers, wrong moves, ticks and the recap, in the real window."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.board import edits
from gui.board.lessons.format import read_lesson
from gui.board.lessons.record import Response, Standing
from gui.lessons.library import Progress, built_in
from gui.lessons.panel import LessonPanel

LESSON = """
[[stage]]
title = "Tip"
points = [[-4, -2], [0, 0], [4, 2]]
controls = ["points"]
question = "Can one point reverse the slope?"
choices = ["Yes", "No"]
correct = "Yes"
why.No = "Misses are squared."
task = "Tip it."
check = "slope < 0"
hint = "Pull down."
answer.move = [[3, 4, -4]]
wrong = [{ when = "slope > 0.6", say = "That made it steeper." }]
recap = "One point can undo a slope of {slope}."

[[stage]]
title = "Predict"
points = [[0, 1], [1, 3], [2, 5]]
controls = ["points"]
question = "What is ŷ at x = 3?"
correct = "3 * slope + intercept"
tolerance = 0.05
slips = [{ value = "3 * slope", why = "Add the intercept, {intercept}." }]
after = "Three steps of {slope}."

[[stage]]
title = "By hand"
show = ["by-hand"]
controls = []
task = "Fit it."
check = "loss < 0.1"
answer.settings.start = [2, 1]
"""


class Student:
    def __init__(self, user, path):
        self.user, self.path, self.lessons = user, path, user.window.lessons
        self.open(0)

    def open(self, stage):
        """As after a restart: only the file of progress is left."""
        self.lessons.leave()
        self.lessons._work.clear()
        self.lessons.progress = Progress(self.user.window.home)
        self.lessons.open(self.path, stage)
        self.user.settle()

    @property
    def panel(self):
        return self.user.window.workspace.findChild(LessonPanel)

    @property
    def reads(self):
        card = self.panel.card
        views = card.question, card.mark, card.answer, card.task, card.objection, card.outcome
        return " | ".join(view.text() for view in views if view.isVisible())

    @property
    def is_green(self):
        return self.user.window.theme.palette.success in self.panel.card.styleSheet()

    @property
    def saved(self):
        return Progress(self.user.window.home).of(self.path)

    @property
    def standing(self):
        return self.saved.standing(self.lessons.playing.attempt.stage)

    def types(self, text):
        field = self.user.find("Your answer")
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.user.settle()

    def tips(self):
        self.user.drag((4, 2), (4, -5))


@pytest.fixture
def student(user, write):
    return Student(user, write(LESSON))


def test_a_wrong_guess_is_shown_explained_and_remembered(user, student):
    user.press("No")
    assert student.reads == "Your guess: “No”. | Try it. Tip it."
    student.open(0)
    assert student.reads == "Your guess: “No”. | Try it. Tip it."
    student.tips()
    marked = "✗ You chose “No”. Misses are squared.\nThe answer is “Yes”."
    assert student.reads == marked and not student.is_green
    student.open(0)
    assert student.reads.startswith(marked) and student.standing is Standing.LOOK_AGAIN
    user.press("Reset")
    user.press("Yes")
    student.tips()
    assert student.is_green and student.standing is Standing.DONE
    assert student.saved.stages["Tip"].responses == (Response("No", False), Response("Yes", True))


def test_a_guess_survives_doing_the_task_first(user, student):
    student.tips()
    assert student.reads.startswith("Guess first.") and student.standing is Standing.NOT_DONE
    user.press("Yes")
    assert student.reads.startswith("✓ You guessed right.") and student.standing is Standing.DONE


def test_wrong_moves_get_a_word_and_count_as_tries(user, student):
    user.press("Yes")
    user.drag((4, 2), (4, 3), (4, 5))
    assert "Not yet. That made it steeper." in student.reads
    user.keys("Ctrl+Z")
    assert "Not yet" not in student.reads
    user.click(9, -5)
    assert user.frame.predictor.coefficients[0] < 0 and "without adding points" in student.reads
    user.use(edits.cleared(user.board))
    assert "All the points are gone. Press Reset" in student.reads
    user.press("Reset")
    user.press("Hint")
    student.tips()
    record = student.saved.stages["Tip"]
    assert (record.tries, record.hints, record.shown, record.passed) == (4, 1, 0, True)


def test_show_me_earns_no_tick_by_any_route(user, student):
    user.press("Yes")
    user.press("Show me")
    assert "For a tick, try again" in student.reads and not student.is_green
    user.keys("Ctrl+PgDown", "Ctrl+PgUp")
    user.press("Try again")
    user.keys("Ctrl+Z")
    assert student.standing is Standing.LOOK_AGAIN
    user.press("Reset")
    user.press("Yes")
    student.tips()
    assert student.standing is Standing.DONE and student.saved.stages["Tip"].shown == 1


def test_a_typed_number_is_marked_on_the_stage_as_it_began(user, student):
    student.open(1)
    user.drag((2, 5), (2, -3))
    student.types("seven")
    assert "is not a number" in student.reads
    student.types("6")
    student.types("6")
    assert "✗ 6 is not right. Add the intercept, 1." in student.reads
    student.types("7.06")
    assert student.reads.endswith("✗ 7.06 is not right. ")
    student.types("6,95")
    assert student.reads.endswith("✓ 6,95 is right. Three steps of 2.") and student.is_green
    assert student.saved.stages["Predict"].responses == (
        Response("6", False, 6, "3 * slope"),
        Response("7.06", False, 7.06),
        Response("6,95", True, 6.95),
    )


def test_a_number_that_was_shown_is_recorded(user, student):
    student.open(1)
    user.press("Show me")
    assert "\nThe answer is 7." in student.reads and not student.is_green
    assert student.standing is Standing.LOOK_AGAIN and student.saved.stages["Predict"].reveals == 1


def test_the_solver_s_fit_gets_a_word(user, student):
    student.open(2)
    user.keys("End")
    assert "The solver found this fit" in student.reads and student.standing is Standing.NOT_DONE
    user.keys("Home")
    assert student.reads == "Try it. Fit it."


def test_next_alone_earns_nothing_and_the_recap_leads_back(user, student):
    for name in ("No", "Show me", "Next ›", "Next ›", "Recap ›"):
        user.press(name)
    recap = student.panel.recap
    assert recap.score.text().startswith("0 of 3 stages done.") and not student.saved.finished
    assert [note.text() for note in recap.notes] == [
        "Your first answer, “No”, was wrong. You used Show me.\nOne point can undo a slope of 0.5.",
        "The question is not answered.",
        "The task is not done.",
    ]
    user.press("Back")
    assert student.panel.title.text() == "By hand"
    user.keys("Ctrl+PgDown")
    user.press("2. Predict")
    assert student.panel.title.text() == "Predict"


def test_doing_everything_ticks_the_lesson(user, student):
    user.press("Yes")
    student.tips()
    user.press("Next ›")
    student.types("14/2")
    user.press("Next ›")
    user.type("θ₁", "2")
    assert not student.saved.finished
    user.type("θ₂", "1")
    user.press("Recap ›")
    assert student.saved.finished and not student.panel.recap.notes


def test_a_preview_records_nothing(user, student):
    student.lessons.preview(read_lesson(student.path), 0)
    user.settle()
    user.press("Yes")
    student.tips()
    student.lessons.leave()
    assert not student.saved.stages


def test_a_record_follows_its_stage_when_the_stages_move(user, student, write):
    user.press("No")
    write('[[stage]]\ntitle = "New"\n' + LESSON)
    student.open(1)
    assert student.reads.startswith("Your guess: “No”.")


def test_progress_from_version_1_is_kept(user):
    home, lessons = user.window.home, user.window.lessons
    home.mkdir(exist_ok=True)
    shutil.copy(
        Path(__file__).parents[2] / "fixtures/progress/version-1.json", home / "lessons.json"
    )
    lessons.progress = Progress(home)
    first, second, _, fourth, *_ = built_in()
    assert lessons.progress.next_up() is second
    lessons.open(fourth.path)
    playing = lessons.playing
    lessons.open(first.path)
    lessons.next_stage()
    record = Progress(home).of(fourth.path)
    standings = [record.standing(stage) for stage in playing.lesson.stages[:3]]
    assert playing.index == 2 and standings == [Standing.DONE, Standing.DONE, Standing.NOT_DONE]
    assert Progress(home).of(first.path).finished


HIDDEN = """
[[stage]]
points = [[0, 1], [1, 3], [2, 5]]
hide_fit = true
question = "Will the line rise?"
choices = ["Yes", "No"]
correct = "Yes"
after = "Its slope is {slope}."

[[stage]]
hide_fit = true
after = "Still {slope}."
"""


def test_revealing_the_fit_gives_the_answer_and_records_none(user, write):
    student = Student(user, write(HIDDEN))
    assert user.frame.fit is None and student.reads.startswith("Guess first.")
    user.keys("Q")
    assert (
        student.reads.endswith("The answer is “Yes”.\nIts slope is 2.") and not student.saved.stages
    )
    user.press("Try again")
    assert user.frame.fit is None
    user.press("Yes")
    assert student.reads == "Will the line rise?\n✓ You guessed right. Its slope is 2."
    user.press("Next ›")
    assert not student.reads
    user.keys("Q")
    assert student.reads == "Still 2."
    user.keys("Q")
    user.press("Leave")
    assert not user.session.playback.fit_hidden


def test_a_task_follows_the_playhead_along_the_samples(user, write):
    text = '[[stage]]\ndata = "line"\nshow = ["histogram"]\nstep = 0\ntask = "Draw them."\n'
    student = Student(user, write(text + 'check = "samples >= 100"\nanswer.step = "play"'))
    assert student.standing is Standing.NOT_DONE
    user.keys("End")
    assert student.standing is Standing.DONE and student.is_green


def test_the_cards_height_does_not_mark_a_guess(user, write):
    heights = []
    for choice in ("Yes", "No"):
        long = LESSON.replace("Misses are squared.", "Misses are squared. " * 12)
        student = Student(user, write(long, f"{choice}.toml"))
        user.press(choice)
        heights.append(student.panel.card.height())
    student.tips()
    assert heights == [student.panel.card.height()] * 2


def test_a_question_with_no_task_stays_on_show_with_its_mark(student):
    student.open(1)
    student.types("7")
    assert student.reads == "What is ŷ at x = 3?\n✓ 7 is right. Three steps of 2."


def test_a_right_number_is_not_repeated_beside_what_the_task_showed(user, write):
    asking = LESSON.replace(
        'task = "Fit it."', 'task = "Fit it."\nquestion = "1 + 1?"\ncorrect = 2'
    )
    student = Student(user, write(asking + 'after = "The slope is {slope}."'))
    student.open(2)
    student.types("2")
    assert student.reads.startswith("✓ 2 is right.")
    user.use(user.board.with_settings(start=(2.0, 1.0)))
    assert student.reads == "✓ Done. The slope is 2."


def test_a_notice_about_the_users_board_does_not_stay_under_a_lesson(user, student):
    notice = student.lessons.documents.notice
    notice.say("No target was named.")
    student.open(0)
    assert not notice.isVisible()
