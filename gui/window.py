"""The main window: it holds the session, the commands and the workspace, and joins them up."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QIcon, QMoveEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

import resources
from gui.appearance import USUAL_SIZE, Appearance
from gui.board_commands import board_commands
from gui.commands import Commands
from gui.feature import Memo
from gui.files.documents import Documents
from gui.files.export.menu import Exports
from gui.guard import guarded
from gui.lessons.player import Lessons
from gui.panels.drawer import tab_commands
from gui.state.board import Board
from gui.state.session import Session
from gui.style import dress
from gui.theme import Theme
from gui.widgets import finish_typing
from gui.window_commands import window_commands
from gui.workspace import Workspace


@guarded
class MainWindow(QMainWindow):
    workspace: Workspace

    def __init__(self, home: Path, board: Board | None = None, restore: bool = False) -> None:
        """`home` is the folder for preferences, progress and autosaves.

        With `restore` it takes the size and place of last time, or a size that suits the screen.
        """
        super().__init__()
        self.setWindowTitle("Fitboard")
        self.home, self.theme, self.memo = home, Theme(), Memo()
        self.session = Session(board, self)
        self.commands = Commands(self, self.session)
        self.guide: Callable[[Theme], QWidget] | None = None  # makes a lesson's panel
        self.close_guards: list[Callable[[], bool]] = []  # each may refuse to let the window close
        self.setWindowIcon(QIcon(str(resources.path("icons", "fitboard.svg"))))
        self.commands.add(board_commands(self.session))
        self.commands.add(tab_commands(self.session))
        self.appearance = Appearance(self)
        self.commands.add(window_commands(self))
        self.documents = Documents(self)
        self.exports = Exports(self)
        self.lessons = Lessons(self)
        self.session.changed.connect(self._sync_commands)
        self.session.attended.connect(self._sync_commands)
        self.setMinimumSize(700, 425)
        self.resize(*USUAL_SIZE)
        if restore:
            self.appearance.restore_size()
        self.theme = self.appearance.theme()
        self.rebuild()

    def rebuild(self) -> None:
        """Lay the window out afresh, for a new theme or a new guide."""
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        dress(self, self.theme)
        if corner := self.menuBar().cornerWidget():
            corner.adjustSize()
            self.menuBar().setCornerWidget(corner)  # or the bar keeps the size for the old type
        self.commands.dress(self.theme)
        self.commands.sync()
        self.workspace = Workspace(self)
        self.setCentralWidget(self.workspace)
        self.workspace.show()
        self.workspace.deck.visible()[0].setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.after_resize.start()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.appearance.after_resize.start()  # perhaps to a screen of another density

    def focusNextPrevChild(self, forwards: bool) -> bool:
        focused = self.focusWidget()
        if focused is not None and not (focused.isVisible() and focused.isEnabled()):
            # Qt would pass the focus of a vanishing widget to a button, and Space with it.
            views = [view for view in self.workspace.deck.visible() if view.isVisible()]
            (views[0] if views else self).setFocus()
            return True
        self.workspace.order_focus()
        return super().focusNextPrevChild(forwards)

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing(self)
        if all(may_close() for may_close in self.close_guards):
            self.appearance.remember_size()
            self.session.close()
        else:
            event.ignore()

    def _sync_commands(self) -> None:
        session = self.session
        frame, attention = session.frame, session.attention
        state = frame.board, frame.timeline, frame.updating, session.playback.playing
        # No button can be pressed in mid-drag, and a key's command is checked as it runs.
        if session.gesture is None and self.memo.changed(
            "commands", state, attention.tool, bool(attention.selection)
        ):
            self.commands.sync()
