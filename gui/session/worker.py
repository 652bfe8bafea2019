"""Work off the window's thread: one job runs at a time, and only the newest waits."""

import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal

from engine.errors import Cancelled
from engine.progress import monitored
from engine.types import Monitor

POLL_MS = 5
LONGEST_WAIT_SECONDS = 0.03
SHORTEST_TURN_SECONDS = 0.008

_window_is_idle = threading.Event()
_window_is_idle.set()


def stand_aside() -> None:
    """Pause every job until the event loop has dealt with what is waiting, such as painting.

    Painting calls into Python hundreds of times, and each call would queue behind a job for the
    interpreter lock.
    """
    if _window_is_idle.is_set() and QCoreApplication.instance():
        _window_is_idle.clear()
        QTimer.singleShot(0, _window_is_idle.set)


class Job(threading.Thread):
    """It touches nothing of Qt's, so it can outlive whatever asked for it."""

    def __init__(self, work: Callable[[Monitor], object]) -> None:
        super().__init__()
        self.work, self.cancelled = work, False
        self.outcome: object = None  # what the work returned or raised
        self.fraction = self._turn_ends = 0.0
        self.seconds = 0.0  # of work, without the pauses

    def run(self) -> None:
        started = time.perf_counter()
        try:
            self._monitor(0.0)
            with monitored(self._monitor):
                self.outcome = self.work(self._monitor)
        except Cancelled:
            pass  # keeping it would keep its frames, and their arrays, in a cycle
        except Exception as error:  # dealt with on the window's thread
            self.outcome = error
        self.seconds += time.perf_counter() - started

    def cancel(self) -> None:
        self.cancelled = True

    def _monitor(self, fraction: float) -> None:
        self.fraction, now = fraction, time.perf_counter()
        is_own_thread = threading.current_thread() is self
        if is_own_thread and not (
            _window_is_idle.is_set() or self.cancelled or now < self._turn_ends
        ):
            if not _window_is_idle.wait(LONGEST_WAIT_SECONDS):
                self._turn_ends = time.perf_counter() + SHORTEST_TURN_SECONDS
            self.seconds -= time.perf_counter() - now
        if self.cancelled or not threading.main_thread().is_alive():
            raise Cancelled


class Worker(QObject):
    finished = Signal(object)  # a Job that was not cancelled

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: Job | None = None
        self._waiting: Job | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._collect)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.close)

    @property
    def busy(self) -> bool:
        return self._waiting is not None or not (self._running is None or self._running.cancelled)

    @property
    def fraction(self) -> float:
        return self._running.fraction if self._running else 0.0

    def submit(self, work: Callable[[Monitor], object]) -> None:
        """A job that is out of date may finish, so that a drag keeps refreshing, unless hurried."""
        self._waiting = Job(work)
        if self._running is None:
            self._start()

    def hurry(self) -> None:
        """Give up a job that is out of date."""
        if self._running and self._waiting:
            self._running.cancel()

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running.cancel()

    def close(self) -> None:
        self.cancel()
        if self._running:
            _window_is_idle.set()
            self._running.join(LONGEST_WAIT_SECONDS)

    def rest(self, seconds: float | None = None) -> None:
        """Let the job work, for callers that wait without Qt's event loop."""
        if job := self._running:
            _window_is_idle.set()
            job.join(seconds)
            self._collect()
        elif seconds:
            time.sleep(seconds)

    def wait(self) -> None:
        """Block until the newest job has finished."""
        while self.busy:
            self.hurry()
            self.rest()

    def _start(self) -> None:
        self._running, self._waiting = self._waiting, None
        if self._running:
            stand_aside()  # whatever asked for the job may have more to draw
            self._timer.start()
            self._running.start()

    def _collect(self) -> None:
        job = self._running
        if job is None or job.is_alive():
            return
        self._timer.stop()
        self._start()
        if not job.cancelled:
            self.finished.emit(job)
