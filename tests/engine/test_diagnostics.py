"""Leverage, studentised residuals, Cook's distance and variance inflation, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import engine
from engine.statistics.diagnostics import cooks_contour


def data(seed, rows=60, features=3, model="linear"):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features)) @ (np.eye(features) + 0.3) + 2
    y = (X - 2) @ random.normal(0, 0.5, features) + random.logistic(size=rows)
    return X, y if model == "linear" else (y > 0) * 1.0


def diagnosed(X, y, rows=None, **settings):
    return engine.diagnose(engine.fit(X, y, **settings), X, y, rows)


def assert_matches(found, influence):
    assert_allclose(found.leverage, influence.hat_matrix_diag, rtol=1e-6)
    assert_allclose(found.studentised, influence.resid_studentized, rtol=1e-6)
    assert_allclose(found.cooks_distance, influence.cooks_distance[0], rtol=1e-6)


def influence_of(design, y, model="linear"):
    if model == "linear":
        return sm.OLS(y, design).fit().get_influence()
    return sm.GLM(y, design, sm.families.Binomial()).fit(tol=1e-13).get_influence()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_rows_match_statsmodels(model, intercept, seed):
    X, y = data(seed, 60 + 6000 * seed, model=model)
    found = diagnosed(X, y, model=model, intercept=intercept)
    assert_matches(found, influence_of(sm.add_constant(X) if intercept else X, y, model))
    assert found.leverage.sum() == pytest.approx(3 + intercept)
    assert found.notes == ()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [1, 2])
def test_variance_inflation_is_that_of_fitting_each_term_to_the_others(degree, intercept):
    X, y = data(4, features=2)
    a, b = X.T
    terms = X if degree == 1 else np.column_stack([a, b, a * a, a * b, b * b])
    expected = []
    for at, term in enumerate(terms.T):
        others = np.delete(terms, at, axis=1)
        fitted = sm.OLS(term, sm.add_constant(others) if intercept else others).fit()
        expected.append(1 / (1 - fitted.rsquared))
    assert_allclose(diagnosed(X, y, degree=degree, intercept=intercept).vif, expected, rtol=1e-8)


def test_units_and_origin_change_nothing():
    X, y = data(5, features=1)
    X = np.round(X * 64) / 64
    plain, moved = diagnosed(X, y, degree=4), diagnosed((X + 1e6) * 2.0**90, y * 1e-80, degree=4)
    assert_allclose(moved.cooks_distance, plain.cooks_distance, rtol=1e-7)


def test_with_counts_cooks_distance_is_that_of_deleting_the_whole_row():
    X, y = data(6, 15, 2)
    counts = np.random.default_rng(0).integers(0, 5, 15)
    found = diagnosed(X, y, counts=counts)
    design, row = sm.add_constant(X).repeat(counts, axis=0), np.arange(15).repeat(counts)
    whole = sm.OLS(y[row], design).fit()
    assert_allclose(found.leverage, np.bincount(row, whole.get_influence().hat_matrix_diag, 15))
    for at in range(15):
        moved = design @ (sm.OLS(y[row][row != at], design[row != at]).fit().params - whole.params)
        assert found.cooks_distance[at] == pytest.approx(moved @ moved / (3 * whole.scale))
    assert 0 in counts


def test_the_successes_and_failures_of_a_row_of_trials_are_taken_together():
    dose, trials = np.arange(8.0), np.array([9, 12, 10, 7, 11, 10, 8, 9])
    successes = np.array([0, 2, 4, 2, 8, 7, 8, 8])
    outcomes = np.column_stack([successes, trials - successes])
    X, y, rows = dose.repeat(2), np.tile([1, 0], 8), np.arange(8).repeat(2)
    found = diagnosed(X, y, rows, model="logistic", counts=outcomes.ravel())
    assert_matches(found, influence_of(sm.add_constant(dose), outcomes, "logistic"))
    assert found.rows.tolist() == list(range(8))


def test_a_contour_passes_through_the_rows_with_its_distance():
    found = diagnosed(*data(7))
    on_contour = cooks_contour(found.cooks_distance[3], found.leverage[3:4], found.rank)
    assert on_contour[0] == pytest.approx(abs(found.studentised[3]))


def test_a_row_alone_in_its_category_has_leverage_one():
    X, y = data(8, 20, 1)
    found = diagnosed(np.column_stack([X, np.arange(20) == 4]), y)
    assert found.leverage[4] == 1
    assert np.flatnonzero(np.isnan(found.cooks_distance)).tolist() == [4]
    assert found.notes[0].startswith("1 row has leverage 1.")


@pytest.mark.parametrize("x", [[0.1, 0.7], [0.1, 0.2, 0.3, 0.7, 1.1]])
def test_a_perfect_fit_has_leverage_but_no_residuals(x):
    found = diagnosed(x, 0.3 * np.array(x) + 0.1)
    assert found.leverage.sum() == pytest.approx(2)
    assert np.isnan(found.studentised).all()
    assert "passes through every point" in found.notes[0]


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_a_redundant_term_changes_no_row(model):
    X, y = data(9, model=model)
    found = diagnosed(np.column_stack([X, 1.8 * X[:, 0] + 32]), y, model=model)
    assert_matches(found, influence_of(sm.add_constant(X), y, model))
    assert_allclose(found.vif, [np.inf, *diagnosed(X, y).vif[1:], np.inf])
    assert "count 4 parameters" in found.notes[0]


def test_a_run_that_stops_early_is_described_at_its_optimum():
    X, y = data(10)
    found = diagnosed(X, y, solver="gd", max_steps=2)
    assert_matches(found, influence_of(sm.add_constant(X), y))
    assert "did not reach" in found.notes[0]


def test_a_far_point_that_is_certainly_right_has_no_influence():
    found = diagnosed([0, 1, 2, 3, 1e5], [0, 1, 0, 1, 1], model="logistic")
    assert (found.leverage[-1], found.cooks_distance[-1]) == (0, 0)


@pytest.mark.parametrize(
    ("x", "y", "settings", "words"),
    [
        ([], [], {}, "no fit"),
        ([1, 2, 3], [1, 1, 1], {"model": "logistic"}, "no fit"),
        ([1, 2, 3], [1, 3, 2], {"ridge": 0.1}, "no penalty"),
        ([0, 0, 0], [1, 3, 2], {"intercept": False}, "Every term is 0"),
        ([1, 2, 3, 4], [0, 0, 1, 1], {"model": "logistic"}, "separable"),
        (
            [1, 2, 3, 4],
            [0, 1, 0, 1],
            {"model": "logistic", "solver": "gd", "objective": "squared"},
            "maximum-likelihood",
        ),
    ],
)
def test_a_fit_that_cannot_be_checked_is_refused(x, y, settings, words):
    with pytest.raises(engine.InputError, match=words):
        diagnosed(x, y, **settings)


def test_other_data_are_refused():
    X, y = data(11)
    fit = engine.fit(X, y)
    for other in ((X[1:], y[1:]), (X + 1, y), (X, -y)):
        with pytest.raises(engine.InputError, match="not the data that were fitted"):
            engine.diagnose(fit, *other)
    with pytest.raises(engine.InputError, match="60 whole numbers"):
        engine.diagnose(fit, X, y, rows=[1, 2])
