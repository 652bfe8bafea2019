"""Fails if uv would have to compile a dependency on any system. Run it with `./run check`.

It tries the versions in uv's lock file, which are those that `uv run` installs, and needs no
network. Resolving for each system by itself would find older wheels, and hide the fault.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).resolve().parent.parent
OLDEST_MACOS = "13.0"
SYSTEMS = {
    "Windows on Intel": "x86_64-pc-windows-msvc",
    "Windows on Arm": "aarch64-pc-windows-msvc",
    f"macOS {OLDEST_MACOS} on Intel": "x86_64-apple-darwin",
    f"macOS {OLDEST_MACOS} on Arm": "aarch64-apple-darwin",
    "Linux on Intel, with glibc 2.34": "x86_64-manylinux_2_34",
    "Linux on Arm, with glibc 2.39": "aarch64-manylinux_2_39",
}


def allowed_pythons() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return list(SpecifierSet(project["requires-python"]).filter(f"3.{n}" for n in range(30)))


def uv(*arguments: str | Path) -> str:
    """Its complaint, if it fails."""
    done = subprocess.run(
        [os.environ.get("UV", "uv"), *arguments, "--quiet", "--offline"],
        cwd=ROOT,
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        capture_output=True,
        encoding="utf-8",
    )
    return (done.stderr.strip() or "uv failed") if done.returncode else ""


def faults(python: str, with_tests: bool) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        lock, groups = Path(folder, "pylock.toml"), [] if with_tests else ["--no-dev"]
        if fault := uv("export", "--frozen", "--no-emit-project", *groups, "--output-file", lock):
            return [fault]
        install = ["pip", "install", "--dry-run", "--no-build", f"--target={folder}", f"-r{lock}"]
        return [
            f"{system}, Python {python}: {fault}"
            for system, platform in SYSTEMS.items()
            if (fault := uv(*install, "--python-platform", platform, "--python-version", python))
        ]


def main() -> None:
    pythons = allowed_pythons()
    # On a clean machine uv takes the newest Python, and `uv run` adds the development tools.
    if found := [fault for each in pythons for fault in faults(each, each == pythons[-1])]:
        sys.exit("\n".join(found))
    print(f"Wheels exist for {len(SYSTEMS)} systems, on Python {pythons[0]} to {pythons[-1]}.")


if __name__ == "__main__":
    main()
