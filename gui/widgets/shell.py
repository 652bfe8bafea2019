"""What the parts of the program may know of the window that holds them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMainWindow

from gui.board.board import Board
from gui.board.presets import started_in_window
from gui.session.session import Session
from gui.widgets.commands import Commands
from gui.widgets.theme import Theme


class Shell(QMainWindow):
    def __init__(self, home: Path, board: Board | None) -> None:
        """`home` is the folder for preferences, progress and autosaves."""
        super().__init__()
        self.home, self.theme = home, Theme()
        self.session = Session(board or started_in_window(Board()), self)
        self.commands = Commands(self, self.session)
        self.close_guards: list[Callable[[], bool]] = []  # each may refuse to let the window close
