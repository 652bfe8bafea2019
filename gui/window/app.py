"""Starting the application."""

import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from engine.errors import Cancelled, InputError
from gui.board.request import Request
from gui.files.messages import reporting
from gui.window import errors
from gui.window.application import Application
from gui.window.main_window import MainWindow
from gui.window.termination import Termination


def application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else Application(sys.argv[:1])
    app.setApplicationName("Fitboard")
    app.setStyle("Fusion")
    # BLAS's own threads gain nothing on matrices this narrow, and would starve the window.
    threadpool_limits(1, user_api="blas")
    return app


def run(request: Request) -> int:
    app = application()
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    window = MainWindow(Path(home), restore=True)
    try:
        window.documents.start(request)
    except Cancelled:
        return 0
    except InputError:
        if sys.stderr is not None:
            raise
        with reporting(window):  # started from the desktop, with no console to print on
            raise
    errors.install(window)
    Termination(app)
    window.show()
    QTimer.singleShot(0, window, window.documents.offer_recovery)
    return app.exec()
