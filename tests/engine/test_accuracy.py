"""Correct digits, against NIST's certified values and against 200-digit arithmetic."""

import json

import mpmath
import numpy as np
import pytest

import engine
from engine.numerics.monomials import monomials
from tests.reference_data import reference_folder

NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_SETS += [f"Wampler{number}" for number in range(1, 6)]


def nist(name, copies=1):
    folder = reference_folder("nist")
    certified = json.loads((folder / "certified.json").read_text())[name]
    table = np.tile(np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1), (copies, 1))
    options = {"degree": certified["degree"], "intercept": certified["intercept"]}
    return table[:, :-1], table[:, -1], options, certified


def intercept_last(values, options):
    return np.roll(np.array(values, dtype=float), -options["intercept"])


@pytest.mark.parametrize(("solver", "copies"), [(None, 1), ("newton", 1), (None, 500)])
@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_coefficients_have_13_digits(name, solver, copies):
    X, y, options, certified = nist(name, copies)
    fit = engine.fit(X, y, solver=solver, **options)
    assert fit.status == "converged"
    expected = intercept_last(certified["coefficients"], options)
    np.testing.assert_allclose(fit.steps[-1].predictor.parameters, expected, rtol=1e-13)


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_standard_errors_and_r_squared(name):
    X, y, options, certified = nist(name)
    summary = engine.summarise(engine.fit(X, y, **options), X, y)
    expected = intercept_last(certified["standard_errors"], options)
    found = [row.standard_error for row in summary.table]
    np.testing.assert_allclose(found, expected, rtol=1e-11, atol=0 if expected.any() else 1e-14)
    assert summary.r_squared == pytest.approx(float(certified["r_squared"]), rel=1e-12)
    assert summary.residual_sd == pytest.approx(float(certified["residual_sd"]), rel=1e-12)


def exact_fit(X, y, model, degree=1, intercept=True, ridge=0.0, start=None):
    """The lecture's Newton iteration in raw units, with digits to spare: parameters and scores."""
    with mpmath.workdps(200):
        terms = [*monomials(X.shape[1], degree), *[()] * intercept]
        A = mpmath.matrix([[mpmath.fprod(row[list(term)].tolist()) for term in terms] for row in X])
        penalty = mpmath.diag([len(y) * mpmath.mpf(ridge) * bool(term) for term in terms])
        target = mpmath.matrix(y.tolist())
        theta = mpmath.matrix(start or [0] * len(terms))
        if model == "linear":
            theta = mpmath.lu_solve(A.T * A + penalty, A.T * target)
        for _ in range(9 * (model == "logistic")):
            p = (A * theta).apply(mpmath.sigmoid)
            weighted = A.copy()
            for row, chance in enumerate(p):
                weighted[row, :] *= chance * (1 - chance)
            gradient = A.T * (p - target) + 2 * penalty * theta
            theta -= mpmath.lu_solve(A.T * weighted + 2 * penalty, gradient)
        return np.array(list(theta), dtype=float), np.array(list(A * theta), dtype=float)


HARD = {
    "units and offsets": ([1e-9, 1e9], [1e-3, 1.7e15], {}),
    "cubic in years": ([5.0], [2015.0], {"degree": 3}),
    "quadratic with cross terms": ([5.0, 1e4], [2015.0, 5e5], {"degree": 2}),
    "quartic through the origin": ([1.0], [300.0], {"degree": 4, "intercept": False}),
    "two far features, no intercept": ([1.0, 2.0], [1e9, 3e9], {"intercept": False}),
    "far cubic, no intercept": ([1.0, 2.0], [1e6, -2e6], {"degree": 3, "intercept": False}),
    "one far feature, no intercept": ([1.0, 1.0], [0.0, 1e6], {"degree": 2, "intercept": False}),
    "far ridge cubic, no intercept": (
        [1.0, 2.0],
        [1e6, 2e6],
        {"degree": 3, "intercept": False, "ridge": 0.1},
    ),
    "huge ridge with a constant": (
        [1e30, 0.0],
        [1e33, 7e5],
        {"degree": 2, "intercept": False, "ridge": 0.1},
    ),
    "ridge in data units": ([1e-3, 1e3], [1.0, 1e7], {"ridge": 0.1}),
    "ridge on a quintic in years": ([5.0], [2015.0], {"degree": 5, "ridge": 1.0}),
}


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize("case", HARD)
def test_coefficients_and_predictions_whatever_the_units(case, model):
    units, offsets, options = HARD[case]
    random = np.random.default_rng(3)
    plain = random.normal(size=(30, len(units)))
    X, y = plain * units + offsets, plain.sum(axis=1) + 3 * random.normal(size=30)
    if model == "logistic":
        y = (y > 0).astype(float)
    parameters, scores = exact_fit(X, y, model, **options)
    fit = engine.fit(X, y, model=model, **options)
    tolerance = 1e-9 if model == "logistic" else 1e-11 if "ridge" in options else 1e-14
    assert fit.status == "converged"
    np.testing.assert_allclose(fit.optimum.parameters, parameters, rtol=tolerance)
    np.testing.assert_allclose(fit.optimum.score(X), scores, atol=max(tolerance, 1e-12))


RIDGE = {
    "shrunk to almost nothing": ([1e-12], [0.0], {"degree": 5}),
    "cubic through a far origin": ([1e-3, 1.0], [1e3, 2e3], {"degree": 3, "intercept": False}),
    "mixed units": ([1e-12, 1.0], [1e-6, 2e3], {"degree": 3}),
}


