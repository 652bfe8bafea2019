"""The lesson editor, in the real window."""

import tomllib

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QScrollArea

from gui.board.lessons.changes import CHANGES
from gui.board.lessons.format import read_lesson
from gui.board.lessons.measures import MEASURES
from gui.board.lessons.summary_measures import TERM_MEASURES
from gui.board.lessons.writing.differences import same_board
from gui.board.request import Request
from gui.lessons.editor import words
from gui.lessons.editor.my_lessons import drafts
from gui.lessons.editor.panel import PAGES
from gui.lessons.library import built_in
from gui.window.main_window import MainWindow
from tests.gui.lessons.author import Author
from tests.gui.user import LEFT, User

HOURS = [1, 2, 3, 4, 5, 6, 7, 8]
SLEEP = [8, 5, 9, 4, 7, 5, 9, 6]
MARKS = [47, 37, 58, 43, 57, 54, 75, 65]
SLOPE = ("The fit", "The slope")


@pytest.fixture
def author(user):
    user.window.resize(1366, 700)
    return Author(user)


@pytest.fixture
def sheet(tmp_path):
    rows = zip(range(70413, 70421), HOURS, SLEEP, MARKS, strict=True)
    path = tmp_path / "marks.csv"
    path.write_text(
        "Student,Hours,Sleep,Mark\n" + "".join("s{},{},{},{}\n".format(*r) for r in rows)
    )
    return path


@pytest.fixture
def begun(author, user):
    """A new lesson on four points."""
    for x, y in ((-6, -2), (-3, -1), (0, 1), (3, 1)):
        user.click(x, y)
    user.choose("new-lesson")
    return author


def tick_feature(user, name):
    def ticks():
        lists = (each for each in user.window.findChildren(QListWidget) if each.isVisible())
        return next((w for w in lists if w.findItems(name, Qt.MatchFlag.MatchExactly)), None)

    if ticks() is None:
        QTest.mouseClick(user.find("Columns"), LEFT)
    (item,) = ticks().findItems(name, Qt.MatchFlag.MatchExactly)
    place = QPoint(10, ticks().visualItemRect(item).center().y())
    QTest.mouseClick(ticks().viewport(), LEFT, pos=place)
    user.finish()


def test_a_lesson_on_a_spreadsheet_is_written_and_played(author, user, dialogs, sheet, tmp_path):
    user.window.documents.start(Request(sheet, x=("Hours",), y="Mark"))
    user.choose("new-lesson")
    author.go_on_typing("The line")
    user.keys("Tab")
    author.go_on_typing("Here are the marks.\nEach hour adds ")
    author.pick("Text: insert", "One term", "Hours", "The coefficient")
    author.type("The lesson’s title", "Week 1")

    author.add_stage("Guess")
    author.press("Question page", "Choices")
    author.go_on_typing("Does study go with higher marks?")
    author.type("Choice 1", "Yes")
    author.type("Choice 2", "No")
    author.type("Choice 2: why", "The line rises.")
    assert author.problems.startswith("Mark the right choice")
    author.press("Choice 1 is right")

    author.add_stage("Add sleep")
    author.set_task("Explain more of the marks.", ("The Summary", "R²"), "is more than", "0.9")
    author.press("Record Show me")
    tick_feature(user, "Sleep")
    author.press("Stop recording")
    assert user.board.roles.features == ("Hours",) and author.problems == ""

    author.add_stage("Predict")
    author.press("Question page", "A number")
    author.go_on_typing("What mark does the line give 5 hours?")
    author.type("Right answer", "intercept + 5 * ")
    author.pick("Right answer, from the fit", *SLOPE)
    author.press("Add a wrong answer")
    author.go_on_typing("5 * slope")
    author.type("Wrong answer 1: why", "Add the intercept.")
    author.press("Move up")
    assert author.stages == ["1. The line", "2. Guess", "3. Predict", "4. Add sleep"]
    dialogs.expect(tmp_path / "week 1")
    user.keys("Ctrl+S")
    author.press("Close the editor")
    text = (tmp_path / "week 1.toml").read_text(encoding="utf-8")
    assert text.count("47.0, 37.0") == 1 and "Student" not in text and "s704" not in text

    author.from_menu(user.window.authoring.menu, "Week 1")
    slope, intercept = np.polyfit(HOURS, MARKS, 1)
    assert user.find(f"Here are the marks.\nEach hour adds {slope:.4g}")
    assert user.board.display.controls == frozenset()
    user.press("Next ›")
    user.press("No")
    card = user.window.workspace.guide.card
    assert "The line rises." in card.outcome.text()
    user.press("Next ›")
    for typed, said in ((5 * slope, "Add the intercept."), (5 * slope + intercept, "✓")):
        field = user.find("Your answer", QLineEdit)
        field.selectAll()
        QTest.keyClicks(field, f"{typed:.2f}")
        user.press("Check my answer")
        card = user.window.workspace.guide.card
        assert said in card.mark.text() + card.outcome.text()
    user.press("Next ›")
    assert not user.window.lessons.playing.attempt.is_done
    tick_feature(user, "Sleep")
    assert user.window.lessons.playing.attempt.is_done


