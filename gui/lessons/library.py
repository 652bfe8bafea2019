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
from gui.board.lessons.personal import name_key
from gui.board.lessons.record import Record

_BY_STUDENT = "progress"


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

    def __init__(self, home: Path, name: str = "") -> None:
        self._home, self._name = home, name
        self._records = self._load()

    def change_name(self, name: str, is_same_student: bool) -> None:
        """Another student has their own progress, and the last one's waits for their name."""
        if self._name and name_key(name) != name_key(self._name):
            with contextlib.suppress(OSError):
                is_renamed = is_same_student and not self._own_file(name).exists()
                owner = self._own_file(name if is_renamed else self._name)
                owner.parent.mkdir(exist_ok=True)
                self._file.replace(owner)
        self._name = name
        self._records = self._load()

    @property
    def _file(self) -> Path:
        """A student has a file of their own once a name has been changed."""
        is_shared = (self._home / _BY_STUDENT).is_dir()
        if is_shared and (own := self._own_file(self._name)).exists():
            return own
        return self._home / "lessons.json"

    def _own_file(self, name: str) -> Path:
        import hashlib  # it loads OpenSSL, which start-up need not wait for

        digest = hashlib.sha256(name_key(name).encode()).hexdigest()
        return self._home / _BY_STUDENT / f"{digest[:16]}.json"

    def of(self, lesson: Path, student: str = "") -> Record:
        """In a personal lesson each student has a record, under the `name_key` of their name."""
        key = _key(lesson, student)
        if key in self._records:
            return self._records[key]
        moved = (old for old in reversed(self._records) if _was_moved(old, key))
        return next((self._records[old] for old in moved), Record())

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


def _was_moved(old: str, new: str) -> bool:
    """Whether two keys are for files of one name and one student, and the old file has gone."""
    if not old.startswith("file:") or old.rpartition("/")[2] != new.rpartition("/")[2]:
        return False
    from urllib.request import url2pathname  # slow to import

    with contextlib.suppress(OSError):
        return not Path(url2pathname(old.removeprefix("file:").partition("#")[0])).exists()
    return False


def _key(lesson: Path, student: str) -> str:
    """A built-in lesson keeps its progress wherever Fitboard is installed."""
    is_built_in = lesson.parent == resources.path("lessons")
    key = lesson.stem if is_built_in else lesson.absolute().as_uri()
    return f"{key}#{student}" if student else key
