"""The list of recent files, which every window shares. Losing it is no harm."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from engine.errors import InputError
from gui.board.formats.atomic import replacing

MOST = 10


class Recent:
    def __init__(self, home: Path) -> None:
        self._file = home / "recent.json"

    @property
    def paths(self) -> list[Path]:
        """The newest first."""
        try:
            names = msgspec.convert(json.loads(self._file.read_bytes()), list[str])
        except (OSError, ValueError, RecursionError):
            return []
        return [Path(name) for name in names[:MOST] if "\0" not in name]

    def add(self, path: Path) -> None:
        path = path.absolute()
        self.store([path, *(other for other in self.paths if other != path)])

    def store(self, paths: list[Path]) -> None:
        with suppress(OSError, InputError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._file) as draft:
                draft.write_text(json.dumps([str(path) for path in paths[:MOST]]), "ascii")
