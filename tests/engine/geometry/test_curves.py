import numpy as np
import pytest

import engine
from engine import Predictor
from engine.geometry.confidence_bands import band_edges
from engine.geometry.curves import feet_on_boundary, fitted_curve, level_lines
from engine.geometry.section import Section
from engine.statistics.inference import uncertainty
from gui.board.presets import high_against_low
from gui.board.thinning import thin

VIEW = ((-10.0, 10.0), (-6.0, 6.0))
PLANE, AXIS = Section((0.0, 0.0), 0, 1), Section((0.0,), 0, None)


def logistic(*parameters, degree=1):
    return Predictor.from_parameters("logistic", parameters, 2, degree)


def test_straight_level_lines_are_exact_and_reach_the_edges():
    x, y = level_lines(logistic(1, 2, -1), PLANE, VIEW, [0.0, 1.0])
    assert x + 2 * y - 1 == pytest.approx([0, 0, np.nan, 1, 1], nan_ok=True)
    assert sorted(x[:2]) == [-10, 10]
    assert len(level_lines(logistic(0, 0, 3), PLANE, VIEW, [0.0])[0]) == 0


def test_a_curved_boundary_is_within_a_pixel():
    x, y = level_lines(logistic(0, 0, 1, 0, 1, -16, degree=2), PLANE, VIEW, [0.0])
    assert np.hypot(x, y) == pytest.approx(4, abs=0.005)


@pytest.mark.parametrize("steepness", [0.3, 3, 100])
def test_a_sigmoid_keeps_its_shape_in_few_vertices(steepness):
    predictor = Predictor.from_parameters("logistic", [steepness, 0.2], 1)
    x, y = fitted_curve(predictor, AXIS, (VIEW[0], (-0.2, 1.2)))
    dense = np.linspace(-10, 10, 1025)
    assert len(x) < 150
    assert np.interp(dense, x, y) == pytest.approx(predictor.predict(dense[:, None]), abs=0.002)


def test_a_cubic_in_years_is_drawn_as_accurately_as_it_is_fitted():
    years = np.arange(2010.0, 2022)
    fit = engine.fit(years[:, None], (years - 2015) ** 3, degree=3)
    x, y = fitted_curve(fit.optimum, AXIS, ((2010, 2021), (-200, 250)))
    assert y == pytest.approx((x - 2015) ** 3, abs=1e-10)


def test_feet_lie_on_the_boundary_at_the_margin_over_the_weights_length():
    predictor, X = logistic(3, 4, -5), np.array([[1.0, 2], [-4, 0]])
    feet = feet_on_boundary(predictor, X, 0.0)
    assert predictor.score(feet) == pytest.approx(0)
    assert np.hypot(*(X - feet).T) == pytest.approx(abs(predictor.score(X)) / 5)
    assert feet_on_boundary(logistic(0, 0, 0), X, 0.0) is None


def test_high_against_low_keeps_both_classes_despite_ties():
    assert high_against_low(np.array([1.0, 1, 1, 0])).tolist() == [1, 1, 1, 0]
    assert high_against_low(np.array([0.0, 0, 0, 1])).tolist() == [0, 0, 0, 1]


def test_thinning_keeps_outliers_and_counts_every_point():
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    x[777], y[777] = 9, -5.5
    thinned = thin(x, y, (x > 0).astype(float), VIEW, 500)
    assert 777 in thinned.rows and len(thinned.rows) <= 520
    assert thinned.counts.sum(axis=(1, 2)).tolist() == [(x <= 0).sum(), (x > 0).sum(), 0]


def test_a_flat_plane_has_the_scores_of_its_places():
    predictor = Predictor.from_parameters("logistic", [2, -3, 0.5, 1], 3)
    xs, ys = np.linspace(*VIEW[0], 7), np.linspace(*VIEW[1], 4)
    scores = Section((0.0, 5.0, 0.0), 2, 0).scores(predictor, xs, ys)
    assert scores == pytest.approx(0.5 * xs + 2 * ys[:, None] - 15 + 1)


def test_the_edges_of_a_straight_band_have_a_limit_at_the_threshold():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 4)) * 3
    fit = engine.fit(X, X @ [1, -1, 0.5, 0] + random.logistic(size=300) > 0, model="logistic")
    spread, section = uncertainty(fit), Section((0.0, 0.0, 1.0, -2.0), 0, 1)
    x, y = band_edges(spread, section, VIEW, 0.3)
    limits = np.array(spread.bands(section.features(x[~np.isnan(x)], y[~np.isnan(x)])).confidence)
    assert limits.shape[1] > 100
    assert np.abs(limits - 0.3).min(axis=0).max() < 1e-3
