"""Slow work whose result is shown as it grows."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer

from engine.types import Monitor
from gui.session.deferred import Deferred, Result
from gui.session.guard import guarded
from gui.session.session import Session

SHOW_EVERY_MS = 250


@guarded
class Gradual(Deferred[Result]):
    """While it is `busy`, `result` may be an unfinished one. Quick work arrives whole."""

    def __init__(self, session: Session, owner: QObject) -> None:
        super().__init__(session, owner)
        self._latest: list[Result] = []
        self._clock = QTimer(self, interval=SHOW_EVERY_MS)
        self._clock.timeout.connect(self._show_latest)

    def request_stages(self, inputs: object, stages: Callable[[], Iterator[Result]]) -> None:
        """`stages` yields the result so far, at least once. The last is the finished one."""
        if inputs == self.inputs:
            return
        latest = self._latest = []

        def work(_: Monitor) -> Result:
            for stage in stages():
                latest[:] = [stage]
            return latest[0]

        self.request(inputs, work)
        self._clock.start()

    def put_off(self) -> None:
        """Give up unfinished work until it is asked for again, but keep what is on show."""
        if self.busy:
            self.cancel()
            self.inputs = None

    def _show_latest(self) -> None:
        if not self.busy:
            self._clock.stop()
        elif self._latest and self._latest[0] is not self.result and self.session.gesture is None:
            self.result, self.problem = self._latest[0], ""
            self.arrived.emit()
