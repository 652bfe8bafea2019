"""Gathers the licences of everything that the packaged folder bundles."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from ziafont.font import Font

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|copyright|sboms/", re.IGNORECASE)
ROOT = Path(__file__).resolve().parent.parent
DEBIAN_TEXTS = Path("/usr/share/common-licenses")


def write_licences(folder: Path, bundled: Sequence[Path]) -> None:
    """Every distribution in this environment is bundled, or has built the folder."""
    index = ["Fitboard bundles this software. Licence texts are in the folders beside this file.\n"]
    for name, terms, files in (*_python(), *_distributions(), *_system_libraries(bundled)):
        index.append(f"{name}: {terms}")
        for number, file in enumerate(files):
            target = folder / name / file.name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(
                file, target.with_name(f"{number}-{file.name}") if target.exists() else target
            )
    for font in (file for file in bundled if file.suffix == ".ttf"):
        names = Font(font).info.names  # a font carries its own licence
        (folder / f"{font.stem}.txt").write_text(f"{names.copyright}\n\n{names.license}\n", "utf-8")
    shutil.copy(ROOT / "resources" / "datasets" / "CREDITS.md", folder / "data-sets.md")
    shutil.copy(Path(__file__).with_name("NOTICES.md"), folder)
    # The system's notices, and Qt's, refer to these.
    texts = DEBIAN_TEXTS if DEBIAN_TEXTS.is_dir() else Path(__file__).with_name("licence_texts")
    shutil.copytree(texts, folder / DEBIAN_TEXTS.name)
    (folder / "README.txt").write_text("\n".join(index) + "\n", encoding="utf-8")


def _python() -> Iterator[tuple[str, str, list[Path]]]:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    yield "Python", "PSF-2.0", [file for place in places for file in place.glob("LICENSE*")]


def _distributions() -> Iterator[tuple[str, str, list[Path]]]:
    for each in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        if each.name != "fitboard":
            fields = each.metadata
            stated = fields.get_all("License-Expression") or fields.get_all("License") or [""]
            files = [
                Path(file.locate())
                for file in each.files or ()
                if LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi")
            ]
            terms = stated[0] if 0 < len(stated[0]) < 100 else "see its folder"
            yield f"{each.name}-{each.version}", terms, files


def _system_libraries(bundled: Sequence[Path]) -> Iterator[tuple[str, str, list[Path]]]:
    """On Debian and Ubuntu, PyInstaller also takes libraries from the system."""
    names = [f"*/{path.name}" for path in bundled if path.parts[1:2] in (("lib",), ("usr",))]
    if names and shutil.which("dpkg-query"):
        found = subprocess.run(["dpkg-query", "-S", *names], capture_output=True, text=True)
        for package in sorted({line.split(":")[0] for line in found.stdout.splitlines()}):
            yield package, "see its folder", list(Path("/usr/share/doc", package).glob("copyright"))
