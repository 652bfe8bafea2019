"""Start-up, memory, idle CPU, opening, saving and each export."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The real entry point, stopped at its first finished paint.
START = """
import os, sys, time
import main, gui.window.start_up
gui.window.start_up.prepare()
import gui.views.data as data
paint = data.DataView.paintEvent
def painted(view, event):
    paint(view, event)
    print(time.time(), flush=True)
    os._exit(0)
data.DataView.paintEvent = painted
main.main(sys.argv[1:])
"""


def child(home, *arguments):
    places = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), home)
    places["PYTHONDONTWRITEBYTECODE"] = ""  # an installed copy has its bytecode
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | places, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def median_seconds(run, repeats=5):
    """The first run warms the caches, and is not counted."""
    return statistics.median([run() for _ in range(repeats + 1)][1:])


def start_up(home, *arguments):
    start = time.time()
    return float(child(home, "-c", START, *arguments)) - start


def command_line(home, *arguments):
    start = time.perf_counter()
    child(home, "main.py", *arguments)
    return time.perf_counter() - start


def write_table(path, rows):
    import numpy as np

    random = np.random.default_rng(rows)
    X = random.normal(size=(rows, 2)) * 3
    y = X @ [0.8, -0.5] + random.logistic(size=rows) > 0
    np.savetxt(
        path, np.c_[X, y], fmt=["%.6f", "%.6f", "%d"], delimiter=",", header="a,b,y", comments=""
    )


def resources_in_use(table):
    """In a process of its own: memory and CPU as the window is used."""
    import psutil
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from engine.data.generators import Recipe
    from gui.board import presets
    from gui.board.formats.opening import board_for
    from gui.board.request import Request
    from gui.window.app import application
    from gui.window.main_window import MainWindow
    from tests.benchmarks.window_speed import Stopwatch, run_loop
    from tests.gui.user import User

    def memory():
        return f"{psutil.Process().memory_info().rss / 2**20:.0f} MiB"

    def cpu_ms(action):
        start = time.process_time()
        action()
        return 1000 * (time.process_time() - start)

    def click():
        QTest.mouseClick(user.view().viewport(), Qt.RightButton, Qt.NoModifier, next(watch.spots()))
        run_loop(0.4)

    application()
    user = User(MainWindow(table.parent / "home"))
    watch, found = Stopwatch(user, repeats=100), {}
    watch.add()
    found["memory, 100 clicked points"] = memory()
    run_loop(6)  # the autosave
    found["CPU, idle for 5 s"] = f"{cpu_ms(lambda: run_loop(5)):.1f} ms"
    for shape in ("line", "blobs"):
        user.use(presets.from_recipe(Recipe(shape, 10_000)))
        found[f"CPU, a click at 10,000 points ({shape})"] = (
            f"{median_seconds(lambda: cpu_ms(click)):.0f} ms"
        )
    user.use(board_for(Request(table))[0])
    found["memory, after importing 1,000 rows"] = memory()
    user.use(board_for(Request(table.with_name("1000000.csv")))[0])
    found["memory, after importing 1,000,000 rows"] = memory()
    watch.add()
    found["memory, after 100 edits to those"] = memory()
    User.leave(user.window)
    print(json.dumps(found))


def in_the_engine(folder, rows):
    from engine.data.generators import Recipe
    from gui.board import presets
    from gui.board.formats.board_format import read_board, write_board
    from gui.board.formats.opening import board_for
    from gui.board.request import Request

    def seconds(action):
        def once():
            start = time.perf_counter()
            action()
            return time.perf_counter() - start

        return median_seconds(once, 3)

    board, path = presets.from_recipe(Recipe("blobs", rows)), folder / f"{rows}.fitboard"
    yield "import a CSV", seconds(lambda: board_for(Request(folder / f"{rows}.csv")))
    yield "save a board", seconds(lambda: write_board(path, board, None))
    yield "open a board", seconds(lambda: read_board(path))


def main():
    with tempfile.TemporaryDirectory() as home:
        folder, sizes = Path(home), (1000, 1_000_000)
        for rows in sizes:
            write_table(folder / f"{rows}.csv", rows)
        print("| measure | value |\n|---|---|")
        print(f"| start to a painted window | {median_seconds(lambda: start_up(home)):.2f} s |")
        small = folder / "1000.csv"
        print(
            f"| the same, on a CSV file | {median_seconds(lambda: start_up(home, small)):.2f} s |"
        )
        for name, value in json.loads(child(home, "-m", __spec__.name, small)).items():
            print(f"| {name} | {value} |", flush=True)
        timings = {}
        for rows in sizes:
            table = folder / f"{rows}.csv"
            found = [
                *in_the_engine(folder, rows),
                ("`fitboard fit`", command_line(home, "fit", table)),
            ]
            for kind in ("png", "svg", "pdf", "gif"):
                output = ("-o", folder / f"out.{kind}")
                found.append(
                    (f"`fitboard export`, {kind}", command_line(home, "export", table, *output))
                )
            for name, seconds in found:
                timings.setdefault(name, []).append(seconds)
        print("\n| seconds | 1,000 rows | 1,000,000 rows | ratio |\n|---|---|---|---|")
        for name, (few, many) in timings.items():
            print(f"| {name} | {few:.3f} | {many:.3f} | {many / few:.0f}× |")


if __name__ == "__main__":
    resources_in_use(Path(sys.argv[1])) if sys.argv[1:] else main()
