"""The main window: it holds the session, the commands and the workspace, and joins them up."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCloseEvent, QIcon, QMoveEvent, QResizeEvent

import resources
from gui.board.board import Board
from gui.board.presets import unlabelled_count
from gui.files.documents import Documents
from gui.files.export.menu import Exports
from gui.files.file_commands import FileCommands
from gui.lessons.editor.menu import Authoring
from gui.lessons.player import Lessons
from gui.lessons.practice.menu import Practice
from gui.lessons.results.menu import ResultsMenu
from gui.panels.drawer import tab_commands
from gui.panels.view_grid import ViewGrid
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.widgets.basics import finish_typing
from gui.widgets.shell import Shell
from gui.widgets.style import dress
from gui.window.appearance import USUAL_SIZE, Appearance
from gui.window.board_commands import board_commands
from gui.window.leave_out_commands import leave_out_commands
from gui.window.suggestions import FIND, Suggestions
from gui.window.window_commands import window_commands
from gui.window.workspace import Workspace

_further_windows: set["MainWindow"] = set()  # nothing else would keep them alive


@guarded
class MainWindow(Shell):
    workspace: Workspace

    def __init__(self, home: Path, board: Board | None = None, restore: bool = False) -> None:
        """With `restore` it takes the size and place of last time, or one that suits the screen."""
        super().__init__(home, board)
        self.setWindowTitle("Fitboard")
        self.memo, self._plot_had_focus = Memo(), False
        self.setWindowIcon(QIcon(str(resources.path("icons", "fitboard.svg"))))
        self.commands.add(board_commands(self.session))
        self.commands.add(leave_out_commands(self.session))
        self.commands.add(tab_commands(self.session))
        self.appearance = Appearance(self)
        self.documents = Documents(self, self._open_lesson, lambda: self.new_window().documents)
        self.file_commands = FileCommands(self.documents)
        self.exports = Exports(self.documents, self._view_grid)
        self.lessons = Lessons(self.documents)
        self.practice = Practice(self, self.lessons)
        self.authoring = Authoring(self.lessons)
        self.results = ResultsMenu(self.lessons)
        self.commands.add(window_commands(self, self.appearance, self.lessons, self._view_grid))
        self.suggestions = Suggestions(self.appearance)
        self.commands["find"].triggered.connect(lambda: self.suggestions.mark(FIND))
        self.appearance.changed.connect(self.rebuild)
        self.lessons.started_or_ended.connect(self.rebuild)
        self.practice.started_or_ended.connect(self.rebuild)
        self.lessons.turning.connect(self._leave_stage)
        self.lessons.turned.connect(self._enter_stage)
        self.session.command_asked.connect(lambda key: self.commands[key].trigger())
        self.session.changed.connect(self._sync_commands)
        self.session.interacted.connect(self._sync_commands)
        self.setMinimumSize(700, 425)
        self.resize(*USUAL_SIZE)
        if restore:
            self.appearance.restore_size()
        self.theme = self.appearance.theme()
        self.rebuild()

    def rebuild(self) -> None:
        """Lay the window out afresh, for a new theme or a new guide."""
        invitation, has_system_bar = self.lessons.invitation, self.menuBar().isNativeMenuBar()
        is_inviting = self.lessons.progress.next_up() is not None and not self.lessons.active
        if has_system_bar:  # which shows no widgets, so the button goes in the left panel
            self.menuBar().setCornerWidget(None)  # type: ignore[arg-type]
            invitation.setParent(self)
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        dress(self, self.theme)
        if corner := self.menuBar().cornerWidget():
            corner.adjustSize()
            self.menuBar().setCornerWidget(corner)  # or the bar keeps the size for the old type
        self.commands.dress(self.theme)
        self.commands.sync()
        guide = self.lessons.panel(self.theme) or self.practice.panel(self.theme)
        self.workspace = Workspace(self, self.appearance, guide, self.practice.working(self.theme))
        self.setCentralWidget(self.workspace)
        if has_system_bar:
            self.workspace.side.rows.addWidget(invitation)
            invitation.setVisible(is_inviting)
        self.suggestions.changed.connect(self.workspace.transport.message.suggest)
        self.suggestions.refresh()
        self.authoring.lay_out(self.appearance.presenting)
        self.workspace.show()
        self.workspace.view_grid.visible()[0].setFocus()

    def new_window(self) -> "MainWindow":
        window = MainWindow(self.home, restore=True)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        _further_windows.add(window)
        window.destroyed.connect(lambda: _further_windows.discard(window))
        window.move(self.pos() + QPoint(32, 32))
        window.show()
        return window

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.after_resize.start()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.appearance.after_resize.start()  # perhaps to a screen of another density

    def focusNextPrevChild(self, forwards: bool) -> bool:
        focused = self.focusWidget()
        if focused is not None and not (focused.isVisible() and focused.isEnabled()):
            # Qt would pass the focus of a vanishing widget to a button, and Space with it.
            views = [view for view in self.workspace.view_grid.visible() if view.isVisible()]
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

    def _view_grid(self) -> ViewGrid:
        return self.workspace.view_grid

    def _open_lesson(self, path: Path) -> None:
        self.lessons.open(path)

    def _leave_stage(self) -> None:
        finish_typing(self)
        self._plot_had_focus = self.focusWidget() in self._view_grid().visible()

    def _enter_stage(self) -> None:
        self.workspace.side.verticalScrollBar().setValue(0)
        # A plot that the stage hides would hand its focus to a button, for the space bar to press.
        if self._plot_had_focus:
            self._view_grid().visible()[0].setFocus()

    def _sync_commands(self) -> None:
        session = self.session
        # No button can be pressed in mid-drag, and a key's command is checked as it runs.
        if session.gesture is not None:
            return
        frame, interaction = session.frame, session.interaction
        board, timeline, history = frame.board, frame.timeline, session.history
        run = timeline.fit is None, timeline.last > 0, frame.updating, session.playback.playing
        edits = history.undo_label is None, history.redo_label is None, unlabelled_count(board) > 0
        state = board.outline, run, edits, frame.predictor is None
        if self.memo.changed("commands", state, interaction.tool, bool(interaction.selection)):
            self.commands.sync()
