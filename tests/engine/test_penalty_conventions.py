"""The table in docs/penalties.md. Those of scikit-learn's lasso are in solvers/test_lasso.py."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import engine
from tests.engine.solvers.test_lasso import X, Y

N, STRENGTH = len(X), 0.05


def test_scikit_learns_ridge():
    for model, peer in (
        ("linear", Ridge(alpha=N * STRENGTH)),
        ("logistic", LogisticRegression(C=1 / (2 * N * STRENGTH), tol=1e-12)),
    ):
        fit = engine.fit(X, Y[model], model=model, ridge=STRENGTH, standardise=True)
        make_pipeline(StandardScaler(), peer).fit(X, Y[model])
        assert fit.coefficients * X.std(axis=0) == pytest.approx(peer.coef_.ravel(), rel=1e-5)


@pytest.mark.parametrize("model", Y)
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize("convention", ["1/(2m)", "sum"])
def test_the_conventions_of_other_courses(model, penalty, convention):
    x, y, is_linear = X[:, [0, 3]], Y[model], model == "linear"
    theirs = N * STRENGTH * (2 if convention == "1/(2m)" and not is_linear else 1)

    def cost(theta):
        w, score = theta[:2], x @ theta[:2] + theta[2]
        total = np.sum((score - y) ** 2 if is_linear else np.logaddexp(0, score) - y * score)
        size = w @ w if penalty == "ridge" else abs(w).sum()
        if convention == "sum":
            return total + theirs * size
        return total / (2 * N if is_linear else N) + theirs / (2 * N) * size

    options = {"xatol": 1e-9, "fatol": 1e-14, "maxiter": 5000, "maxfev": 5000}
    best = minimize(cost, np.ones(3), method="Nelder-Mead", options=options).x
    fit = engine.fit(x, y, model=model, **{penalty: STRENGTH})
    assert fit.steps.parameters[-1] == pytest.approx(best, abs=1e-5)
