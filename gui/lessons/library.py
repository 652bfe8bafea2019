"""The lessons that ship with Fitboard, and how far the user has got with any lesson."""

import contextlib
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

import resources
from engine.errors import InputError
from gui.board.formats.atomic import replacing
from gui.board.lessons.record import Record


@dataclass(frozen=True)
class Listing:
    path: Path
    title: str

    @property
    def is_lecture(self) -> bool:
        return self.path.stem.startswith("lecture")

    @property
    def name(self) -> str:
        """Such as "Lesson 2", from a title that begins "2. "."""
        number = self.title.partition(".")[0]
        return f"Lesson {number}" if number.isdigit() else "Next lesson"


@cache
def built_in() -> tuple[Listing, ...]:
    """In the order of their files' names. Start-up waits for this, so it reads only the titles."""

    def listing(path: Path) -> Listing:
        heading = path.read_text(encoding="utf-8").partition("[[stage]]")[0]
        return Listing(path, tomllib.loads(heading)["title"])

    return tuple(map(listing, sorted(resources.path("lessons").glob("*.toml"))))


def following(path: Path) -> Listing | None:
    """The built-in lesson after this one."""
    lessons = (each for each in built_in() if not each.is_lecture)
    return next((after for each, after in pairwise(lessons) if each.path == path), None)


class Progress:
    """A missing, damaged or unwritable file never gets in a lesson's way."""

    def __init__(self, home: Path) -> None:
        self._file = home / "lessons.json"
        self._records = self._load()

    def of(self, lesson: Path, student: str = "") -> Record:
        """In a personal lesson each student has a record, under the `name_key` of their name."""
        return self._records.get(_key(lesson, student), Record())

    def keep(self, lesson: Path, record: Record, student: str = "") -> None:
        # Another window may have written since this one started.
        self._records = {**self._records, **self._load(), _key(lesson, student): record}
        with contextlib.suppress(OSError, InputError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._file) as draft:
                draft.write_bytes(msgspec.json.encode(self._records))

    def next_up(self) -> Listing | None:
        """The first built-in lesson whose end has not been reached."""
        lessons = (each for each in built_in() if not each.is_lecture)
        records = ((each, self.of(each.path)) for each in lessons)
        return next((each for each, r in records if not (r.finished or r.reached_end)), None)

    def _load(self) -> dict[str, Record]:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=dict[str, Record])
        except (OSError, ValueError, RecursionError):
            return {}


def _key(lesson: Path, student: str) -> str:
    """A built-in lesson keeps its progress wherever Fitboard is installed."""
    is_built_in = lesson.parent == resources.path("lessons")
    key = lesson.stem if is_built_in else lesson.absolute().as_uri()
    return f"{key}#{student}" if student else key
