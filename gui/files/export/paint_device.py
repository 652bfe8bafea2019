"""Passes a view's painting on to another painter, as plain shapes measured in the view's pixels.

Plots paint in the data's units, with pens that ignore scaling. Painted directly, an enlarged
picture would keep its thin lines, and SVG's six digits would ruin a plot of dates or timestamps.
"""

import html
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontInfo,
    QGuiApplication,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

from gui.session.guard import guarded

_Dirty, _Hint = QPaintEngine.DirtyFlag, QPainter.RenderHint
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_LARGEST_IMAGE = 2048


def with_whole_lines(svg: bytes) -> bytes:
    """Spell out the text that this device gave to an SVG generator in hexadecimal."""

    def spelled(match: re.Match[bytes]) -> bytes:
        return html.escape(bytes.fromhex(match[0].decode()).decode(), quote=False).encode()

    return re.sub(rb"(?<=>)[0-9a-f]+(?=</text>)", spelled, svg)


@guarded
class ExportPaintDevice(QPaintDevice):
    def __init__(self, target: QPainter, place: QRect) -> None:
        """What is painted here appears in `place` on the target."""
        super().__init__()
        self._target, self._place = target, place
        self._like = QImage(place.size(), QImage.Format.Format_Mono)
        self._engine = _Engine(target, QRectF(self._like.rect()))

    @contextmanager
    def painting(self) -> Iterator[QPainter]:
        self._target.save()
        self._target.translate(self._place.topLeft())
        self._target.setRenderHint(_Hint.LosslessImageRendering)
        try:
            with QPainter(self) as painter:
                yield painter
        finally:
            self._target.restore()

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._like.metric(metric)


@dataclass
class _Words:
    text: str
    style: tuple[QFont, QColor, QTransform]
    start: QPointF
    end: QPointF


@guarded
class _Engine(QPaintEngine):
    def __init__(self, target: QPainter, bounds: QRectF) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target, self._bounds = target, bounds
        self._transform, self._pen, self._brush = QTransform(), QPen(), QBrush()
        self._clip, self._clipping = bounds, False  # plots clip only to rectangles
        self._applied_clip: QRectF | None = None
        self._words: _Words | None = None

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        self._finish_words()
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        dirty = state.state()
        self._transform, self._pen, self._brush = state.transform(), state.pen(), state.brush()
        if _Dirty.DirtyHints in dirty:
            for hint in (_Hint.Antialiasing, _Hint.SmoothPixmapTransform):
                self._target.setRenderHint(hint, hint in state.renderHints())
        if state.opacity() != self._target.opacity():
            self._finish_words()
            self._target.setOpacity(state.opacity())
        if _Dirty.DirtyClipPath in dirty:
            self._clip_to(self._transform.map(state.clipPath()).boundingRect(), state)
        elif _Dirty.DirtyClipRegion in dirty:
            self._clip_to(self._transform.mapRect(QRectF(state.clipRegion().boundingRect())), state)
        elif _Dirty.DirtyClipEnabled in dirty:
            self._clipping = state.isClipEnabled()

    def drawPath(self, path: QPainterPath) -> None:
        self._draw(self._transform.map(path), self._brush)

    def drawPolygon(  # type: ignore[override]
        self, points: Sequence[QPointF | QPoint], mode: QPaintEngine.PolygonDrawMode
    ) -> None:
        path = QPainterPath()
        path.addPolygon(self._transform.map(QPolygonF([QPointF(point) for point in points])))
        if mode is QPaintEngine.PolygonDrawMode.PolylineMode:
            self._draw(path, QBrush())
            return
        if mode is QPaintEngine.PolygonDrawMode.WindingMode:
            path.setFillRule(Qt.FillRule.WindingFill)
        path.closeSubpath()
        self._draw(path, self._brush)

    def drawTextItem(self, at: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        """Qt hands a line over in pieces. Joined again, it survives a viewer's other font."""
        font, words = item.font(), self._words
        actual = QFontInfo(font)
        font.setFamily(actual.family())  # an alias means nothing to another program
        font.setPixelSize(actual.pixelSize())
        text, end = _NOT_IN_XML.sub(" ", item.text()), at + QPointF(item.width(), 0)
        style = font, self._pen.color(), self._transform
        joins = QTextItem.RenderFlag.RightToLeft not in item.renderFlags()
        if words and joins and words.style == style and (words.end - at).manhattanLength() < 0.5:
            words.text, words.end = words.text + text, end
            return
        self._prepare()
        self._words = _Words(text, style, QPointF(at), end)
        if not joins:
            self._finish_words()

    def drawImage(  # type: ignore[override]
        self, place: QRectF, image: QImage, part: QRectF, flags: object = None
    ) -> None:
        image, size = image.copy(part.toRect()), self._transform.mapRect(place).size().toSize()
        # Some viewers show a small image as blocks, so it is smoothed here.
        if self._target.testRenderHint(_Hint.SmoothPixmapTransform) and not size.isEmpty():
            width, height = (min(side, _LARGEST_IMAGE) for side in (size.width(), size.height()))
            image = image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
        self._prepare()
        with self._transformed(self._transform) as target:
            target.drawImage(place, image)

    def drawPixmap(self, place: QRectF, pixmap: QPixmap, part: QRectF) -> None:  # type: ignore[override]
        self.drawImage(place, pixmap.toImage(), part)

    def _finish_words(self) -> None:
        words, self._words = self._words, None
        if words:
            font, colour, transform = words.style
            with self._transformed(transform) as target:
                target.setFont(font)
                is_svg = target.paintEngine().type() is QPaintEngine.Type.SVG
                if is_svg and font.family() != QFontInfo(QGuiApplication.font()).family():
                    # Viewers lack the formulas' font. Clear text over the outlines can be copied.
                    outlines = QPainterPath()
                    outlines.addText(words.start, font, words.text)
                    target.fillPath(outlines, colour)
                    colour = QColor(Qt.GlobalColor.transparent)
                target.setPen(colour)
                # Qt would split the line again at each Greek letter. See `with_whole_lines`.
                target.drawText(words.start, words.text.encode().hex() if is_svg else words.text)

    def _clip_to(self, rect: QRectF, state: QPaintEngineState) -> None:
        narrows = self._clipping and state.clipOperation() is Qt.ClipOperation.IntersectClip
        self._clip = rect & (self._clip if narrows else self._bounds)
        self._clipping = state.clipOperation() is not Qt.ClipOperation.NoClip

    def _prepare(self) -> None:
        self._finish_words()
        clip = self._clip if self._clipping else self._bounds
        if clip != self._applied_clip:
            self._applied_clip = clip
            self._target.setClipRect(clip)

    @contextmanager
    def _transformed(self, transform: QTransform) -> Iterator[QPainter]:
        target, plain = self._target, self._target.transform()
        target.setTransform(transform, combine=True)
        yield target
        target.setTransform(plain)

    def _draw(self, path: QPainterPath, brush: QBrush) -> None:
        self._prepare()
        pen, target = QPen(self._pen), self._target
        if pen.brush().style() is Qt.BrushStyle.NoBrush:  # a PDF would stroke it all the same
            pen = QPen(Qt.PenStyle.NoPen)
        elif pen.isCosmetic():
            pen.setWidthF(pen.widthF() or 1.0)
            pen.setCosmetic(False)
        else:
            pen.setWidthF(pen.widthF() * math.sqrt(abs(self._transform.determinant())))
        if brush.gradient():
            brush = QBrush(brush)
            brush.setTransform(brush.transform() * self._transform)
        target.setPen(pen)
        target.setBrush(brush)
        target.drawPath(path)
