"""The numbers behind the residual plot, the Q–Q plot and the calibration plot."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.calibration import calibration_curve
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.stats.proportion import proportion_confint

from engine.statistics.calibration import calibration
from engine.statistics.quantiles import gaussian_quantiles, quantile_band, quantile_residuals
from engine.statistics.smooth import smooth


@pytest.mark.parametrize(("rows", "tolerance"), [(20, 1e-9), (200, 1e-9), (5000, 0.02)])
def test_the_smooth_is_lowess(rows, tolerance):
    random = np.random.default_rng(rows)
    x = random.normal(size=rows)
    y, at = np.sin(2 * x) + random.normal(0, 0.3, rows), np.linspace(x.min(), x.max(), 15)
    expected = lowess(y, x, frac=2 / 3, it=0, xvals=at)
    assert_allclose(smooth(x, y, np.ones(rows), at), expected, atol=tolerance)


def test_the_smooth_takes_counts_as_repeated_points():
    random = np.random.default_rng(1)
    x, y, counts = random.normal(size=20), random.normal(size=20), random.integers(1, 6, 20)
    at = np.linspace(-1, 1, 9)
    expected = smooth(x.repeat(counts), y.repeat(counts), np.ones(counts.sum()), at)
    assert_allclose(smooth(x, y, counts * 1.0, at), expected)


def test_the_smooth_of_two_places_has_their_means():
    x, y = np.repeat([0.0, 1.0], [9, 2]), np.arange(11.0)
    curve = smooth(x, y, np.ones(11), np.linspace(0, 1, 7))
    assert np.isfinite(curve).all()
    assert_allclose(curve[[0, -1]], [4, 9.5])


def test_each_sorted_gaussian_value_is_in_the_band_95_times_in_100():
    at, low, high = quantile_band(30)
    samples = np.sort(np.random.default_rng(2).normal(size=(5000, 30)))
    values = samples[:, np.searchsorted(gaussian_quantiles(30), at)]
    assert_allclose(((low < values) & (values < high)).mean(axis=0), 0.95, atol=0.012)


@pytest.mark.parametrize("most_trials", [1, 12])
def test_quantile_residuals_are_gaussian_only_if_the_probabilities_are_right(most_trials):
    random = np.random.default_rng(3)
    p, trials = random.uniform(size=4000), random.integers(1, most_trials + 1, 4000)
    given = random.binomial(trials, p) * 1.0, trials * 1.0 if most_trials > 1 else None
    uniform = random.uniform(size=4000)
    assert stats.kstest(quantile_residuals(p, *given, uniform), "norm").pvalue > 0.05
    assert stats.kstest(quantile_residuals(p**2, *given, uniform), "norm").pvalue < 1e-6


def test_calibration_matches_scikit_learn_and_wilson():
    random = np.random.default_rng(4)
    p = random.uniform(size=500)
    y = random.binomial(1, p**2) * 1.0
    found = calibration(p, y, np.ones(500))
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy="quantile")
    assert_allclose([found.observed, found.predicted], [observed, predicted])
    assert_allclose(
        found.interval, proportion_confint(50 * observed, 50, method="wilson"), atol=1e-12
    )
    assert found.gap == pytest.approx(np.abs(observed - predicted).mean())


def test_equal_probabilities_share_a_bin():
    found = calibration(np.tile([0.2, 0.7], 50), np.arange(100) // 2 % 2 * 1.0, np.ones(100))
    assert (found.points.tolist(), found.observed.tolist()) == ([50, 50], [0.5, 0.5])
