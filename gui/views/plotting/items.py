"""The marks that plots are made of. Each is created once, and then given new data."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from engine.types import Floats, Span
from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.widgets.theme import Theme, translucent

CLASS_SYMBOLS = ("o", "t1")
GROUP_SYMBOLS = (*CLASS_SYMBOLS, "s", "d", "t", "p", "star", "h", "t2", "t3", "+", "x")
DASHED = Qt.PenStyle.DashLine
DOTTED = Qt.PenStyle.DotLine
_UPSIDE_DOWN = QTransform.fromScale(1, -1)


def cached(item: QGraphicsItem, on: bool = True) -> None:
    """Keep an item's pixels between frames: for what is slow to paint and seldom changes."""
    modes = QGraphicsItem.CacheMode
    mode = modes.DeviceCoordinateCache if on else modes.NoCache
    if item.cacheMode() != mode:
        item.setCacheMode(mode)


def _paint_only_if(item: QGraphicsItem, has_data: bool) -> None:
    """Most items are empty most of the time, and Qt would still call into Python for each."""
    empty = QGraphicsItem.GraphicsItemFlag.ItemHasNoContents
    if has_data == bool(item.flags() & empty):
        item.setFlag(empty, not has_data)
        if scene := item.scene():
            scene.update()  # Qt does not wipe what an item with no contents drew last


