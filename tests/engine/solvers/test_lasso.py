"""The lasso, standardised penalties and coordinate descent."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

import engine
from engine.data.reading import choose, read_file
from engine.models.logistic import sigmoid
from engine.solvers.solver import SOLVERS

CASES = Path(__file__).parents[2] / "cases"
RANDOM = np.random.default_rng(5)
Z = RANDOM.normal(size=(80, 6)) + 0.5 * RANDOM.normal(size=(80, 1))
X = Z * [1, 10, 0.2, 1, 3, 1] + [0, 5, -1, 2, 0, 0]
Y = {"linear": Z @ [2, -1, 0.5, 0, 0, 0.1] + 3 + RANDOM.normal(size=80)}
Y["logistic"] = (Y["linear"] + 2 * RANDOM.normal(size=80) > 3).astype(float)
EXACTLY = {"tol": 1e-14, "max_iter": 1_000_000}


def assert_optimal(fit, X, y, tolerance=1e-7):
    """Each slope of the rest of the loss balances the lasso's, or is smaller at a weight of 0."""
    settings, best = fit.settings, fit.optimum
    terms = PolynomialFeatures(settings.degree, include_bias=False).fit_transform(X)
    scales = (
        np.where(np.ptp(terms, axis=0) > 0, terms.std(axis=0), 1) if settings.standardise else 1
    )
    score, w = best.score(X), best.coefficients * scales
    each = 2 * (score - y) if settings.model == "linear" else sigmoid(score) - y
    centred = terms - terms.mean(axis=0) * settings.intercept
    slopes = centred.T @ each / len(y) / scales + 2 * settings.ridge * w
    slack = tolerance * (np.sqrt((centred**2).mean(axis=0)) / scales * y.std() + settings.lasso)
    missed = np.where(w, abs(slopes + settings.lasso * np.sign(w)), abs(slopes) - settings.lasso)
    assert (missed <= slack).all()
    assert not settings.intercept or abs(each.mean()) <= tolerance * y.std()


@pytest.mark.parametrize("strength", [0.003, 0.3, 1.5, 1e4])
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", [True, False])
def test_the_linear_lasso_is_scikit_learns(strength, standardise, intercept, scale):
    y, scales = Y["linear"], X.std(axis=0) if standardise else 1
    fit = engine.fit(
        X, y, lasso=strength, standardise=standardise, intercept=intercept, scale=scale
    )
    peer = Lasso(strength / 2, fit_intercept=intercept, **EXACTLY).fit(X / scales, y)
    assert fit.status == "converged" and fit.settings.solver == "coordinate"
    np.testing.assert_allclose(fit.coefficients, peer.coef_ / scales, rtol=1e-7)
    assert (fit.intercept or 0) == pytest.approx(peer.intercept_, rel=1e-7)
    loss = np.mean((peer.predict(X / scales) - y) ** 2) + strength * abs(peer.coef_).sum()
    assert fit.best_loss == pytest.approx(loss, rel=1e-12) == fit.steps.losses[-1]


@pytest.mark.parametrize("strength", [0.002, 0.05])
@pytest.mark.parametrize("ridge", [0, 0.02])
def test_the_logistic_lasso_is_scikit_learns(strength, ridge):
    y, scales, total = Y["logistic"], X.std(axis=0), strength + 2 * ridge
    fit = engine.fit(X, y, model="logistic", lasso=strength, ridge=ridge, standardise=True)
    peer = LogisticRegression(
        C=1 / (len(y) * total), l1_ratio=strength / total, solver="saga", random_state=0, **EXACTLY
    ).fit((X - X.mean(axis=0)) / scales, y)
    np.testing.assert_allclose(fit.coefficients, peer.coef_[0] / scales, rtol=1e-6)


def test_both_penalties_together_are_the_elastic_net():
    fit = engine.fit(X, Y["linear"], lasso=0.4, ridge=0.1)
    peer = ElasticNet(0.4 / 2 + 0.1, l1_ratio=0.2 / 0.3, **EXACTLY).fit(X, Y["linear"])
    np.testing.assert_allclose(fit.coefficients, peer.coef_, rtol=1e-7)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("intercept", [True, False])
