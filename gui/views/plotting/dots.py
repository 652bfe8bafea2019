"""The markers of points."""

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol, renderSymbol
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from engine.geometry.contours import NO_PATH
from engine.types import Floats
from gui.session.guard import guarded
from gui.views.plotting.items import PlottedItem
from gui.widgets.theme import Theme

CLASS_SYMBOLS = ("o", "t1")
GROUP_SYMBOLS = (*CLASS_SYMBOLS, "s", "d", "t", "p", "star", "h", "t2", "t3", "+", "x")
FEW = 6  # so many are quicker to place one by one than as an array


@guarded
class Dots(PlottedItem):
    """Markers of one symbol and colour. With no `fill` they are hollow."""

    def __init__(self, symbol: str, size: float, fill: str | QColor | None, pen: QPen | None):
        super().__init__()
        self.symbol, self.size = symbol, size
        self.xData, self.yData = NO_PATH
        self.by_size: list[tuple[float, Floats, Floats]] = []
        self._pixmaps: dict[tuple[float, float], QPixmap] = {}  # by size and screen density
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        self.setBrush(fill)
        self.setPen(pen)

    def set(self, x: ArrayLike = (), y: ArrayLike = (), size: float | None = None) -> None:
        across = np.array(x, dtype=float, ndmin=1)
        if len(across) or len(self.xData):
            self.size, self.xData, self.yData = size or self.size, across, np.empty_like(across)
            self.yData[:] = y
            self.by_size = [(self.size, self.xData, self.yData)]
            self.redraw(is_empty=not len(across))

    def set_sized(self, x: Floats, y: Floats, sizes: Floats) -> None:
        """Each marker with its own size. The large ones go underneath."""
        self.set(x, y)
        sizes = np.round(sizes)
        largest_first = np.unique(sizes)[::-1].tolist()
        self.by_size = [(size, x[sizes == size], y[sizes == size]) for size in largest_first]

    def getData(self) -> tuple[Floats, Floats]:
        return self.xData, self.yData

    def setBrush(self, fill: str | QColor | None) -> None:
        self.brush = QBrush() if fill is None else QBrush(QColor(fill))
        self._pixmaps.clear()
        self.update()

    def setPen(self, pen: QPen | None) -> None:
        self.pen = QPen(Qt.PenStyle.NoPen) if pen is None else pen
        self._pixmaps.clear()
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        to_pixels = painter.transform()
        plot = to_pixels.mapRect(self.boundingRect())
        painter.resetTransform()
        for size, x, y in self.by_size:
            room = plot.adjusted(-size, -size, size, size)
            if len(x) > FEW and not self.is_exported:
                self._draw_all(painter, size, _within(room, to_pixels, x, y))
                continue
            for place in map(to_pixels.map, map(QPointF, x.tolist(), y.tolist())):
                # QRectF.contains would let NaN in.
                if (
                    room.left() < place.x() < room.right()
                    and room.top() < place.y() < room.bottom()
                ):
                    self._draw_one(painter, size, place)

    def _pixmap(self, painter: QPainter, size: float) -> QPixmap:
        """The marker as pixels, as dense as the surface that is being painted."""
        if (key := (size, painter.deviceTransform().m11())) not in self._pixmaps:
            image = renderSymbol(self.symbol, size, self.pen, self.brush, dpr=key[1])
            self._pixmaps[key] = QPixmap.fromImage(image)
        return self._pixmaps[key]

    def _draw_one(self, painter: QPainter, size: float, place: QPointF) -> None:
        if self.is_exported:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(place)
            drawSymbol(painter, self.symbol, size, self.pen, self.brush)
            painter.resetTransform()
        else:
            pixmap = self._pixmap(painter, size)
            half = pixmap.width() / pixmap.devicePixelRatio() / 2
            painter.drawPixmap(place - QPointF(half, half), pixmap)

    def _draw_all(self, painter: QPainter, size: float, places: Floats) -> None:
        pixmap = self._pixmap(painter, size)
        side, scale = pixmap.width(), 1 / pixmap.devicePixelRatio()
        self._fragments.resize(places.shape[1])
        fragments = self._fragments.ndarray()
        fragments[:, :2] = places.T
        fragments[:, 2:] = 0, 0, side, side, scale, scale, 0, 1  # source, scale, turn and opacity
        first, count = self._fragments.drawargs()
        painter.drawPixmapFragments(first, count, pixmap)


@np.errstate(over="ignore", invalid="ignore")
def _within(room: QRectF, to_pixels: QTransform, x: Floats, y: Floats) -> Floats:
    """In pixels, as a row of x and a row of y."""
    x, y = x * to_pixels.m11() + to_pixels.dx(), y * to_pixels.m22() + to_pixels.dy()
    inside = (x > room.left()) & (x < room.right()) & (y > room.top()) & (y < room.bottom())
    return np.array([x[inside], y[inside]])


def class_dots(theme: Theme, index: int, size: float, hollow: bool = False) -> Dots:
    """A class always has its own shape as well as its own colour."""
    return coloured_dots(theme, CLASS_SYMBOLS[index], theme.palette.classes[index], size, hollow)


def coloured_dots(theme: Theme, symbol: str, colour: str, size: float, hollow: bool) -> Dots:
    pen = theme.pen(colour, 1.5) if hollow else theme.pen(theme.palette.paper)
    return Dots(symbol, size, None if hollow else colour, pen)


def marker_size(theme: Theme, count: int) -> int:
    return theme.px(14 if count <= 60 else 11 if count <= 250 else 8 if count <= 700 else 7)
