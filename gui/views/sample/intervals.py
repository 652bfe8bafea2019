"""Each sample's 95% interval for one coefficient, and how many of them hold the truth."""

import math

import numpy as np

from engine.geometry.curves import segments
from engine.numerals import number
from engine.statistics.inference import withheld
from engine.statistics.sampling_distribution import coverage, misses, range_of_intervals
from engine.types import Indices, Span
from gui.board.frame import Frame
from gui.session.session import Session
from gui.text import samples as words
from gui.text.parameters import parameter_name
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.view import Pointer
from gui.views.sample.coefficient_view import CoefficientView, Subject
from gui.views.sample.histogram import whole_ticks
from gui.widgets.theme import Theme

ROOM = 10, 25, 50, 100  # for so many intervals; the axis grows as they come


class IntervalsView(CoefficientView):
    key, title = "intervals", "95% intervals"
    hint = "Each sample gives its own 95% interval. About 95% of them hold the true value."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.x_axis.ticker = whole_ticks
        self.hits = self.add(Line(theme.pen(colours.line), pairs=True), 1)
        self.missed = self.add(Line(theme.pen(colours.warning, 2), pairs=True), 2)
        self.marked = self.add(Line(theme.pen(colours.rival, 3), pairs=True), 3)
        for line in (self.hits, self.missed, self.marked):
            line.antialias = False
        self.miss_dots = self.add(Dots("x", theme.px(10), colours.warning, None), 4)
        self.no_fit = self.add(Dots("o", theme.px(6), None, theme.pen(colours.muted)), 4)
        self._span: Span = (0.0, 1.0)

    def objection(self, subject: Subject) -> str:
        source = subject.samples.source
        if np.isnan(subject.samples.low[: subject.total]).all():
            reason = withheld(source.refitter.reference, at_last_step=True)
            return f"There are no intervals. {reason or 'Add more points.'}"
        return source.truth.unknown if math.isnan(subject.truth) else ""

    def plot(self, frame: Frame, subject: Subject) -> None:
        samples, at, truth = subject.samples, subject.parameter, subject.truth
        if self.memo.changed("span", subject[:3], self.session.gesture is None):
            ends = samples.low[: subject.total, at], samples.high[: subject.total, at]
            self._span = self.steady(range_of_intervals(*ends, truth), self.ranges[1])
        title = self.axis_title(frame, subject)
        if not self.memo.changed("intervals", subject, self._span, title):
            return
        room = next((each for each in ROOM if each >= subject.reached), ROOM[-1])
        room, span = min(room, frame.board.display.sample.count), self._span
        first = max(subject.reached - room, 0)
        colours = self.theme.palette
        truth_text = words.truth_text(samples.source.truth, at, span[1] - span[0])
        keys = [
            LegendEntry(truth_text, colours.text, DOTTED),
            LegendEntry("miss", colours.warning, symbol="x"),
        ]
        if np.isnan(samples.low[: subject.total, at]).any():
            keys.append(LegendEntry("none", colours.muted, symbol="o", hollow=True))
        self.set_keys(keys)
        across = first + 0.5 - room / 100, first + room + 0.5 + room / 100
        self.set_axes((across, span), "", title)
        low, high = samples.low[: subject.reached, at], samples.high[: subject.reached, at]
        self._draw_intervals(subject, np.arange(first, subject.reached))
        self.truth.set(across, [truth] * 2)
        whole, brief = words.covering(coverage(low, high, truth), samples.source.truth)
        self.heading.set(whole, shorter=brief)

    def remark(self, subject: Subject) -> str:
        caveat = subject.samples.source.caveat
        return caveat and f"; {caveat}"

    def sample_at(self, subject: Subject, at: Pointer) -> int | None:
        sample = round(at.x) - 1
        return sample if 0 <= sample < subject.reached else None

    def mark(self, frame: Frame, subject: Subject, sample: int | None, labelled: bool) -> None:
        if not self.memo.changed("mark", subject, sample, labelled, self.ranges):
            return
        self.marked.set()
        self.label.set()
        if sample is None:
            return
        samples, at, span = subject.samples, subject.parameter, self.ranges[1]
        ends = np.array([samples.low[sample, at], samples.high[sample, at]])
        spread, has_interval = span[1] - span[0], not np.isnan(ends).any()
        if has_interval:
            self.marked.set([sample + 1] * 2, np.clip(ends, *span))
        if labelled:
            name = parameter_name(frame.board, at)
            text = words.one_sample(samples.fits, sample, at, name, spread)
            if has_interval:
                text += "\n" + " to ".join(number(end, 10 * spread) for end in ends.tolist())
                text += ": a miss" * bool(misses(ends[:1], ends[1:], subject.truth).any())
            self.label.beside(text, sample + 1, span[1], self.theme.px(6))

    def _draw_intervals(self, subject: Subject, shown: Indices) -> None:
        samples, at, span = subject.samples, subject.parameter, self._span
        low, high = samples.low[shown, at], samples.high[shown, at]
        lacking, missed = np.isnan(low), misses(low, high, subject.truth)
        if self.memo.changed("pens", few := self.ranges[0][1] - self.ranges[0][0] < 30):
            self.hits.setPen(self.theme.pen(self.theme.palette.line, 2 if few else 0))
        for line, which in ((self.hits, ~(lacking | missed)), (self.missed, missed)):
            x = shown[which] + 1
            line.set(*segments(x, np.clip(low[which], *span), x, np.clip(high[which], *span)))
        margin = 4 * self.pixel[1]
        middles = np.clip(samples.fits.parameters[shown[missed], at], span[0], span[1])
        self.miss_dots.set(shown[missed] + 1, middles)
        self.no_fit.set(shown[lacking] + 1, np.full(lacking.sum(), span[0] + margin))
