import numpy as np
import pytest

from engine import Predictor
from engine.geometry.section import Section
from gui.board.parameter_ranges import reaches, steepened, steepness
from gui.views.overlays.handles import Grip, handles

LINE, PLANE = Section((0.0,), 0, None), Section((0.0, 0.0), 0, 1)
SPANS = [(-10.0, 10.0), (1990.0, 2020.0), (1e-9, 5e-9), (-3e12, 9e12)]


def model(kind, parameters, features=1, degree=1, intercept=True):
    return Predictor.from_parameters(kind, parameters, features, degree, intercept)


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (1, False), (2, False), (3, True)])
def test_a_curve_follows_one_handle_and_stays_on_the_others(span, degree, intercept):
    flat = model("linear", np.zeros(degree + intercept), 1, degree, intercept)
    found = [h for h in handles(flat, LINE, (span, (60.0, 80.0)), 1.5, 0) if h.grip is Grip.BEND]
    assert len(found) == degree + intercept
    bent = model("linear", found[0].dragged(0, 75), 1, degree, intercept)
    heights = bent.score([[h.x] for h in found])
    assert heights == pytest.approx([75, *(h.y for h in found[1:])], rel=1e-6)


def test_a_line_allows_for_the_features_that_are_held():
    section, start = Section((7.0, 0.0), 1, None), model("linear", [0.5, 0, 0], 2)
    handle = handles(start, section, ((-10, 10), (-6, 6)), 1.5, 0)[0]
    moved = model("linear", handle.dragged(0, -2), 2)
    assert moved.score([[7, handle.x]]) == pytest.approx([-2])
    assert moved.parameters[0] == 0.5


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize("level", [0.0, 1.2])
def test_a_sigmoid_is_moved_and_steepened_from_zero(span, level):
    view, (near, far) = (span, (-0.2, 1.2)), np.interp([0.3, 0.5], [0, 1], span)
    move, _ = handles(model("logistic", [0, 0]), LINE, view, 1.5, level)
    moved = model("logistic", move.dragged(near, 0.5))
    steep = model("logistic", handles(moved, LINE, view, 1.5, level)[1].dragged(far, 0.1))
    assert steep.score([[near]]) == pytest.approx([level], abs=1e-9)
    assert steep.predict([[far]]) == pytest.approx([0.1])


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize("intercept", [True, False])
def test_a_boundary_goes_where_its_handles_go(span, intercept):
    view, place = (span, (-6.0, 6.0)), (np.interp(0.7, [0, 1], span), 2.0)
    zero = model("logistic", np.zeros(2 + intercept), 2, 1, intercept)
    for handle in handles(zero, PLANE, view, 1.5, 0):
        new = model("logistic", handle.dragged(*place), 2, 1, intercept)
        assert not new.is_zero
        if handle.grip is not Grip.STEEPEN:
            assert new.score([place]) == pytest.approx([0], abs=1e-9)


def test_a_handle_that_is_not_moved_changes_nothing():
    start = model("logistic", [0.5, -0.4, 1.0], 2)
    for handle in handles(start, PLANE, ((-10, 10), (-6, 6)), 1.5, 0.3):
        assert handle.dragged(handle.x, handle.y) == pytest.approx(start.parameters)


@pytest.mark.parametrize("parameters", [[1, 1, 500], [1e150, 0, 0], [1e-300, 0, 1], [0, 0, 3]])
def test_handles_stay_within_reach(parameters):
    found = handles(model("logistic", parameters, 2), PLANE, ((-10, 10), (-6, 6)), 1.5, 0)
    assert found
    assert all(abs(h.x) < 10 and abs(h.y) < 6 for h in found)


def test_steepening_keeps_a_curved_boundary_at_any_threshold():
    start = model("logistic", [1.0, -0.5, 0.3], 1, 2)
    steep = model("logistic", steepened(start, 7, 0.8), 1, 2)
    X = np.linspace(-3, 3, 9)[:, None]
    assert steepness(steep) == pytest.approx(7)
    assert steep.score(X) - 0.8 == pytest.approx((start.score(X) - 0.8) * 7 / steepness(start))


@pytest.mark.parametrize("span", SPANS)
def test_a_slider_reaches_any_line_across_the_view_and_not_much_further(span):
    slope = 20 / (span[1] - span[0])
    needed = np.abs([slope, 60 - slope * span[0]])
    reach = reaches(model("linear", [0, 0]), [span], (60, 80), None)
    assert (needed <= reach).all()
    assert (reach < 10 * needed).all()


@pytest.mark.parametrize("parameters", [[3, -2], [-40, 300], [0.9, 8], [0.1, 0]])
def test_the_handles_of_a_steep_line_slide_along_it_into_sight(parameters):
    line = model("linear", parameters)
    found = handles(line, LINE, ((-10, 10), (-6, 6)), 1.5, 0)
    assert line.score([[h.x] for h in found]) == pytest.approx([h.y for h in found])
    assert all(abs(h.x) < 10 and abs(h.y) < 6 for h in found)
    for handle in found:
        assert handle.dragged(handle.x, handle.y) == pytest.approx(parameters, abs=1e-9)