def test_it_warns_of_a_task_that_is_met_already_or_that_its_answer_misses(begun, user):
    begun.set_task("Tip the line.", SLOPE, "is more than", "0")
    assert begun.problems == "Record Show me." and "not finished" in begun.stages[0]
    begun.press("Record Show me", "Stop recording")
    assert "Nothing has changed" in begun.editor.panel.recording.problem.text()
    user.drag((3, 1), (3, -2), (3, -5))
    begun.press("Stop recording")
    assert "already met" in begun.problems and "warning" in begun.stages[0]
    assert "Show me does not meet “The slope is more than 0”. It is −0.2" in begun.problems
    user.pick("Condition 1: comparison", "is less than")
    assert begun.problems == "" and begun.values["controls"] == ["points"]
    begun.press("Controls page", "Add, move and erase points")
    assert "needs “Add, move and erase points”" in begun.problems


def test_conditions_wrong_moves_and_what_is_allowed_reach_the_player(begun, user):
    begun.set_task("Tip the line.", SLOPE, "is less than", "0")
    begun.press("Add a condition")
    begun.pick("Condition 2: what to test", "The solver", "How the run ends")
    user.pick("Condition 2: word", "converged")
    begun.press("Add a wrong move")
    begun.pick("Wrong move 1, condition 1: what to test", *SLOPE)
    user.pick("Wrong move 1, condition 1: comparison", "is more than")
    begun.type("Wrong move 1, condition 1: value", "0.5")
    begun.type("Wrong move 1: what to say", "The other way.")
    begun.press("Record Show me")
    user.drag((3, 1), (3, -2), (3, -5))
    begun.press("Stop recording")
    assert begun.problems == "" and not begun.find("Move points").isEnabled()
    begun.press("Add points", "Preview")
    user.drag((3, 1), (3, 3), (3, 5))
    assert "The other way." in user.window.workspace.guide.card.objection.text()
    user.press("Reset")
    user.click(9, -5.5)
    assert user.window.lessons.playing.attempt.is_done
    user.press("Back to the editor")
    assert len(user.board.table) == 4 and not (user.window.home / "lessons.json").exists()
    assert begun.values["check"] == ["slope < 0", "status = converged"]
    begun.press("Remove condition 1")
    assert begun.values["check"] == "status = converged"


def test_playing_the_run_is_recorded(begun, user):
    user.press("Solver: Gradient descent")
    assert begun.values["step"] == 0
    begun.press("Task page", "Set a task", "Record Show me")
    user.keys("Space")
    assert user.session.playback.playing
    user.keys("End")
    begun.press("Stop recording")
    assert begun.values["answer"] == {"step": "play"} and user.frame.step == 0


