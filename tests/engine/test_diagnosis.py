"""Every status, and the message that explains it."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

import engine

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
ABOUT_READING = {"decimal_comma", "utf8_bom", "missing_markers"}


def solved(name, **options):
    case = EXPECTED[name]
    labels = {"True": 1, "False": 0}
    table = np.loadtxt(
        CASES / f"{name}.csv", delimiter=",", skiprows=1, converters=lambda s: labels.get(s, s)
    )
    X, y = table[:, :-1], table[:, -1]
    settings = {key: case[key] for key in ("model", "degree", "intercept")}
    return engine.fit(X, y, names=case["features"], **settings, **options), X, y


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - ABOUT_READING))
def test_hard_case(name):
    fit, X, y = solved(name)
    summary = engine.summarise(fit, X, y)
    table = (summary.intercept, *summary.coefficients)[summary.intercept is None :]
    found = {
        "rows_used": lambda: fit.rows,
        "rank": lambda: fit.rank,
        "coefficients": lambda: [row.estimate for row in table],
        "standard_errors": lambda: [row.standard_error for row in table],
        "fitted_values": lambda: fit.predict(X).tolist(),
        "log_likelihood": lambda: summary.log_likelihood,
        "r_squared": lambda: summary.r_squared,
        "r_squared_uncentered": lambda: summary.r_squared,
    }
    assert fit.status == EXPECTED[name]["expect"]["status"]
    for key, value in EXPECTED[name]["expect"].items():
        if key in found:
            assert found[key]() == pytest.approx(value, rel=1e-10, abs=0), key


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("complete_separation", {}, ["x = 4.5", "without end", "wrong side"]),
        ("quasi_separation_dummy", {}, ["treated = 0", "quasi-separation"]),
        ("collinear_units", {}, ["kelvin", "celsius"]),
        ("vertical_line", {}, ["values of x are equal"]),
        ("one_class", {}, ["other class"]),
        ("newton_overshoot", {"backtracking": False}, ["Diverged", "backtracking"]),
        ("cubic_in_years", {"solver": "gd"}, ["condition number is 3.3×10¹³", "Newton"]),
        ("gd_original_units", {"solver": "gd", "scale": False}, ["Scale the features"]),
        ("gd_original_units", {"solver": "gd", "rate": 1.5}, ["limit of 1,", "Lower"]),
        ("gd_original_units", {"solver": "gd", "rate": 1e-9}, ["rate is low"]),
        ("gd_original_units", {"solver": "gd", "max_steps": 3}, ["3 steps", "Allow more"]),
    ],
)
def test_message_names_the_cause(name, options, words):
    message = solved(name, **options)[0].message
    assert [word for word in words if word not in message] == [], message


def test_separation_that_needs_two_features_names_its_direction():
    X = [[0, 2], [2, 0], [1, 3], [3, 1]]
    fit = engine.fit(X, [0, 0, 1, 1], model="logistic", names=["a", "b"])
    assert "along 0.7071 a + 0.7071 b" in fit.message


def status_by_linear_programming(A):
    rows, size = A.shape
    if np.linalg.matrix_rank(A) < size:
        return "rank_deficient"
    if linprog(np.zeros(size), A_ub=-A, b_ub=-np.ones(rows), bounds=(None, None)).success:
        return "separable"
    widest = linprog(-A.sum(axis=0), A_ub=-A, b_ub=np.zeros(rows), bounds=(-1, 1))
    return "quasi_separable" if widest.fun < -1e-7 else "converged"


def test_separation_agrees_with_linear_programming_in_any_units():
    random, seen = np.random.default_rng(0), set()
    for _ in range(150):
        rows, features = random.integers(3, 30), random.integers(1, 4)
        X = random.integers(-2, 3, (rows, features))
        y = X @ random.integers(-2, 3, features) + 0.3 * random.normal(size=rows) > 0
        y[:2] = y[0], not y[0]
        signed = np.column_stack([X, np.ones(rows)]) * np.where(y, 1, -1)[:, None]
        expected = status_by_linear_programming(signed)
        moved = (X + random.choice([0, 273.15, 1e6])) * random.choice([0.1, 1e-6, 3e5], features)
        assert engine.fit(moved, y, model="logistic").status == expected
        seen.add(expected)
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("gap", "status"), [(1e-11, "separable"), (0, "quasi_separable"), (-1e-11, "converged")]
)
def test_a_hair_decides_separation(gap, status):
    x = [-3, -2, 1, 1 + gap, 2, 5]
    assert engine.fit(x, [0, 0, 0, 1, 1, 1], model="logistic").status == status


def test_a_far_point_on_its_own_side_changes_nothing():
    x, y = [1, 2, 3, 4, 5, 6], [0, 1, 0, 0, 1, 1]
    near = engine.fit(x, y, model="logistic")
    far = engine.fit([*x, 1e15], [*y, 1], model="logistic")
    np.testing.assert_allclose(far.optimum.parameters, near.optimum.parameters, rtol=1e-9)


@pytest.mark.parametrize("solver", ["gd", "newton"])
@pytest.mark.parametrize("name", ["complete_separation", "quasi_separation_dummy"])
def test_separable_classes_play_a_bounded_run_and_ridge_settles_them(name, solver):
    fit = solved(name, solver=solver)[0]
    assert fit.status == EXPECTED[name]["expect"]["status"]
    assert 5 <= fit.step_count <= 5000
    assert (np.diff(fit.steps.losses) < 0).all()
    assert (fit.coefficients, fit.intercept, fit.optimum, fit.steps.gaps) == (None,) * 4
    assert solved(name, solver=solver, ridge=0.01)[0].status == "converged"


@pytest.mark.parametrize("solver", ["closed-form", "gd", "newton"])
@pytest.mark.parametrize("name", ["collinear_units", "vertical_line"])
def test_rank_deficient_data_still_gets_a_least_squares_fit(name, solver):
    fit, X, _ = solved(name, solver=solver)
    assert fit.status == "rank_deficient"
    assert fit.step_count < 1000
    assert fit.condition is None
    np.testing.assert_allclose(fit.predict(X), EXPECTED[name]["expect"]["fitted_values"], rtol=1e-4)
    assert solved(name, solver=solver, ridge=0.5)[0].status == "converged"


def test_values_that_differ_only_by_rounding_are_equal():
    assert engine.fit([0.3, 0.1 + 0.2, 0.3], [1, 2, 3]).status == "rank_deficient"
    assert engine.fit(1.7e15 + np.arange(9), np.arange(9)).coefficients == pytest.approx([1])


def test_first_clicks():
    empty = engine.fit(np.empty((0, 2)), [], model="logistic")
    assert (empty.status, len(empty.steps), empty.problem) == ("no_data", 0, None)
    with pytest.raises(engine.InputError, match="no fit"):
        empty.predict([[0, 0]])
    assert "1 more point" in engine.fit([2], [3]).message
    two = engine.fit([[0, 0], [1, 1]], [0, 1], model="logistic")
    assert (two.status, two.coefficients) == ("rank_deficient", None)
    assert two.predict([[0, 0], [1, 1]]) == pytest.approx([0, 1], abs=0.01)
    assert "Lower the degree" in engine.fit([0, 0, 1, 1], [1, 2, 3, 4], degree=2).message


@pytest.mark.parametrize("seed", range(3))
def test_ridge_settles_degree_ten_on_a_few_clicks(seed):
    random = np.random.default_rng(seed)
    X = random.uniform(-6, 6, (12, 2))
    fit = engine.fit(X, np.arange(12) % 2, model="logistic", degree=10, ridge=0.01)
    assert fit.status == "converged"


def test_ridge_on_terms_that_are_all_zero():
    fit = engine.fit([0, 0], [1, 2], degree=2, intercept=False, ridge=0.1)
    assert (fit.status, fit.coefficients.tolist()) == ("converged", [0, 0])


@pytest.mark.parametrize(
    ("below", "above", "shown"),
    [(-0.3, 0.680622, "0.2"), (2014.2, 2015.9, "2015"), (-4.0001, -4, "−4.00005")],
)
def test_a_split_is_given_in_the_fewest_digits_that_fall_in_the_gap(below, above, shown):
    fit = engine.fit([below - 1, below, above, above + 1], [0, 0, 1, 1], model="logistic")
    assert f"at x = {shown}," in fit.message


def test_a_flat_loss_is_not_blamed_on_a_narrow_valley():
    x = np.arange(8.0)
    fit = engine.fit(x, x > 3, model="logistic", solver="gd", ridge=1e-12)
    assert fit.status == "step_limit"
    assert "almost flat" in fit.message


@pytest.mark.parametrize("options", [{"degree": 3}, {"degree": 5, "ridge": 0.1}])
@pytest.mark.parametrize("copies", [1, 3000])
def test_an_outlier_that_blurs_the_terms_is_blamed(copies, options):
    x, y = np.tile([[1, 2, 3, 4, 5, 6, 7, 1e9], [1, 3, 2, 5, 4, 7, 9, 8]], copies)
    fit = engine.fit(x, y, **options)
    assert fit.status == "rank_deficient"
    assert "x = 1×10⁹ is so far from the other values" in fit.message


def test_an_outlier_is_not_blamed_for_a_copied_column():
    x = np.array([1, 2, 3, 4, 5, 6, 7, 1e9])
    assert "worked out from x1" in engine.fit(np.column_stack([x, 2 * x]), np.sin(x)).message


def test_ridge_owns_up_to_huge_terms_that_repeat_each_other():
    x, y = np.random.default_rng(0).integers(1, 999, size=(2, 20_000)) * [[2.0**100], [1]]
    fit = engine.fit(np.column_stack([x, 4099 * x]), y, degree=2, ridge=0.1)
    assert (fit.status, "nearer 1" in fit.message) == ("rank_deficient", True)


def test_one_separating_feature_of_two_is_not_called_the_boundary():
    fit = engine.fit([[-2, -1], [-1, 1], [1, 0], [2, 3]], [0, 0, 1, 1], model="logistic")
    assert "separable (x1 alone separates them, at about 0)" in fit.message
