import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from engine.data.generators import Recipe
from engine.numerals import number
from gui.board import edits
from tests.gui.views.comparing import finish, fitted, show


def test_errors_by_degree_and_a_click_to_choose_one(user):
    show(user, "curve", "holdout", "neighbours")
    view, (X, y), test = user.view("holdout"), fitted(user), user.frame.solution.test
    cubic = np.polyfit(X[:, 0], y, 3)
    train = np.mean((y - np.polyval(cubic, X[:, 0])) ** 2)
    held = np.mean((test.y - np.polyval(cubic, test.X[:, 0])) ** 2)
    assert (view.train.yData[2], view.test.yData[2]) == pytest.approx((train, held))
    assert view.test.yData[9] > 2 * held
    knn = np.mean((test.y - KNeighborsRegressor(5).fit(X, y).predict(test.X)) ** 2)
    assert f"test {number(knn, 3)}" in view.subheading.text
    user.click(3.2, 2, view="holdout")
    assert user.board.settings.degree == view.present.xData[0] == 3
    assert view.heading.text.endswith(f"train {number(train, 3)}, test {number(held, 3)}")
    user.keys("Shift+Right")
    assert user.board.settings.degree == 4


def test_the_share_and_a_new_split(user):
    show(user, "line")
    user.press("Train and test split")
    user.type("Held out (%)", "50")
    before = user.frame.solution.test.rows
    user.press("New split")
    assert len(user.frame.solution.test.rows) == len(before) == 20
    assert set(user.frame.solution.test.rows) != set(before)


def test_mistakes_are_counted_at_the_threshold(user):
    show(user, Recipe("blobs", 100), "holdout", "threshold")
    user.type("Threshold", "0.95")
    finish(user)
    view, test = user.view("holdout"), user.frame.solution.test
    wrong = np.mean((user.frame.predictor.predict(test.X) >= 0.95) != test.y)
    assert view.test.yData[0] == pytest.approx(wrong)
    assert view.heading.text.endswith(f"test {number(100 * wrong)}%")


def test_the_logistic_sweep_waits_for_the_end_of_a_drag(user):
    show(user, "blobs", "holdout")
    view = user.view("holdout")
    before = view.sweep.result
    user.session.begin_gesture()
    user.use(edits.moved(user.board, np.arange(10), 3, 0))
    finish(user)
    assert view.sweep.result is before
    assert view.subheading.text == "updating…"
    user.session.end_gesture()
    finish(user)
    assert view.sweep.result is not before
    assert "lowest test error" in view.subheading.text


def test_an_empty_canvas_gets_a_sentence(user):
    show(user, user.board, "holdout")
    assert "no points" in user.view("holdout").prompt.text


def test_a_step_short_of_the_optimum_has_marks_of_its_own(user):
    show(user, "curve", "holdout")
    view = user.view("holdout")
    assert not len(view.train_now.xData)
    user.use(user.board.with_settings(solver="gd", degree=10))
    user.session.playback.go_to(user.frame.timeline.last)
    finish(user)
    (degree,), (error,) = view.train_now.getData()
    assert (degree, error) == pytest.approx((10, user.frame.loss_value.mean))
    assert error > 1.1 * view.train.yData[-1]
    assert f"test {number(view.test_now.getData()[1][0], 3)}" in view.heading.text
