"""Long work in a thread, with a progress dialog that appears only if it is slow."""

import gc
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from engine.errors import Cancelled
from engine.progress import monitored
from engine.types import Monitor
from gui.widgets.basics import box, button, describe, label

PATIENCE_SECONDS = 0.05
POLL_MS = 30
_Result = TypeVar("_Result")


def wait_for(parent: QWidget, text: str, work: Callable[[Monitor], _Result]) -> _Result:
    """Return what `work` returns, or raise what it raises: Cancelled, if the user gives up.

    Meanwhile the window paints but takes no input. `work` must touch no widget.
    """
    cancelled, fraction = threading.Event(), 0.0

    def monitor(done: float) -> None:
        nonlocal fraction
        fraction = done
        if cancelled.is_set():
            raise Cancelled

    def run() -> _Result:
        with monitored(monitor):
            return work(monitor)

    dialog = ProgressDialog(parent, text, cancelled)  # beside a busy thread it is slow to make
    with _garbage_collection_paused(), futures.ThreadPoolExecutor(1) as pool:
        job = pool.submit(run)
        if not futures.wait([job], PATIENCE_SECONDS).done:
            timer = QTimer(dialog, interval=POLL_MS)
            timer.timeout.connect(lambda: dialog.accept() if job.done() else dialog.reach(fraction))
            timer.start()
            dialog.exec()
            timer.stop()
    dialog.deleteLater()
    return job.result()


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Looking for garbage among a large table's cells would stop every thread."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class ProgressDialog(QDialog):
    def __init__(self, parent: QWidget, text: str, cancelled: threading.Event) -> None:
        super().__init__(parent)
        self._cancelled = cancelled
        self.setWindowTitle("Fitboard")
        self.bar = QProgressBar(maximum=0, textVisible=False)
        self.bar.setMinimumWidth(22 * self.fontMetrics().height())
        describe(self.bar, text)
        self.cancel = button("Cancel")
        self.cancel.clicked.connect(self.reject)
        rows = box(self, vertical=True, spacing=12, margin=18)
        rows.addWidget(label(text, wrap=True))
        rows.addWidget(self.bar)
        rows.addWidget(self.cancel, 0, Qt.AlignmentFlag.AlignRight)

    def reach(self, fraction: float) -> None:
        if fraction:
            self.bar.setMaximum(1000)
            self.bar.setValue(round(1000 * fraction))

    def reject(self) -> None:
        """Stay open until the work has stopped."""
        self._cancelled.set()
        self.cancel.setEnabled(False)
