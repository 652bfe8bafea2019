"""Drawing and fitting other samples: one computation, which every view of them shares."""

import math
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal

from engine.errors import Cancelled, InputError
from engine.progress import monitored
from engine.types import Monitor
from gui.board.frame import Frame
from gui.board.options.sample import SAMPLE_VIEWS
from gui.board.sample_sources import Source, source_of
from gui.board.samples import Samples, drawn, with_options
from gui.board.solution import Solution
from gui.session.cost import is_quick_to_test
from gui.session.deadline import INLINE_SECONDS, cancel_after
from gui.session.session import Session
from gui.session.worker import Job, Worker

PART_SECONDS = 0.15  # a long job shows what it has this often


class Request(NamedTuple):
    solution: Solution
    source: type[Source]
    seed: int


class Answer(NamedTuple):
    request: Request
    samples: Samples | None
    problem: str = ""
    is_whole: bool = False  # whether one job drew all that were asked for


def _answer(
    request: Request, earlier: Samples | None, count: int, seconds: float, _: Monitor
) -> Answer:
    try:
        source = earlier.source if earlier else request.source(request.solution, request.seed)
        samples = drawn(source, earlier.fits if earlier else None, count, seconds)
    except InputError as error:
        return Answer(request, None, str(error))
    return Answer(request, samples, is_whole=earlier is None and len(samples) == count)


class Sampling(Worker):
    """Long work is done in parts. Only a view's `follow` starts the next, so hiding it stops it."""

    arrived = Signal()
    pointed = Signal()  # `hovered` is new

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.hovered: int | None = None  # the sample under the pointer, in any view
        self._answer: Answer | None = None
        self._request: Request | None = None
        self._slow: object = None  # the kind of work that last took more than a frame
        self.finished.connect(self._arrive)
        session.board_changed.connect(self._forget_if_hidden)
        session.destroyed.connect(self.cancel)

    @classmethod
    def of(cls, session: Session) -> "Sampling":
        found = session.findChild(cls, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return found or cls(session)

    @property
    def samples(self) -> Samples | None:
        """While `is_stale`, they are those of an earlier board with the same terms."""
        return self._answer.samples if self._answer else None

    @property
    def problem(self) -> str:
        return self._answer.problem if self._answer else ""

    @property
    def is_stale(self) -> bool:
        return self._answer is None or self._answer.request != self._request

    def follow(self, frame: Frame) -> Samples | None:
        """Start whatever work this frame needs, and return what there is so far."""
        solution, options = frame.solution, frame.board.display.sample
        if solution is None or frame.fit is None:
            self._forget()
            return None
        request = Request(solution, source_of(solution.board, options.source), options.seed)
        if self._answer and not self._answer.request.solution.suits(frame.board):
            self._answer = None
        is_new, self._request = request != self._request, request
        if is_new:
            if self.session.gesture is None:
                self.cancel()
            if self.busy or not self._answer_within_a_frame(frame, request):
                self.submit(partial(_answer, request, None, options.count, PART_SECONDS))
        elif (
            not (self.busy or self.is_stale) and self.samples and len(self.samples) < options.count
        ):
            self.submit(partial(_answer, request, self.samples, options.count, PART_SECONDS))
        if self.session.gesture is None:
            self.hurry()
        return self.samples

    def point_at(self, sample: int | None) -> None:
        if sample != self.hovered:
            self.hovered = sample
            self.pointed.emit()

    @property
    def is_filling_in(self) -> bool:
        """Whether some of the samples are there, and more are to come."""
        samples, count = self.samples, self.session.board.display.sample.count
        return samples is not None and not self.is_stale and len(samples) < count

    def stop(self) -> None:
        """Keep the samples that there are, and ask for no more."""
        if self.is_filling_in and self.samples:
            self.cancel()
            self.session.apply(with_options(self.session.board, count=len(self.samples)))

    def _kind(self, request: Request) -> object:
        count = self.session.board.display.sample.count
        return request.solution.board.question.without_rows, request.source, count

    def _answer_within_a_frame(self, frame: Frame, request: Request) -> bool:
        if self._kind(request) == self._slow or not is_quick_to_test(frame):
            return False
        count, monitor = frame.board.display.sample.count, cancel_after(INLINE_SECONDS)
        try:
            with monitored(monitor):
                self._answer = _answer(request, None, count, math.inf, monitor)
        except Cancelled:
            self._slow = self._kind(request)
            return False
        return True

    def _arrive(self, job: Job) -> None:
        if isinstance(job.outcome, Exception):
            self._answer = None
            raise job.outcome
        assert isinstance(job.outcome, Answer)
        self._answer = job.outcome
        if job.outcome.is_whole and job.seconds < 0.8 * INLINE_SECONDS:
            self._slow = None
        self.arrived.emit()

    def _forget_if_hidden(self) -> None:
        if not SAMPLE_VIEWS & self.session.board.display.shown:
            self._forget()

    def _forget(self) -> None:
        self.cancel()
        self._answer = self._request = self.hovered = None
