"""`penalty_path`, against single fits and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LassoCV
from sklearn.model_selection import PredefinedSplit

import engine
from engine.fitting import optimum_of
from tests.engine.solvers.test_lasso import X, Y

FOLDS = np.arange(80) % 4
STRENGTHS = [0.02, 3.0, 1e-4, 0.3, 0.02, 0.0]


def assert_as_single_fits(x, y, penalty, strengths, folds, tolerance=1e-7, **settings):
    path = engine.penalty_path(x, y, penalty, strengths, folds, **settings)
    for at, strength in enumerate(strengths):
        chosen = engine.Settings(**settings, **{penalty: strength})
        best = optimum_of(x, y, chosen)
        np.testing.assert_allclose(path.parameters[at], best.parameters, tolerance, atol=0)
        for fold, test in enumerate(folds == each for each in np.unique(folds)):
            loss = optimum_of(x[~test], y[~test], chosen).assess(x[test], y[test]).loss.mean()
            assert path.fold_losses[at, fold] == pytest.approx(loss, rel=tolerance)


@pytest.mark.parametrize("model", Y)
@pytest.mark.parametrize(("penalty", "other"), [("lasso", "ridge"), ("ridge", "lasso")])
@pytest.mark.parametrize("both", [False, True])
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("more", [{}, {"intercept": False}, {"degree": 2}], ids=str)
def test_it_is_a_fit_for_each_strength_and_fold(model, penalty, other, both, standardise, more):
    settings = {"model": model, "standardise": standardise, other: 0.03 * both, **more}
    x = X[:, :2] if "degree" in more else X
    assert_as_single_fits(x, Y[model], penalty, STRENGTHS, FOLDS, **settings)


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("offset", [0, 5, 2000])
def test_high_degrees_keep_their_digits(penalty, standardise, offset):
    x = np.linspace(-5, 5, 32)[:, None]
    y = np.sin(x[:, 0]) + np.random.default_rng(0).normal(0, 0.2, 32)
    settings = {"degree": 9 if offset < 100 else 4, "standardise": standardise}
    assert_as_single_fits(x + offset, y, penalty, [1, 1e-2, 1e-5], FOLDS[:32], 1e-5, **settings)


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
def test_awkward_folds_have_losses(penalty):
    """One has the only point of a level, one a huge outlier, and then the fit is almost exact."""
    x, y = np.column_stack([X[:, :2], np.arange(80) == 3]), Y["linear"]
    assert_as_single_fits(x, y, penalty, [1, 0.01], FOLDS, standardise=True)
    far = np.where(np.arange(80)[:, None] == 5, 1e9, X[:, :1])
    assert_as_single_fits(far, y, penalty, [1, 0.01], FOLDS, standardise=True)
    assert_as_single_fits(X, X[:, 0] + 2, penalty, [1e-7], FOLDS, 1e-5)
    wide = np.random.default_rng(1).normal(size=(12, 30))
    assert_as_single_fits(wide, y[:12], penalty, [1, 0.1, 1e-3], FOLDS[:12])


def test_it_agrees_with_lasso_cv():
    path = engine.penalty_path(X, Y["linear"], folds=FOLDS)
    peer = LassoCV(alphas=path.strengths / 2, cv=PredefinedSplit(FOLDS), tol=1e-13, max_iter=10**6)
    peer.fit(X, Y["linear"])
    np.testing.assert_allclose(path.fold_losses, peer.mse_path_, rtol=1e-8)
    assert path.best_strength == pytest.approx(2 * peer.alpha_)
    assert path.standard_errors == pytest.approx(peer.mse_path_.std(axis=1, ddof=1) / 2)


@pytest.mark.parametrize("model", Y)
@pytest.mark.parametrize("standardise", [False, True])
def test_the_default_strengths_run_from_flat_to_unpenalised(model, standardise):
    plain = engine.fit(X, Y[model], model=model).coefficients * X.std(axis=0)
    for penalty in ("ridge", "lasso"):
        path = engine.penalty_path(X, Y[model], penalty, model=model, standardise=standardise)
        weights = path.parameters[:, :-1] * X.std(axis=0)
        assert weights.shape == (100, 6) and path.fold_losses is None
        assert abs(weights[0]).max() < 0.02 * abs(plain).max()
        assert abs(weights[-1] - plain).max() < 0.03 * abs(plain).max()
    assert not weights[0].any() and weights[1].any()


@pytest.mark.parametrize("model", Y)
def test_counts_are_the_table_written_out(model):
    counts, settings = np.arange(80) % 3, {"model": model, "standardise": True}
    path = engine.penalty_path(X, Y[model], "lasso", STRENGTHS, FOLDS, counts=counts, **settings)
    x, y, folds = (np.repeat(each, counts, axis=0) for each in (X, Y[model], FOLDS))
    full = engine.penalty_path(x, y, "lasso", STRENGTHS, folds, **settings)
    np.testing.assert_allclose(path.parameters, full.parameters, rtol=1e-8)
    np.testing.assert_allclose(path.fold_losses, full.fold_losses, rtol=1e-8)


def test_a_model_with_no_terms_has_a_level_path():
    path = engine.penalty_path(np.empty((80, 0)), Y["linear"], folds=4)
    assert path.parameters == pytest.approx(np.full((100, 1), Y["linear"].mean()))


@pytest.mark.parametrize(
    ("y", "keywords", "words"),
    [
        ([1, 2, 3, 4], {"penalty": "net"}, "no penalty called"),
        ([1, 2, 3, 4], {"strengths": [1, -1]}, "cannot be -1"),
        ([1, 2, 3, 4], {"strengths": [np.nan]}, "cannot be nan"),
        ([1, 2, 3, 4], {"strengths": []}, "flat list"),
        ([1, 2, 3, 4], {"folds": 5}, "more folds"),
        ([1, 2, 3, 4], {"degre": 2}, "degre"),
        ([1, 2, np.nan, 4], {}, "row 3"),
        ([1, 1, 1, 1], {"model": "logistic"}, "same class"),
        ([0, 0, 1, 1], {"model": "logistic", "strengths": [0]}, "separable"),
        ([0, 0, 0, 1], {"model": "logistic", "folds": [1, 1, 2, 2]}, "fold 2, only one class"),
    ],
)
def test_bad_input_gets_a_sentence(y, keywords, words):
    with pytest.raises(engine.InputError, match=words):
        engine.penalty_path([1, 2, 3, 4], y, **keywords)


@pytest.mark.parametrize("model", Y)
def test_it_reports_progress_and_can_be_cancelled(model):
    seen = []
    engine.penalty_path(X, Y[model], folds=3, model=model, monitor=seen.append)
    assert seen == sorted(seen) and seen[0] == 0 and 0.7 < seen[-1] <= 1

    def monitor(fraction):
        if fraction > 0.4:
            raise engine.Cancelled

    with pytest.raises(engine.Cancelled):
        engine.penalty_path(X, Y[model], folds=3, model=model, monitor=monitor)
