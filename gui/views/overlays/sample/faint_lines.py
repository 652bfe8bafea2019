"""Many fits as faint lines, which add up to a stronger colour where they overlap."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from engine.geometry.many_curves import NO_PATHS, ManyPaths
from engine.types import Span
from gui.session.guard import guarded
from gui.widgets.theme import Theme, translucent

_FEW = 12


@guarded
class FaintLines(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.paths = theme, NO_PATHS
        self._rect, self._pen, self._traced = QRectF(), QPen(), QPainterPath()
        self._is_exported = False

    def set(self, paths: ManyPaths, colour: str, view: tuple[Span, Span]) -> None:
        """The more fits there are, the fainter each is."""
        (left, right), (bottom, top) = view
        self.prepareGeometryChange()
        self.paths, self._rect = paths, QRectF(left, bottom, right - left, top - bottom)
        count = int(paths.fits[-1] - paths.fits[0]) + 1 if len(paths.fits) else 1
        colour = self.theme.faded(colour, 0.6)  # so that the fit itself stands out from any number
        strength = min(0.75, 3 / count**0.5)
        self._pen = self.theme.pen(translucent(colour, strength), 1.5 if count <= _FEW else 0)
        if count > _FEW:  # a line that is wider than one of the screen's pixels is far slower
            self._pen.setColor(translucent(colour, min(0.9, strength * self._pen.widthF())))
            self._pen.setWidthF(1.0)
        self._traced = self._trace(paths)
        self.update()

    def setExportMode(self, export: bool, opts: object = None) -> None:
        self._is_exported = export

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget) -> None:
        rect, outer = self._rect, painter.transform()
        corner, far = outer.map(rect.topLeft()), outer.map(rect.bottomRight())
        size = far - corner
        painter.setTransform(QTransform(size.x(), 0, 0, size.y(), corner.x(), corner.y()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        if not (self._is_exported or self._pen.widthF() > 1):
            painter.drawPath(self._traced)
            return
        # Except for hairlines on a screen, the parts of one path do not darken each other.
        for fit in np.unique(self.paths.fits).tolist():
            painter.drawPath(self._trace(self.paths.between(fit, fit + 1)))

    def _trace(self, paths: ManyPaths) -> QPainterPath:
        """In shares of the view, which keeps the path exact in huge or tiny units."""
        rect, is_down = self._rect, ~np.isnan(paths.x + paths.y)
        x = (paths.x[is_down] - rect.x()) / rect.width()
        y = (paths.y[is_down] - rect.y()) / rect.height()
        joined = np.append(is_down[1:], False)[: len(is_down)][is_down]
        traced: QPainterPath = pg.arrayToQPath(x, y, joined, finiteCheck=False)
        return traced
