from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures

from engine import Cancelled, InputError, Settings, fit
from engine.comparisons.holdout import errors_by_degree, held_out, knn_errors, predictor_errors
from engine.data.generators import Recipe, generate


def points(shape, size, noise=0.3):
    dataset = generate(Recipe(shape, size, noise))
    sample = dataset.table.sample(dataset.features, dataset.target)
    return sample.X, sample.y, held_out(size)


def mean_squares(prediction, y, test):
    return [np.mean((y - prediction)[side] ** 2) for side in (~test, test)]


@given(st.integers(0, 300), st.floats(0.01, 0.99), st.integers(0, 1000))
def test_appending_rows_keeps_the_split_and_the_share(rows, share, seed):
    longer = held_out(400, share, seed)
    assert np.array_equal(held_out(rows, share, seed), longer[:rows])
    assert longer.sum() == pytest.approx(400 * share, abs=0.51)


def test_another_seed_is_another_split():
    assert not np.array_equal(held_out(40, seed=0), held_out(40, seed=1))


def test_linear_errors_match_numpy_and_show_overfitting():
    X, y, test = points("curve", 40)
    x = X[:, 0]
    errors = errors_by_degree(X, y, test, Settings(solver="gd", rate=100))
    assert errors.degrees == tuple(range(1, 11))
    for degree, *ours in zip(errors.degrees, errors.train, errors.test, strict=True):
        prediction = np.polynomial.Polynomial.fit(x[~test], y[~test], degree)(x)
        assert ours == pytest.approx(mean_squares(prediction, y, test), rel=1e-6)
    assert errors.test[2] == errors.test.min() < min(errors.test[0], errors.test[-1]) / 3


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("shape", "offset"), [("curve", 0), ("curve", 2000), ("plane", 0)])
def test_the_sweep_agrees_with_separate_fits(shape, offset, intercept):
    X, y, test = points(shape, 150)
    X, y = X + offset, 1e3 * y + offset
    errors = errors_by_degree(X, y, test, Settings(intercept=intercept))
    assert len(errors.degrees) == 10 or (offset and not intercept)
    for degree, *ours in zip(errors.degrees, errors.train, errors.test, strict=True):
        separate = fit(X[~test], y[~test], degree=degree, intercept=intercept)
        tolerance = 1e-2 if offset and not intercept else 1e-6  # powers of 2000 nearly coincide
        assert ours == pytest.approx(mean_squares(separate.predict(X), y, test), rel=tolerance)


def test_logistic_errors_match_scikit_learn():
    X, y, test = points("rings", 200, noise=0.8)
    errors = errors_by_degree(X, y, test, Settings("logistic"))
    for degree in (1, 2, 3):
        terms = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
        oracle = LogisticRegression(C=1e12, solver="newton-cholesky").fit(terms[~test], y[~test])
        ours = errors.train[degree - 1], errors.test[degree - 1]
        assert ours == pytest.approx(mean_squares(oracle.predict(terms), y, test))


def test_separable_training_points_are_all_right():
    assert not errors_by_degree(*points("separable", 40), Settings("logistic")).train.any()


def test_degrees_stop_where_the_training_points_run_out_unless_ridge_is_on():
    assert errors_by_degree(*points("curve", 10), Settings()).degrees[-1] == 6
    assert errors_by_degree(*points("curve", 10), Settings(ridge=0.1)).degrees[-1] == 10


def test_a_predictors_errors():
    X, y, test = points("line", 40)
    line = fit(X[~test], y[~test]).optimum
    expected = mean_squares(line.predict(X), y, test)
    assert astuple(predictor_errors(line, X, y, test)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("shape", "model", "oracle"),
    [("curve", "linear", KNeighborsRegressor), ("blobs", "logistic", KNeighborsClassifier)],
)
def test_knn_errors_match_scikit_learn(shape, model, oracle):
    X, y, test = points(shape, 100)
    expected = mean_squares(oracle(5).fit(X[~test], y[~test]).predict(X), y, test)
    assert astuple(knn_errors(X, y, test, 5, model == "logistic")) == pytest.approx(expected)


def test_the_monitor_can_cancel():
    def cancel_halfway(fraction):
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        errors_by_degree(*points("curve", 40), Settings(), cancel_halfway)


@pytest.mark.parametrize(
    ("test", "complaint"), [([False] * 3, "others to test on"), ([True, True, False], "too few")]
)
def test_too_few_points_are_explained(test, complaint):
    with pytest.raises(InputError, match=complaint):
        errors_by_degree([1, 2, 3], [1, 2, 4], np.array(test), Settings())


@pytest.mark.parametrize("options", [{"share": 0}, {"share": 1}, {"seed": -1}])
def test_a_bad_split_is_explained(options):
    with pytest.raises(InputError, match=next(iter(options))):
        held_out(10, **options)
