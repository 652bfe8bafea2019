"""With the closed form, the loss chart has the loss against the slope."""

import numpy as np
import pytest

from engine.numerals import number
from gui.board import race
from tests.gui.test_homework import X, Y, homework


def chart(user, board, step=None):
    user.use(board.with_display(tab=None))
    user.session.playback.aim(step)
    user.settle()
    return user.view("loss"), user.view("loss").by_slope


@pytest.mark.parametrize(
    "settings",
    [{}, {"intercept": False}, {"degree": 3}, {"degree": 2, "ridge": 0.5, "loss_scale": "sum"}],
    ids=str,
)
def test_the_curve_is_the_least_loss_for_each_slope(user, settings):
    view, slopes = chart(user, homework(**settings))
    degree, ridge = settings.get("degree", 1), settings.get("ridge", 0)
    powers = [*range(2, degree + 1), *[0] * settings.get("intercept", True)]
    others = X[:, None] ** np.array(powers, float)
    others = np.vstack([others, np.diag([(5 * ridge) ** 0.5 * bool(p) for p in powers])])
    for slope, loss in zip(*slopes.curve.getData(), strict=True):
        target = np.append(Y - slope * X, np.zeros(len(powers)))
        total = np.sum((target - others @ np.linalg.lstsq(others, target)[0]) ** 2)
        total += 5 * ridge * slope**2
        assert loss == pytest.approx(total if "loss_scale" in settings else total / 5)
    (best,), (lowest,) = slopes.best.getData()
    assert best == user.frame.fit.coefficients[0]
    assert lowest <= slopes.curve.getData()[1].min() * (1 + 1e-12)
    assert view.heading.text.startswith(f"Loss {number(lowest)} ")


def test_the_fit_appears_with_the_solution(user):
    labels = []
    for step in range(4):
        _, slopes = chart(user, homework(), step)
        labels.append(slopes.best_label.text * slopes.best_label.isVisible())
        assert len(slopes.best.getData()[0]) == (step >= 2)
    assert labels == ["", "level at the lowest loss", "best slope 1.4", "best slope 1.4"]


def test_a_fit_by_hand_is_above_the_curve_until_it_is_put_on_it(user):
    view, slopes = chart(user, homework(start=(0.5, 0.0)).showing("by-hand"), 0)
    assert np.ravel(slopes.own.getData()) == pytest.approx([0.5, np.mean((Y - X / 2) ** 2)])
    user.drag((1, 3), (2, 3), view="loss")
    slope, intercept = user.board.settings.start
    assert slope == pytest.approx(2, abs=0.05)
    assert intercept == pytest.approx(Y.mean() - slope * X.mean())
    assert view.heading.text.startswith("Your loss")


def test_a_rival_descends_to_the_bottom(user):
    view, _ = chart(user, race.pinned(homework(solver="gd")).with_settings(solver="closed-form"))
    path = view.runs[0]
    assert (path.x[0], path.y[0]) == pytest.approx((0, np.mean(Y**2)))
    assert np.ravel(path.head.getData()) == pytest.approx([1.4, 0.72], rel=1e-4)


def test_the_curve_is_level_where_every_x_is_the_same(user):
    _, slopes = chart(user, homework(x=np.full(5, 2.0)))
    assert slopes.curve.getData()[1] == pytest.approx(Y.var())


@pytest.mark.parametrize("sizes", [(1e120, 1e-100), (1e-120, 1e100), (1, 0), (1e-150, 1e-150)])
def test_the_bottom_is_in_sight_at_any_size(user, sizes):
    view, slopes = chart(user, homework(Y * sizes[1], X * sizes[0]))
    for (place,), (low, high) in zip(slopes.best.getData(), view.ranges, strict=True):
        assert low < place < high
