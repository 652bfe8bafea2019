"""Time the table reader against pandas.read_csv on files of a million rows.

Run with: python -m tests.benchmarks.reading_speed
"""

import tempfile
import threading
import time
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from engine.data.reading import choose, read_file

ROWS = 1_000_000
REPEATS = 7


def tables():
    random = np.random.default_rng(0)
    x, z, noise = random.normal(size=(3, ROWS))
    y = 2 * x + noise
    wide = {f"x{i}": random.normal(size=ROWS).round(4) for i in range(10)}
    minutes = np.datetime64("2024-01-01T00:00:00") + np.arange(ROWS).astype("timedelta64[m]")
    yield "2 columns, 17 digits", {"x": x, "y": y}
    yield "2 columns, 4 places", {"x": x.round(4), "y": y.round(4)}
    yield "3 columns, 0/1 target", {"x": x.round(6), "z": z.round(6), "y": (y > 0).astype(int)}
    yield "2 columns, yes/no target", {"x": x.round(6), "y": np.where(y > 0, "yes", "no")}
    yield "11 columns, 4 places", {**wide, "y": y.round(4)}
    yield "distinct times as x", {"time": minutes, "y": y.round(4)}


def grouped_tables():
    """With the options that write each file, and those that pandas needs to read it."""
    random = np.random.default_rng(0)
    amounts, y = random.lognormal(9, 2, ROWS), random.normal(size=ROWS).round(4)
    american = [f"{amount:,.2f}" for amount in amounts]
    whole = [f"{amount:,.0f}" for amount in amounts]
    german = [text.translate(str.maketrans(",.", ".,")) for text in american]
    european = {"sep": ";", "decimal": ","}
    yield "1,234.56 as x", {"x": american, "y": y}, {}, {"thousands": ","}
    yield "1,234.56 and 1,234", {"x": american, "y": whole}, {}, {"thousands": ","}
    yield "1.234,56 as x", {"x": german, "y": y}, european, {**european, "thousands": "."}


def load(path):
    return choose(read_file(path))


def best_times(*calls):
    """Taking turns, so that other load on the machine falls on each alike."""
    times = np.empty((REPEATS, len(calls)))
    for repeat in range(REPEATS):
        for index, call in enumerate(calls):
            start = time.perf_counter()
            call()
            times[repeat, index] = time.perf_counter() - start
    return times.min(axis=0)


def longest_stall(call):
    """How long another thread, such as the window's, is kept waiting."""
    worker = threading.Thread(target=call)
    ticks = [time.perf_counter()]
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        ticks.append(time.perf_counter())
    return np.diff(ticks).max()


def main():
    print(f"{ROWS:,} rows, pandas {pd.__version__}, best of {REPEATS}")
    print(f"{'file':26} {'Fitboard':>9} {'pandas':>9} {'ratio':>6} {'longest stall':>14}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        plain = ((name, columns, {}, {}) for name, columns in tables())
        for name, columns, written, read in chain(plain, grouped_tables()):
            pd.DataFrame(columns).to_csv(path, index=False, **written)
            ours, theirs = best_times(partial(load, path), partial(pd.read_csv, path, **read))
            stall = longest_stall(partial(load, path))
            print(
                f"{name:26} {ours * 1e3:6.0f} ms {theirs * 1e3:6.0f} ms {ours / theirs:6.2f} "
                f"{stall * 1e3:11.0f} ms"
            )


if __name__ == "__main__":
    main()
