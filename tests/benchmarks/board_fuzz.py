"""Open many mutated boards and formulas in the real window, and list those that raise or are slow.

python -m tests.benchmarks.board_fuzz [COUNT [FIRST_SEED]]
"""

import faulthandler
import os
import sys
import tempfile
import time
import traceback
import warnings
from collections import defaultdict
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler

from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.benchmarks.random_user import HANG_SECONDS
from tests.gui.board_fuzz import fuzz, fuzz_formulas
from tests.gui.user import User


def main(count: int = 3000, first: int = 0) -> int:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    faults, seed, slowest = defaultdict(set), first, (0.0, first)
    opened = {fuzz: 0, fuzz_formulas: 0}

    def record(kind, error, trace):
        ours = [f for f in traceback.extract_tb(trace) if "site-packages" not in f.filename]
        place = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in ours[:-7:-1])
        faults[f"{kind.__name__}: {str(error)[:200]} at {place}"].add(seed)

    def qt_said(kind, context, message):
        if "This plugin does not support" not in message:
            faults[f"Qt: {message[:80]}"].add(seed)

    def warned(message, category, filename, line, *_):
        faults[f"{category.__name__}: {message} at {Path(filename).name}:{line}"].add(seed)

    sys.excepthook, warnings.showwarning = record, warned
    warnings.simplefilter("always")
    qInstallMessageHandler(qt_said)
    with tempfile.TemporaryDirectory() as folder:
        user = User(MainWindow(Path(folder)))
        for seed in range(first, first + count):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            start = time.perf_counter()
            try:
                kind = fuzz if seed % 5 else fuzz_formulas
                opened[kind] += kind(user, Path(folder), [seed])[0]
            except Exception:
                record(*sys.exc_info())
            slowest = max(slowest, (time.perf_counter() - start, seed))
        User.leave(user.window)
    print(f"{count} mutations: {opened[fuzz]} boards and {opened[fuzz_formulas]} formulas opened")
    print(f"the slowest took {slowest[0]:.1f} s (seed {slowest[1]})")
    for fault, seeds in faults.items():
        print(f"{fault}; {len(seeds)} seeds, such as {sorted(seeds)[:3]}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
