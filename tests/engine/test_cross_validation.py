import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine import Cancelled, InputError, fit
from engine.statistics import fold_fits
from engine.statistics.cross_validation import cross_validate

SMALL, LARGE = 100, 4000  # a classifier takes different routes for these


def points(rows, model="linear"):
    random = np.random.default_rng(rows)
    X = random.normal(size=(rows, 2)) * (3, 0.2) + (4, -1)
    score = 0.3 * X[:, 0] - 2 * X[:, 1] - 3
    y = score + random.logistic(size=rows)
    return X, y if model == "linear" else (y > 0) * 1.0, random.permutation(rows) % 5


def logistic(C, **options):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12, **options)


@pytest.mark.parametrize("rows", [SMALL, LARGE])
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("settings", "make"),
    [
        ({}, lambda n, **options: LinearRegression(**options)),
        ({"ridge": 0.3}, lambda n, **options: Ridge(0.3 * n, **options)),
        ({"lasso": 0.1}, lambda n, **options: Lasso(0.05, tol=1e-13, max_iter=10**6, **options)),
        ({"model": "logistic"}, lambda n, **options: logistic(1e14, **options)),
        ({"model": "logistic", "ridge": 0.05}, lambda n, **o: logistic(1 / (0.1 * n), **o)),
    ],
)
def test_fold_losses_match_scikit_learn(rows, standardise, intercept, settings, make):
    model = settings.get("model", "linear")
    X, y, folds = points(rows, model)
    steps = [PolynomialFeatures(2, include_bias=False)]
    steps += [StandardScaler(with_mean=intercept)] * standardise
    oracle = make_pipeline(*steps, make(0.8 * rows, fit_intercept=intercept))
    scoring = "neg_mean_squared_error" if model == "linear" else "neg_log_loss"
    expected = -cross_val_score(oracle, X, y, cv=PredefinedSplit(folds), scoring=scoring)
    options = {"degree": 2, "intercept": intercept, "standardise": standardise}
    found = cross_validate(X, y, folds, **options, **settings)
    np.testing.assert_allclose(found.fold_losses, expected, rtol=1e-7)
    assert found.mean == pytest.approx(expected.mean())
    assert found.standard_error == pytest.approx(expected.std(ddof=1) / 5**0.5, rel=1e-4)


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_many_rows_need_no_refit(model, monkeypatch):
    monkeypatch.setattr(fold_fits, "Refitter", None)
    X, y, folds = points(LARGE, model)
    settings = {"model": model, "ridge": 0.01, "standardise": True}
    found = cross_validate(X, y, folds, **settings)
    alone = fit(X[folds != 3], y[folds != 3], **settings).optimum
    np.testing.assert_allclose(found.parameters[3], alone.parameters, rtol=1e-7)


@pytest.mark.parametrize("rows", [SMALL, LARGE])
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_counts_are_the_table_written_out(rows, model):
    X, y, folds = points(rows, model)
    counts = np.arange(rows) % 4
    settings = {"model": model, "ridge": 0.1, "standardise": True}
    whole = cross_validate(*(each.repeat(counts, axis=0) for each in (X, y, folds)), **settings)
    counted = cross_validate(X, y, folds, counts=counts, **settings)
    np.testing.assert_allclose(counted.fold_losses, whole.fold_losses, rtol=1e-7)


def test_individuals_of_a_few_rows_fill_many_folds():
    X, y, counts = [0, 0, 1, 1], ["no", "yes", "no", "yes"], [300, 100, 100, 300]
    found = cross_validate(X, y, 10, model="logistic", counts=counts)
    assert found.mean == pytest.approx(fit(X, y, model="logistic", counts=counts).best_loss, 0.02)


def test_leaving_one_out_gives_the_press_residuals():
    X, y, _ = points(30)
    design = np.column_stack([X, np.ones(30)])
    hat = design @ np.linalg.pinv(design)
    found = cross_validate(X, y, 30)
    order = [found.rows(fold)[0] for fold in range(30)]
    np.testing.assert_allclose(
        found.fold_losses, ((y - hat @ y) / (1 - hat.diagonal()))[order] ** 2
    )


@pytest.mark.parametrize("rows", [SMALL, LARGE])
def test_far_values_and_redundant_terms_change_no_prediction(rows):
    X, y, folds = points(rows)
    expected = cross_validate(X, y, folds, degree=3).fold_losses
    moved = cross_validate(X + 1e6, y + 1e6, folds, degree=3).fold_losses
    np.testing.assert_allclose(moved, expected, rtol=1e-6)
    doubled = cross_validate(X[:, [0, 1, 0]], y, folds).fold_losses
    np.testing.assert_allclose(doubled, cross_validate(X, y, folds).fold_losses)


def test_a_wild_point_does_not_spoil_the_fit_without_it():
    X, y, folds = points(LARGE)
    X[0, 0] = 1e9
    kept = folds != folds[0]
    found = cross_validate(X, y, folds).parameters[folds[0]]
    np.testing.assert_allclose(found, fit(X[kept], y[kept]).optimum.parameters, rtol=1e-7)


@pytest.mark.parametrize("rows", [SMALL, LARGE])
def test_a_level_in_only_one_fold_is_named_unless_a_penalty_settles_it(rows):
    X, y, folds = points(rows)
    X[:, 1] = folds == 2
    with pytest.raises(InputError, match=r"Without fold 2, .* coefficient of kind = b\."):
        cross_validate(X, y, folds, names=["x", "kind = b"])
    for penalty in ("ridge", "lasso"):
        assert cross_validate(X, y, folds, standardise=True, **{penalty: 0.01}).mean < 5


@pytest.mark.parametrize(
    ("y", "settings", "words"),
    [
        ([1, 0, 0, 0, 0, 0], {"model": "logistic", "ridge": 1}, "Without fold 1, only one class"),
        ([0, 0, 0, 0, 0, 0], {"model": "logistic"}, "both classes"),
        ([0, 0, 1, 0, 1, 1], {"model": "logistic"}, "Without fold 1, a boundary separates"),
        ([1, 4, 2, 8, 5, 7], {"degree": 4}, "only 4 points for 5 parameters"),
        ([1, 4, 2, 8, 5, 7], {"folds": 7}, "more folds"),
        ([1, 4, 2, 8, 5, np.nan], {}, "NaN"),
        ([1, 4, 2, 8, 5, 7], {"degree": 0}, "degree"),
        ([1, 4, 2, 8, 5, 7], {"ridge": -1}, "ridge"),
        ([1, 4, 2, 8, 5, 7], {"folds": 2, "seed": -1}, "seed"),
        ([1, 4, 2, 8, 5, 7], {"rigde": 1}, "rigde"),
    ],
)
def test_degenerate_input_gets_a_sentence(y, settings, words):
    with pytest.raises(InputError, match=words):
        cross_validate(range(6), y, **{"folds": [1, 2, 3, 1, 2, 3], **settings})


def test_a_held_out_fold_may_have_one_class():
    X, y, folds = points(SMALL, "logistic")
    y[folds == 0] = 1
    assert np.isfinite(cross_validate(X, y, folds, model="logistic").fold_losses).all()


def test_the_monitor_can_cancel():
    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        cross_validate(*points(SMALL), monitor=cancel)
