"""Finding and reading the results files in a folder and its subfolders."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError
from engine.types import Monitor
from gui.board.results.format import (
    HEAD_BYTES,
    MAX_BYTES,
    SUFFIX,
    Results,
    begins_as_results,
    one_line,
    parse_results,
)

MAX_FILES = 50_000
_SYSTEM_FILES = ("._", ".DS_Store", ".fitboard-", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True, eq=False)
class Submission:
    file: str  # its path inside the folder, with / between the parts
    results: Results


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str
    is_problem: bool = True  # it may hold a student's work; otherwise it is some other file


@dataclass(frozen=True)
class Contents:
    submissions: tuple[Submission, ...]
    skipped: tuple[Skipped, ...]  # problems first


def read_folder(folder: Path, monitor: Monitor) -> Contents:
    """`folder` may also be a single file. Raises InputError only if it cannot be read at all."""
    is_file = os.path.isfile(folder)  # noqa: PTH113 - Path's raises on a name that is too long
    paths, skipped = ([folder], []) if is_file else _list_files(folder, monitor)
    submissions = []
    for done, path in enumerate(paths):
        monitor(done / len(paths))
        name = _name(path, folder.parent if is_file else folder)
        try:
            if results := _read(path):
                submissions.append(Submission(name, results))
            else:
                skipped.append(Skipped(name, "It is not a results file.", is_problem=False))
        except InputError as error:
            skipped.append(Skipped(name, str(error)))
        except OSError as error:
            skipped.append(Skipped(name, _unreadable(error)))
    return Contents(tuple(submissions), tuple(sorted(skipped, key=lambda s: not s.is_problem)))


def _list_files(folder: Path, monitor: Monitor) -> tuple[list[Path], list[Skipped]]:
    """Hidden folders are passed over. So are links to folders, which may lead in a circle."""
    paths: list[Path] = []
    skipped, waiting = [], [folder]
    while waiting:
        monitor(0.0)
        here = waiting.pop()
        try:
            with os.scandir(here) as entries:
                for entry in entries:
                    if not entry.is_dir(follow_symlinks=False):
                        paths += [here / entry.name] * (not entry.name.startswith(_SYSTEM_FILES))
                    elif not entry.name.startswith("."):
                        waiting.append(here / entry.name)
        except OSError as error:
            if here == folder:
                raise InputError(
                    f"Cannot open {one_line(str(folder))}: {_cause(error)}.",
                    "Choose the folder that holds the students' results files.",
                ) from error
            skipped.append(Skipped(_name(here, folder), _unreadable(error)))
        if len(paths) > MAX_FILES:
            raise InputError(
                f"There are more than {MAX_FILES:,} files in {one_line(str(folder))}.",
                "Choose the folder that holds only the students' files.",
            )
    return sorted(paths, key=str), skipped


def _read(path: Path) -> Results | None:
    """None for a file of another kind. Platforms rename files, so it goes by their contents."""
    is_named_so = SUFFIX in path.name.lower()
    if not (path.is_file() or (is_named_so and not path.exists())):  # a pipe would never end
        return None
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if head.startswith(b"PK") and _holds_results(path):
            raise InputError("It is a zip archive with results in it.", "Unpack it first.")
        if is_named_so or begins_as_results(head):
            return parse_results(head + file.read(min(path.stat().st_size, MAX_BYTES)))
    return None


def _holds_results(archive: Path) -> bool:
    try:
        with zipfile.ZipFile(archive) as opened:
            return any(SUFFIX in name.lower() for name in opened.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def _name(path: Path, folder: Path) -> str:
    return one_line(path.relative_to(folder).as_posix())


def _unreadable(error: OSError) -> str:
    return f"It cannot be read: {_cause(error)}."


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
