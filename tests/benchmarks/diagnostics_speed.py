"""Leverage and Cook's distance, beside statsmodels. Sizes are given as ROWSxFEATURES."""

import sys
import time

import numpy as np
import statsmodels.api as sm

import engine

SIZES = ["100x2", "10000x5", "100000x20", "30000x60"]


def data(model, rows, features):
    random = np.random.default_rng(rows + features)
    X = random.normal(3, 2, (rows, features))
    y = (X - 3) @ random.normal(size=features) / features**0.5 + random.logistic(size=rows)
    return X, y if model == "linear" else (y > 0) * 1.0


def ours(model, X, y):
    start = time.perf_counter()
    fit = engine.fit(X, y, model=model)
    fitted = time.perf_counter()
    found = engine.diagnose(fit, X, y)
    end = time.perf_counter()
    return (end - start, end - fitted), (found.leverage, found.cooks_distance)


def theirs(model, design, y):
    start = time.perf_counter()
    problem = sm.OLS(y, design) if model == "linear" else sm.GLM(y, design, sm.families.Binomial())
    fit = problem.fit()
    fitted = time.perf_counter()
    influence = fit.get_influence()
    found = influence.hat_matrix_diag, influence.cooks_distance[0]
    end = time.perf_counter()
    return (end - start, end - fitted), found


def main(sizes):
    print("| Model | Rows × features | With the fit | After the fit |")
    print("|---|--:|--:|--:|")
    for model in ("linear", "logistic"):
        for size in sizes:
            rows, features = map(int, size.split("x"))
            X, y = data(model, rows, features)
            design, own, peer = sm.add_constant(X), [], []
            for _ in range(max(3, min(25, 10_000_000 // X.size))):
                seconds, found = ours(model, X, y)
                own.append(seconds)
                seconds, expected = theirs(model, design, y)
                peer.append(seconds)
            np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-12)
            pairs = zip(np.min(own, axis=0), np.min(peer, axis=0), strict=True)
            cells = " | ".join(f"{1000 * a:.3g} ms, {b / a:.1f}×" for a, b in pairs)
            print(f"| {model} | {rows:,} × {features} | {cells} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
