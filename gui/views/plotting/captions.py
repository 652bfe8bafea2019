"""The words around a plot. They are part of its scene, so that exports have them too."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.views.plotting.items import cached
from gui.widgets.theme import Theme, translucent

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MOST_IN_A_LINE = 1_000  # characters: no more could fit, and an equation can have far more
_NUMBER = re.compile(r"\d[\d.]*")
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class LegendEntry:
    """A legend entry: a line in `style`, or a marker if it has a `symbol`, or bare words."""

    text: str
    colour: str = ""
    style: Qt.PenStyle = Qt.PenStyle.SolidLine
    symbol: str = ""
    hollow: bool = False


def _start_that_fits(
    text: str, metrics: QFontMetricsF, width: float, ended: Callable[[str], str]
) -> str:
    """The most whole terms or clauses, or else words, that fit once they are `ended`."""
    for breaks in (r"(?<= [+−]) |(?<=[;:,]) ", " "):
        ends = [found.start() for found in re.finditer(breaks, text[:400])]
        fitting = bisect(ends, width, key=lambda end: metrics.horizontalAdvance(ended(text[:end])))
        if fitting:
            return ended(text[: ends[fitting - 1]])
    return ""


def cut_to_fit(text: str, metrics: QFontMetricsF, width: float) -> str:
    """Drop whole terms or clauses from the end, or else whole words: never part of a number."""
    if metrics.horizontalAdvance(text[:MOST_IN_A_LINE]) <= width:
        return text
    if start := _start_that_fits(text, metrics, width, lambda start: start + " …"):
        return start
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)


def wrapped(text: str, metrics: QFontMetricsF, width: float, most: int) -> list[str]:
    """In so many lines at most, of which the last is cut if need be."""
    lines: list[str] = []
    while len(lines) < most - 1 and metrics.horizontalAdvance(text[:MOST_IN_A_LINE]) > width:
        # A sign stays with its number.
        if not (line := _start_that_fits(text, metrics, width, lambda start: start.rstrip(" +−"))):
            break
        lines.append(line)
        text = text[len(line) :].strip()
    return [*lines, cut_to_fit(text, metrics, width)]


def _wrapped_size(metrics: QFontMetricsF, text: str, width: float) -> QSizeF:
    return metrics.boundingRect(QRectF(0, 0, width, 1e4), Qt.TextFlag.TextWordWrap, text).size()


@guarded
class Caption(QGraphicsItem):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.rect = theme, QRectF()
        cached(self)

    def place(self, rect: QRectF) -> None:
        if rect != self.rect:
            if self.rect.isValid() and (scene := self.scene()):
                scene.update(self.rect)  # Qt does not wipe an item that shrinks to nothing
            self.prepareGeometryChange()
            self.rect = rect
            self.update()

    def boundingRect(self) -> QRectF:
        return self.rect


@guarded
class Heading(Caption):
    """Text that wraps, and is cut only when its lines are full. It never shrinks."""

    def __init__(self, theme: Theme, size: float, bold: bool = False, muted: bool = False) -> None:
        super().__init__(theme)
        self._usual_colour = theme.palette.muted if muted else theme.palette.text
        self.text, self.shorter, self.colour = "", "", self._usual_colour
        self.font, self.flush_right = theme.font(size, bold), False
        self.metrics = QFontMetricsF(self.font)
        self.line_height = self.metrics.height() + 1

    def set(self, text: str, colour: str | None = None, shorter: str = "") -> None:
        """`shorter` stands in where the text would have to be cut."""
        colour, self.shorter = colour or self._usual_colour, shorter
        if (text, colour) != (self.text, self.colour):
            self.text, self.colour = text, colour
            self.update()

    @property
    def outline(self) -> str:
        """The text with room for any usual number, so that new numbers need no new lines."""
        text = self.text.removesuffix("updating…").rstrip()[: 4 * MOST_IN_A_LINE]
        return _NUMBER.sub(lambda found: "0" * max(len(found[0]), 5 * ("." in found[0])), text)

    def lines(self) -> list[str]:
        room, width = max(1, round(self.rect.height() / self.line_height)), self.rect.width()
        for text in (self.text, self.shorter or self.text):
            if not (lines := wrapped(text, self.metrics, width, room))[-1].endswith(" …"):
                break
        return lines

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setFont(self.font)
        painter.setPen(QColor(self.colour))
        flags = (RIGHT if self.flush_right else LEFT) | Qt.TextFlag.TextDontClip
        for at, line in enumerate(self.lines()):
            top = self.rect.y() + at * self.line_height
            room = QRectF(self.rect.x(), top, self.rect.width(), self.line_height)
            painter.drawText(room, flags, left_to_right(line))


@guarded
class Prompt(Caption):
    """A friendly sentence that lies over a plot."""

    def __init__(self, theme: Theme, size: float = 1.25) -> None:
        super().__init__(theme)
        self.text, self._font = "", theme.font(size)
        self.setZValue(1000)

    def set(self, text: str, over: QRectF, centred: bool = True) -> None:
        if text != self.text:
            self.text = text
            self.update()
        self.setVisible(bool(text))
        if text:
            pad = self.theme.px(12)
            room = QRectF(0, 0, min(over.width() - 3 * pad, self.theme.px(440)), 1e4)
            rect = QFontMetricsF(self._font).boundingRect(room, CENTRED, text)
            rect.adjust(-pad, -pad / 2, pad, pad / 2)
            rect.moveCenter(over.center())
            if not centred:
                rect.moveTop(over.top() + pad / 2)
            self.place(rect)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(self.theme.palette.panel, 0.85))
        painter.drawRoundedRect(self.rect, 8, 8)
        painter.setFont(self._font)
        painter.setPen(QColor(self.theme.palette.muted))
        pad = self.theme.px(12) - 1
        painter.drawText(self.rect.adjusted(pad, 0, -pad, 0), CENTRED, left_to_right(self.text))


@guarded
class Legend(Caption):
    """Keys in a row that wraps. Those that have no room are counted, and are in its tooltip."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.keys: tuple[LegendEntry, ...] = ()
        self._font = theme.font(0.93)
        self._metrics = metrics = QFontMetricsF(self._font)
        self.line_height = metrics.height() + 1
        self._size_of = lru_cache(64)(partial(_wrapped_size, metrics))

    def set(self, keys: Sequence[LegendEntry]) -> bool:
        if tuple(keys) == self.keys:
            return False
        self.keys = tuple(keys)
        self.update()
        return True

    def height_for(self, width: float, keys: Sequence[LegendEntry] | None = None) -> float:
        places = self._flow(self.keys if keys is None else keys, width)
        return max((rect.bottom() for rect in places), default=0.0)

    def fitting(self) -> Sequence[LegendEntry]:
        keys, kept = self.keys, len(self.keys)
        while kept and self.height_for(self.rect.width(), keys) > self.rect.height() + 1:
            kept -= 1
            keys = (*self.keys[:kept], LegendEntry(f"+ {len(self.keys) - kept} more (point here)"))
        return keys

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        keys = self.fitting()
        for key, place in zip(keys, self._flow(keys, self.rect.width()), strict=True):
            rect = place.translated(self.rect.topLeft())
            self._swatch(painter, key, rect.topLeft() + QPointF(0, self._metrics.height() / 2))
            painter.setPen(QColor(self.theme.palette.text))
            words = rect.adjusted(self._indent(key), 0, 1, 0)
            painter.drawText(words, Qt.TextFlag.TextWordWrap, left_to_right(key.text))

    def _indent(self, key: LegendEntry) -> int:
        return self.theme.px(0 if not key.colour else 19 if key.symbol else 29)

    def _flow(self, keys: Sequence[LegendEntry], width: float) -> list[QRectF]:
        places, x, y, bottom = [], 0.0, 0.0, 0.0
        for key in keys:
            size = self._size_of(key.text, max(1.0, width - self._indent(key)))
            needed = size.width() + self._indent(key)
            if x and x + needed > width:
                x, y = 0.0, bottom + 1
            places.append(QRectF(x, y, needed, size.height()))
            x, bottom = x + needed + self.theme.px(16), max(bottom, y + size.height())
        return places

    def _swatch(self, painter: QPainter, key: LegendEntry, left: QPointF) -> None:
        theme = self.theme
        if key.symbol:
            painter.save()
            painter.translate(left + QPointF(theme.px(8), 0))
            pen = theme.pen(key.colour, 1.5) if key.hollow else pg.mkPen(None)
            brush = QBrush() if key.hollow else QBrush(QColor(key.colour))
            drawSymbol(painter, key.symbol, theme.px(12), pen, brush)
            painter.restore()
        elif key.colour:
            painter.setPen(theme.pen(key.colour, 2.5, key.style))
            painter.drawLine(QLineF(left, left + QPointF(theme.px(24), 0)))
