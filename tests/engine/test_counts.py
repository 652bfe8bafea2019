"""A fit with counts is the fit of the table written out in full."""

import numpy as np
import pytest

import engine


def data(model, rows=40):
    random = np.random.default_rng(3)
    X = random.normal(2000, 3, (rows, 2))
    score = (X - 2000) @ [0.4, -0.3] + random.normal(size=rows)
    return X, (score > 0) * 1.0 if model == "logistic" else score, random.integers(0, 7, rows)


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"degree": 2},
        {"intercept": False},
        {"ridge": 0.3, "degree": 2},
        {"solver": "newton"},
        {"solver": "gd", "momentum": 0.5},
        {"solver": "gd", "batch_size": 50, "max_steps": 30},
        {"solver": "adam", "max_steps": 30},
    ],
    ids=str,
)
def test_every_step_and_statistic_is_that_of_the_full_table(model, settings):
    X, y, counts = data(model)
    full_X, full_y = X.repeat(counts, axis=0), y.repeat(counts)
    fit = engine.fit(X, y, model=model, counts=counts, **settings)
    full = engine.fit(full_X, full_y, model=model, **settings)
    assert (fit.status, fit.rows, fit.rate) == (full.status, counts.sum(), pytest.approx(full.rate))
    np.testing.assert_allclose(fit.steps.parameters, full.steps.parameters, rtol=1e-6)
    np.testing.assert_allclose(fit.steps.losses, full.steps.losses, rtol=1e-9)
    ours, theirs = engine.summarise(fit, X, y), engine.summarise(full, full_X, full_y)
    assert (ours.confusion, ours.degrees_of_freedom) == (
        theirs.confusion,
        theirs.degrees_of_freedom,
    )
    for name in ("r_squared", "rmse", "log_likelihood", "null_deviance", "aic", "bic", "accuracy"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name)), name
    errors = ([row.standard_error for row in each.table] for each in (ours, theirs))
    assert next(errors) == pytest.approx(next(errors))


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_huge_counts_shrink_only_the_errors(model):
    X, y, counts = data(model, rows=30_000)
    small, huge = (engine.fit(X, y, model=model, counts=counts * k) for k in (1, 10**6))
    np.testing.assert_allclose(huge.coefficients, small.coefficients, rtol=1e-10)
    errors = [engine.summarise(fit, X, y).table[0].standard_error for fit in (small, huge)]
    assert errors[0] / errors[1] == pytest.approx(1000, rel=1e-4)


def test_rows_that_count_nothing_change_no_status():
    X, y = [1, 2, 3, 4], [0, 1, 0, 1]
    statuses = {(1, 0, 0, 1): "separable", (1, 0, 2, 0): "one_class", (0, 0, 0, 0): "no_data"}
    for counts, status in statuses.items():
        assert engine.fit(X, y, model="logistic", counts=counts).status == status


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([1, -1, 2], "row 2 is -1"),
        ([1, 1.5, 2], "1.5"),
        ([1, np.nan, 2], "nan"),
        ([1, 2], "shape"),
        ([1, 1e13, 1], "limit"),
    ],
)
def test_bad_counts_are_refused(counts, words):
    with pytest.raises(engine.InputError, match=words):
        engine.fit([1, 2, 3], [1, 3, 2], counts=counts)
