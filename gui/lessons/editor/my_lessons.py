"""The lessons that the user has written, and the drafts that are not yet in a file."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from engine.errors import InputError
from gui.board.formats.atomic import replacing
from gui.files.unsaved import Origin
from gui.lessons.library import Listing

MOST = 30


class MyLessons:
    """Every window shares the list. Losing it loses no lesson."""

    def __init__(self, home: Path) -> None:
        self._file = home / "my-lessons.json"

    @property
    def listings(self) -> list[Listing]:
        """The newest first. A file on a disk that is not plugged in is left out for now."""
        titles = self._titles().items()
        return [Listing(Path(name), title) for name, title in titles if os.path.lexists(name)]

    def add(self, path: Path, title: str) -> None:
        name = os.fspath(path.absolute())
        others = [each for each in self._titles().items() if each[0] != name]
        with suppress(OSError, InputError):
            _write(self._file, dict([(name, title or path.stem), *others][:MOST]))

    def _titles(self) -> dict[str, str]:
        try:
            return msgspec.convert(json.loads(self._file.read_bytes()), dict[str, str])
        except (OSError, ValueError, RecursionError):
            return {}


@dataclass(frozen=True)
class Unsaved:
    title: str
    text: str
    origin: Origin | None
    is_put_aside: bool = False  # the user chose to keep it, so it needs no notice at start-up


class DraftFile:
    """One lesson's autosave. It is locked for as long as an editor has it."""

    def __init__(self, path: Path) -> None:
        self.path, self.lock = path, QLockFile(f"{path}.lock")
        self.lock.setStaleLockTime(0)

    @classmethod
    def new(cls, home: Path) -> "DraftFile":
        return cls(home / "lesson-drafts" / f"{os.urandom(8).hex()}.json")

    def read(self) -> Unsaved | None:
        try:
            return msgspec.convert(json.loads(self.path.read_bytes()), Unsaved)
        except (OSError, ValueError, RecursionError):
            return None

    def write(self, unsaved: Unsaved) -> None:
        """Raises OSError or InputError."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.take()
        _write(self.path, asdict(unsaved))

    def take(self) -> bool:
        return self.lock.isLocked() or self.lock.tryLock(0)

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


def drafts(home: Path) -> list[tuple[DraftFile, Unsaved]]:
    """Those that no editor has open."""
    found = []
    for file in map(DraftFile, sorted((home / "lesson-drafts").glob("[0-9a-f]*.json"))):
        if file.take() and (unsaved := file.read()):
            found.append((file, unsaved))
        file.lock.unlock()
    return found


def _write(path: Path, values: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(json.dumps(values), "ascii")
