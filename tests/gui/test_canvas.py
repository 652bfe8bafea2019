import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from engine.data.generators import Recipe
from gui.board import edits, presets
from tests.gui.random_checks import views_with_old_pixels
from tests.gui.user import RIGHT

POINTS = [(-6, -3), (-2, 0), (1, -1), (5, 4)]


def column(user, name):
    return user.board.table[name].values


def place(user, points=POINTS):
    for point in points:
        user.click(*point)


def two_classes(user):
    user.press("Logistic")
    user.press("2 features")


def test_clicked_points_are_fitted_by_least_squares(user):
    place(user)
    x, y = column(user, "x"), column(user, "y")
    assert np.c_[x, y] == pytest.approx(np.array(POINTS), abs=0.05)
    slope, intercept = np.polyfit(x, y, 1)
    assert user.frame.predictor.parameters == pytest.approx([slope, intercept])
    line = user.overlay("fit").line
    assert line.yData == pytest.approx(slope * line.xData + intercept)
    assert f"{slope:.4f} x" in user.view().heading.text


def test_the_first_clicks_get_prompts_and_no_line(user):
    assert "Click" in user.view().prompt.text
    user.click(0, 0)
    assert "another point" in user.message
    assert len(user.overlay("fit").line.xData) == 0
    user.click(3, 2)
    assert not user.view().prompt.isVisible()


def test_one_class_asks_for_the_other(user):
    two_classes(user)
    place(user)
    assert "class 1" in user.message
    assert user.frame.predictor is None


def test_a_drag_is_one_undo_and_the_axes_hold_still(user):
    place(user)
    before, ranges = user.board.table, user.view().ranges
    user.drag((5, 4), (5, 2), (6, 0), (7, -4))
    assert column(user, "y")[-1] == pytest.approx(-4, abs=0.1)
    assert user.view().ranges == ranges
    user.keys("Ctrl+Z")
    assert user.board.table is before
    user.keys("Ctrl+Shift+Z")
    assert column(user, "x")[-1] == pytest.approx(7, abs=0.1)


def test_left_places_the_chosen_class_and_right_the_other(user):
    two_classes(user)
    user.click(-3, 0)
    user.click(3, 0, RIGHT)
    user.keys("C")
    user.click(4, 2)
    user.click(-4, 2, RIGHT)
    assert column(user, "class").tolist() == [0, 1, 1, 0]


def test_under_a_sigmoid_height_picks_the_class_and_a_line_fits_the_same_points(user):
    user.press("Logistic")
    place(user, [(-5, 0.2), (-1, 0.9), (1, 0.1), (6, 0.6)])
    assert column(user, "class").tolist() == [0, 1, 0, 1]
    user.drag((1, 0), (1, 0.4), (1, 0.9))
    assert column(user, "class").tolist() == [0, 1, 1, 1]
    user.press("Linear")
    expected = np.polyfit(column(user, "x"), [0, 1, 1, 1], 1)
    assert user.frame.predictor.parameters == pytest.approx(expected)


def test_switching_tasks_loses_nothing_and_one_click_labels(user):
    place(user)
    x, y = column(user, "x"), column(user, "y")
    two_classes(user)
    user.press("Label by height")
    assert column(user, "class").tolist() == [0, 1, 0, 1]
    user.press("Linear")
    assert column(user, "x") is x and column(user, "y") is y
    assert user.frame.predictor.parameters == pytest.approx(np.polyfit(x, y, 1))


def test_spray_and_erase_are_one_undo_each(user):
    user.keys("S")
    user.drag((0, 0), (1, 1))
    sprayed = len(user.board.table)
    assert sprayed >= 3
    user.keys("E")
    user.drag(*[(x, y / 2) for y in range(-5, 7) for x in ((-4, 4) if y % 2 else (4, -4))])
    assert len(user.board.table) == 0
    user.keys("Ctrl+Z")
    assert len(user.board.table) == sprayed
    user.keys("Ctrl+Z")
    assert len(user.board.table) == 0


def test_select_move_flip_delete_and_clear(user):
    two_classes(user)
    place(user)
    user.keys("V")
    user.drag((-8, -5), (-1, 2))
    assert user.session.interaction.selection == (0, 1)
    user.drag((-2, 0), (-2, 2))
    assert column(user, "y")[:2] == pytest.approx([-1, 2], abs=0.1)
    user.keys("Shift+X")
    assert column(user, "class").tolist() == [1, 1, 0, 0]
    user.keys("Del", "X")
    user.click(5, 4)
    assert column(user, "class").tolist() == [0, 1]
    user.press("Clear")
    assert len(user.board.table) == 0
    user.press("Undo")
    assert len(user.board.table) == 2


def test_zoom_pan_and_fit_to_data_make_no_undo_entries(user):
    place(user)
    spot = QPointF(user.spot(5, 4))
    wheel = QWheelEvent(
        spot, spot, QPoint(), QPoint(0, 360), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(user.view().viewport(), wheel)
    user.settle()
    assert np.ptp(user.view().ranges[0]) < 14
    assert (user.spot(5, 4) - spot.toPoint()).manhattanLength() <= 8
    left = user.view().ranges[0][0]
    user.drag((5, 4), (3, 4), button=Qt.MiddleButton)
    assert user.view().ranges[0][0] == pytest.approx(left + 2, abs=0.1)
    user.keys("F")
    (left, right), (bottom, top) = user.view().ranges
    assert left < -6 and right > 5 and bottom < -3 and top > 4
    assert user.session.history.undo_label == "Add point"


def test_points_can_be_placed_and_moved_from_the_keyboard(user):
    user.keys("Return", *["Shift+Right"] * 5, "Shift+Up", "Return")
    assert len(user.board.table) == 2
    assert user.frame.predictor.coefficients[0] == pytest.approx(0.2, abs=0.01)
    user.keys("N", "Shift+Up")
    assert user.frame.predictor.coefficients[0] == pytest.approx(0, abs=1e-9)


def test_hovering_marks_the_point_in_every_view(user):
    place(user)
    user.hover(5, 4)
    residual = user.frame.assessment.residual[3]
    assert f"residual {residual:.4g}" in user.overlay("cursor").mark.label.text
    assert user.view("margins").mark.ring.xData == pytest.approx([residual])
    residual = user.frame.assessment.residual[2]
    user.hover(residual, residual**2, view="margins")
    assert user.overlay("cursor").mark.ring.xData == pytest.approx([1], abs=0.05)


def test_a_point_near_the_edge_stays_in_sight_when_the_plot_changes_shape(user):
    ranges = user.view().ranges
    user.click(0, 7)
    assert np.array(user.view().ranges) == pytest.approx(np.array(ranges))
    user.keys("Ctrl+2")
    assert user.view().ranges[1][1] > 7


@pytest.mark.parametrize("shape", ["line", "blobs"])
def test_edits_and_a_pan_leave_no_old_pixels(user, shape):
    user.use(presets.from_recipe(Recipe(shape, 900)).with_settings(solver="newton"))
    user.drag((8, -5), (7, -4), (6, -5))
    user.use(edits.panned(user.board, 1.0, 0.5))
    user.hover(*(each[0] for each in edits.positions(user.board)))
    user.hover(-7, 5)
    assert not views_with_old_pixels(user.window)
