import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from engine import InputError
from gui.board.board import Board
from gui.lessons.library import Progress, built_in
from gui.lessons.panel import LessonPanel
from gui.lessons.playing import REST_MS
from gui.widgets.theme import Theme

LESSON = """
[[stage]]
points = [[-4, -2], [0, 0], [4, 2]]
controls = ["points", "degree"]
text = "{param}₁ is {slope} for <b>$5</b>."
question = "Can it?"
choices = ["Yes & no", "No"]
correct = "No"
task = "Tip it."
check = "slope < 0"
hint = "Pull down."
answer.move = [[3, 4, -4]]
after = "It fell to {slope}. And here are enough words to make the card far taller than it was."

[[stage]]
show = ["probe"]
task = "Find 1."
check = ["probed > 0.9", "probed < 1.1"]
answer.pointer = [2, 3]

[[stage]]
data = "plane"
display.maximised = "surface"
"""


@pytest.fixture
def path(write):
    return write(LESSON)


@pytest.fixture
def lessons(user, path):
    user.window.lessons.open(path)
    user.settle()
    return user.window.lessons


def panel(user):
    return user.window.workspace.findChild(LessonPanel)


def test_guess_try_and_see(user, lessons):
    card = panel(user).card
    assert panel(user).text.text() == "θ₁ is 0.5 for <b>$5</b>."
    assert user.find("Show me") is None
    user.press("Yes & no")
    user.press("Hint")
    assert card.task.text().endswith("Pull down.")
    slider = user.find("Degree")
    before = slider.mapTo(user.window, slider.rect().center()).y()
    user.drag((4, 2), (4, -5))
    assert card.outcome.isVisible()
    assert "✗ You chose “Yes & no”. \nThe answer is “No”" in card.outcome.text()
    assert slider.mapTo(user.window, slider.rect().center()).y() == before


def test_the_outcome_keeps_the_numbers_that_met_the_task(user, lessons):
    user.press("No")
    user.press("Show me")
    user.keys("Ctrl+Z")
    assert "is 0.5" in panel(user).text.text()
    assert "Before you changed it: It fell to −0.25." in panel(user).card.outcome.text()
    user.keys("Ctrl+Shift+Z")
    assert "You guessed right. It fell to −0.25." in panel(user).card.outcome.text()
    user.press("Try again")
    assert panel(user).card.question.isVisible()


def test_passing_through_in_mid_drag_does_not_count(user, lessons):
    user.drag((4, 2), (4, -5), (4, 3))
    assert not lessons.playing.attempt.is_done


def test_a_probe_counts_only_where_it_rests(user, lessons):
    user.press("Next ›")
    user.hover(2, 3)
    user.hover(8, 3)
    QTest.qWait(REST_MS + 100)
    assert not lessons.playing.attempt.is_done
    user.hover(2, 3)
    user.wait_until(lambda: lessons.playing.attempt.is_done, seconds=5)


def test_leaving_gives_back_the_board_and_its_undo(user, path):
    user.click(1, 1)
    own = user.board
    user.window.lessons.open(path)
    user.settle()
    user.click(5, -3)
    user.press("Leave")
    assert user.board is own and panel(user) is None and not user.window.lessons.active
    user.keys("Ctrl+Z")
    assert not len(user.board.table)


def test_stages_turn_until_there_are_no_more(user, lessons):
    assert not lessons.previous_stage()
    assert [lessons.next_stage() for _ in range(3)] == [True, True, False]
    user.settle()
    assert QApplication.focusWidget() is user.view("surface")
    user.press("Recap ›")
    user.press("Finish")
    assert not lessons.active and not lessons.next_stage()


def test_the_notation_is_followed_and_kept(user, lessons):
    user.choose("notation-beta")
    assert panel(user).text.text().startswith("β₁")
    user.keys("Ctrl+PgDown")
    assert lessons.playing.index == 1
    user.keys("Ctrl+PgUp")
    assert panel(user).text.text().startswith("β₁")


def test_a_new_theme_keeps_the_attempt(user, lessons):
    user.press("No")
    user.window.theme = Theme(scale=1.5)
    user.window.rebuild()
    user.settle()
    user.press("Show me")
    assert "You guessed right" in panel(user).card.outcome.text()


def test_opening_a_board_ends_the_lesson(user, lessons):
    user.session.open(Board())
    user.settle()
    assert not lessons.active and panel(user) is None


def test_progress_is_remembered(user, lessons, path):
    user.drag((4, 2), (4, -5))
    lessons.next_stage()
    lessons.leave()
    record = Progress(user.window.home).of(path)
    assert (record.stage, record.stages["Stage 1"].passed, record.finished) == (1, True, False)
    lessons.open(path)
    assert lessons.playing.index == 1


@pytest.mark.parametrize("damage", [b"\xff", b"[]", b'{"01-fit-a-line": {"stage": "x"}}'])
def test_damaged_progress_is_a_fresh_start(tmp_path, damage):
    (tmp_path / "lessons.json").write_bytes(damage)
    assert Progress(tmp_path).next_up() is built_in()[0]


def test_a_newcomer_is_led_from_lesson_to_lesson(user):
    lessons = user.window.lessons
    user.press("New here? Start lesson 1")
    while lessons.next_stage():
        user.settle()
    user.press("Recap ›")
    user.press("Lesson 2 ›")
    assert lessons.playing.lesson.path == built_in()[1].path
    user.press("Leave")
    assert user.find("Go on to lesson 2") is not None
    user.window.commands.menu("Lessons").aboutToShow.emit()
    assert "✓" not in user.window.commands["lesson-01-fit-a-line"].text()  # Next earns nothing


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("formula = '\\frac{1'", "`formula`"),
        ('show = ["landscap"]', "`show`.*Did you mean landscape"),
        ('controls = ["rates"]', "`controls`.*Did you mean rate"),
        ('display.tab = "work"', "`display.tab`"),
    ],
)
def test_a_faulty_lesson_changes_nothing(user, lessons, write, text, words):
    playing, board = lessons.playing, user.board
    with pytest.raises(InputError, match=f"stage 1, {words}"):
        lessons.open(write(f"[[stage]]\n{text}", "bad.toml"))
    assert lessons.playing is playing and user.board is board


def test_an_edited_file_is_read_again_at_the_same_stage(user, lessons, write):
    lessons.next_stage()
    write(LESSON.replace("Find 1.", "Seek 1."))
    user.choose("reload-lesson")
    assert panel(user).card.task.text().endswith("Seek 1.")
    write("<b>")
    said = []

    def dismiss():
        box = user.window.findChild(QMessageBox)
        said.append(box.text())
        box.accept()

    QTimer.singleShot(0, dismiss)
    user.choose("reload-lesson")
    assert "not valid TOML" in said[0] and lessons.playing.index == 1
