from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox

from engine.data.table import Column
from gui.board import edits
from gui.board.notation import Notation
from tests.gui.user import LEFT, PLAIN, RIGHT

KEY = "landscape"


def show(user, data, **settings):
    user.load(data)
    user.use(user.board.with_settings(**settings).showing(KEY))
    return user.view(KEY)


def place(dots):
    return np.ravel(dots.getData())


def roundness(view):
    """The shortest over the longest radius of the lowest band, in pixels."""
    outline = view.contours.areas[0][0].toFillPolygon()
    size = np.array([view.box.width(), view.box.height()])
    points = np.array([point.toTuple() for point in outline]) * size
    hub = (place(view.optimum) - np.array(view.ranges)[:, 0]) / view.pixel
    radii = np.hypot(*(points - hub).T)
    return radii[radii > 0.01].min() / radii.max()


def test_scaling_rounds_the_valley(user):
    view = show(user, "line", solver="gd", scale=False)
    assert view.pixel[0] == pytest.approx(view.pixel[1], rel=0.02)
    assert roundness(view) == pytest.approx(user.frame.fit.condition**-0.5, rel=0.05)
    user.press("Scale features")
    assert roundness(view) > 0.97
    assert "scaled" in view.x_axis.labelText


def test_dragging_sets_the_start_and_holds_the_axes(user):
    view = show(user, "sigmoid", solver="gd", scale=False)
    ranges = view.ranges
    user.drag((0.1, -0.2), (0.5, -0.5), (0.9, -1.2), view=KEY)
    assert user.board.settings.start == pytest.approx((0.9, -1.2), abs=2 * view.pixel[0])
    assert place(view.run.head) == pytest.approx(user.board.settings.start)
    assert view.ranges == ranges
    user.keys("Ctrl+Z")
    assert user.board.settings.start is None


def test_the_keyboard_moves_the_start(user):
    view = show(user, "line", solver="gd", scale=False)
    view.setFocus()
    user.keys("Shift+Right", "Shift+Down")
    slope, intercept = user.board.settings.start
    assert slope > 0 > intercept


def test_a_click_under_the_closed_form_is_a_fit_by_hand(user):
    view = show(user, "line", scale=False)
    user.click(1, 1, view=KEY)
    assert user.frame.predictor.parameters == pytest.approx([1, 1], abs=2 * view.pixel[0])


def test_a_lesson_can_withhold_the_start(user):
    show(user, "line", solver="gd")
    user.use(user.board.with_display(controls=frozenset({"rate"})))
    user.click(1, 1, view=KEY)
    assert user.board.settings.start is None


def test_the_wheel_zooms_and_a_right_click_zooms_back(user):
    view = show(user, "line", solver="gd")
    ranges, at = view.ranges, QPointF(user.spot(1, 1, KEY))
    turn, none = QPoint(0, 240), Qt.MouseButton.NoButton
    wheel = QWheelEvent(at, at, QPoint(), turn, none, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view.viewport(), wheel)
    user.settle()
    assert np.ptp(view.ranges[1]) == pytest.approx(0.85**2 * np.ptp(ranges[1]), rel=0.05)
    user.click(1, 1, RIGHT, view=KEY)
    assert view.ranges == ranges
    assert user.board.settings.start is None


def test_newton_shows_its_jump_and_what_it_rejected(user):
    view = show(user, "sigmoid", start=(-1.0, 2.0))
    user.keys("Home")
    assert len(view.newton.rejected.xData) == len(user.frame.fit.steps[0].rejected) > 0
    assert len(view.newton.rings[0].xData)
    user.keys("End")
    assert not len(view.newton.target.xData)
    assert place(view.run.head) == pytest.approx(place(view.optimum))


def test_a_slice_is_through_the_pair_that_is_picked(user, qtbot):
    view = show(user, "blobs", scale=False)
    qtbot.keyClick(user.find("Up", QComboBox), Qt.Key.Key_Up)
    user.use(user.board.with_display(notation=Notation.BETA))
    assert (view.x_axis.labelText, view.y_axis.labelText) == ("β₁ (x₁)", "β₂ (x₂)")
    assert place(view.optimum) == pytest.approx(user.frame.fit.coefficients)
    assert "Slice" in view.heading.text
    assert "held at the optimum" in view.subheading.text


def test_one_parameter_gives_a_curve(user):
    view = show(user, "line", intercept=False, scale=False)
    fit = user.frame.fit
    assert place(view.optimum) == pytest.approx([fit.coefficients[0], fit.best_loss])
    assert view.curve.yData.min() == pytest.approx(fit.best_loss, rel=1e-3)


def test_separable_classes_have_no_optimum_to_mark(user):
    view = show(user, "separable")
    assert not len(view.optimum.xData)
    assert "no optimum" in view.subheading.text


def test_hovering_reads_the_loss(user):
    view = show(user, "line")
    user.hover(*place(view.optimum), view=KEY)
    assert float(view.readout.text.split()[1]) == pytest.approx(user.frame.fit.best_loss, rel=0.02)


@pytest.mark.parametrize("data", ["line", "sigmoid"])
@pytest.mark.parametrize("factor", [0.0, 1e-100, 1e100])
def test_awkward_units_are_survived(user, data, factor):
    view = show(user, data)
    x = Column("x", user.board.table["x"].values * factor)
    user.use(replace(user.board, table=user.board.table.with_column(x)))
    for changes in ({"scale": False}, {"solver": "newton"}, {"intercept": False}):
        user.use(user.board.with_settings(**changes))
        user.keys("Home")
        user.click(*np.mean(view.ranges, axis=1), LEFT, view=KEY)
        assert np.isfinite(view.ranges).all()
        assert not view.grab().isNull()


def test_the_plateau_is_in_view_and_an_empty_board_says_so(user):
    view = show(user, "sigmoid", solver="gd", objective="squared")
    assert user.board.settings.model == "logistic"
    assert "squared error" in view.heading.text
    assert view.ranges[0][0] < -2
    user.use(edits.cleared(user.board))
    assert view.prompt.isVisible()
