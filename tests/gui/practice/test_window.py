"""Practice, in the real window."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from gui.board.board import Board
from gui.lessons.library import built_in
from gui.lessons.practice.panel import PracticePanel
from gui.text.pieces import GAP, Symbols
from gui.text.practice import kinds  # noqa: F401
from gui.text.practice.problem import EVERY_CONVENTION, KINDS, make_problem
from gui.text.practice.writing import numeral
from gui.text.readouts import point_lines
from gui.widgets.typeset import typeset


def panel(user):
    return user.window.workspace.findChild(PracticePanel)


def attempt(user):
    return user.window.practice.practising.attempt


def start(user, kind):
    user.choose("practice")
    menu = panel(user).kinds
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text().startswith(KINDS[kind].title)).trigger()
    user.settle()


def enter(user, name, text):
    field = user.find(name, QLineEdit)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text.replace("−", "-"))
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.settle()


def working(user):
    sheet = user.window.workspace.footer
    user.wait_until(lambda: sheet.page.is_ready)
    return sheet.page.accessibleDescription() if sheet.isVisible() else ""


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_with_a_slip_first(user, kind):
    start(user, kind)
    assert not working(user)
    user.press("Formulas")
    formulas = working(user)
    assert formulas
    for part in attempt(user).parts:
        assert not attempt(user).is_over
        enter(user, part.title, f"{part.slips[0].value:.3f}")
        assert panel(user).feedback.text() == f"{part.title}: {part.slips[0].words}"
        enter(user, part.title, numeral(part.value))
    assert "All correct" in panel(user).feedback.text()
    assert working(user) not in ("", formulas)
    assert user.frame.step_predictor is not None and user.frame.at_end
    assert "0 of 1" in panel(user).score.text()
    sheet = user.window.workspace.footer
    assert sheet.page.width() <= sheet.scroller.viewport().width()
    assert panel(user).width() <= user.window.workspace.side.viewport().width()
    user.keys("Return")
    assert (attempt(user).number, working(user)) == (2, "")


@pytest.mark.parametrize("kind", ["normal-equations", "descent", "odds"])
def test_no_command_gives_the_answer_away(user, kind):
    start(user, kind)
    question, before = user.board.question, user.frame.step_predictor
    assert (before is None) == (kind != "descent")
    commands = user.window.commands.declared
    for key in [k for k, c in commands.items() if c.menu.startswith(("Play", "View/V", "View/On"))]:
        user.choose(key)
        now = user.frame.step_predictor
        assert now is before is None or (now.parameters == before.parameters).all(), key
        assert not user.board.display.shown, key
    user.session.apply(user.board.with_settings(solver="newton", max_steps=5))
    user.settle()
    assert user.board.question.method == question.method
    assert not working(user)


@pytest.mark.parametrize("kind", ["margins", "logistic-descent", "prediction"])
def test_a_points_read_out_has_no_answer_until_the_end(user, kind):
    start(user, kind)
    before = point_lines(user.frame, 0)
    assert not re.search("loss|margin|residual", " ".join(before))
    user.press("Show working")
    assert len(point_lines(user.frame, 0)) > len(before)


def test_showing_the_working_takes_the_step_and_counts_as_not_right(user):
    start(user, "descent")
    values = {part.key: part.value for part in attempt(user).parts}
    enter(user, "New θ₁", "99")
    user.press("Show working")
    assert f"The answer is {numeral(values['after-0'])}." in panel(user).feedback.text()
    after = [values["after-0"], values["after-1"]]
    assert user.frame.step_predictor.parameters == pytest.approx(after)
    for part in attempt(user).parts:
        enter(user, part.title, numeral(part.value))
    assert "0 of 1" in panel(user).score.text()


def test_typing_trouble_is_not_held_against_the_student(user):
    start(user, "odds")
    user.press("Check")
    assert "Nothing is typed" in panel(user).feedback.text()
    enter(user, "Odds", "e^2")
    assert "is not one number" in panel(user).feedback.text()
    for part in attempt(user).parts:
        enter(user, part.title, f"{part.value:.2f}".replace(".", ","))
    assert "1 of 1" in panel(user).score.text()
    user.press("Leave")
    user.choose("practice")
    assert (attempt(user).problem.key, attempt(user).number) == ("odds", 2)
    assert "1 of 1" in panel(user).score.text()


def test_a_typed_number_gives_that_problem(user):
    start(user, "margins")
    first = panel(user).statement.text()
    for text, number in (("4711", 4711), ("0", 4711), ("999999", 999_999)):
        enter(user, "Problem number", text)
        assert (attempt(user).number, panel(user).number.text()) == (number, str(number))
    assert panel(user).statement.text() != first
    user.press("Next problem ›")
    assert panel(user).statement.text() == first


def test_it_follows_the_notation_and_the_loss_scale(user):
    user.choose("notation-beta0")
    user.use(user.board.with_settings(loss_scale="sum"))
    start(user, "descent")
    assert "β₀" in panel(user).statement.text() and "the total" in panel(user).statement.text()
    summed = {part.key: part.value for part in attempt(user).parts}
    enter(user, "L at the start", numeral(summed["loss"]))
    enter(user, "New β₀", numeral(summed["after-1"]))
    user.pick("Loss as", "Mean")
    user.choose("notation-theta")
    assert "θ₂" in panel(user).statement.text() and "the average" in panel(user).statement.text()
    assert user.find("New θ₂", QLineEdit).text() == numeral(summed["after-1"]).replace("−", "-")
    signs = panel(user).answers.signs
    assert (signs["loss"].text(), signs["after-1"].text()) == ("", "✓")
    user.press("Check")
    assert "the 1/n is missing" in panel(user).feedback.text()


def test_the_users_own_board_comes_back_with_its_undo(user):
    user.click(1, 1)
    user.click(3, 2)
    own = user.board
    start(user, "normal-equations")
    assert user.session.own[0] is own
    field = user.find("Problem number", QLineEdit)
    field.setFocus()
    QTest.keyClicks(field, "7")  # and not entered
    user.press("Leave")
    assert user.board is own and not user.session.is_borrowed
    assert user.frame.step_predictor is not None and panel(user) is None
    assert user.window.workspace.transport.isVisible()
    user.choose("undo")
    assert len(user.board.table) == 1


def test_a_lesson_or_a_file_takes_the_window_over(user):
    user.click(1, 1)
    own = user.board
    start(user, "odds")
    user.window.lessons.open(built_in()[0].path)
    user.settle()
    assert panel(user) is None and user.window.lessons.active
    user.choose("practice")
    assert panel(user) and not user.window.lessons.active
    assert user.session.own[0] is own
    user.session.open(Board())
    user.settle()
    assert panel(user) is None and not user.session.playback.fit_hidden


def test_a_new_theme_keeps_the_answers_and_the_working(user):
    start(user, "prediction")
    enter(user, "Loss L", "99")
    user.press("Show working")
    before = working(user), panel(user).feedback.text()
    user.choose("theme-dark")
    assert (working(user), panel(user).feedback.text()) == before
    assert user.find("Loss L", QLineEdit).text() == "99"
    assert not user.find("Show working", QAbstractButton).isEnabled()


def test_every_formula_can_be_typeset_in_every_convention(qapp):
    symbols = {
        piece
        for problem in (make_problem(kind, 1) for kind in KINDS)
        for style in EVERY_CONVENTION
        for equation in (*problem.formulas(style), *problem.working(style))
        for piece in equation.pieces
        if isinstance(piece, Symbols) and piece != GAP
    }
    for each in symbols:
        assert not re.search("[@#']", each.latex)
        assert typeset(each.latex, "#000000", 16).width > 0


def test_the_panel_fits_a_small_window(user):
    user.window.resize(700, 425)
    start(user, "confusion")
    side = user.window.workspace.side
    assert side.widget().width() <= side.viewport().width()
    assert panel(user).minimumSizeHint().width() <= panel(user).width()


def test_presenting_offers_no_setting_and_says_why_one_is_taken_back(user):
    start(user, "descent")
    user.keys("F5")
    assert not any(each.isVisible() for each in user.window.workspace.toolbar.controls)
    notice = user.window.lessons.documents.notice
    user.use(user.board.with_settings(ridge=1.0))
    assert user.board.settings.ridge == 0 and "leave Practice" in notice.words.text()
    user.choose("practice")
    assert not notice.isVisible()
