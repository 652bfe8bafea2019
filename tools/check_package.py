"""Gives a built Fitboard its main jobs: reading, fitting, exporting, and opening the window.

Usage: check_package.py PROGRAM [WINDOWED_PROGRAM]
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ORDINARY = ROOT / "tests" / "ordinary"
TABLE = ROOT / "resources" / "datasets" / "challenger.csv"
CASES = ("survey_headers", "hidden_column", "spss", "stata", "arff")  # one for each reader
FIGURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "gif": b"GIF8"}
OPEN_SECONDS = 15


def require(holds: bool, what: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {what}", flush=True)
    if not holds:
        sys.exit(1)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    if done.returncode or "Traceback" in done.stderr:
        sys.exit(f"{command} ended with code {done.returncode}:\n{done.stderr}")
    return done.stdout


def check_fits(program: str, folder: Path) -> None:
    cases = json.loads((ORDINARY / "expected.json").read_text("utf-8"))
    large = folder / "large.csv"  # which pandas reads
    large.write_text("x,y\n" + "".join(f"{i / 8},{3 + i / 4}\n" for i in range(100_000)), "utf-8")
    fits: list[tuple[Path, list[str], list[float]]] = [
        (ORDINARY / case["file"], case["args"], case["expect"]["coefficients"])
        for case in (cases[name] for name in CASES)
    ]
    fits.append((large, [], [3, 2]))
    for file, options, expected in fits:
        fit = json.loads(run(program, "fit", file, *options, "--json"))
        pairs = zip([fit["intercept"], *fit["coefficients"]], expected, strict=True)
        require(all(math.isclose(a, b, rel_tol=1e-7) for a, b in pairs), f"the fit of {file.name}")
    require("R²" in run(program, "fit", large), "R² in piped output")


def check_exports(program: str, folder: Path) -> None:
    for suffix, start in FIGURES.items():
        figure = folder / f"figure.{suffix}"
        run(program, "export", TABLE, "--view", "data", "--view", "working", "-o", figure)
        require(figure.read_bytes().startswith(start), f"exporting {figure.name}")


def check_window(program: str) -> None:
    with subprocess.Popen([program, TABLE], stderr=subprocess.PIPE) as window:
        try:
            said, stayed = window.communicate(timeout=OPEN_SECONDS)[1], False
        except subprocess.TimeoutExpired:
            window.kill()
            said, stayed = window.communicate()[1], True
    sys.stderr.buffer.write(said)
    require(stayed and b"Traceback" not in said, f"the window of {Path(program).name} stays open")


def main(programs: list[str]) -> None:
    if not programs:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        check_fits(programs[0], Path(folder))
        check_exports(programs[-1], Path(folder))
    for program in programs:
        check_window(program)


if __name__ == "__main__":
    main(sys.argv[1:])
