import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from engine import Status
from engine.data.examples import EXAMPLES
from engine.data.generators import SHAPES
from engine.numerals import number
from gui.board.pacing import RUN_SECONDS, Pace
from tests.gui.user import LEFT, PLAIN


@pytest.fixture
def descending(user):
    user.load("line")
    user.press("Gradient descent")
    return user


def test_changing_the_solver_or_its_rate_rewinds(descending):
    user = descending
    assert user.frame.step == 0 and user.frame.timeline.last >= 15
    user.keys("End")
    assert user.message.startswith("Converged")
    user.type("Learning rate η", "0,1")
    assert user.frame.step == 0 and user.frame.fit.rate == 0.1


def test_keys_step_and_the_numbers_are_those_of_the_step(descending):
    user = descending
    user.keys("Right", "Right", "Right", "Left")
    step = user.frame.fit.steps[2]
    assert user.frame.step == 2
    assert f"{step.predictor.coefficients[0]:.4f} x" in user.view().heading.text
    assert f"{step.loss:.3f}" in user.view("loss").heading.text
    user.keys("Home")
    assert user.frame.predictor.is_zero


def test_motion_is_smooth_between_real_steps(descending):
    user = descending
    user.keys("Space")
    user.wait_until(lambda: user.frame.position > 1 and 0.2 < user.frame.position % 1 < 0.8)
    user.session.playback._timer.stop()
    user.session.flush()
    frame = user.frame
    slopes = [frame.fit.steps[frame.step + ahead].predictor.coefficients[0] for ahead in (0, 1)]
    assert slopes[0] <= frame.predictor.coefficients[0] <= slopes[1]
    assert f"{number(slopes[0])} x" in user.view().heading.text
    assert any(len(line.xData) for line in user.overlay("trail").lines)
    user.keys("Space")
    assert user.frame.position == frame.step


def test_play_at_the_end_restarts_and_runs_to_the_end(user):
    user.load("line")
    user.press("Newton")
    user.keys("End", "Up", "Up")
    QTest.mouseClick(user.window.workspace.transport.play, LEFT)
    assert user.session.playback.playing and user.session.playback.position < 1
    user.wait_until(lambda: not user.session.playback.playing)
    assert user.frame.at_end


def test_an_edit_keeps_the_end_or_the_step(descending):
    user = descending
    user.keys("Right", "Right")
    user.click(-8, 5)
    assert user.frame.step == 2
    user.keys("End")
    user.click(8, -5)
    assert user.frame.at_end and user.frame.fit.rows == 42


def test_the_scrubber_and_the_loss_curve_move_the_playhead(descending):
    user = descending
    scrubber = user.window.workspace.transport.scrubber
    QTest.mouseClick(scrubber, LEFT, PLAIN, QPoint(scrubber.width() // 2, 8))
    assert user.frame.step == pytest.approx(user.frame.timeline.pace.position(0.5), abs=1)
    user.click(7, user.view("loss").ranges[1][1] / 2, view="loss")
    assert user.frame.step == 7


def test_challenger_by_newton(user):
    user.load("challenger")
    assert not user.find("Closed form").isEnabled()
    assert "−0.2322 Temperature (°F) + 15.04" in user.view().heading.text


def test_the_log_scale_shows_the_distance_to_the_optimum(user):
    user.load("challenger")
    user.press("Log scale")
    gaps = user.frame.fit.steps.gaps
    assert user.view("loss").runs[1].y[:4] == pytest.approx(np.log10(gaps[:4]))


@pytest.mark.parametrize("key", ["line", "blobs"])
def test_too_high_a_rate_diverges_and_says_why(user, key):
    user.load(key)
    user.press("Gradient descent")
    slider = user.find("Learning rate η", type(user.window.workspace.transport.scrubber))
    QTest.mouseClick(slider, LEFT, PLAIN, QPoint(slider.width() - 2, 8))
    user.settle()
    user.keys("End")
    assert user.frame.fit.status is Status.DIVERGED
    assert "limit" in user.message and "nan" not in user.view().heading.text.lower()


def test_separable_clusters_play_and_nothing_is_wrong_at_zero(user):
    user.load("separable")
    user.press("Gradient descent")
    assert len(user.overlay("fit").line.xData) == 0
    assert len(user.overlay("mistakes").rings.xData) == 0
    user.keys("End")
    assert user.frame.step > 5 and "grow without end" in user.message


@pytest.mark.parametrize("key", [*SHAPES, *EXAMPLES])
def test_every_built_in_set_is_solved_by_every_solver(user, key):
    user.load(key)
    expected = Status.SEPARABLE if key in ("separable", "iris-setosa") else Status.CONVERGED
    for solver in ("Gradient descent", "Newton"):
        user.press(solver)
        assert user.frame.fit.status is expected


def test_a_long_solve_leaves_the_last_fit_and_can_be_cancelled(user):
    user.load("challenger")
    user.press("Gradient descent")
    user.keys("End")
    last = user.frame.fit
    user.session.apply(user.board.with_settings(scale=False, max_steps=1_000_000))
    user.session.flush()
    assert user.frame.updating and user.frame.fit is last
    assert "updating" in user.view().heading.text
    user.wait_until(user.window.workspace.transport.cancel.isVisible)
    user.press("Cancel")
    assert "cancelled" in user.message and user.frame.fit is None


@pytest.mark.parametrize("last", [1, 7, 32, 1000, 13_000, 1_000_000])
def test_a_run_starts_slowly_and_takes_about_ten_seconds_at_most(last):
    pace = Pace(last)
    assert pace.seconds <= RUN_SECONDS
    assert pace.position(1) == last
    assert pace.position(0.5 / pace.seconds) < 2
    assert pace.share(pace.position(0.37)) == pytest.approx(0.37)
    assert pace.beats[:2] == (0, 1) and pace.beats[-1] == last


def test_a_run_that_blows_up_is_seen_to_rise_from_its_first_step(descending):
    user = descending
    user.type("Learning rate η", "3")
    view = user.view("loss")
    assert np.diff(view.runs[1].y).min() > 0.02 * np.ptp(view.ranges[1])