def test_standardised_ridge_is_ridge_on_standardised_terms(solver, degree, intercept):
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(X[:, :2])
    y, scales = Y["linear"], terms.std(axis=0)
    settings = {"degree": degree, "intercept": intercept, "solver": solver}
    fit = engine.fit(X[:, :2], y, ridge=0.2, standardise=True, **settings)
    peer = Ridge(0.2 * len(y), fit_intercept=intercept).fit(terms / scales, y)
    np.testing.assert_allclose(fit.penalty_scales, scales, rtol=1e-12)
    np.testing.assert_allclose(fit.optimum.coefficients, peer.coef_ / scales, rtol=1e-10)
    np.testing.assert_allclose(fit.coefficients, peer.coef_ / scales, rtol=1e-4)


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize("unit", [1e-40, 1e40])
def test_a_standardised_penalty_does_not_depend_on_the_units(penalty, unit):
    settings = {penalty: 0.05, "standardise": True, "degree": 3}
    one, other = (engine.fit(X[:, :2] * [by, 1], Y["linear"], **settings) for by in (1, unit))
    np.testing.assert_allclose(other.predict(X[:, :2] * [unit, 1]), one.predict(X[:, :2]), 1e-7)


@pytest.mark.parametrize("model", Y)
@pytest.mark.parametrize("penalties", [{}, {"ridge": 0.1}, {"lasso": 0.05, "ridge": 0.01}])
def test_each_step_moves_one_parameter_and_lowers_the_loss(model, penalties):
    start = [3, -1, 2, 0, 1, 1, -4]
    fit = engine.fit(X, Y[model], model=model, solver="coordinate", start=start, **penalties)
    moves = np.diff(fit.problem.path(fit.steps), axis=0)
    moves[np.arange(len(moves)), np.arange(len(moves)) % 7] = 0
    assert fit.status == "converged" and abs(moves).max() < 1e-12
    assert (np.diff(fit.steps.losses) < 1e-13).all() and fit.steps.gaps[-1] < 1e-10
    far = fit.steps.gaps > 1e-13
    assert fit.steps.gaps[far] == pytest.approx(fit.steps.losses[far] - fit.best_loss, abs=1e-14)


@pytest.mark.parametrize("model", Y)
def test_counts_are_the_table_written_out(model):
    counts = np.arange(80) % 4
    settings = {"model": model, "lasso": 0.04, "standardise": True}
    full = engine.fit(np.repeat(X, counts, axis=0), np.repeat(Y[model], counts), **settings)
    fit = engine.fit(X, Y[model], counts=counts, **settings)
    np.testing.assert_allclose(fit.coefficients, full.coefficients, rtol=1e-8)


@pytest.mark.parametrize("solver", [key for key in SOLVERS if key != "coordinate"])
def test_the_other_solvers_say_why_they_do_not_apply(solver):
    with pytest.raises(engine.InputError, match=r"lasso.*Use coordinate descent"):
        engine.fit(X, Y["linear"], lasso=0.1, solver=solver)
    assert len(SOLVERS[solver].objection(engine.Settings(lasso=0.1)).what) < 40


