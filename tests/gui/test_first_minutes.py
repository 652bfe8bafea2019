"""What a beginner meets: every state leads on, and anything can be found."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTextBrowser

from engine.data.table import Column, Dataset, Kind, Table
from gui.board import presets
from gui.board.formats.board_format import board_from_dict, board_to_dict
from gui.text.glossary import terms
from gui.window.main_window import MainWindow
from gui.window.search import SearchDialog
from tests.gui.user import User

POINTS = [(-6, -2), (-1, 1), (4, 1.5)]


def suggestion(user):
    line = user.window.workspace.transport.message.suggestion
    return line.text() if line.isVisible() else ""


def search(user, words):
    user.keys("Ctrl+K")
    dialog = next(each for each in user.window.findChildren(SearchDialog) if each.isVisible())
    QTest.keyClicks(dialog.field, words)
    return dialog


def run_first(user, words):
    QTest.keyClick(search(user, words).field, Qt.Key.Key_Return)
    user.window.activateWindow()
    user.settle()


def test_an_empty_view_says_what_it_will_show(user):
    def introductions():
        labels = user.view("loss").findChildren(QLabel)
        return [each.text() for each in labels if each.isVisible()]

    assert introductions() == [user.view("loss").hint]
    assert "closest to your points" in user.message
    user.click(0, 0)
    assert not introductions()


def test_space_walks_through_the_closed_form(user):
    for point in POINTS:
        user.click(*point)
    solved = user.view().heading.text
    user.keys("Space")
    assert user.session.playback.playing
    user.keys("Space", "Home")
    assert user.message.startswith("Part 1") and user.view().heading.text == "ŷ = θ₁ x + θ₂"
    user.keys("Right", "Right")
    assert user.message.startswith("Part 3") and user.view().heading.text == solved


def test_each_suggestion_goes_once_it_is_followed_and_stays_gone(user):
    user.click(*POINTS[0])
    user.click(*POINTS[1])
    assert "more points" in suggestion(user)
    user.click(*POINTS[2])
    assert "drag a point" in suggestion(user)
    user.drag(POINTS[2], (4, 3), (4, 4))
    assert "press Play" in suggestion(user)
    user.keys("Space", "Space", "End")
    assert "Gradient descent" in suggestion(user)
    user.window.appearance.remember_size()
    again = User(MainWindow(user.window.home, user.board))
    assert "Gradient descent" in suggestion(again)
    User.leave(again.window)


def test_a_plane_on_a_blank_canvas_asks_for_heights(user):
    user.press("2 features")
    for point in POINTS:
        user.click(*point)
    assert user.board.roles.target == "z" and "class" not in user.view().heading.text
    assert "Type another" in user.message and "Type another" in user.view().prompt.text
    user.find("Height of new points").setValue(3)
    user.click(5, -4)
    assert user.frame.step_predictor.coefficients.any() and not user.view().prompt.text


@pytest.mark.parametrize("features", [("hours",), ("hours", "Gender")])
def test_logistic_takes_the_outcome_that_an_import_would(user, features):
    table = Table(
        (
            Column("Gender", np.array([0.0, 1, 0, 1, 1, 0]), Kind.CLASS, ("F", "M")),
            Column("hours", np.arange(6.0) ** 1.5),
            Column("mark", np.array([40.0, 52, 45, 70, 61, 80])),
            Column("passed", np.array([0.0, 1, 0, 1, 0, 1]), Kind.CLASS, ("no", "yes")),
        )
    )
    user.use(presets.from_dataset(Dataset(table, features, "mark")))
    user.press("Logistic")
    assert user.board.roles.target == "passed"


def test_logistic_finds_an_outcome_of_zeros_and_ones_among_the_features(user):
    admit, gpa = np.array([0.0, 1, 0, 1, 1, 0]), np.array([2.9, 3.1, 3.3, 3.6, 3.9, 3.0])
    table = Table((Column("admit", admit), Column("gpa", gpa), Column("rank", np.arange(6.0) % 4)))
    user.use(presets.from_dataset(Dataset(table, ("admit", "gpa"), "rank")))
    user.press("Logistic")
    assert (user.board.roles.target, user.board.roles.features) == ("admit", ("gpa",))
    assert user.board.classifies and user.frame.fit.optimum.coefficients[0] > 0
    user.keys("Ctrl+Z")
    assert user.board.roles.target == "rank"


def test_points_can_be_typed_from_the_empty_canvas(user):
    assert user.view().typing.isVisible()
    user.view().typing.click()
    user.settle()
    for key in ("1", "Tab", "2", "Return", "3", "Tab", "5", "Return"):
        user.keys(key)
    assert user.frame.step_predictor.parameters == pytest.approx([1.5, 0.5])
    assert not user.view().typing.isVisible()


def test_points_snap_to_the_grid_exactly(user):
    user.choose("snap")
    user.click(1.2, 2.8)
    user.click(-4.4, -0.3)
    user.drag((1, 3), (2, 3), (2.7, 4.2))
    user.view().setFocus()
    user.keys("Shift+Right")
    table = user.board.table
    assert (table["x"].values.tolist(), table["y"].values.tolist()) == ([4, -4], [4, 0])
    user.use(user.board.with_ranges({"x": (0, 2), "y": (0, 1.2)}))
    user.click(0.31, 0.68)
    assert [user.board.table[name].values[-1] for name in "xy"] == [0.3, 0.7]


@pytest.mark.parametrize(
    ("words", "is_done"),
    [
        ("challen", lambda user: "Challenger" in user.board.title),
        ("landscpae", lambda user: user.board.shows("landscape")),
        ("newton solver", lambda user: user.board.settings.solver == "newton"),
        ("dark", lambda user: user.window.theme.palette.is_dark),
        ("lessons fit a line", lambda user: user.window.lessons.active),
        ("ridge", lambda user: user.find("Close: Model options")),
    ],
)
def test_search_runs_the_best_match(user, words, is_done):
    run_first(user, words)
    assert is_done(user)


def test_search_explains_a_term_and_what_cannot_be_done(user):
    dialog = search(user, "hessian")
    assert "second derivatives" in dialog.hint.text()
    dialog.field.setText("ring the mistakes")
    assert "does not apply" in dialog.hint.text()
    dialog.field.setText("zzzz")
    QTest.keyClick(dialog.field, Qt.Key.Key_Return)
    assert dialog.isVisible() and "Nothing has these words" in dialog.hint.text()


def test_the_glossary_has_every_term(user):
    user.choose("glossary")
    text = user.window.findChild(QTextBrowser).toPlainText()
    assert all(term.meaning in text and term.meaning.endswith(".") for term in terms())


def ghost_heights(user, index=0):
    line = user.overlay("ghosts").lines[index]
    drawn = np.isfinite(line.xData)
    return line.xData[drawn], line.yData[drawn]


def test_a_frozen_fit_outlasts_any_change(user):
    user.load("anscombe-1")
    frozen = user.frame.step_predictor
    user.press("Freeze this fit")
    user.type("Degree", "3")
    user.choose("data-anscombe-4")
    user.click(10, 12)
    user.use(board_from_dict(board_to_dict(user.board)))
    x, y = ghost_heights(user)
    assert x.min() <= user.view().ranges[0][0] + 1 and x.max() > 17
    np.testing.assert_allclose(y, frozen.predict(x[:, None]), atol=1e-9)
    assert any(key.text == "Frozen 1: ŷ = 0.5001 x + 3" for key in user.view().legend.keys)


def test_a_frozen_fit_is_named_removed_and_brought_back(user):
    user.load("blobs")
    user.keys("K")
    field = user.find("Label of frozen fit 1")
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "<b>before</b>\r")
    user.settle()
    assert user.overlay("ghosts").labels[0].text == "<b>before</b>"
    x, y = ghost_heights(user)
    np.testing.assert_allclose(user.frame.predictor.score(np.column_stack([x, y])), 0, atol=1e-9)
    user.press("Remove frozen fit 1")
    assert not user.board.ghosts
    user.keys("Ctrl+Z")
    user.press("1 feature")
    assert "<b>before</b>: on other axes" in [key.text for key in user.view().legend.keys]


def test_a_frozen_fit_follows_the_axes_into_logs(user):
    user.load("mammals")
    frozen = user.frame.step_predictor
    user.keys("K")
    user.press("Original axes")
    x, y = ghost_heights(user)
    seen = (x > 1) & (y < user.view().ranges[1][1])
    assert seen.sum() > 10
    np.testing.assert_allclose(y[seen], np.exp(frozen.predict(np.log(x[seen, None]))), rtol=0.02)


@pytest.mark.parametrize("third", [(), (Column("sleep", np.array([7.0, 5, 8, 6])),)])
def test_two_features_keeps_a_measured_target(user, third):
    columns = (
        Column("hours", np.array([1.5, 4, 2, 6])),
        Column("mark", np.array([40.0, 52, 45, 70])),
    )
    user.use(presets.from_dataset(Dataset(Table((*columns, *third)), ("hours",), "mark")))
    if not third:
        assert not user.find("2 features").isEnabled()
        return
    user.press("2 features")
    assert (user.board.roles.features, user.board.roles.target) == (("hours", "sleep"), "mark")
    assert user.board.is_plane and user.view("surface").isVisible()
    user.press("1 feature")
    assert (user.board.roles.features, user.board.roles.target) == (("hours",), "mark")
