"""A cross-validated lasso path, beside scikit-learn's LassoCV. Sizes are given as ROWSxFEATURES."""

import sys
import time

import numpy as np
from sklearn.linear_model import LassoCV
from sklearn.model_selection import PredefinedSplit

import engine

SIZES = ["500x10", "100000x20", "60x3", "5000x15", "2000x60", "300000x5"]
STRENGTHS, FOLDS = 100, 10


def data(rows, features):
    """The features are correlated, and every other one has no effect."""
    random = np.random.default_rng(rows + features)
    X = random.normal(size=(rows, features)) + 0.5 * random.normal(size=(rows, 1))
    weights = random.normal(size=features) * (np.arange(features) % 2 == 0)
    return X, X @ weights + random.normal(size=rows), random.permutation(rows) % FOLDS


def timed(work, *arguments, **keywords):
    start = time.perf_counter()
    result = work(*arguments, **keywords)
    return time.perf_counter() - start, result


def main(sizes):
    print(f"{STRENGTHS} strengths × {FOLDS} folds\n")
    print("| Rows × features | Fitboard | LassoCV | Ratio |")
    print("|--:|--:|--:|--:|")
    for size in sizes:
        rows, features = map(int, size.split("x"))
        X, y, folds = data(rows, features)
        top = engine.penalty_path(X, y).strengths[0]
        strengths, own, other = np.geomspace(top, top / 1000, STRENGTHS), [], []
        peer = LassoCV(alphas=strengths / 2, cv=PredefinedSplit(folds))
        for _ in range(max(3, min(15, 10_000_000 // X.size))):
            seconds, path = timed(engine.penalty_path, X, y, "lasso", strengths, folds)
            own.append(seconds)
            other.append(timed(peer.fit, X, y)[0])
        # LassoCV stops at its default tolerance, short of the optimum.
        np.testing.assert_allclose(path.fold_losses, peer.mse_path_, rtol=0.05)
        ours, theirs = 1000 * min(own), 1000 * min(other)
        cells = f"{ours:.3g} ms | {theirs:.3g} ms | {theirs / ours:.1f}×"
        print(f"| {rows:,} × {features} | {cells} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
