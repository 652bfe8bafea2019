import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from engine import Status
from engine.models.logistic import sigmoid
from engine.numerals import number


def legend(user, view="loss"):
    return user.view(view).legend.keys


def labels(user):
    user.find("End the race")
    return [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()]


def test_one_click_races_descent_against_newton_from_one_start(user):
    user.load("sigmoid")
    user.use(user.board.with_settings(start=(0.2, 1.0)).showing("landscape"))
    user.press("Descent against Newton")
    fit, rival = user.frame.fit, user.frame.timeline.rival
    assert (fit.settings.solver, rival.settings.solver) == ("gd", "newton")
    assert user.frame.step == 0
    assert list(fit.at(0).parameters) == list(rival.at(0).parameters) == [0.2, 1.0]
    assert legend(user)[1].text == f"Newton: {rival.step_count} steps, loss {number(fit.best_loss)}"
    assert {str(fit.step_count), str(rival.step_count)} <= set(labels(user))
    colours = user.window.theme.palette
    for view in ("data", "loss", "landscape"):
        named = {key.text.split(":")[0]: key.colour for key in legend(user, view)}
        assert (named["Gradient descent"], named["Newton"]) == colours.solvers[1:3]
    assert not user.find("Descent against Newton").isEnabled()
    user.press("End the race")
    assert user.frame.timeline.rival is None
    assert legend(user) == ()


def test_a_pinned_run_keeps_its_setting(user):
    user.load("line")
    user.press("Gradient descent")
    user.type("Learning rate η", "0.1")
    user.press("Pin this run")
    user.type("Learning rate η", "1.5")
    assert user.frame.timeline.rival.rate == 0.1
    assert "The pinned run has η = 0.1." in labels(user)
    assert "diverged" in legend(user)[0].text


def test_runs_with_different_objectives_are_scored_by_one_loss(user):
    user.load("sigmoid")
    user.press("Descent against Newton")
    user.use(user.board.with_settings(objective="squared", ridge=0.1, standardise=False))
    sample, end = user.frame.solution.sample, user.frame.timeline.rival.optimum
    errors = sample.y - sigmoid(end.score(sample.X))
    expected = np.mean(errors**2) + 0.1 * end.coefficients[0] ** 2
    assert user.view("loss").runs[0].y[-1] == pytest.approx(expected)
    assert number(expected) in legend(user)[1].text
    assert "Both are scored" in legend(user)[2].text


def test_runs_with_different_optima_share_no_best_on_the_log_scale(user):
    user.load("curve")
    user.press("Gradient descent")
    user.press("Pin this run")
    user.use(user.board.with_settings(degree=3).showing("log-loss"))
    view = user.view("loss")
    assert view.y_axis.labelText == "loss"
    assert 10 ** view.runs[0].y[-1] == pytest.approx(user.frame.timeline.rival.best_loss)


def test_momentum_moves_the_limit_and_mini_batches_hover(user):
    user.load("line")
    user.press("Gradient descent")
    assert user.find("limit 1") is not None  # scaled least squares has λ_max = 2
    user.type("Momentum", "0.5")
    assert user.find("limit 1.5") is not None
    for rate, status in (("1.45", Status.CONVERGED), ("1.55", Status.DIVERGED)):
        user.type("Learning rate η", rate)
        assert user.frame.fit.status is status
    user.press("Back to the default rate")
    user.press("Mini-batches")
    user.keys("End")
    assert "hovers near the optimum" in user.message
    first = user.frame.fit.steps.losses
    user.press("Shuffle again")
    assert not np.array_equal(user.frame.fit.steps.losses, first)
    user.keys("Ctrl+Z")
    assert np.array_equal(user.frame.fit.steps.losses, first)


def test_descent_and_newton_do_not_race_under_the_lasso(user):
    user.load("line")
    user.use(user.board.with_settings(lasso=0.1))
    assert not user.find("Descent against Newton").isEnabled()
    assert any("no gradient" in note.text() for note in user.window.findChildren(QLabel))
