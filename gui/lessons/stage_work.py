"""The edits made on a lesson's stages, which last until Reset or until the window closes."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from engine.data.differences import same_points
from gui.board.board import Board
from gui.files.autosave import Autosave
from gui.files.unsaved import has_own_points
from gui.session.history import History


class StageWork(QObject):
    """One stage's board, with its undo history and its own autosave."""

    def __init__(self, name: str, start: Board, home: Path | None, parent: QObject | None) -> None:
        """Without a `home` the edits are not worth keeping, as in a preview."""
        super().__init__(parent)
        self.name, self.start, self.history = name, start, History(start)
        self.is_shown = False  # Show me was used since the last Reset
        self._kept = start
        self._autosave = Autosave(lambda: (self.as_own_board, None), home, self) if home else None

    @property
    def as_own_board(self) -> Board:
        return replace(self.history.board, title=self.name).outside_lesson

    @property
    def is_unsaved(self) -> bool:
        board = self.history.board
        return has_own_points(board, self._kept) and has_own_points(board, self.start)

    def follow(self) -> None:
        if self._autosave:
            self._autosave.keep(None) if self.is_unsaved else self._autosave.drop()

    def mark_kept(self) -> None:
        """The present points are in a file, or have done their job."""
        self._kept = self.history.board
        self.follow()

    def begin_from(self, start: Board) -> None:
        """The lesson was read again. If that changed the stage, Undo brings the edits back."""
        is_same = same_points(start.table, self.start.table)
        if not (is_same and replace(start, table=self.start.table) == self.start):
            self.start, self.is_shown = start, False
            self.history.push(start, "Read the lesson again")
