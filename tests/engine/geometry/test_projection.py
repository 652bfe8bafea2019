import numpy as np
import pytest

from engine import Predictor
from engine.geometry.projection import Camera, along_boundary, between, turned
from engine.geometry.section import Section
from engine.geometry.surface import Box, Surface

SECTION = Section((0.0, 0.0), 0, 1)
BOX = Box(((-10.0, 10.0), (100.0, 103.0), (0.0, 1.0)))


def sheet_of(model, parameters, degree=1):
    return Surface(Predictor.from_parameters(model, parameters, 2, degree), SECTION, BOX)


def test_the_camera_is_a_rotation_that_starts_facing_the_first_axis():
    assert Camera(37, 21).axes @ Camera(37, 21).axes.T == pytest.approx(np.eye(3))
    across, up, nearness = Camera(0, 0).project(1, 0, 1)[:, 0]
    assert min(across, up, nearness) > 0


@pytest.mark.parametrize("azimuth", range(-170, 180, 40))
def test_the_named_corners_are_the_nearest_and_the_leftmost(azimuth):
    camera, corners = Camera(azimuth, 30), [(0, 0), (0, 1), (1, 0), (1, 1)]
    across, _, nearness = camera.project(*np.transpose(corners), 0)
    assert camera.near_corner == corners[nearness.argmax()]
    assert camera.left_corner == corners[across.argmin()]


def test_turns_take_the_short_way_and_never_go_underground():
    assert between((170, 20), (-170, 0), 0.25) == pytest.approx((175, 15))
    assert turned((170, 20), (20, -90)) == (-170, 0)


@pytest.mark.parametrize("weights", [(0.4, 2.0), (-0.3, 1.0), (0.0, -2.0), (-0.5, -0.1)])
def test_along_the_boundary_the_surface_is_one_rising_curve(weights):
    sheet = sheet_of("logistic", (*weights, -101.5 * weights[1]))
    camera = Camera(*along_boundary(sheet.predictor, SECTION, BOX.spans[:2]))
    x, y = np.random.default_rng(0).random((2, 500))
    across, up, _ = camera.project(x, y, sheet.heights(x, y))
    assert (np.diff(up[across.argsort()]) >= -1e-12).all()


def test_a_plane_is_cut_off_at_the_box():
    sheet = sheet_of("linear", (0.1, 0.0, 0.5))
    for x, _, z in (sheet.wires, *sheet.sides(Camera(0, 30).sight)[0]):
        drawn = ~np.isnan(x + z)
        assert z[drawn] == pytest.approx(2 * x[drawn] - 0.5)
    assert (np.nanmin(sheet.wires[2]), np.nanmax(sheet.wires[2])) == (0, 1)


def test_the_sheet_hides_what_is_behind_it():
    sheet, middle = sheet_of("linear", (0.0, 0.0, 0.5)), np.full(2, 0.5)
    hidden = sheet.hides(middle, middle, np.array([0.4, 0.6]), Camera(20, 40).sight)
    assert hidden.tolist() == [True, False]
