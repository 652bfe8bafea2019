import time

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.errors import Cancelled
from gui.widgets.waiting import wait_for


def test_work_gives_its_result_or_its_error(user):
    assert wait_for(user.window, "Working…", lambda monitor: 7) == 7
    with pytest.raises(ZeroDivisionError):
        wait_for(user.window, "Working…", lambda monitor: time.sleep(0.2) or 1 / 0)


def test_slow_work_shows_its_progress_and_can_be_cancelled(user):
    def work(monitor):
        for _ in range(1000):
            monitor(0.25)
            time.sleep(0.01)

    def cancel_at_a_quarter():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.bar.value() == 250:
            QTest.mouseClick(dialog.cancel, Qt.MouseButton.LeftButton)

    timer = QTimer(user.window, interval=10)
    timer.timeout.connect(cancel_at_a_quarter)
    timer.start()
    with pytest.raises(Cancelled):
        wait_for(user.window, "Working…", work)
