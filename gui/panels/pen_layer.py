"""The clear sheet over the plots and tabs that the pen draws on."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QCursor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from gui.panels.view_grid import ViewGrid
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.session.pen import Pen, Stroke
from gui.views.plotting.view import View
from gui.widgets.basics import describe
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

WIDTH = 3
CURSOR_SIZE = 28
FAR = 1e5  # pixels; a deep zoom can send a stroke further than Qt can paint
Spot = tuple[float, float]


class Surface(NamedTuple):
    """A rectangle of the screen, and the units that strokes on it are kept in."""

    rect: QRectF
    ranges: tuple[Spot, Spot] = ((0.0, 1.0), (0.0, 1.0))

    def to_units(self, at: QPointF) -> Spot:
        rect, ((left, right), (bottom, top)) = self
        across, up = (at.x() - rect.left()) / rect.width(), (rect.bottom() - at.y()) / rect.height()
        return left + across * (right - left), bottom + up * (top - bottom)

    def to_screen(self, spot: Spot) -> QPointF:
        rect, ((left, right), (bottom, top)) = self
        x = rect.left() + rect.width() * (spot[0] - left) / (right - left)
        y = rect.bottom() - rect.height() * (spot[1] - bottom) / (top - bottom)
        return QPointF(min(max(x, -FAR), FAR), min(max(y, -FAR), FAR))


@guarded
class PenLayer(QWidget):
    """A stroke that starts on a plot is kept in that plot's units, so it stays with the data."""

    def __init__(self, pen: Pen, grid: ViewGrid, covered: QWidget, theme: Theme) -> None:
        super().__init__(covered.parentWidget())
        self.pen, self.grid, self.covered, self.memo = pen, grid, covered, Memo()
        self._stroke: Stroke | None = None
        self._ink = QPen(QColor(theme.palette.ink), theme.px(WIDTH * theme.weight))
        self._ink.setCapStyle(Qt.PenCapStyle.RoundCap)
        size = theme.px(CURSOR_SIZE)
        nib = icon("pen", theme.palette.ink).pixmap(size, size)
        self.setCursor(QCursor(nib, size // 6, size * 5 // 6))
        describe(self, "Pen")
        covered.installEventFilter(self)
        pen.changed.connect(self.refresh)
        pen.session.changed.connect(self._follow)
        self.hide()

    def refresh(self) -> None:
        in_hand = self.pen.in_hand
        if self.hasFocus() and not in_hand:
            self.grid.visible()[0].setFocus()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not in_hand)
        self.setGeometry(self.covered.geometry())
        self.setVisible(in_hand or bool(self.pen.strokes))
        self.update()
        if in_hand and not isinstance(self.window().focusWidget(), PenLayer):
            self.setFocus()  # or Enter would click on the plot

    def surfaces(self) -> dict[object, Surface]:
        """The plots first, then the whole views, then the whole sheet."""
        board, views = self.pen.session.board, self.grid.visible()
        axes = board.scale(board.roles.across), board.scale(board.roles.vertical)
        found: dict[object, Surface] = {
            (view.key, axes): Surface(self._placed(view, view.box.geometry()), view.ranges)
            for view in views
            if view.has_axes and view.box.isVisible() and not view.box.geometry().isEmpty()
        }
        found |= {view.key: Surface(self._placed(view, QRectF(view.rect()))) for view in views}
        return found | {("sheet", board.display.tab): Surface(QRectF(self.rect()))}

    def lines(self) -> list[list[QPointF]]:
        """The strokes that are on show, in pixels."""
        surfaces = self.surfaces()
        return [
            [*map(surfaces[stroke.surface].to_screen, stroke.points)]
            for stroke in self.pen.strokes
            if stroke.surface in surfaces
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._ink)
            for line in self.lines():
                painter.drawPoint(line[0])
                # Separate segments: a thick path that crosses itself is very slow to paint.
                painter.drawLines(
                    [end for at in range(1, len(line)) for end in line[at - 1 : at + 1]]
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            at = event.position()
            for key, surface in self.surfaces().items():
                if surface.rect.contains(at):
                    self._stroke = Stroke(key, [surface.to_units(at)])
                    self.pen.add(self._stroke)
                    break

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        stroke = self._stroke
        if stroke and self.pen.in_hand and (surface := self.surfaces().get(stroke.surface)):
            piece = QRectF(surface.to_screen(stroke.points[-1]), event.position()).normalized()
            stroke.points.append(surface.to_units(event.position()))
            reach = self._ink.width()
            self.update(piece.adjusted(-reach, -reach, reach, reach).toAlignedRect())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke = None

    def event(self, event: QEvent) -> bool:
        """With the pen in hand, Undo takes back a stroke and not an edit."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo):
            if event.type() == QEvent.Type.KeyPress:
                self.pen.undo()
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self.setGeometry(self.covered.geometry())
        return False

    def _placed(self, view: View, rect: QRectF) -> QRectF:
        return rect.translated(view.mapTo(self.covered, QPoint()))

    def _follow(self) -> None:
        if self.memo.changed("strokes", self.pen.strokes):
            self.refresh()
        elif self.pen.strokes and self.memo.changed("surfaces", self.surfaces()):
            self.update()
