"""The ways in to opening and saving: the File menu, the clipboard, and files that are dropped."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QStringListModel, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from engine.errors import InputError
from gui.board.keys import Offer
from gui.files import pickers
from gui.files.documents import Documents
from gui.files.messages import reporting
from gui.panels.column_ticks import can_delete_columns, delete_columns
from gui.session.guard import guarded
from gui.text import cells
from gui.widgets.basics import literal
from gui.widgets.commands import Command
from gui.widgets.waiting import wait_for


@guarded
class FileCommands(QObject):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self.documents, self.window, self.session = documents, documents.window, documents.session
        commands, file = self.window.commands, partial(Command, menu="File")
        commands.add(
            (
                file("new", "New", run=documents.new, keys=("Ctrl+N",), hint="Start a blank board"),
                file(
                    "new-window", "New window", run=documents.in_new_window, keys=("Ctrl+Shift+N",)
                ),
                file(
                    "open",
                    "Open…",
                    run=self._pick,
                    keys=("Ctrl+O",),
                    hint="Open a board, a table or a lesson",
                ),
            )
        )
        self.recent_menu = commands.menu("File/Open recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        save_as = partial(documents.save, choose_name=True)
        commands.add(
            (
                file("save", "Save", run=documents.save, keys=("Ctrl+S",), section=1),
                file("save-as", "Save as…", run=save_as, keys=("Ctrl+Shift+S",), section=1),
                file("close", "Close window", run=self.window.close, keys=("Ctrl+W",), section=9),
                file("quit", "Quit", run=QApplication.closeAllWindows, keys=("Ctrl+Q",), section=9),
                Command(
                    "copy-cells",
                    "Copy",  # under these exact titles, macOS lets them work in its file dialogs
                    "Edit",
                    self._copy,
                    ("Ctrl+C",),
                    "Copy the selected points, or all of them, for a spreadsheet",
                    section=1,
                    enabled=lambda: len(self.session.board.table) > 0,
                ),
                Command(
                    "paste-cells",
                    "Paste",
                    "Edit",
                    self._paste,
                    ("Ctrl+V",),
                    "Fit cells that you copied from a spreadsheet",
                    section=1,
                    enabled=lambda: self.session.board.offers(Offer.DATA),
                ),
                Command(
                    "delete-columns",
                    "Delete columns…",
                    "Data",
                    lambda: delete_columns(self.window, self.session),
                    hint="Remove columns that the fit does not use from this board",
                    section=2,
                    enabled=lambda: can_delete_columns(self.session.board),
                ),
            )
        )
        self.window.setAcceptDrops(True)
        self.window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (paths := _files(event.mimeData())):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            # A dialog opened during the drop would freeze the program that the file came from.
            QTimer.singleShot(0, self, partial(self._open_all, paths))
        return True

    def _open_all(self, paths: list[Path]) -> None:
        self.documents.open(paths[0])
        if len(paths) > 1:
            notice = self.documents.notice
            notice.fixed = (
                f"A window holds one file, so only {paths[0].name} was read. {notice.fixed}"
            )
            notice.refresh()

    def _pick(self) -> None:
        with reporting(self.window):
            self.documents.open(pickers.file_to_open(self.window, self.documents.folder))

    def _list_recent(self) -> None:
        menu, recent = self.recent_menu, self.documents.recent
        menu.clear()
        paths = recent.paths
        for path in paths:
            action = menu.addAction(literal(f"{path.name}  ({path.parent.name or path.parent})"))
            action.triggered.connect(lambda _=False, path=path: self.documents.open(path))
        menu.addSeparator()
        clear = menu.addAction("Clear the list")
        clear.setEnabled(bool(paths))
        clear.triggered.connect(lambda: recent.store([]))

    def _copy(self) -> None:
        board = self.session.board
        rows = self.session.interaction.selection or range(len(board.table))
        with reporting(self.window):
            text = wait_for(self.window, "Copying…", partial(cells.copied, board, rows))
            content = _empty_content()
            content.setData("text/plain", text)  # setText would stall on a million rows
            QApplication.clipboard().setMimeData(content)

    def _paste(self) -> None:
        from gui.files.import_dialog import preview_text

        clipboard = QApplication.clipboard()
        content = clipboard.mimeData()
        if content and (paths := _files(content)):
            self._open_all(paths)
            return
        with reporting(self.window):
            if not clipboard.text().strip():
                raise InputError(
                    "There are no cells to paste.", "Copy some from a spreadsheet first."
                )
            board, choice = preview_text(self.window, clipboard.text())
            controls = self.session.board.display.controls  # a lesson's limits stay
            if self.documents.load(board.with_display(controls=controls), "Paste"):
                self.documents.tell_left_out("the pasted cells", choice)


def _empty_content() -> QMimeData:
    """Made by Qt: one made by Python crashes at exit where the clipboard outlives Python."""
    model = QStringListModel([""])
    content = model.mimeData([model.index(0)])
    content.clear()
    return content


def _files(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