def test_typing_boards_and_stages_have_one_undo(begun, user):
    texts = [begun.draft.text]
    for edit in (
        lambda: begun.type("Text", "Some words"),
        lambda: user.click(6, 3),
        lambda: begun.press("Add a stage"),
        lambda: user.click(-8, 4),
        lambda: begun.press("Move up"),
        lambda: begun.press("Delete this stage"),
    ):
        edit()
        texts.append(begun.draft.text)
    begun.find("Text").setFocus()
    for text, points in zip(texts[-2::-1], (6, 6, 5, 5, 4, 4), strict=True):
        user.keys("Ctrl+Z")
        assert (begun.draft.text, len(user.board.table)) == (text, points)
    assert begun.find("Text").toPlainText() == ""
    user.keys(*["Ctrl+Y"] * 6)
    assert begun.draft.text == texts[-1]


def test_closing_gives_back_the_users_board_and_its_undo(begun, user, dialogs):
    user.click(6, 3)
    dialogs.expect("Cancel", "Don’t save")
    begun.press("Close the editor")
    assert len(user.board.table) == 5
    begun.press("Close the editor")
    user.choose("undo")
    assert len(user.board.table) == 3 and not drafts(user.window.home)


@pytest.mark.parametrize("crashes", [True, False])
def test_an_unfinished_lesson_outlasts_the_window(begun, user, dialogs, crashes):
    begun.press("Question page", "Choices")
    begun.go_on_typing("Half a quest")
    text, autosave = begun.draft.text, begun.editor.file
    if crashes:
        user.wait_until(lambda: not autosave.timer.isActive())
        assert not drafts(user.window.home)  # another window cannot take it
        autosave._autosave.lock.unlock()
    else:
        dialogs.expect("Save", "OK", "Keep as a draft", "Don’t save")
        assert not user.window.close()
        assert "Stage 1 is not finished. Type each choice." in dialogs.texts[1]
        assert user.window.close()
    later = Author(User(MainWindow(user.window.home)))
    assert ("unsaved work on the lesson" in later.window.documents.notice.fixed) == crashes
    later.from_menu(later.window.authoring.menu, "My lesson  (draft)")
    assert later.draft.text == text and len(later.user.board.table) == 4
    User.leave(later.window)


@pytest.mark.parametrize("listing", built_in(), ids=lambda each: each.path.stem)
def test_looking_at_a_built_in_lesson_changes_nothing_and_finds_no_problem(author, user, listing):
    user.window.authoring.edit(listing.path)
    before = author.draft
    assert not author.problems
    assert [each.problems for each in author.editor.reviewer.stages if each.problems] == []
    for index in range(len(before.stages)):
        author.editor.editing.go_to(index)
        user.settle()
        author.press(f"{[*PAGES][index % len(PAGES)]} page")
        assert author.draft is before


def test_a_built_in_lesson_is_saved_as_a_copy(author, user, dialogs, tmp_path):
    listing = built_in()[0]
    original = listing.path.read_bytes()
    user.window.lessons.open(listing.path, 1)
    user.choose("edit-lesson")
    author.type("Title", "My own title")
    dialogs.expect(tmp_path / "copy")
    author.press("Save the lesson")
    copy, old = read_lesson(tmp_path / "copy.toml"), read_lesson(listing.path)
    assert (copy.title, copy.stages[1].title) == (f"{listing.title} (copy)", "My own title")
    assert all(same_board(a.board, b.board) for a, b in zip(copy.stages, old.stages, strict=True))
    assert listing.path.read_bytes() == original


def test_a_file_keeps_what_was_not_edited_and_is_not_replaced_unasked(author, user, dialogs, write):
    old = "# Notes\n[[stage]]\ndata = 'line'  # mine\ntext.theta = 'T'\ntext.beta = 'B'\n"
    path = write(old)
    user.window.authoring.edit(path)
    author.type("Text", "New")
    path.write_text(old + "# later\n")
    dialogs.expect("Cancel", "Replace it")
    author.press("Save the lesson")
    assert "# later" in path.read_text()
    author.press("Save the lesson")
    assert path.read_text().startswith("# Notes\n[[stage]]\ndata = 'line'  # mine\n")
    assert tomllib.loads(path.read_text())["stage"][0]["text"] == {"theta": "New", "beta": "B"}


