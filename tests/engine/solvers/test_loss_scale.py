import numpy as np
import pytest

import engine
from engine.models.loss_scale import SCALES
from engine.numerals import number
from engine.settings import LOSS_SCALES
from engine.solvers.first_order import with_loss_scale

RANDOM = np.random.default_rng(8)
X = RANDOM.normal(1, 2, 20)
DESIGN = np.c_[X, np.ones(20)]
Y = {"linear": 2 * X - 1 + RANDOM.normal(size=20)}
Y["logistic"] = (Y["linear"] + 4 * RANDOM.normal(size=20) > 1).astype(float)
FACTORS = {"mean": 1, "half-mean": 0.5, "sum": 20}


def test_every_scale_that_can_be_set_is_described():
    assert tuple(SCALES) == tuple(LOSS_SCALES)


@pytest.mark.parametrize("key", FACTORS)
def test_a_typed_rate_multiplies_the_gradient_of_the_chosen_loss(key):
    y, start = Y["linear"], np.array([0.5, 1.0])
    options = {"solver": "gd", "scale": False, "start": start, "ridge": 0.3, "rate": 0.001}
    fit = engine.fit(X, y, loss_scale=key, max_steps=3, **options)
    gradient = FACTORS[key] * (2 / 20 * DESIGN.T @ (DESIGN @ start - y) + [0.6 * start[0], 0])
    hessian = FACTORS[key] * (2 / 20 * DESIGN.T @ DESIGN + np.diag([0.6, 0]))
    assert fit.rate == 0.001
    assert fit.steps.parameters[1] == pytest.approx(start - 0.001 * gradient)
    assert fit.rate_limit == pytest.approx(2 / np.linalg.eigvalsh(hessian)[-1])


def test_a_mini_batch_sums_over_its_own_rows():
    y = Y["linear"]
    fit = engine.fit(X, y, solver="gd", scale=False, batch_size=4, rate=0.001, loss_scale="sum")
    rows = np.random.default_rng(0).choice(20, 4, replace=False)
    assert fit.steps.parameters[1] == pytest.approx(0.001 * 2 * y[rows] @ DESIGN[rows])


RUNS = [
    {"solver": "gd"},
    {"solver": "gd", "rate": 0.05, "momentum": 0.5, "ridge": 0.2},
    {"solver": "gd", "rate": 0.05, "batch_size": 3, "max_steps": 40},
    {"solver": "gd", "rate": 0.05, "counts": np.arange(20) % 3},
    {"solver": "gd", "rate": 90.0},
    {"solver": "adam", "max_steps": 20},
    {"solver": "adam", "rate": 0.05, "max_steps": 20},
    {"solver": "newton", "ridge": 0.2},
]


@pytest.mark.parametrize("options", RUNS, ids=lambda options: " ".join(options))
@pytest.mark.parametrize("key", ["half-mean", "sum"])
@pytest.mark.parametrize("model", Y)
def test_changing_the_scale_keeps_the_run(model, key, options):
    mean = engine.fit(X, Y[model], model=model, **options)
    settings = with_loss_scale(mean.settings, key, mean.rows)
    other = engine.solve(X, Y[model], settings, counts=options.get("counts"))
    assert other.status == mean.status
    assert other.steps.parameters == pytest.approx(mean.steps.parameters, rel=1e-5, abs=1e-6)
    assert with_loss_scale(settings, "mean", mean.rows) == mean.settings


def test_messages_give_rates_in_the_chosen_scale():
    fit = engine.fit(X, Y["linear"], solver="gd", rate=0.06, loss_scale="sum")
    assert fit.status == "diverged"
    assert fit.rate_limit == pytest.approx(1 / 20)
    assert f"rate 0.06 is not below the stability limit of {number(fit.rate_limit)}" in fit.message
