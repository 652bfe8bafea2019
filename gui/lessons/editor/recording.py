"""Recording a task's answer, while the author does the task."""

from typing import Any

from PySide6.QtCore import QObject, QTimer

from engine.errors import InputError
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.lessons.writing.differences import answer_keys
from gui.lessons.playing import REST_MS
from gui.session.history import History
from gui.session.session import Session


class Recording(QObject):
    def __init__(self, session: Session, start: Board, step: int | None) -> None:
        super().__init__(session)
        self.session, self.start, self.step = session, start, step
        self.history = History(start)
        self.pointer: tuple[float, float] | None = None  # where the probe last rested
        self._has_played = False
        self._moving: tuple[float, float] | None = None
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._note_pointer)
        session.interacted.connect(self._follow)

    def answer(self, start: Board, end: Board) -> dict[str, Any]:
        """The keys of `answer`, between boards as the file stores them. Raises InputError."""
        playback = self.session.playback
        keys = answer_keys(start, end)
        if playback.playing or (self._has_played and playback.bookmark is None):
            keys["step"] = "play"
        elif playback.bookmark != self.step:
            keys["step"] = "last" if playback.bookmark is None else playback.bookmark
        if self.pointer and end.shows(Shown.PROBE):
            keys["pointer"] = [*map(float, self.pointer)]
        if not keys:
            raise InputError("Nothing has changed yet.", "Do the task on the board, or cancel.")
        return keys

    def _follow(self) -> None:
        self._has_played |= self.session.playback.playing
        if self.session.interaction.pointer != self._moving:
            self._moving = self.session.interaction.pointer
            self._rest.start()

    def _note_pointer(self) -> None:
        self.pointer = self._moving or self.pointer
