"""Which problems the student has tried, by kind, kept between runs."""

import contextlib
from pathlib import Path
from typing import Annotated

import msgspec

from engine.errors import InputError
from gui.board.formats.atomic import replacing

LAST_NUMBER = 999_999
Number = Annotated[int, msgspec.Meta(ge=1, le=LAST_NUMBER)]


class Score(msgspec.Struct, frozen=True):
    number: Number = 1  # the problem to go on with
    tried: frozenset[int] = frozenset()
    right: frozenset[int] = frozenset()  # with no wrong answer, and without the working


class _Saved(msgspec.Struct):
    kind: str = ""  # the last that was open
    scores: dict[str, Score] = {}


class Tally:
    """A missing, damaged or unwritable file never gets in the way."""

    def __init__(self, home: Path) -> None:
        self._file = home / "practice.json"
        self._saved = self._load() or _Saved()
        self._is_written = True

    @property
    def last_kind(self) -> str:
        return self._saved.kind

    def of(self, kind: str) -> Score:
        return self._saved.scores.get(kind, Score())

    def go_on_with(self, kind: str, number: int) -> None:
        self._refresh()
        self._keep(kind, msgspec.structs.replace(self.of(kind), number=number))

    def record(self, kind: str, number: int, is_right: bool) -> None:
        """Only a problem's first outcome counts."""
        self._refresh()
        old = self.of(kind)
        if number not in old.tried:
            right = old.right | {number} if is_right else old.right
            self._keep(kind, Score(old.number, old.tried | {number}, right))

    def clear(self) -> None:
        """It keeps the place in each kind, so that old problems do not come again."""
        self._refresh()
        self._saved.scores = {key: Score(old.number) for key, old in self._saved.scores.items()}
        self._write()

    def _refresh(self) -> None:
        """Another window may have written since."""
        if self._is_written:
            self._saved = self._load() or self._saved

    def _keep(self, kind: str, score: Score) -> None:
        self._saved.kind, self._saved.scores[kind] = kind, score
        self._write()

    def _write(self) -> None:
        self._is_written = False
        with contextlib.suppress(OSError, InputError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._file) as draft:
                draft.write_bytes(msgspec.json.encode(self._saved))
            self._is_written = True

    def _load(self) -> _Saved | None:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=_Saved)
        except (OSError, ValueError, RecursionError):
            return None
