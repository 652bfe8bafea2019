"""Open many mutated boards in the real window, and list those that raise or are slow.

python -m tests.benchmarks.board_fuzz [COUNT [FIRST_SEED]]
"""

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
from tests.gui.board_fuzz import fuzz
from tests.gui.user import User


def main(count: int = 3000, first: int = 0) -> int:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    faults, seed, opened, slowest = defaultdict(set), first, 0, (0.0, first)

    def record(kind, error, trace):
        ours = [f for f in traceback.extract_tb(trace) if "site-packages" not in f.filename]
        place = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in ours[:-4:-1])
        faults[f"{kind.__name__}: {str(error)[:80]} at {place}"].add(seed)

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
            start = time.perf_counter()
            try:
                opened += fuzz(user, Path(folder), [seed])[0]
            except Exception:
                record(*sys.exc_info())
            slowest = max(slowest, (time.perf_counter() - start, seed))
        User.leave(user.window)
    print(
        f"{count} boards, {opened} opened; the slowest took {slowest[0]:.1f} s (seed {slowest[1]})"
    )
    for fault, seeds in faults.items():
        print(f"{fault}; {len(seeds)} seeds, such as {sorted(seeds)[:3]}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
