"""Kill the app while it edits and saves, then see what is left.

python -m tests.benchmarks.kills [RUNS]
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QTimer, qInstallMessageHandler

from engine.data.generators import Recipe
from engine.errors import InputError
from gui.board import edits, presets
from gui.board.formats.board_format import read_board, write_board
from gui.files.autosave import abandoned
from gui.window.app import application
from gui.window.main_window import MainWindow

ROOT = Path(__file__).parents[2]
AT_ONCE = 4
EDIT_MS = 150
SIZES = (40, 5_000, 50_000)


@dataclass(frozen=True)
class Outcome:
    damaged: int
    lost_seconds: float  # since the oldest edit that is on no disk
    mid_write: bool
    from_autosave: bool


def victim(folder: Path, seed: int) -> None:
    """Add points for ever, printing the time of each. Odd seeds also save after every one."""
    app, file = application(), folder / "board.fitboard"
    write_board(file, presets.from_recipe(Recipe("line", SIZES[seed % len(SIZES)])), None)
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform chatters
    window = MainWindow(folder / "home")
    window.documents.open(file)
    window.show()

    def edit() -> None:
        board = edits.added(window.session.board, random.uniform(-9, 9), random.uniform(-5, 5), 0)
        window.session.apply(board, "Add a point")
        print(len(board.table), time.time(), flush=True)
        if seed % 2:
            window.commands["save"].trigger()

    timer = QTimer(interval=EDIT_MS)
    timer.timeout.connect(edit)
    timer.start()
    app.exec()


def kill_one(seed: int, root: Path, longest: float) -> Outcome:
    folder = root / str(seed)
    folder.mkdir()
    command = [sys.executable, "-m", "tests.benchmarks.kills", "victim", str(folder), str(seed)]
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as app:
        first = app.stdout.readline()
        assert first, "the app did not start"
        delay = random.Random(seed).uniform(0.1, 1) * longest
        time.sleep(delay / 5 if seed % 2 else delay)
        # Chance alone would seldom land in a write, so half of the kills wait for one.
        deadline = time.monotonic() + 2
        while seed % 4 > 1 and not _is_writing(folder) and time.monotonic() < deadline:
            time.sleep(0.001)
        app.kill()
        killed = time.time()
        log = [line.split() for line in (first, *app.stdout) if line.endswith(b"\n")]
    mid_write, slots = _is_writing(folder), abandoned(folder / "home")
    files = [folder / "board.fitboard", *(slot.board_file for slot in slots)]
    sizes = [_rows(file) for file in files]
    lost = [float(when) for rows, when in log if int(rows) > max(sizes)]
    for slot in slots:
        slot.lock.unlock()
    return Outcome(sizes.count(-1), killed - min(lost, default=killed), mid_write, bool(slots))


def _is_writing(folder: Path) -> bool:
    return any(
        name.startswith(".fitboard-") and name.endswith(".fitboard")
        for _, _, names in os.walk(folder)
        for name in names
    )


def _rows(file: Path) -> int:
    try:
        return len(read_board(file)[0].table)
    except InputError:
        return -1


def run(seeds: range, root: Path, longest: float = 7) -> list[Outcome]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(lambda seed: kill_one(seed, root, longest), seeds))


def main(runs: int = 100) -> None:
    with tempfile.TemporaryDirectory() as root:
        outcomes = run(range(runs), Path(root))
    lost = [outcome.lost_seconds for outcome in outcomes]
    print(f"kills: {runs}, of which in mid-write: {sum(o.mid_write for o in outcomes)}")
    print(f"autosaves offered back: {sum(o.from_autosave for o in outcomes)}")
    print(f"damaged files: {sum(o.damaged for o in outcomes)}")
    print(f"work lost: median {statistics.median(lost):.2f} s, worst {max(lost):.2f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["victim"]:
        victim(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        main(*map(int, sys.argv[1:]))
