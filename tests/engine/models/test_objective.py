"""The objective that the landscape and the working show, against the lecture's formulas."""

import numpy as np
import pytest
from scipy.special import expit

import engine

RANDOM = np.random.default_rng(1)
X = RANDOM.normal([1, -2], [1, 0.5], size=(40, 2))
Y = (X[:, 0] + RANDOM.logistic(size=40) > 1).astype(float)
TERMS = np.column_stack([X, X[:, 0] ** 2, X[:, 0] * X[:, 1], X[:, 1] ** 2])
LOSSES = {
    ("linear", "log-loss"): lambda score: (Y - score) ** 2,
    ("logistic", "log-loss"): lambda score: np.logaddexp(0, -(2 * Y - 1) * score),
    ("logistic", "squared"): lambda score: (Y - expit(score)) ** 2,
}


def derivative(function, theta, step=1e-6):
    nudges = step * np.eye(len(theta))
    return np.array([function(theta + h) - function(theta - h) for h in nudges]) / (2 * step)


@pytest.mark.parametrize(("ridge", "intercept"), [(0, True), (0.3, True), (0.3, False)])
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("model", "objective"), LOSSES)
def test_loss_and_derivatives(model, objective, scale, ridge, intercept):
    options = {"objective": objective, "scale": scale, "ridge": ridge, "intercept": intercept}
    fit = engine.fit(X, Y, model=model, solver="gd", degree=2, max_steps=5, **options)
    problem = fit.problem
    theta = np.linspace(-0.3, 0.4, 5 + intercept)
    predictor = problem.predictor(theta)
    score = TERMS @ predictor.coefficients + (predictor.intercept or 0)
    penalty = ridge * np.sum(predictor.coefficients**2)

    assert problem.penalty(theta) == pytest.approx(penalty)
    assert problem.loss(theta) == pytest.approx(LOSSES[model, objective](score).mean() + penalty)
    np.testing.assert_allclose(problem.gradient(theta), derivative(problem.loss, theta), atol=1e-7)
    np.testing.assert_allclose(
        problem.hessian(theta), derivative(problem.gradient, theta), atol=1e-7
    )
    design = problem.design(X)
    np.testing.assert_allclose(design @ theta, score, atol=1e-12)
    gram, moments = problem.normal_equations()
    np.testing.assert_allclose(gram, design.T @ design, atol=1e-10)
    np.testing.assert_allclose(moments, design.T @ Y, atol=1e-10)

    by_hand = engine.Predictor.from_parameters(model, predictor.parameters, 2, 2, intercept)
    np.testing.assert_allclose(problem.coordinates(by_hand), theta, atol=1e-12)
    np.testing.assert_allclose(problem.losses(problem.path(fit.steps)), fit.steps.losses)


def test_scaling_standardises_each_term():
    design = engine.fit(X, Y, degree=2).problem.design(X)
    standard = (TERMS - TERMS.mean(axis=0)) / TERMS.std(axis=0)
    np.testing.assert_allclose(design, np.column_stack([standard, np.ones(40)]), atol=1e-12)


def test_scaling_evens_the_diagonal_with_ridge_too():
    hessian = engine.fit(X * [1e-3, 1e3], Y, ridge=2).problem.hessian(np.zeros(3))
    np.testing.assert_allclose(hessian.diagonal(), 2)


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_rate_limit_and_condition_come_from_the_hessian(model):
    fit = engine.fit(X, Y, model=model, scale=False, momentum=0.5, ridge=0.1)
    steepest = np.linalg.eigvalsh(fit.problem.hessian(np.zeros(3)))[-1]
    assert fit.rate_limit == pytest.approx(2 * 1.5 / steepest)
    at_optimum = fit.problem.hessian(fit.optimum.parameters)
    assert fit.condition == pytest.approx(np.linalg.cond(at_optimum), rel=1e-4)


def test_a_grid_of_losses_far_out_and_over_many_blocks():
    x = np.linspace(-1, 1, 25_000)
    y = np.sin(40 * x) > 0
    problem = engine.fit(x, y, model="logistic", scale=False).problem
    grid = np.column_stack([np.linspace(-5000, 5000, 9), np.ones(9)])
    expected = [np.logaddexp(0, np.where(y, -1, 1) * (w * x + b)).mean() for w, b in grid]
    np.testing.assert_allclose(problem.losses(grid), expected)
    residual = expit(-5000 * x + 1) - y
    np.testing.assert_allclose(problem.gradient(grid[0]), [residual @ x / len(x), residual.mean()])
