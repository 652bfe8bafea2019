"""Work that a view needs, done without holding up the pointer."""

from collections.abc import Callable
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QEvent, QObject, Signal

from engine.errors import InputError
from engine.types import Monitor
from gui.session.guard import guarded
from gui.session.session import Session
from gui.session.worker import Job, Worker

Result = TypeVar("Result")


@guarded
class Deferred(Worker, Generic[Result]):
    """Holds the result of the newest request, or the sentence of the `InputError` that it raised.

    While `busy`, both are those of an earlier request. Work must touch no Qt object.
    """

    arrived = Signal()  # not for work that was done at once

    def __init__(self, session: Session, owner: QObject) -> None:
        """The work stops when `owner` is hidden or deleted."""
        super().__init__(session)
        owner.installEventFilter(self)
        self.session, self.problem = session, ""
        self.result: Result | None = None
        self.inputs: object = None
        self.finished.connect(self._arrive)
        session.changed.connect(self._hurry_when_still)
        owner.destroyed.connect(self._retire)
        session.destroyed.connect(self.clear)

    def request(
        self, inputs: object, work: Callable[[Monitor], Result], at_once: bool = False
    ) -> None:
        """Do `work`, unless `inputs` equal those of last time. Quick work can be done `at_once`."""
        if inputs == self.inputs:
            return
        self.inputs = inputs
        if at_once:
            self.cancel()
            job = Job(work)
            job.run()
            self._take(job.outcome)
        else:
            self.submit(work)
            self._hurry_when_still()

    def clear(self) -> None:
        """Cancel the work, and forget the result."""
        self.result, self.problem, self.inputs = None, "", None
        self.cancel()

    def stop(self) -> None:
        """Give up unfinished work, so that it is asked for again when it is next needed."""
        if self.busy:
            self.clear()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self.stop()
        return False

    def _hurry_when_still(self) -> None:
        if self.session.gesture is None and not self.session.playback.moving:
            self.hurry()

    def _arrive(self, job: Job) -> None:
        self._take(job.outcome)
        self.arrived.emit()

    def _take(self, outcome: object) -> None:
        self.result, self.problem = None, ""
        if isinstance(outcome, InputError):
            self.problem = str(outcome)
        elif isinstance(outcome, Exception):
            raise outcome
        else:
            self.result = cast(Result, outcome)

    def _retire(self) -> None:
        self.clear()
        self.deleteLater()