@pytest.mark.parametrize("bad", [{"lasso": -1}, {"lasso": np.nan}, {"standardise": "yes"}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(engine.InputError, match=next(iter(bad))):
        engine.fit(X, Y["linear"], **bad)


def test_the_summary_says_why_there_are_no_standard_errors():
    summary = engine.summarise(engine.fit(X, Y["linear"], lasso=0.3), X, Y["linear"])
    assert "lasso" in summary.withheld.lower()


def test_a_slow_run_ends_on_the_optimum_unless_its_steps_are_limited():
    x = np.linspace(0, 10, 40)[:, None]
    y, settings = np.sin(x[:, 0]), {"degree": 9, "lasso": 1e-4, "standardise": True}
    fit = engine.fit(x, y, **settings)
    assert fit.status == "converged" and "together" in fit.message
    assert np.array_equal(fit.coefficients, fit.optimum.coefficients)
    assert 0 < np.count_nonzero(fit.coefficients) < 9
    assert_optimal(fit, x, y)
    limited = engine.fit(x, y, max_steps=50, **settings)
    assert (limited.status, limited.step_count) == ("step_limit", 50)


def test_the_lasso_settles_separable_classes_and_wide_tables():
    fit = engine.fit([1, 2, 3, 4], [0, 0, 1, 1], model="logistic", lasso=1e-5)
    assert fit.status == "converged"
    assert_optimal(fit, np.arange(1.0, 5)[:, None], np.array([0.0, 0, 1, 1]))
    wide, y = np.random.default_rng(0).normal(size=(12, 90)), Y["linear"][:12]
    fit = engine.fit(wide, y, lasso=0.01)
    assert fit.status == "converged" and np.count_nonzero(fit.coefficients) <= 11
    assert_optimal(fit, wide, y)


def test_copies_of_a_column_can_share_its_weight_in_many_ways():
    twice = np.column_stack([X[:, 0], 1.8 * X[:, 0] + 32, X[:, 1]])
    fit = engine.fit(twice, Y["linear"], lasso=0.1, standardise=True, names=["C", "F", "b"])
    assert fit.status == "rank_deficient" and "many equal fits" in fit.message
    assert fit.steps.losses[-1] == pytest.approx(fit.best_loss, rel=1e-9)
    in_own_units = engine.fit(twice, Y["linear"], lasso=0.1)  # the larger copy is cheaper
    assert in_own_units.status == "converged" and in_own_units.coefficients[0] == 0
    assert engine.fit(twice, Y["linear"], lasso=0.1, ridge=0.1).status == "converged"


@pytest.mark.parametrize("seed", range(60))
def test_random_problems_end_on_their_optimum(seed):
    random = np.random.default_rng(seed)
    rows, features = random.choice([3, 8, 40]), random.integers(1, 4)
    x = random.normal(random.choice([0, 3]), 2, (rows, features))
    x = x.round() if seed % 3 else x  # whole numbers make ties
    y = x[:, 0] + random.normal(size=rows)
    model = random.choice(list(Y))
    y = y if model == "linear" else (y > np.median(y)).astype(float)
    fit = engine.fit(
        x,
        y,
        model=model,
        degree=int(random.integers(1, 6)),
        lasso=10 ** random.uniform(-4, 0.5),
        ridge=random.choice([0, 0, 0.01]),
        standardise=seed % 2 == 0,
        intercept=seed % 5 > 0,
        scale=seed % 7 > 0,
    )
    assert fit.status == "converged" or "many equal fits" in fit.message
    assert_optimal(fit, x, y)
    assert fit.steps.losses[-1] == pytest.approx(fit.best_loss, rel=1e-8)


@pytest.mark.parametrize("degree", [3, 6])
@pytest.mark.parametrize("strength", [1e-6, 1e-2, 10])
def test_powers_of_years_agree_with_exact_arithmetic(degree, strength):
    data = choose(read_file(CASES / "cubic_in_years.csv")).dataset
    sample = data.table.sample(data.features, data.target)
    fit = engine.fit(sample.X, sample.y, degree=degree, lasso=strength)
    assert fit.status == "converged"
    x, y = (np.array([Fraction(v) for v in each.ravel()]) for each in (sample.X, sample.y))
    terms = np.column_stack([x**power for power in (*range(1, degree + 1), 0)])
    signs = np.append(np.sign(fit.coefficients), 0).astype(int).astype(object)
    used, bound = np.append(fit.coefficients != 0, True), Fraction(strength) * len(y) / 2
    right = (terms.T @ y - bound * signs)[used]
    table = np.column_stack([terms[:, used].T @ terms[:, used], right])
    for at in range(len(table)):
        row = table[at] / table[at, at]
        table -= np.outer(table[:, at], row)
        table[at] = row
    np.testing.assert_allclose(fit.steps.parameters[-1][used], table[:, -1].astype(float), 1e-7)
    assert (abs(terms.T @ (y - terms[:, used] @ table[:, -1])) <= bound).all()
