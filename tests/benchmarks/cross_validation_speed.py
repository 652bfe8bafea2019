"""Time `engine.cross_validate` beside scikit-learn's `cross_val_score`, on the same ten folds.

scikit-learn runs each of its solvers at its default tolerance, and the fastest is the one to beat.
Pass sizes as ROWSxFEATURES to time others.
"""

import sys
import time
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.statistics.cross_validation import cross_validate
from tests.benchmarks.engine_speed import sample

SIZES = [(100, 2), (500, 10), (10_000, 2), (100_000, 20), (1_000_000, 2)]
FOLDS, RIDGE = 10, 0.01


def cases(rows):
    """A name, Fitboard's settings, and the estimators that make the same fit."""
    training = rows - rows / FOLDS
    ridge = Ridge(RIDGE * training)
    yield "linear", {}, [LinearRegression(), Ridge(0)]
    yield "linear, ridge", {"ridge": RIDGE}, [ridge]
    standardised = {"ridge": RIDGE, "standardise": True}
    yield "linear, standardised ridge", standardised, [make_pipeline(StandardScaler(), ridge)]
    for name, strength, C in (("", 0, np.inf), (", ridge", RIDGE, 1 / (2 * RIDGE * training))):
        solvers = [LogisticRegression(C=C, solver=each) for each in ("lbfgs", "newton-cholesky")]
        yield f"logistic{name}", {"model": "logistic", "ridge": strength}, solvers


def best(work):
    times = []
    while len(times) < 2 or (len(times) < 20 and sum(times) < 0.5):
        start = time.perf_counter()
        found = work()
        times.append(time.perf_counter() - start)
    return min(times), found


def main(sizes):
    print("| Model | Rows × features | Fitboard | scikit-learn | Ratio |\n|---|--:|--:|--:|--:|")
    for rows, features in sizes:
        folds = np.random.default_rng(rows).permutation(rows) % FOLDS
        for name, settings, estimators in cases(rows):
            model = settings.get("model", "linear")
            X, y = sample(model, rows, features)
            scoring = "neg_mean_squared_error" if model == "linear" else "neg_log_loss"
            score = partial(cross_val_score, X=X, y=y, cv=PredefinedSplit(folds), scoring=scoring)
            own, found = best(partial(cross_validate, X, y, folds, **settings))
            peer, expected = min((best(partial(score, e)) for e in estimators), key=lambda t: t[0])
            np.testing.assert_allclose(found.fold_losses, -expected, rtol=5e-3)
            times = f"{1000 * own:,.1f} ms | {1000 * peer:,.1f} ms | {peer / own:.1f}×"
            print(f"| {name} | {rows:,} × {features} | {times} |", flush=True)


if __name__ == "__main__":
    main([tuple(map(int, size.split("x"))) for size in sys.argv[1:]] or SIZES)
