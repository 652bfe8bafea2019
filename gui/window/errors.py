"""The last resort: an unexpected error is logged and shown calmly, and the lecture goes on."""

import contextlib
import platform
import sys
import threading
import traceback
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from gui.widgets.shell import Shell

MAX_LOG_BYTES = 1_000_000


class Reporter(QObject):
    # Queued, as an error may come from another thread or from the middle of a paint.
    _raised = Signal(str)

    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self.window, self.log = window, window.home / "errors.log"
        self.dialog: QMessageBox | None = None
        self._seen: set[str] = set()
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        # One fault can strike on every frame; it is told once.
        where = kind.__name__ + "".join(traceback.format_tb(trace)[-1:])
        if where in self._seen:
            return
        self._seen.add(where)
        heading = f"{datetime.now():%F %T}, Python {platform.python_version()}, {sys.platform}\n"
        details = heading + "".join(traceback.format_exception(kind, error, trace))
        with contextlib.suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            full = self.log.exists() and self.log.stat().st_size > MAX_LOG_BYTES
            with self.log.open("w" if full else "a", encoding="utf-8", errors="replace") as file:
                print(details, file=file)
        self._raised.emit(details)

    def _show(self, details: str) -> None:
        self.window.session.end_gesture()
        self.window.session.playback.pause()
        if self.dialog is None:
            self.dialog = dialog = QMessageBox(self.window)
            dialog.setWindowTitle("Fitboard")
            dialog.setTextFormat(Qt.TextFormat.PlainText)
            dialog.setText(
                "Something went wrong inside Fitboard. Your board is unharmed.\n\n"
                "Carry on, or undo the last change if the picture looks wrong. "
                f"The details are also in {self.log}."
            )
            dialog.setWindowModality(Qt.WindowModality.NonModal)
            carry_on = dialog.addButton("Carry on", QMessageBox.ButtonRole.RejectRole)
            dialog.setDefaultButton(carry_on)
            copy = dialog.addButton("Copy the details", QMessageBox.ButtonRole.ActionRole)
            copy.clicked.connect(lambda: QApplication.clipboard().setText(dialog.detailedText()))
        self.dialog.setDetailedText(details)
        self.dialog.show()


def install(window: Shell) -> Reporter:
    reporter = Reporter(window)
    sys.excepthook = reporter.report
    threading.excepthook = lambda raised: reporter.report(*raised[:3])
    return reporter
