import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from engine import Predictor, fit
from engine.comparisons.likelihood import bells, flat_line, likelihood
from engine.errors import InputError

random = np.random.default_rng(0)
X = random.normal(size=5000)
Y = 2 * X + 1 + random.normal(size=5000)


def test_least_squares_has_the_gaussian_maximum_likelihood():
    oracle = sm.OLS(Y, sm.add_constant(X)).fit()
    result = likelihood(fit(X, Y).optimum, X, Y)
    assert result.negative_log == pytest.approx(-oracle.llf)
    assert result.sigma == pytest.approx(oracle.resid.std())
    assert result.points == pytest.approx(stats.norm.pdf(oracle.resid, scale=result.sigma))


def test_the_product_survives_where_floats_underflow():
    classes = Y > 1
    result = likelihood(Predictor.from_parameters("logistic", [1, 0.5], 1), X, classes)
    expected = stats.bernoulli.pmf(classes, stats.logistic.cdf(X + 0.5))
    assert result.points == pytest.approx(expected)
    assert expected.prod() < 1e-320
    product = result.product
    assert math.log10(product.mantissa) + product.power == pytest.approx(np.log10(expected).sum())


def test_a_confident_mistake_keeps_a_finite_log():
    result = likelihood(Predictor.from_parameters("logistic", [1e4, 0], 1), [1], [0])
    assert (result.negative_log, str(result.product)) == (1e4, "1.135×10⁻⁴³⁴³")


def test_the_likeliest_flat_line_is_the_mean():
    flat = flat_line(X, Y)
    assert flat.parameters == pytest.approx([0, Y.mean()])
    for shift in (-0.1, 0.1):
        other = Predictor.from_parameters("linear", [0, Y.mean() + shift], 1)
        assert likelihood(other, X, Y).negative_log > likelihood(flat, X, Y).negative_log


def test_bells_are_gaussians_centred_on_the_line():
    outlines = bells(np.array([-1.0, 3]), np.array([-1.0, 7]), 0.5, width=1.5)
    for x, outline in zip([-1, 3], outlines, strict=True):
        density = stats.norm(2 * x + 1, 0.5).pdf
        assert outline[:, 0] == pytest.approx(x + 1.5 * density(outline[:, 1]) / density(2 * x + 1))


def test_a_perfect_fit_is_explained():
    x, y = [0.1, 0.7], [0.3, 1.9]
    with pytest.raises(InputError, match="every point"):
        likelihood(fit(x, y).optimum, x, y)
