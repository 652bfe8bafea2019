"""The bootstrap beside a loop over statsmodels, and a drag with the samples' fits on show."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from PySide6.QtCore import QPoint
from scipy.special import expit

import engine
from engine.data.generators import Recipe
from gui.board import presets
from gui.board.samples import with_options
from gui.session.sampling import Sampling
from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.benchmarks.window_speed import FRAME_MS, Stopwatch
from tests.gui.user import User

LOOP_CELLS = 3_000_000  # a longer loop is timed over fewer samples, and scaled up
DRAGS = ("line", 1), ("curve", 3), ("sigmoid", 1), ("blobs", 1), ("blobs", 2)
SHOWN = {"fits, histogram": {"histogram"}, "and intervals": {"histogram", "intervals"}}


def data(model, rows, features):
    random = np.random.default_rng(rows + features)
    X = random.normal(5, 2, (rows, features))
    score = (X - 5).sum(axis=1) / 2 / features**0.5
    if model == "linear":
        return X, score + random.normal(size=rows)
    return X, (random.random(rows) < expit(score)).astype(float)


def peer(model, design, y):
    return (
        sm.OLS(y, design).fit() if model == "linear" else sm.Logit(y, design).fit(disp=0)
    ).params


def best(repeats, work):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def refits(model, rows, features, samples):
    X, y = data(model, rows, features)
    design, random = np.column_stack([X, np.ones(rows)]), np.random.default_rng(0)
    result = engine.bootstrap(X, y, samples, model=model)
    for at in np.flatnonzero(result.fits.found)[:5]:
        drawn = result.rows(at)
        expected = peer(model, design[drawn], y[drawn])
        np.testing.assert_allclose(result.parameters[at], expected, atol=1e-7)
    looped = max(1, min(samples, LOOP_CELLS // design.size))

    def loop():
        for _ in range(looped):
            drawn = random.integers(rows, size=rows)
            peer(model, design[drawn], y[drawn])

    repeats = 15 if design.size * samples < 10**7 else 2
    own = best(repeats, lambda: engine.bootstrap(X, y, samples, model=model))
    other = best(3, loop) * samples / looped
    return f"{own:.3g} ms, {other / own:.0f}×"


def drags(points, fits):
    app = application()
    with tempfile.TemporaryDirectory() as home:
        window = MainWindow(Path(home))
        window.resize(1280, 720)
        window.appearance.update()
        user = User(window)
        watch = Stopwatch(user, repeats=40)
        print(f"\nDragging one of {points:,} points with {fits:,} fits ({app.platformName()}).\n")
        print("| Data | Shown | median / worst | median ÷ frame | fits in the same frame |")
        print("|---|---|--:|--:|--:|")
        for shape, degree in DRAGS:
            for name, views in SHOWN.items():
                board = presets.from_recipe(Recipe(shape, points, seed=3)).with_degree(degree)
                board = board.with_display(shown=frozenset({"sample-fits", *views}))
                times, share = drag(user, watch, with_options(board, count=fits))
                median = statistics.median(times)
                cells = f"{median:.1f} / {max(times):.0f} ms", f"{median / FRAME_MS:.2f}"
                print(f"| {shape}, degree {degree} | {name} | {' | '.join(cells)} | {share:.0%} |")
        User.leave(window)


def drag(user, watch, board):
    """Each move's time, and the share of moves whose fits were ready when it was painted."""
    session, current = user.session, []
    session.open(board)
    session.settle()
    user.settle()
    sampling, marks = Sampling.of(session), user.frame.points.drawn
    leftmost = marks.x.argmin()

    def note():
        current.append(not sampling.is_stale)

    session.changed.connect(note)
    start = user.spot(marks.x[leftmost], marks.y[leftmost])
    times = watch.stroke(user.view().viewport(), start, QPoint(3, -1))
    session.changed.disconnect(note)
    return times, statistics.mean(current)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--features", type=int, nargs="+", default=[1, 3, 10])
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--points", type=int, default=100, help="for the drag")
    parser.add_argument("--fits", type=int, default=200, help="for the drag")
    parser.add_argument("--only", choices=["refits", "drag"])
    arguments = parser.parse_args()
    if arguments.only != "drag":
        print(f"{arguments.samples:,} bootstrap refits, and a loop over statsmodels ÷ that.\n")
        print("| Model | Features | " + " | ".join(f"{n:,} rows" for n in arguments.rows) + " |")
        print("|---|--:|" + "--:|" * len(arguments.rows))
        for model in ("linear", "logistic"):
            for features in arguments.features:
                cells = [refits(model, n, features, arguments.samples) for n in arguments.rows]
                print(f"| {model} | {features} | {' | '.join(cells)} |", flush=True)
    if arguments.only != "refits":
        drags(arguments.points, arguments.fits)


if __name__ == "__main__":
    main()
