"""Unsaved work, kept on disk. Each window has a folder, which it locks for as long as it lives."""

import json
import os
import shutil
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine.errors import InputError
from gui.board.board import Board
from gui.board.formats.atomic import replacing
from gui.board.formats.board_format import write_board
from gui.files.unsaved import Origin, same_work

INTERVAL_MS = 1_500


class Slot:
    """One autosave. If its lock can be taken, the window that wrote it is gone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.board_file, self._origin_file = folder / "board.fitboard", folder / "origin.json"
        self.lock = QLockFile(f"{folder}.lock")

    @property
    def origin(self) -> Origin | None:
        try:
            origin = msgspec.convert(json.loads(self._origin_file.read_bytes()), Origin)
        except (OSError, ValueError, RecursionError):
            return None
        return None if "\0" in origin.name else origin

    def write(self, board: Board, step: int | None, origin: Origin | None) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        # The lock comes first, or another window could take the new folder for abandoned.
        if not (self.lock.isLocked() or self.lock.tryLock(0)):
            raise OSError(f"cannot write in {self.folder.parent}")
        self.folder.mkdir(exist_ok=True)
        if origin != self.origin:
            with replacing(self._origin_file) as draft:
                draft.write_text(json.dumps(origin and asdict(origin)), "ascii")
        write_board(self.board_file, board, step)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()

    def set_aside(self) -> Path:
        """Keep a file that cannot be read, where it will not be offered again."""
        kept = self.folder.with_name(f"unreadable-{self.folder.name}.fitboard")
        with suppress(OSError):
            self.board_file.replace(kept)
            self.remove()
        return kept


def abandoned(home: Path) -> list[Slot]:
    """The autosaves whose windows are gone, now locked by the caller. The newest is first."""
    found = []
    with suppress(OSError):
        for slot in [Slot(folder) for folder in (home / "autosave").iterdir() if folder.is_dir()]:
            if not slot.lock.tryLock(0):
                continue
            if slot.board_file.exists():
                found.append((slot.board_file.stat().st_mtime, slot))
            else:
                slot.remove()
    return [slot for _, slot in sorted(found, key=lambda pair: -pair[0])]


class Autosave(QObject):
    """Writes in a thread. Its timer runs only while there is something to write or wait for."""

    failed = Signal(str)

    def __init__(
        self, work: Callable[[], tuple[Board, int | None]], home: Path, parent: QObject
    ) -> None:
        """`work` gives the board to keep, and its playhead."""
        super().__init__(parent)
        self._work, self._home, self._is_unsaved = work, home, False
        self._slot: Slot | None = None
        self._origin: Origin | None = None
        self._written: Board | None = None
        self._job: Future[None] | None = None
        self._has_warned = False
        self._writer = ThreadPoolExecutor(1)  # one thread keeps writes and removals in order
        self.timer = QTimer(self, singleShot=True, interval=INTERVAL_MS)
        self.timer.timeout.connect(self._tick)

    def keep(self, origin: Origin | None) -> None:
        """The board holds unsaved work."""
        self._origin, self._is_unsaved = origin, True
        if not self.timer.isActive() and self._is_behind():
            self.timer.start()

    def drop(self) -> None:
        """There is nothing left to lose."""
        self._is_unsaved = False
        self.timer.stop()
        if self._slot:
            self._writer.submit(self._slot.remove)
        self._slot = self._written = self._job = None

    def adopt(self, slot: Slot) -> None:
        """Go on in the slot that the board came from, so that it is never without one."""
        self.drop()
        self._slot = slot

    def finish(self) -> None:
        """Write any unsaved work now, and wait until the disk has caught up."""
        if self._is_unsaved and self._is_behind():
            self._write()
        self._writer.submit(lambda: None).result()

    def _is_behind(self) -> bool:
        return self._written is None or not same_work(self._work()[0], self._written)

    def _tick(self) -> None:
        if self._job is None or self._job.done():
            job, self._job = self._job, None
            if job:
                self._look_at(job)
            if not self._is_behind():
                return
            self._write()
        self.timer.start()

    def _write(self) -> None:
        self._slot = self._slot or Slot(self._home / "autosave" / os.urandom(8).hex())
        self._written, step = self._work()
        self._job = self._writer.submit(self._slot.write, self._written, step, self._origin)

    def _look_at(self, job: Future[None]) -> None:
        try:
            job.result()
        except (OSError, InputError) as error:
            cause = error.what if isinstance(error, InputError) else f"{error}."
            if not self._has_warned:
                self.failed.emit(f"Autosave is not working, so save your board yourself. {cause}")
            self._has_warned = True
        else:
            self._has_warned = False
