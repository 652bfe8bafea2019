"""Starting the application."""

import gc
import os
import sys
from pathlib import Path
from stat import S_ISFIFO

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
    # macOS also names each file of the command line in an event, which Qt drops if it knows them.
    app = existing if isinstance(existing, QApplication) else Application(sys.argv)
    app.setApplicationName("Fitboard")
    app.setStyle("Fusion")
    # BLAS's own threads gain nothing on matrices this narrow, and would starve the window.
    threadpool_limits(1, user_api="blas")
    # Each call from Qt into Python waits this long for a busy thread. The default is 5 ms.
    sys.setswitchinterval(0.001)
    return app


def is_from_desktop() -> bool:
    """Whether there is a screen, but no terminal or other program to read a printed message."""
    streams = filter(None, (sys.__stdout__, sys.__stderr__))
    is_read = any(each.isatty() or S_ISFIFO(os.fstat(each.fileno()).st_mode) for each in streams)
    return not is_read and QApplication.platformName() != "offscreen"


def run(request: Request) -> int:
    gc.freeze()  # or each full collection would walk every module, and drop a frame
    app = application()
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    window = MainWindow(Path(home), restore=True)
    gc.enable()
    try:
        window.documents.start(request)
    except Cancelled:
        return 0
    except InputError:
        if not is_from_desktop():
            raise
        window.show()
        with reporting(window):
            raise
    errors.install(window)
    Termination(app)
    window.show()
    QTimer.singleShot(0, window, window.documents.offer_recovery)
    return app.exec()