@pytest.mark.parametrize(
    ("model", "rows"), [("linear", 30), ("logistic", 30), ("linear", 300), ("logistic", 300)]
)
@pytest.mark.parametrize("case", RIDGE)
def test_ridge_keeps_the_digits_of_every_coefficient(case, model, rows):
    units, offsets, options = RIDGE[case]
    random = np.random.default_rng(4)
    plain = random.normal(size=(rows, len(units)))
    X, y = plain * units + offsets, plain.sum(axis=1) + 3 * random.normal(size=rows)
    if model == "logistic":
        y = (y > 0).astype(float)
    parameters, _ = exact_fit(X, y, model, ridge=0.5, **options)
    fit = engine.fit(X, y, model=model, ridge=0.5, **options)
    np.testing.assert_allclose(fit.optimum.parameters, parameters, rtol=1e-9)


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize("rows", [20, 5000])
def test_ridge_shares_a_huge_column_equally_with_its_copy(model, rows):
    random = np.random.default_rng(5)
    a, b, noise = random.normal(size=(3, rows))
    y = a + b + 2 * noise
    y, huge = y > 0 if model == "logistic" else y, (a + 1e6) * 1e20
    both = engine.fit(np.column_stack([huge, huge, b]), y, model=model, ridge=0.01)
    one = engine.fit(np.column_stack([huge, b]), y, model=model, ridge=0.01)
    slope, other = one.coefficients
    np.testing.assert_allclose(both.coefficients, [slope / 2, slope / 2, other], rtol=1e-9)


@pytest.mark.parametrize("rows", [20, 3000])
def test_logistic_ridge_predicts_alike_with_a_copy_of_a_huge_curved_feature(rows):
    random = np.random.default_rng(6)
    x, noise = random.normal(size=(2, rows))
    y, huge = x + 2 * noise > 0, (x + 2000) * 1e30
    copies = np.column_stack([huge, huge])
    fit = engine.fit(copies, y, model="logistic", degree=2, ridge=0.01)
    expected = engine.fit(x, y, model="logistic", degree=2).predict(x)  # the penalty is negligible
    np.testing.assert_allclose(fit.predict(copies), expected, atol=1e-9)


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize(("features", "degree"), [(2, 1), (80, 1), (6, 3)])
def test_a_tiny_ridge_coefficient_balances_its_gradient(model, features, degree):
    random = np.random.default_rng(7)
    X, y = random.normal(size=(600, features)), (random.random(600) < 0.5).astype(float)
    X[:, 1] *= 1e-40
    fit = engine.fit(X, y, model=model, degree=degree, ridge=0.5)
    pull = np.mean(X[:, 1] * (y - fit.predict(X))) * (2 if model == "linear" else 1)
    assert fit.coefficients[1] == pytest.approx(pull, rel=1e-9, abs=0)


@pytest.mark.parametrize(("x_offset", "y_offset"), [(0, 0), (0, 1e6), (1e6, 0)])
def test_a_long_line_is_as_accurate_around_zero_as_away_from_it(x_offset, y_offset):
    x, noise = np.random.default_rng(8).integers(-99, 100, size=(2, 25_001))
    x, y = x + int(x_offset), 2 * x + noise + int(y_offset)
    n, sx, sy = len(x), int(x.sum()), int(y.sum())
    slope = (n * int(x @ y) - sx * sy) / (n * int(x @ x) - sx * sx)
    assert engine.fit(x, y).coefficients[0] == pytest.approx(slope, rel=1e-13)


def test_exact_data_gives_exact_coefficients():
    x = np.arange(1.0, 8.0)
    fit = engine.fit(x, 2 * x, degree=2)
    assert (fit.coefficients.tolist(), fit.intercept, fit.best_loss) == ([2.0, 0.0], 0.0, 0.0)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_features_whose_squares_are_out_of_range(unit):
    x, y = np.array([1.0, 2, 3, 4]), np.array([1.0, 3, 2, 6])
    fit = engine.fit(x * unit, y)
    assert (fit.coefficients[0] * unit, fit.intercept) == pytest.approx((1.4, -0.5), rel=1e-14)


def test_an_outlier_that_the_sample_misses():
    x = np.sin(np.arange(1000.0))
    x[1] = 1e140
    fit = engine.fit(x, np.where(x > 2, 7.0, 3.0))
    assert (fit.coefficients[0], fit.intercept) == pytest.approx((4e-140, 3), rel=1e-13, abs=0)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("features", [1, 2, 9])
def test_many_blocks_in_either_memory_order(features, order):
    random = np.random.default_rng(features)
    X = np.array(random.normal(3, 1, size=(25_001, features)), order=order)
    y = X.sum(axis=1) + 5 + random.normal(size=len(X))
    expected, squares, *_ = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)
    fit = engine.fit(X, y)
    np.testing.assert_allclose(fit.optimum.parameters, expected, rtol=1e-11)
    assert fit.best_loss == pytest.approx(squares[0] / len(y), rel=1e-11)


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_ridge_settles_a_high_degree_on_a_few_points(model):
    X, y = np.array([[-9.0], [-4], [-1], [2], [2], [9]]), np.array([0.0, 1, 0, 1, 0, 1])
    fit = engine.fit(X, y, model=model, degree=10, ridge=1e-4)
    start = fit.optimum.parameters.tolist()  # from zero, full Newton steps diverge
    parameters, scores = exact_fit(X, y, model, ridge=1e-4, degree=10, start=start)
    assert fit.status == "converged"
    np.testing.assert_allclose(fit.predict(X), fit.optimum.model.predict(scores), atol=1e-9)
    # A point with a probability of 1e-13 shapes the logistic fit, and rounding blurs its margin.
    tolerance = 1e-6 if model == "linear" else 1e-3
    np.testing.assert_allclose(fit.optimum.parameters, parameters, rtol=tolerance)
