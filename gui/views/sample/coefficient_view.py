"""What the views of one coefficient over many samples have in common."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from engine.statistics.refits import Refits
from engine.types import Span
from gui.board.frame import Frame
from gui.board.samples import Samples, shown_parameter
from gui.board.series import SAMPLES
from gui.session.interaction import Interaction
from gui.session.sampling import Sampling
from gui.session.session import Session
from gui.text import samples as words
from gui.views.landscape_axes import parameter_titles
from gui.views.plotting.captions import Prompt
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import Pointer, View
from gui.views.sample.controls import parameter_control, sample_controls
from gui.widgets.controls import Control
from gui.widgets.feature import Group
from gui.widgets.theme import Theme


class Subject(NamedTuple):
    """What is on show."""

    samples: Samples
    parameter: int
    total: int  # how many of the samples the board asks for, as far as they have been fitted
    reached: int  # how many of those the transport has played

    @property
    def fits(self) -> Refits:
        return self.samples.fits.only(slice(self.reached))

    @property
    def truth(self) -> float:
        return float(self.samples.source.truth.parameters[self.parameter])


class CoefficientView(View):
    group = Group.VIEWS

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.sampling = Sampling.of(session)
        self.subject: Subject | None = None
        self.truth = self.add(Line(theme.pen(theme.palette.text, 2, DOTTED)), 20)
        self.label, self.prompt = self.add(Label(theme, boxed=True), 110), Prompt(theme, 0.93)
        self.scene().addItem(self.prompt)
        self._is_pointed_at = False
        self.sampling.arrived.connect(self._redraw_samples)
        self.sampling.pointed.connect(self._follow_interaction)

    # What each view provides.

    @abstractmethod
    def plot(self, frame: Frame, subject: Subject) -> None:
        """Set the axes, the items and the heading."""

    @abstractmethod
    def sample_at(self, subject: Subject, at: Pointer) -> int | None: ...

    @abstractmethod
    def mark(self, frame: Frame, subject: Subject, sample: int | None, labelled: bool) -> None:
        """Pick out one sample."""

    def objection(self, subject: Subject) -> str:
        """Why there is nothing to plot, if that is so."""
        return ""

    def remark(self, subject: Subject) -> str:
        """Words to follow the count of samples, where there is room."""
        return ""

    # The rest.

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        return [parameter_control(session, cls.key), *sample_controls(session, cls.key)]

    def draw(self, frame: Frame) -> None:
        samples, count = self.sampling.follow(frame), frame.board.display.sample.count
        subject = None
        if samples:
            total = min(len(samples), count)
            reached = min(frame.reached(SAMPLES), total)
            subject = Subject(samples, shown_parameter(frame.board), total, reached)
        excuse = self._excuse(frame, subject)
        self.subject = None if excuse else subject
        for item in (self.box, self.x_axis, self.y_axis):
            item.setVisible(self.subject is not None)
        if self.subject:
            self.plot(frame, self.subject)
        else:
            self.heading.set("")
            self.set_keys(())
            self.memo.forget()
        is_stale = frame.updating or self.sampling.is_stale
        colour = self.theme.palette.muted if is_stale else None
        self.heading.set(self.heading.text, colour, self.heading.shorter)
        self._count(subject, count)
        self.prompt.set(excuse, QRectF(self.rect()).adjusted(0, self.theme.px(30), 0, 0))

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        if subject := self.subject:
            hovered = self.sampling.hovered
            if hovered is not None and hovered < subject.reached:
                self.mark(frame, subject, hovered, self._is_pointed_at)
            else:
                self.mark(frame, subject, subject.reached - 1 if subject.reached else None, False)

    def hover(self, at: Pointer | None) -> None:
        self._is_pointed_at = at is not None
        self.sampling.point_at(self.sample_at(self.subject, at) if at and self.subject else None)

    def description(self, frame: Frame) -> str:
        return ". ".join(filter(None, (super().description(frame), self.prompt.text)))

    def axis_title(self, frame: Frame, subject: Subject) -> str:
        return parameter_titles(frame.board)[subject.parameter]

    def steady(self, wanted: Span, present: Span) -> Span:
        """In a drag the axis holds still for as long as it can, so that the change can be seen."""
        low, high = wanted
        room = (high - low) / 6
        holds = present[0] <= low + room and high - room <= present[1]
        is_small = present[1] - present[0] < 3 * (high - low)
        return present if self.session.gesture is not None and holds and is_small else wanted

    def _excuse(self, frame: Frame, subject: Subject | None) -> str:
        if frame.fit is None:
            return "" if frame.updating else "There is no fit yet. Add some points."
        if subject is None:
            return self.sampling.problem
        fits = subject.samples.fits.only(slice(subject.total))
        if not np.any(fits.found):
            return words.no_fits(fits)
        return words.alike(frame.board) if subject.samples.are_alike else self.objection(subject)

    def _count(self, subject: Subject | None, count: int) -> None:
        if subject is None:
            self.subheading.set("drawing samples…" * self.sampling.busy)
        elif not subject.reached:
            self.subheading.set("No samples yet." + " Press Play." * self.is_live)
        else:
            texts = (words.counted(subject.samples.source, subject.fits, b) for b in (False, True))
            more = f"; drawing {count:,}…" * (subject.total < count)
            whole, brief = (text + more for text in texts)
            whole += self.remark(subject) if self.subject and not more else ""
            self.subheading.set(whole, shorter=brief)

    def _redraw_samples(self) -> None:
        self.refresh()
        self._follow_interaction()
