"""KNN beside scikit-learn, with as many new points as old. Sizes are given as ROWSxFEATURES.

Both have one thread, as in the window, and are timed by the processor's clock.
"""

import sys
import time
from functools import partial

import numpy as np
from sklearn.neighbors import KNeighborsRegressor
from threadpoolctl import threadpool_limits

from engine.comparisons.neighbours import knn_predict

SIZES = ["500x20", "6000x2", "6000x6", "6000x10", "6000x20", "6000x100", "20000x20", "100000x2"]
KS = 5, 50


def best(work):
    times = []
    while len(times) < 5 and sum(times) < 1:
        start = time.process_time()
        found = work()
        times.append(time.process_time() - start)
    return min(times), found


def theirs(X, y, new, k):
    return KNeighborsRegressor(k).fit(X, y).predict(new)


def main(sizes):
    print("| Rows × features | k | Fitboard, ms | scikit-learn, ms | Ratio |")
    print("|--:|--:|--:|--:|--:|")
    for size in sizes:
        rows, features = map(int, size.split("x"))
        random = np.random.default_rng(rows + features)
        (X, new), y = random.normal(size=(2, rows, features)), random.normal(size=rows)
        for k in KS:
            own, found = best(partial(knn_predict, X, y, new, k))
            peer, expected = best(partial(theirs, X, y, new, k))
            np.testing.assert_allclose(found, expected, atol=1e-12)
            times = f"{1000 * own:,.1f} | {1000 * peer:,.1f} | {peer / own:.1f}×"
            print(f"| {rows:,} × {features} | {k} | {times} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:] or SIZES)
