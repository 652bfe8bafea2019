"""macOS names a file to open in an event to the application, and not on the command line."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gui.session.guard import guarded
from gui.window.main_window import MainWindow

_RETRY_MS = 200


@guarded
class Application(QApplication):
    """An event filter would do, but would see every event of every widget."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            QTimer.singleShot(0, self, partial(self._open, Path(event.file())))
            return True
        return super().event(event)

    def _open(self, path: Path) -> None:
        """Waits until there is a window, and any question in it is answered."""
        windows = [
            window
            for window in (self.activeWindow(), *self.topLevelWidgets())
            if isinstance(window, MainWindow) and window.isVisible()
        ]
        if windows and not self.activeModalWidget():
            windows[0].documents.open(path)
        else:
            QTimer.singleShot(_RETRY_MS, self, partial(self._open, path))
