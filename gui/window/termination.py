"""When the system or the terminal asks Fitboard to stop, it autosaves and exits."""

import signal
import socket

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from gui.files.autosave import Autosave
from gui.widgets.basics import finish_typing

SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Termination(QSocketNotifier):
    """Python runs no signal handler while Qt waits, so a signal wakes Qt through a socket pair."""

    def __init__(self, application: QApplication) -> None:
        self._reader, self._writer = socket.socketpair()
        super().__init__(self._reader.fileno(), QSocketNotifier.Type.Read, application)
        self._writer.setblocking(False)
        signal.set_wakeup_fd(self._writer.fileno())
        for number in SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: None)
        self.activated.connect(self._stop)

    def _stop(self) -> None:
        number = self._reader.recv(1)[0]
        for window in QApplication.topLevelWidgets():
            finish_typing(window)
            for autosave in window.findChildren(Autosave):
                autosave.finish()
        QApplication.exit(128 + number)
