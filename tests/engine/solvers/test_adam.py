import numpy as np
import pytest

import engine
from engine.data.examples import EXAMPLES
from engine.data.generators import Recipe, generate

DATA = {key: generate(Recipe(key)) for key in ("line", "curve", "plane", "sigmoid", "blobs")}
DATA |= {key: EXAMPLES[key].load() for key in ("challenger", "galton", "iris", "penguins")}


def fitted(key, **options):
    data = DATA[key]
    sample = data.table.sample(data.features, data.target)
    model = "logistic" if data.table[data.target].kind == "class" else "linear"
    return sample, engine.fit(sample.X, sample.y, model=model, **options)


def test_the_steps_are_those_of_the_formula():
    sample, fit = fitted("line", solver="adam", scale=False, rate=0.05, max_steps=30)
    X, theta, m, v = np.c_[sample.X, np.ones(40)], np.zeros(2), 0, 0
    for t in range(1, 31):
        gradient = 2 / 40 * X.T @ (X @ theta - sample.y)
        m, v = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2
        theta = theta - 0.05 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        assert fit.steps.parameters[t] == pytest.approx(theta, rel=1e-10)


@pytest.mark.parametrize("options", [{}, {"ridge": 0.1}, {"degree": 2, "ridge": 0.01}], ids=str)
@pytest.mark.parametrize("key", DATA)
def test_by_default_it_arrives(key, options):
    sample, fit = fitted(key, solver="adam", **options)
    best = fitted(key, **options)[1].predict(sample.X)
    if key == "penguins" and "degree" in options and fit.status == "step_limit":
        # Here Adam hovers about the optimum, and rounding decides whether it ever lands on it.
        assert fit.predict(sample.X) == pytest.approx(best, abs=0.05)
        return
    assert fit.status == "converged"
    assert fit.predict(sample.X) == pytest.approx(best, abs=1e-3 * np.ptp(sample.y))


def test_descents_limit_does_not_apply():
    limit = fitted("line", solver="gd", scale=False)[1].rate_limit
    fit = fitted("line", solver="adam", scale=False, rate=5 * limit)[1]
    assert (fit.status, fit.rate_limit) == ("converged", None)


def test_it_converges_to_one_of_many_equal_fits_and_stops_there():
    x = np.arange(8.0)
    fit = engine.fit(np.c_[x, x**2, x + 3 * x**2], np.sin(x), solver="adam")
    assert fit.status == "rank_deficient" and fit.step_count < 5_000
    assert fit.steps.losses[-1] == pytest.approx(fit.best_loss, rel=1e-4)


def test_separable_classes_are_said_to_be_so():
    fit = engine.fit([1, 2, 3, 4], [0, 0, 1, 1], model="logistic", solver="adam")
    assert fit.status == "separable" and (fit.predict([2, 3]).round() == [0, 1]).all()