def test_a_stage_takes_only_the_columns_in_use_unless_more_are_ticked(begun, user, dialogs, sheet):
    begun.add_stage("Marks")
    user.window.documents.start(Request(sheet, x=("Hours",), y="Mark"))
    user.settle()
    assert "Stage 2 now has the board" in user.window.documents.notice.fixed
    assert [s.board.table.names for s in begun.draft.stages][1] == ("Hours", "Mark")
    begun.go_to(1)
    assert len(user.board.table) == 4
    begun.go_to(2)
    for is_taken in (True, False):
        tick_feature(user, "Sleep")
        assert ("Sleep" in begun.draft.text) == is_taken
    begun.press("Board page")
    for is_taken in (True, False):
        begun.press("Student")
        assert ("s70413" in begun.draft.text) == is_taken and not begun.problems
        assert ("“Student”" in begun.editor.panel.page.taken.text()) == is_taken


def test_each_student_can_have_their_own_numbers(begun, user):
    begun.press("Board page", "Give each student their own numbers")
    begun.type("Points for each student", "9")
    assert "There are only 4 points." in begun.problems
    begun.type("Points for each student", "3")
    begun.press("Preview")
    assert len(user.board.table) == 3
    user.press("Leave")
    begun.press("Give each student their own numbers")
    assert "subset" not in begun.draft.text and not begun.problems


@pytest.mark.parametrize(
    ("field", "text", "said"),
    [("Text", "It is {slop}", "Text: There is no placeholder"), ("Formula", "{", "Formula: ")],
)
def test_a_mistake_is_named_and_keeps_the_typing(begun, dialogs, field, text, said):
    begun.type(field, text)
    assert begun.problems.startswith(said) and "`" not in begun.problems
    dialogs.expect("OK")
    begun.press("After page", "Preview")
    assert said in dialogs.texts[0] and begun.find(field).toPlainText() == text


def test_the_editor_waits_while_something_else_has_the_window(begun, user):
    user.click(6, 3)
    for key in (f"lesson-{built_in()[0].path.stem}", "practice"):
        user.choose(key)
        assert not begun.editor.panel.isVisible()
        user.press("Back to the editor")
        assert begun.editor.panel.isVisible() and len(user.board.table) == 5


def test_every_page_fits_beside_the_board_and_tab_stays_in_order(begun, user):
    begun.set_task("Tip it.", SLOPE, "is less than", "intercept")
    begun.press("Add a wrong move", "Add a condition", "Question page", "Choices", "Add a choice")
    begun.type("Choice 1: why", "Many words. " * 20 + "\nAnd more.")
    user.window.appearance.choose(theme="dark")
    for name in PAGES:
        begun.press(f"{name} page")
        area = begun.editor.panel.scrolled.currentWidget()
        assert isinstance(area, QScrollArea) and area.widget().width() <= area.viewport().width()
    assert user.window.size().toTuple() == (1366, 700) and user.view().width() > 380
    begun.press("Question page")
    assert begun.find("Choice 1: why").verticalScrollBar().maximum() == 0
    begun.find("Choice 2").setFocus()
    reached = []
    for _ in range(5):
        user.keys("Tab")
        reached.append(QApplication.focusWidget().accessibleName())
    assert reached[2:] == ["Remove choice 2", "Choice 3 is right", "Choice 3"]


def test_every_measure_and_change_has_plain_words():
    titled = {name for group in words.GROUPS.values() for name in group}
    assert titled == {*MEASURES, "shown"} and words.OF_A_TERM.keys() == TERM_MEASURES.keys()
    assert words.CHANGE_TITLES.keys() <= {*CHANGES}


def test_a_new_title_keeps_the_answers_that_students_gave(author, user, write):
    path = write("[[stage]]\ntitle = 'Sum'\ndata = 'line'\nquestion = '1 + 1?'\ncorrect = 2\n")
    user.window.authoring.edit(path)
    author.type("Title", "Adding")
    author.press("Save the lesson", "After page")
    (stage,) = read_lesson(path).stages
    assert (stage.title, stage.key) == ("Adding", "Sum")
    assert author.find("Name in the results", QLineEdit).text() == "Sum"
