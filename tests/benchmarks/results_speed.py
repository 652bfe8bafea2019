"""Open a folder of results files in the real window, against only parsing their JSON.

python -m tests.benchmarks.results_speed [FILES]
"""

import json
import os
import random
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import msgspec
from PySide6.QtCore import QEventLoop, QTimer

from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.gui.lessons.results.students import results
from tests.gui.user import User

REPEATS = 4  # of the homework's three stages


def fill(folder: Path, files: int) -> None:
    chance, replace = random.Random(0), msgspec.structs.replace
    kinds = [
        results("", ["No", "Yes"][tries % 2 :], [11, tries, 11.7][tries % 3 :], tries=tries)
        for tries in range(12)
    ]
    for number in range(files):
        stages = [stage for _ in range(REPEATS) for stage in chance.choice(kinds).stages]
        renumbered = [replace(s, number=at, id=str(at)) for at, s in enumerate(stages, start=1)]
        work = replace(kinds[0], name=f"Student {number}", stages=renumbered)
        (folder / str(number)).mkdir(parents=True)
        (folder / str(number) / "a.fitresults").write_bytes(msgspec.json.encode(work))


def main(files: int = 1000) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with tempfile.TemporaryDirectory() as temporary:
        fill(folder := Path(temporary, "class"), files)
        start = time.perf_counter()
        for path in folder.rglob("*.fitresults"):
            json.loads(path.read_bytes())
        parsing = time.perf_counter() - start
        user = User(MainWindow(Path(temporary, "home")))
        menu, loop, timer = user.window.results, QEventLoop(), QTimer(interval=1)
        menu.open(folder / "0")
        user.wait_until(lambda: not menu.marking.worker.busy)
        ticks = [(time.perf_counter(), time.thread_time())]
        timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
        menu.marking.worker.finished.connect(lambda: QTimer.singleShot(20, loop.quit))
        timer.start()
        menu.open(folder)
        loop.exec()
        assert menu.marking.view.model().rowCount() == files
        whole = ticks[-1][0] - ticks[0][0]
        wait, work = (max(b[at] - a[at] for a, b in pairwise(ticks)) for at in (0, 1))
        print(f"{files:,} files of {3 * REPEATS} stages open in {whole:.2f} s,")
        print(f"which is {whole / parsing:.1f} times as long as only reading their JSON.")
        print(
            f"Input waits {1000 * wait:.0f} ms at most ({1000 * work:.0f} ms of the window's work)."
        )
        User.leave(user.window)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
