from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import engine
from engine.data.examples import EXAMPLES

TABLE = np.loadtxt(
    Path(__file__).parents[2] / "cases" / "newton_overshoot.csv", delimiter=",", skiprows=1
)
X, Y = TABLE[:, :2], TABLE[:, 2]


def challenger(**options):
    dataset = EXAMPLES["challenger"].load()
    sample = dataset.table.sample(dataset.features, dataset.target)
    return engine.fit(sample.X, sample.y, model="logistic", **options)


def test_challenger():
    fit = challenger()
    assert (round(fit.intercept, 3), round(fit.coefficients[0], 4)) == (15.043, -0.2322)


def test_steps_and_rejected_trials_are_the_lectures():
    fit = engine.fit(X, Y, model="logistic")
    design = np.column_stack([X, np.ones(len(X))])
    for step, following in zip(fit.steps[:-1], fit.steps[1:], strict=True):
        theta = step.predictor.parameters
        p = expit(design @ theta)
        jump = np.linalg.solve(design.T * (p * (1 - p)) @ design, design.T @ (Y - p))
        assert step.fraction == 0.5 ** len(step.rejected)
        for halvings, tried in enumerate([*step.rejected, following.predictor]):
            np.testing.assert_allclose(tried.parameters, theta + jump / 2**halvings, rtol=1e-8)
    assert any(step.rejected for step in fit.steps)


def test_full_steps_overshoot_but_the_optimum_is_still_known():
    fit = engine.fit(X, Y, model="logistic", backtracking=False)
    assert fit.status == "diverged"
    assert 7 <= fit.step_count <= 15
    assert fit.steps.losses[-1] > fit.steps.losses[0] > fit.best_loss
    assert not any(step.rejected for step in fit.steps)


def test_gaps_show_the_digits_doubling():
    gaps = challenger().steps.gaps
    assert gaps[-1] == 0
    assert 0 < gaps[-2] < 1e-12
    assert (gaps[2:-1] < 20 * gaps[1:-2] ** 2).all()


@pytest.mark.parametrize("start", [(1, 0), (-3, 500), (1e4, -1e4)])
def test_backtracking_arrives_from_far_away(start):
    fit = challenger(start=start)
    assert fit.steps[0].predictor.parameters.tolist() == list(start)
    assert fit.status == "converged"
    assert fit.steps[-2].predictor.intercept == pytest.approx(15.0429, rel=1e-4)


@pytest.mark.parametrize("ridge", [0, 0.5])
def test_least_squares_takes_one_step(ridge):
    fit = engine.fit(X, Y, solver="newton", start=(3, 2, 1), ridge=ridge)
    closed = engine.fit(X, Y, ridge=ridge)
    assert (fit.step_count, closed.step_count, len(closed.steps)) == (1, 1, 1)
    theta = fit.problem.coordinates(fit.steps[0].predictor)
    jump = np.linalg.solve(fit.problem.hessian(theta), fit.problem.gradient(theta))
    np.testing.assert_allclose(fit.problem.predictor(theta - jump).coefficients, fit.coefficients)
    np.testing.assert_allclose(fit.coefficients, closed.coefficients, rtol=1e-14)


def test_a_step_limit_is_reported():
    fit = challenger(max_steps=2)
    assert (fit.status, fit.step_count) == ("step_limit", 2)
