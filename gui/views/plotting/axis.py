"""Axes whose ticks are few, large and never in each other's way."""

import html
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from engine.data.dates import SECONDS_PER_DAY, date_text
from engine.data.table import Kind
from engine.geometry.section import level_gap
from engine.numerals import shortened, significant
from engine.types import Span
from gui.board.board import Board
from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.views.plotting.captions import cut_to_fit
from gui.views.plotting.items import cached
from gui.widgets.theme import Theme

LONGEST_LEVEL = 16
Ticks = Sequence[tuple[float, str]]
# Given the range, and how many labels there is room for.
Ticker = Callable[[Span, float], Ticks]


def round_ticks(span: Span, room: float) -> Ticks:
    """Multiples of 1, 2 or 5 times a power of ten."""
    rough = (span[1] - span[0]) / max(room, 2.0)
    power = math.floor(math.log10(rough))
    spacings = [m * 10.0**power for m in (0.5, 1, 2, 5, 10)]
    widest = next(index for index, each in enumerate(spacings) if each >= rough * 0.85)
    for spacing in spacings[widest::-1]:
        multiples = range(math.ceil(span[0] / spacing), math.floor(span[1] / spacing) + 1)
        if len(multiples) > 1:
            break
    size = max(abs(span[0]), abs(span[1]), spacing)
    digits = min(17, math.floor(math.log10(size)) - math.floor(math.log10(spacing)) + 1)
    # One style for the whole axis.
    scientific = size >= 10.0 ** max(7, digits) or (size < 1 and spacing < 1e-4 and digits < 3)
    return [(k * spacing, significant(k * spacing, digits, scientific)) for k in multiples]


def date_ticks(span: Span, room: float) -> Ticks:
    if span[1] - span[0] < 4:
        return [(day, date_text(day)) for day, _ in round_ticks(span, room / 2)]
    axis = pg.DateAxisItem(utcOffset=0)
    axis.fontMetrics = QFontMetricsF(axis.font())
    seconds = (min(max(day, -700_000), 2_900_000) * SECONDS_PER_DAY for day in span)
    levels = [v for _, v in axis.tickValues(*seconds, room * 60) if v] if span[1] < 2.9e6 else []
    moments = sorted(levels[0] if levels and len(levels[0]) > 1 else chain(*levels[:2]))
    every = math.ceil(len(moments) / max(room, 1.0)) or 1
    days = [moment / SECONDS_PER_DAY for moment in moments[::every]] or [round(sum(span) / 2)]
    return [(day, date_text(day)) for day in days]


@dataclass(frozen=True)
class LevelTicker:
    """The names of a category's levels."""

    levels: Ticks

    def __call__(self, span: Span, room: float) -> Ticks:
        """Every so many of them, if there is no room for all."""
        ticks = [(at, left_to_right(shortened(name, LONGEST_LEVEL))) for at, name in self.levels]
        return ticks[:: math.ceil(len(ticks) / max(2 * room, 1.0))]

    def across(self, span: Span, length: float, metrics: QFontMetricsF) -> Ticks:
        """Side by side or, if they are too long for that, on two lines in turn."""
        places, line = [at for at, _ in self.levels], metrics.height()
        width = length * level_gap(places) / (span[1] - span[0])
        if all(metrics.horizontalAdvance(name) < width - line / 2 for _, name in self.levels):
            return [(at, left_to_right(name)) for at, name in self.levels]
        every, ticks = math.ceil(1.5 * line / width), []
        for index, (at, name) in enumerate(self.levels[::every]):
            to_edge = length * min(at - span[0], span[1] - at) / (span[1] - span[0])
            room = min(2 * every * width - line / 2, 2 * to_edge + line)
            text = left_to_right(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
            ticks.append((at, f"\n{text}" if index % 2 else text))
        return ticks


def ticker_for(board: Board, name: str) -> Ticker:
    column = board.table[name]
    if levels := board.coding.levels.get(name):
        return LevelTicker([(level, column.level_name(level)) for level in sorted(levels)])
    if column.kind is Kind.CLASS or (name == board.roles.target and board.has_classes):
        return lambda span, room: [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
    return date_ticks if column.kind is Kind.DATE else round_ticks


@guarded
class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, orientation: str, theme: Theme) -> None:
        colours = theme.palette
        super().__init__(orientation, pen=theme.pen(colours.line), textPen=colours.muted)
        self.theme, self.upright = theme, orientation == "left"
        self.ticker: Ticker = round_ticks
        self.marks: Ticks = ()
        self._metrics = QFontMetricsF(theme.font(0.93))
        self._title = ""
        self.enableAutoSIPrefix(False)
        self.setStyle(
            tickFont=theme.font(0.93),
            tickLength=theme.px(4),
            tickTextOffset=theme.px(3),
            hideOverlappingLabels=False,
            textFillLimits=[(0, 2.0)],
        )
        self.label.setFont(theme.font(0.93))
        self.label.document().setDocumentMargin(theme.px(4))
        cached(self)
        cached(self.label)

    def resizeEvent(self, event: object = None) -> None:
        """A title that is longer than its axis reaches below it, clear of the headings above."""
        super().resizeEvent(event)
        if self.orientation == "left" and self.label is not None:
            margin = self.label.document().documentMargin()
            self.label.setY(max(self.label.y(), self.label.boundingRect().width() - 2 * margin))

    def lay_out(self, title: str, span: Span, length: float) -> None:
        """Choose ticks for `span` over `length` pixels, and take the room that they need."""
        metrics, theme = self._metrics, self.theme
        line = metrics.height()
        marks = self.ticker(span, length / (line * (2.6 if self.upright else 4)))
        widest = max((metrics.horizontalAdvance(text) for _, text in marks), default=0.0)
        if not self.upright and isinstance(self.ticker, LevelTicker):
            marks = self.ticker.across(span, length, metrics)
        elif not self.upright and widest + line > line * 4:
            marks = self.ticker(span, length / (widest + 1.5 * line))
        if marks != self.marks:
            self.marks = marks
            self.setTicks([list(marks)])
        title = cut_to_fit(title, metrics, length + (2 * line if self.upright else line / 2))
        if title != self._title:
            self._title = title
            self.setLabel(html.escape(left_to_right(title)), color=theme.palette.text)
            self.resizeEvent()  # which centres the title
        for_title = line + theme.px(2) if title else 0
        if self.upright:
            width = max(widest, metrics.horizontalAdvance("−00")) + theme.px(10) + for_title
            if width != self.fixedWidth:
                self.setWidth(width)
        else:
            lines = 1 + any("\n" in text for _, text in marks)
            if (height := lines * line + theme.px(6) + for_title) != self.fixedHeight:
                self.setHeight(height)
