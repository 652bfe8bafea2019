"""A long table's powers are not kept in memory, and a fit's rows go when the fit does."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest

import engine
from engine.numerics import design


def classes(rows, gap=0.0):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 2))
    y = X[:, 0] + random.logistic(size=rows) > 0
    return X + gap * y[:, None], y


@pytest.mark.parametrize(
    ("gap", "settings"),
    [
        (0, {}),
        (0, {"ridge": 0.1, "intercept": False}),
        (0, {"counts": np.arange(12_000) % 3}),
        (0, {"solver": "gd", "max_steps": 5}),
        (0, {"lasso": 0.01, "max_steps": 5}),
        (20, {}),
    ],
)
def test_terms_that_are_not_kept_give_the_same_fit(monkeypatch, gap, settings):
    X, y = classes(12_000, gap)
    kept = engine.fit(X, y, model="logistic", degree=3, **settings)
    monkeypatch.setattr(design, "_MOST_KEPT", 0)
    remade = engine.fit(X, y, model="logistic", degree=3, **settings)
    assert remade.status is kept.status
    np.testing.assert_allclose(remade.steps.parameters, kept.steps.parameters, rtol=1e-9)


def test_the_powers_of_a_long_table_need_little_memory():
    X, y = classes(200_000)
    tracemalloc.start()
    try:
        engine.fit(X, y, model="logistic", degree=5)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * X.nbytes


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_a_fit_is_freed_without_the_garbage_collector(model):
    gc.disable()
    try:
        rows = weakref.ref(engine.fit(*classes(50), model=model).setup.design)
        assert rows() is None
    finally:
        gc.enable()
