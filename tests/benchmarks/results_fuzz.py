"""Mark many folders of damaged results files, and list the seeds that raise.

python -m tests.benchmarks.results_fuzz [FOLDERS [FIRST_SEED]]
"""

import sys
import tempfile
from pathlib import Path

from tests.gui.lessons.results.fuzzer import FILES, fuzz, originals


def main(count: int = 5000, first: int = 0) -> int:
    sources, read, faults = originals(), 0, 0
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder:
            try:
                read += fuzz(Path(folder), seed, sources)
            except Exception as error:
                faults += 1
                print(f"seed {seed}: {error!r}")
    print(f"{count * FILES:,} files: {read:,} were marked, and {faults} folders raised")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
