"""One coefficient's value in every sample, beside the curve that its standard error predicts."""

import math

import numpy as np
from PySide6.QtGui import QColor

from engine.numerals import number
from engine.statistics.sampling_distribution import (
    Histogram,
    as_extreme,
    plotted_range,
    typical_range,
)
from engine.types import Floats, Indices, Span
from gui.board.frame import Frame
from gui.board.series import SAMPLES
from gui.session.session import Session
from gui.text import samples as words
from gui.text.parameters import parameter_name
from gui.views.plotting.axis import Ticks, round_ticks
from gui.views.plotting.items import Boxes, Line
from gui.views.plotting.tags import Tag, Tags
from gui.views.plotting.view import Pointer
from gui.views.sample.coefficient_view import CoefficientView, Subject
from gui.widgets.theme import Theme

_FEWEST_BARS, _MOST_BARS = 15, 80
_TAG_ROOM = 26  # pixels at the top of the plot
_TOPS = np.outer(10.0 ** np.arange(6), [1, 1.5, 2, 3, 4, 6, 8]).ravel()


def whole_ticks(span: Span, room: float) -> Ticks:
    return [(at, f"{at:,.0f}") for at, _ in round_ticks(span, room) if at == round(at)]


class HistogramView(CoefficientView):
    key, title = "histogram", "Histogram"
    hint = "Each sample gives another value. The standard error predicts how far they spread."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours, gap = theme.palette, theme.pen(theme.palette.paper)
        self.y_axis.ticker = whole_ticks
        self.bars = self.add(Boxes(gap, QColor(theme.faded(colours.accent, 0.5))), 1)
        self.tails = self.add(Boxes(gap, QColor(theme.faded(colours.warning, 0.8))), 2)
        self.marked = self.add(Boxes(theme.pen(colours.rival), QColor(colours.rival)), 3)
        self.falling = self.add(Boxes(theme.pen(colours.rival), QColor(colours.rival)), 3)
        self.curve = self.add(Line(theme.pen(colours.text, 2), jagged=True), 10)
        self.observed = self.add(Line(theme.pen(colours.warning, 2), pairs=True), 21)
        self.tags = self.add(Tags(theme, below=True), 30)
        self.histogram = Histogram.of(np.empty(0), (0.0, 1.0), _FEWEST_BARS)
        self._error = math.nan

    def plot(self, frame: Frame, subject: Subject) -> None:
        title = self.axis_title(frame, subject)
        is_still = self.session.gesture is None
        if self.memo.changed("bins", subject[:3], is_still):
            self._bin(subject)
        if self.memo.changed("bars", self.histogram, subject.reached, title):
            self._stack(subject, title)
            self._caption(subject)
        # Between two samples, the next one is on its way down.
        share = frame.playhead % 1 if frame.timeline.series is SAMPLES else 0.0
        if self.memo.changed("falling", self.histogram, subject.reached, share):
            is_falling = share and subject.reached < subject.total
            self._place(self.falling, subject.reached if is_falling else None, 1 - share**2)

    def sample_at(self, subject: Subject, at: Pointer) -> int | None:
        bar = np.searchsorted(self.histogram.edges, at.x) - 1
        stack = np.flatnonzero(self.histogram.bars[: subject.reached] == max(bar, 0))
        if not len(stack) or at.y > len(stack) + self.theme.px(8) * self.pixel[1]:
            return None
        return int(stack[min(max(int(at.y), 0), len(stack) - 1)])

    def mark(self, frame: Frame, subject: Subject, sample: int | None, labelled: bool) -> None:
        if not self.memo.changed("mark", self.histogram, sample, labelled, self.ranges):
            return
        self._place(self.marked, sample)
        self.label.set()
        if labelled and sample is not None:
            fits, at, (left, right) = subject.samples.fits, subject.parameter, self.ranges[0]
            text = words.one_sample(fits, sample, at, parameter_name(frame.board, at), right - left)
            x, y = fits.parameters[sample, at], self.histogram.levels[sample] + 1
            self.label.beside(text, x, y, self.theme.px(10))

    def _bin(self, subject: Subject) -> None:
        source, at = subject.samples.source, subject.parameter
        fits = subject.samples.fits.only(slice(subject.total))
        values, self._error = fits.parameters[:, at], source.standard_error(fits, at)
        found, tested = values[fits.found], source.tested(at)
        marks = [subject.truth] + ([] if tested is None else [tested, -tested])
        error = self._error if self._error > 0 else None
        span = self.steady(plotted_range(found, marks, error), self.ranges[0])
        bars = len(self.histogram.edges) - 1
        if span != self.ranges[0] or self.session.gesture is None:
            width = (typical_range(found)[1] or math.inf) * 2 / max(len(found), 50) ** (1 / 3)
            bars = round(min(max((span[1] - span[0]) / width, _FEWEST_BARS), _MOST_BARS))
        self.histogram = Histogram.of(values, span, bars)

    def _stack(self, subject: Subject, title: str) -> None:
        histogram, fits = self.histogram, subject.fits
        edges, heights = histogram.edges, histogram.heights(subject.reached)
        span, values = (float(edges[0]), float(edges[-1])), fits.parameters[:, subject.parameter]
        x, y = self._predicted(subject, int(fits.found.sum()))
        tallest = max(heights.max(), min(y.max(initial=0.0), 2 * heights.max()), 3)
        top = float(_TOPS[np.searchsorted(_TOPS, 1.25 * tallest)])
        self.set_axes((span, (0.0, top)), title, "samples")
        self._fill(self.bars, heights)
        self.curve.set(x, np.minimum(y, 2 * top))
        tested = subject.samples.source.tested(subject.parameter)
        far = np.abs(values) >= (math.inf if tested is None else abs(tested) * (1 - 1e-8))
        in_tails = histogram.bars[: subject.reached][far]
        self._fill(self.tails, np.bincount(in_tails + 1, minlength=len(edges))[1:])
        self._annotate(subject, values, tested)

    def _predicted(self, subject: Subject, found: int) -> tuple[Floats, Floats]:
        if not (self._error > 0 and found) or math.isnan(subject.truth):
            return np.empty(0), np.empty(0)
        x = subject.truth + self._error * np.linspace(-4.5, 4.5, 73)
        return x, self.histogram.normal_heights(x, subject.truth, self._error, found)

    def _annotate(self, subject: Subject, values: Floats, tested: float | None) -> None:
        (left, right), (_, top) = self.ranges
        tags: list[Tag] = []
        marks = [] if tested is None else [(tested, f"data {number(tested, 10 * (right - left))}")]
        if not math.isnan(subject.truth):
            text = words.truth_text(subject.samples.source.truth, subject.parameter, right - left)
            marks.append((subject.truth, text))
        for x, text in marks:
            text = f"← {text}" if x < left else f"{text} →" if x > right else text
            tags.append((text, self._inside(text, x), top))
        for beyond, edge, form in (
            (values < left, left, "← {:,} more"),
            (values >= right, right, "{:,} more →"),
        ):
            if count := int(beyond.sum()):
                tags.append((text := form.format(count), self._inside(text, edge), top / 2))
        self.tags.set(tags)
        up = 0.0, max(top - self.theme.px(_TAG_ROOM) * self.pixel[1], top / 2)
        for line, place in ((self.truth, subject.truth), (self.observed, tested)):
            line.set(*(([place] * 2, up) if place is not None and left < place < right else ()))

    def _inside(self, text: str, x: float) -> float:
        """The nearest place to x at which a tag has room."""
        half = (self.fontMetrics().horizontalAdvance(text) / 2 + 2) * self.pixel[0]
        return min(max(x, self.ranges[0][0] + half), self.ranges[0][1] - half)

    def _caption(self, subject: Subject) -> None:
        fits, at = subject.fits, subject.parameter
        tested = subject.samples.source.tested(at)
        if tested is None:
            has_curve = not math.isnan(subject.truth)
            whole, brief = words.spread(fits.parameters[fits.found, at], self._error, has_curve)
        else:
            whole, brief = words.p_value(as_extreme(fits, at, tested))
        self.heading.set(whole, shorter=brief)

    def _fill(self, boxes: Boxes, heights: Indices) -> None:
        edges, used = self.histogram.edges, heights > 0
        boxes.set(
            edges[:-1][used],
            np.zeros(used.sum()),
            np.diff(edges)[used],
            heights[used].astype(np.float64),
        )

    def _place(self, box: Boxes, sample: int | None, lift: float = 0.0) -> None:
        """Show one sample's unit of its bar, a share `lift` of the way up to the top."""
        is_shown = sample is not None and bool(self.histogram.bars[sample] >= 0)
        box.setVisible(is_shown)
        if sample is not None and is_shown:
            left, right = self.histogram.edges[self.histogram.bars[sample] :][:2]
            level, height = self.histogram.levels[sample], max(1.0, 3 * self.pixel[1])
            bottom = level + 1 - height + lift * (self.ranges[1][1] - level)
            box.set(*np.array([[left], [max(bottom, 0)], [right - left], [height]]))
