"""The marks that plots are made of. Each is created once, and then given new data."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from pyqtgraph.graphicsItems.PlotCurveItem import arrayToLineSegments
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from engine.geometry.contours import NO_PATH
from engine.types import Floats, Span
from gui.session.guard import guarded
from gui.widgets.theme import Theme, translucent

DASHED = Qt.PenStyle.DashLine
DOTTED = Qt.PenStyle.DotLine
_ANTIALIASING = QPainter.RenderHint.Antialiasing
_NO_CONTENTS = QGraphicsItem.GraphicsItemFlag.ItemHasNoContents
_UPSIDE_DOWN = QTransform.fromScale(1, -1)


def cached(item: QGraphicsItem, on: bool = True) -> None:
    """Keep an item's pixels between frames: for what is slow to paint and seldom changes."""
    modes = QGraphicsItem.CacheMode
    mode = modes.DeviceCoordinateCache if on else modes.NoCache
    if item.cacheMode() != mode:
        item.setCacheMode(mode)


def _whole_view(item: QGraphicsItem) -> QRectF:
    """Nothing here scales itself to its data, so measuring the data would be wasted."""
    box = item.topLevelItem()
    return box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()


@guarded
class PlottedItem(QGraphicsItem):
    """An item that may draw anywhere on its plot.

    pyqtgraph's own curves, markers and texts are more general, and slower to paint.
    """

    def __init__(self) -> None:
        super().__init__()
        self.is_exported, self._is_empty = False, True
        self.setFlag(_NO_CONTENTS)

    def setExportMode(self, on: bool) -> None:
        self.is_exported = on

    def boundingRect(self) -> QRectF:
        return _whole_view(self)

    def redraw(self, is_empty: bool) -> None:
        """An empty item is flagged as such, or Qt would still call into Python to paint it."""
        if is_empty != self._is_empty:
            self._is_empty = is_empty
            self.setFlag(_NO_CONTENTS, is_empty)
            if scene := self.scene():
                # Qt does not wipe what an item with no contents drew last. Without the rectangle,
                # any paint that came first would cancel this update and those after it.
                scene.update(self.sceneBoundingRect())
        if not is_empty:
            self.update()


@guarded
class Line(PlottedItem):
    """A curve in which NaN lifts the pen, or with `pairs` a set of separate strokes.

    Thick antialiased paths that cross themselves are very slow: mark them `jagged`.
    """

    def __init__(self, pen: QPen, pairs: bool = False, jagged: bool = False) -> None:
        super().__init__()
        self.pen, self.pairs, self.jagged, self.antialias = pen, pairs, jagged, True
        self.fill: QColor | None = None  # of what it encloses
        self.xData, self.yData = NO_PATH
        self._path: QPainterPath | None = None
        self._strokes: PrimitiveArray | None = None

    def set(self, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        across = np.asarray(x, dtype=float)
        if len(across) or len(self.xData):
            self.xData, self.yData = across, np.asarray(y, dtype=float)
            self._path = self._strokes = None
            self.redraw(is_empty=not len(across))

    def getData(self) -> tuple[Floats, Floats]:
        return self.xData, self.yData

    def setPen(self, pen: QPen) -> None:
        self.pen = pen
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(_ANTIALIASING, self.antialias or self.is_exported)
        if self.pairs or self.jagged:
            if self._strokes is None:
                joins = "pairs" if self.pairs else "finite"
                self._strokes = arrayToLineSegments(self.xData, self.yData, joins, True)
            painter.setPen(self.pen)
            painter.drawLines(*self._strokes.drawargs())
        else:
            if self._path is None:
                self._path = pg.arrayToQPath(self.xData, self.yData, "finite")
            if self.fill is not None:
                painter.fillPath(self._path, self.fill)
            painter.strokePath(self._path, self.pen)


class Strokes(Line):
    """A stroke for each of many points: bold while they are few, hairlines in a crowd."""

    def __init__(self, theme: Theme, colour: str, upright: bool = False) -> None:
        self._pens = theme.pen(colour, 1.8), theme.pen(translucent(colour, 0.7))
        super().__init__(self._pens[0], pairs=True)
        self._crowded = False
        self.antialias = not upright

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
class Picture(QGraphicsItem):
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

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if not self._image.isNull():
            # Painting in pixels keeps Qt's quick scaling exact when the units are huge or tiny.
            target = painter.transform().mapRect(self._rect)
            painter.resetTransform()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, self._image.transformed(_UPSIDE_DOWN))


def channels(colour: str) -> NDArray[np.float64]:
    shade = QColor(colour)
    return np.array([shade.red(), shade.green(), shade.blue()], dtype=float)
