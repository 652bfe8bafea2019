import math

import numpy as np
import pytest

from engine import Predictor
from engine.comparisons.likelihood import likelihood
from engine.data.table import Sample
from engine.geometry.projection import view_angle
from gui.board.lessons import quantities as measures
from gui.board.parameter_ranges import steepness

CURVE = Predictor.from_parameters("logistic", [2.0, -2.0], 1)
POINTS = Sample(np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 1.0, 0.0]), np.arange(3))


def test_numbers_of_a_sigmoid():
    assert measures.crossing(CURVE) == 1
    assert measures.odds_ratio(CURVE) == pytest.approx(math.exp(2))
    assert measures.lowest_margin(CURVE, POINTS) == -2
    assert measures.worst_loss(CURVE, POINTS) == pytest.approx(2.127, abs=1e-3)
    product = measures.product(likelihood(CURVE, POINTS.X, POINTS.y))
    assert product == pytest.approx(0.5 / (1 + math.exp(2)) ** 2)


def test_a_tie_is_not_a_miss():
    assert [measures.missed(CURVE, POINTS, at) for at in (0.1, 0.5, 0.6)] == [0, 1, 2]


def test_what_is_undefined_is_none():
    plane = Predictor.from_parameters("linear", [3.0, 4.0, 9.0], 2)
    assert steepness(plane) == 5
    assert measures.crossing(plane) is None
    assert measures.crossing(Predictor.from_parameters("linear", [0.0, 1.0], 1)) is None
    assert measures.weight(CURVE, 1) is None


def test_a_boundary_is_edge_on_from_either_end():
    angles = [view_angle(camera, (20, 0)) for camera in ((-160, 0), (20, 30), (110, 0))]
    assert angles == pytest.approx([0, 30, 90], abs=1e-5)