@guarded
class Line(pg.PlotCurveItem):  # type: ignore[misc]
    """A curve in which NaN lifts the pen, or with `pairs` a set of separate strokes.

    Thick antialiased paths that cross themselves are very slow: mark them `jagged`.
    """

    def __init__(self, pen: QPen, pairs: bool = False, jagged: bool = False) -> None:
        super().__init__(pen=pen, antialias=True, connect="pairs" if pairs else "finite")
        self.setSegmentedLineMode("on" if pairs or jagged else "off")
        _paint_only_if(self, False)

    def set(self, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        across = np.asarray(x, dtype=float)
        if len(across) or self.xData is None or len(self.xData):
            self.setData(across, np.asarray(y, dtype=float))
            _paint_only_if(self, len(across) > 0)

    def boundingRect(self) -> QRectF:
        return _whole_view(self)


class Strokes(Line):
    """A stroke for each of many points: bold while they are few, hairlines in a crowd."""

    def __init__(self, theme: Theme, colour: str, upright: bool = False) -> None:
        self._pens = theme.pen(colour, 1.8), theme.pen(translucent(colour, 0.7))
        super().__init__(self._pens[0], pairs=True)
        self._crowded = False
        self.opts["antialias"] = not upright

    def set(self, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        if (crowded := np.size(x) > 120) != self._crowded:
            self._crowded = crowded
            self.setPen(self._pens[crowded])
        super().set(x, y)


@guarded
class Boxes(pg.BarGraphItem):  # type: ignore[misc]
    def __init__(self, pen: QPen, fill: QColor) -> None:
        super().__init__(x0=[], y0=[], width=[], height=[], pen=pen, brush=fill)

    def set(self, left: Floats, bottom: Floats, width: Floats, height: Floats) -> None:
        self.setOpts(x0=left, y0=bottom, width=width, height=height)

    def boundingRect(self) -> QRectF:
        return _whole_view(self)


@guarded
class Dots(pg.ScatterPlotItem):  # type: ignore[misc]
    """Markers of one symbol, size and colour. With no `fill` they are hollow."""

    data: NDArray[np.void]

    def __init__(self, symbol: str, size: float, fill: str | QColor | None, pen: QPen | None):
        brush = QBrush(QColor(fill)) if fill is not None else QBrush()
        super().__init__(symbol=symbol, size=size, brush=brush, pen=pen, antialias=True)
        _paint_only_if(self, False)

    def set(self, x: ArrayLike = (), y: ArrayLike = (), size: float | None = None) -> None:
        across = np.atleast_1d(np.asarray(x, dtype=float))
        if not (len(across) or len(self.data)):
            return
        # pyqtgraph looks up each marker's style in turn. These all share one, so one is enough.
        if size not in (None, self.opts["size"]) or not len(self.data):
            self.opts["size"] = size or self.opts["size"]
            self.setData([0.0], [0.0])
        if len(across) != len(self.data):
            self.prepareGeometryChange()
            self.data = self.data[:1].repeat(len(across))
        self.data["x"], self.data["y"] = across, y
        self.invalidate()
        _paint_only_if(self, len(across) > 0)

    def set_sized(self, x: Floats, y: Floats, sizes: Floats) -> None:
        """Each marker with its own size. The large ones go underneath."""
        order = np.argsort(-sizes, kind="stable")
        _paint_only_if(self, True)
        self.opts["size"] = 0  # so that `set` makes a marker of one size again
        self.setData(x[order], y[order], size=np.round(sizes[order]))

    def boundingRect(self) -> QRectF:
        return _whole_view(self) if len(self.data) else QRectF()

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget) -> None:
        if len(self.data):
            super().paint(painter, option, widget)


class Label(pg.TextItem):  # type: ignore[misc]
    """Plain text at a place on the plot. A boxed one is a read-out, which may cover the rest."""

    def __init__(self, theme: Theme, size: float = 0.93, boxed: bool = False) -> None:
        colours = theme.palette
        fill = translucent(colours.paper, 0.95 if boxed else 0.75)
        super().__init__(color=colours.text, fill=fill, border=colours.line if boxed else None)
        self.is_boxed, self._wanted_anchor = boxed, pg.Point(0, 1)
        self.setFont(theme.font(size))
        self.textItem.document().setDocumentMargin(theme.px(6 if boxed else 2))
        self.hide()

    def set(
        self, text: str = "", x: float = 0, y: float = 0, anchor: tuple[float, float] = (0, 1)
    ) -> None:
        """`anchor` is the spot of the text that sits at (x, y): (0, 0) is its top left."""
        self.setVisible(bool(text))
        if text:
            self.setText(left_to_right(text))
            self._wanted_anchor = pg.Point(anchor)
            self.setAnchor(anchor)
            self.setPos(x, y)

    def wanted_rect(self) -> QRectF:
        """Where `set` put it, in the scene."""
        size, anchor = self.textItem.boundingRect().size(), self._wanted_anchor
        offset = QPointF(anchor.x() * size.width(), anchor.y() * size.height())
        return QRectF(self.scenePos() - offset, size)

    def shift(self, by: QPointF | None) -> None:
        """Move it so many pixels from where `set` put it; None leaves it out."""
        self.setOpacity(by is not None)
        if by is not None:
            size = self.textItem.boundingRect()
            anchor = self._wanted_anchor - pg.Point(by.x() / size.width(), by.y() / size.height())
            if anchor != self.anchor:
                self.setAnchor(anchor)

    def beside(self, text: str, x: float, y: float, gap: float) -> None:
        """Put the text `gap` pixels from (x, y), on whichever side keeps it inside the plot."""
        self.setText(text)
        box, size = self.getViewBox(), self.textItem.boundingRect()
        room, at = box.sceneBoundingRect(), box.mapViewToScene(pg.Point(x, y))
        left, top = at.x() + gap, at.y() - gap - size.height()
        if left + size.width() > room.right():
            left = max(room.left(), at.x() - gap - size.width())
        if top < room.top():
            top = max(room.top(), min(at.y() + gap, room.bottom() - size.height()))
        corner = box.mapSceneToView(pg.Point(left, top))
        self.set(text, corner.x(), corner.y(), (0, 0))


@guarded
class Picture(pg.GraphicsObject):  # type: ignore[misc]
    """A small image stretched smoothly over a rectangle of the plot; row 0 is at the bottom."""

    def __init__(self) -> None:
        super().__init__()
        self._image, self._rect = QImage(), QRectF()

    def set(self, rgba: NDArray[np.uint8] | None, view: tuple[Span, Span]) -> None:
        """Four channels, or three for an opaque image, which is quicker to paint."""
        self.prepareGeometryChange()
        self._image, self._rect = QImage(), QRectF()
        if rgba is not None:
            formats = QImage.Format
            opaque = rgba.shape[2] == 3
            given = formats.Format_RGB888 if opaque else formats.Format_RGBA8888
            image = pg.functions.ndarray_to_qimage(np.ascontiguousarray(rgba), given)
            quick = formats.Format_RGB32 if opaque else formats.Format_ARGB32_Premultiplied
            (left, right), (bottom, top) = view
            self._image = image.convertToFormat(quick)
            self._rect = QRectF(left, bottom, right - left, top - bottom)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget) -> None:
        if not self._image.isNull():
            # Painting in pixels keeps Qt's quick scaling exact when the units are huge or tiny.
            target = painter.transform().mapRect(self._rect)
            painter.resetTransform()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, self._image.transformed(_UPSIDE_DOWN))


def class_dots(theme: Theme, index: int, size: float, hollow: bool = False) -> Dots:
    """A class always has its own shape as well as its own colour."""
    return coloured_dots(theme, CLASS_SYMBOLS[index], theme.palette.classes[index], size, hollow)


def coloured_dots(theme: Theme, symbol: str, colour: str, size: float, hollow: bool) -> Dots:
    pen = theme.pen(colour, 1.5) if hollow else theme.pen(theme.palette.paper)
    return Dots(symbol, size, None if hollow else colour, pen)


def marker_size(theme: Theme, count: int) -> int:
    return theme.px(14 if count <= 60 else 11 if count <= 250 else 8 if count <= 700 else 7)


def channels(colour: str) -> NDArray[np.float64]:
    shade = QColor(colour)
    return np.array([shade.red(), shade.green(), shade.blue()], dtype=float)


def _whole_view(item: pg.GraphicsObject) -> QRectF:
    """Nothing here scales itself to its data, so measuring the data would be wasted."""
    box = item.getViewBox()
    return box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()
