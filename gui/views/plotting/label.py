"""A text at a place on a plot."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.views.plotting.captions import wrapped
from gui.views.plotting.items import PlottedItem
from gui.widgets.theme import Theme, translucent

WIDEST_SHARE, MOST_LINES = 0.7, 3  # of the plot, and for each part of a line
_FLAGS = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.TextFlag.TextDontClip


@guarded
class Label(PlottedItem):
    """Plain text. A boxed one is a read-out, which may cover the rest."""

    def __init__(self, theme: Theme, size: float = 0.93, boxed: bool = False) -> None:
        super().__init__()
        colours = theme.palette
        self.is_boxed, self.text, self.size = boxed, "", QSizeF()
        self._lines = ""
        self.at = QPointF()  # in the plot's units
        self._offset = self._shift = QPointF()  # in pixels, from there to its top left corner
        self._colour, self._border = QColor(colours.text), theme.pen(colours.line)
        self._fill = translucent(colours.paper, 0.95 if boxed else 0.75)
        self._font, self._margin = theme.font(size), theme.px(6 if boxed else 2)
        self._metrics = QFontMetricsF(self._font)
        self.hide()

    def size_for(self, text: str) -> QSizeF:
        return self._size_of(self._wrapped(text))

    def _size_of(self, lines: str) -> QSizeF:
        return self._metrics.size(0, lines) + QSizeF(2, 2) * self._margin

    def _wrapped(self, text: str) -> str:
        """A read-out's long lines are broken, after commas if that is enough."""
        if not (self.is_boxed and text):
            return left_to_right(text)
        width, metrics = self.sceneBoundingRect().width() - 2 * self._margin, self._metrics
        lines = []
        for line in text.split("\n"):
            is_long = metrics.horizontalAdvance(line) > WIDEST_SHARE * width
            for part in line.split(", ") if is_long else [line]:
                lines += wrapped(part, metrics, width, MOST_LINES) if is_long else [part]
        return left_to_right("\n".join(lines))

    def set(
        self, text: str = "", x: float = 0, y: float = 0, anchor: tuple[float, float] = (0, 1)
    ) -> None:
        """`anchor` is the spot of the text that sits at (x, y): (0, 0) is its top left."""
        self.text, lines = text, self._wrapped(text)
        if lines != self._lines:
            self._lines, self.size = lines, self._size_of(lines)
        self.setVisible(bool(text))
        if text:
            self.at, self._shift = QPointF(x, y), QPointF()
            self._offset = QPointF(-anchor[0] * self.size.width(), -anchor[1] * self.size.height())
            self.redraw(is_empty=False)

    def setColor(self, colour: str) -> None:
        self._colour = QColor(colour)
        self.update()

    def wanted_rect(self) -> QRectF:
        """Where `set` put it, in the scene."""
        return QRectF(self.mapToScene(self.at) + self._offset, self.size)

    def scene_rect(self) -> QRectF:
        return self.wanted_rect().translated(self._shift)

    def shift(self, by: QPointF | None) -> None:
        """Move it so many pixels from where `set` put it; None leaves it out."""
        self.setOpacity(by is not None)
        if by is not None and by != self._shift:
            self._shift = by
            self.update()

    def rect_beside(self, size: QSizeF, x: float, y: float, gap: float) -> QRectF:
        """In the scene: `gap` pixels from (x, y), on whichever side keeps it inside the plot."""
        room, at = self.sceneBoundingRect(), self.mapToScene(x, y)
        left, top = at.x() + gap, at.y() - gap - size.height()
        if left + size.width() > room.right():
            left = max(room.left(), at.x() - gap - size.width())
        if top < room.top():
            top = max(room.top(), min(at.y() + gap, room.bottom() - size.height()))
        return QRectF(QPointF(left, top), size)

    def beside(self, text: str, x: float, y: float, gap: float) -> None:
        self.set(text, x, y)
        self._offset = self.rect_beside(self.size, x, y, gap).topLeft() - self.mapToScene(x, y)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        corner = painter.transform().map(self.at) + self._offset + self._shift
        if not corner.manhattanLength() < 1e6:  # far outside the plot, or NaN
            return
        rect, margin = QRectF(corner.toPoint(), self.size), self._margin
        painter.resetTransform()
        painter.fillRect(rect, self._fill)
        if self.is_boxed:
            painter.setPen(self._border)
            painter.drawRect(rect)
        painter.setFont(self._font)
        painter.setPen(self._colour)
        painter.drawText(rect.adjusted(margin, margin, 0, 0), _FLAGS, self._lines)
