"""Areas of flat colour, with hairlines over them."""

from collections.abc import Iterable

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from engine.geometry.contours import NO_PATH, Path
from engine.types import Span
from gui.session.guard import guarded


def _traced(path: Path) -> QPainterPath:
    traced: QPainterPath = pg.arrayToQPath(*path, connect="finite")
    traced.setFillRule(Qt.FillRule.WindingFill)
    return traced


@guarded
class Fills(pg.GraphicsObject):  # type: ignore[misc]
    """Paths are in shares of a rectangle, which keeps them exact in huge or tiny units."""

    def __init__(self, pen: QPen) -> None:
        super().__init__()
        self.pen, self.rect = pen, QRectF()
        self.areas: list[tuple[QPainterPath, QColor]] = []
        self.lines = QPainterPath()

    def set(
        self, view: tuple[Span, Span], areas: Iterable[tuple[Path, QColor]], lines: Path = NO_PATH
    ) -> None:
        (left, right), (bottom, top) = view
        self.prepareGeometryChange()
        self.rect = QRectF(left, bottom, right - left, top - bottom)
        self.areas = [(_traced(path), colour) for path, colour in areas if len(path[0])]
        self.lines = _traced(lines)
        self.update()

    def boundingRect(self) -> QRectF:
        return self.rect

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget) -> None:
        rect, outer = self.rect, painter.transform()
        corner, far = outer.map(rect.topLeft()), outer.map(rect.bottomRight())
        size = far - corner
        painter.setTransform(QTransform(size.x(), 0, 0, size.y(), corner.x(), corner.y()))
        # Smoothed edges would leave a pale seam between neighbouring areas.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for path, colour in self.areas:
            painter.fillPath(path, colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(self.lines, self.pen)
