"""Short texts beside many points, in one item."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from gui.session.guard import guarded
from gui.views.plotting.items import PlottedItem
from gui.widgets.theme import Theme, translucent

Tag = tuple[str, float, float]


@guarded
class Tags(PlottedItem):
    """A text that would cover an earlier one is left out, so give the important ones first."""

    def __init__(self, theme: Theme, below: bool = False) -> None:
        """`below` says which side of a point is tried first."""
        super().__init__()
        self._below = below
        self.theme, self._font = theme, theme.font(0.86)
        self._metrics = QFontMetricsF(self._font)
        self.tags: Sequence[Tag] = ()
        self._taken: list[QRectF] = []
        self._placed: list[tuple[str, QRectF]] | None = None

    def set(self, tags: Sequence[Tag] = ()) -> None:
        self.tags, self._placed = tags, None
        self.redraw(is_empty=not tags)

    def avoid(self, taken: Sequence[QRectF]) -> list[QRectF]:
        """Keep clear of these places in the scene, and return those that it then takes."""
        before, self._taken, self._placed = self._placed, [*taken], None
        if self.placed() != before:
            self.update()
        return [rect for _, rect in self.placed()]

    def placed(self) -> list[tuple[str, QRectF]]:
        """The texts that have room, each with its place in the scene."""
        if self._placed is not None:
            return self._placed
        to_scene, height, gap = self.sceneTransform(), self._metrics.height(), self.theme.px(10)
        room = to_scene.mapRect(self.boundingRect())
        self._placed, taken = [], [*self._taken]
        for text, x, y in self.tags:
            point, width = to_scene.map(QPointF(x, y)), self._metrics.horizontalAdvance(text) + 2
            tops = point.y() - gap - height, point.y() + gap
            for top in (reversed(tops) if self._below else tops) if room.contains(point) else ():
                rect = QRectF(point.x() - width / 2, top, width, height)
                spaced = rect.adjusted(-gap / 2, 0, gap / 2, 0)  # or two numbers would read as one
                if room.contains(rect) and not any(map(spaced.intersects, taken)):
                    self._placed.append((text, rect))
                    taken.append(rect)
                    break
        return self._placed

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        colours = self.theme.palette
        painter.resetTransform()  # to the scene's pixels
        painter.setFont(self._font)
        painter.setPen(QColor(colours.text))
        for text, rect in self.placed():
            painter.fillRect(rect, translucent(colours.paper, 0.75))
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
