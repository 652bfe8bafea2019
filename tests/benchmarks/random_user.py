"""The long run of the random user: `./run bench random-user [WALKS [FIRST_SEED]]`."""

import faulthandler
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

from gui.window.app import application
from tests.gui.random_user import walk

LENGTH = 150  # actions in one walk
HANG_SECONDS = 120


def report(error):
    ours = [
        f for f in traceback.extract_tb(error.__traceback__) if "site-packages" not in f.filename
    ]
    place = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in ours[:-10:-1])
    print(f"{error!r:.700}", place, *getattr(error, "__notes__", ()), sep="\n    ", flush=True)


def main(walks=600, first_seed=0):
    application()
    start, done, failures = time.monotonic(), Counter(), 0
    for seed in range(first_seed, first_seed + walks):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            walk(seed, LENGTH, done)
        except Exception as error:
            report(error)
            failures += 1
        print(
            f"seed {seed}: {done['actions']} actions in {time.monotonic() - start:.0f} s",
            flush=True,
        )
    print(", ".join(f"{name}: {count}" for name, count in sorted(done.items())))
    print(f"{failures} of {walks} walks failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
