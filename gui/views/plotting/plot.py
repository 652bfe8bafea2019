"""The parts of every plot, and their places: a title, headings, axes and a legend."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from engine.geometry.curves import segments
from engine.types import Span
from gui.board.zoom import to_one_scale
from gui.session.memo import Memo
from gui.views.plotting.axis import Axis
from gui.views.plotting.captions import Heading, Legend, LegendEntry
from gui.views.plotting.headings import Headings
from gui.views.plotting.items import Line, PlottedItem
from gui.views.plotting.label import Label
from gui.views.plotting.tags import Tags
from gui.widgets.feature import Feature
from gui.widgets.theme import Theme

TITLE_HEIGHT = 27
LEGEND_SHARE, LEAST_LEGEND_LINES = 0.22, 2  # the most that a legend may take of a view
HALL_LEGEND_SHARE = 0.33  # a clicker cannot point at it to read the rest
Item = TypeVar("Item", bound=QGraphicsItem)


class Plot(pg.GraphicsView, Feature):  # type: ignore[misc]
    heading_size: ClassVar[float] = 0.93
    has_title: ClassVar[bool] = True  # above its heading; the data plot has only its equation
    has_axes: ClassVar[bool] = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(background=theme.palette.paper)
        self.theme, self.memo = theme, Memo()
        self.ranges: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))
        self.corner_width = 0.0  # kept free beside the heading, for buttons
        self._texts: list[Label | Tags] | None = None
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.x_axis, self.y_axis = Axis("bottom", theme), Axis("left", theme)
        self.name, self.legend = Heading(theme, 1.0, bold=True), Legend(theme)
        self.heading = Heading(theme, self.heading_size)
        self.subheading = Heading(theme, 0.93, muted=True)
        self._headings = Headings(self.heading, self.subheading)
        for item in (self.box, self.name, self.heading, self.subheading, self.legend):
            self.scene().addItem(item)
        if self.has_axes:
            self.scene().addItem(self.x_axis)
            self.scene().addItem(self.y_axis)
        self.grid = self.add(Line(theme.pen(theme.palette.grid), pairs=True), z=-50)
        self.grid.antialias = False
        self._titles = ("", "")
        self._legend_height = 0.0

    def add(self, item: Item, z: float = 0, group: QGraphicsItem | None = None) -> Item:
        item.setZValue(z)
        item.setParentItem(group or self.box.childGroup)
        self._texts = None
        return item

    @property
    def texts(self) -> list[Label | Tags]:
        """From the top one down."""
        if self._texts is None:
            self._texts = [item for item in self.scene().items() if isinstance(item, Label | Tags)]
        return self._texts

    def set_keys(self, keys: Sequence[LegendEntry], keep_room: bool = False) -> None:
        """With `keep_room` the legend never shrinks, so that the plot holds still."""
        if self.legend.set(keys):
            needed = self.legend.height_for(self.width() - self.theme.px(20))
            if self.is_live:
                share = HALL_LEGEND_SHARE if self.theme.least_text else LEGEND_SHARE
                lines = max(LEAST_LEGEND_LINES, share * self.height() // self.legend.line_height)
                needed = min(needed, lines * self.legend.line_height)
            height = max(needed, self._legend_height) if keep_room else needed
            if height != self._legend_height:
                self._legend_height = height
                self.set_axes(self.ranges, *self._titles)

    def reserve_legend(self) -> None:
        """Go back to the least room: one line for a plot that must hold still, else none."""
        self.legend.set(())
        self._legend_height = 0.0 if self.has_title else self.legend.line_height
        self.set_axes(self.ranges, *self._titles)

    def set_axes(self, ranges: tuple[Span, Span], x_title: str = "", y_title: str = "") -> None:
        """Show exactly these ranges. It costs nothing while nothing changes."""
        tickers = self.x_axis.ticker, self.y_axis.ticker
        room = self.width(), self.height(), self._legend_height, self._headings.lines
        self.ranges, self._titles = ranges, (x_title, y_title)
        if self.memo.changed("axes", ranges, self._titles, tickers, room):
            self._lay_out()

    def set_axes_to_scale(
        self, least: tuple[Span, Span], x_title: str, y_title: str, at_most: float
    ) -> bool:
        """Widen one axis, by up to `at_most`×, until both share a scale. True if they then do."""
        self.set_axes(least, x_title, y_title)
        # New ranges can change the width of the tick labels, and with it the plot's shape.
        for _ in range(2):
            widened = to_one_scale(least, (self.box.width(), self.box.height()), at_most)
            self.set_axes(widened or least, x_title, y_title)
        return widened is not None

    @property
    def is_live(self) -> bool:
        """False in an exported figure, where words about the pointer would be out of place."""
        return not self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)

    @property
    def pixel(self) -> tuple[float, float]:
        """The width and height of a pixel, in the plot's units."""
        (left, right), (bottom, top) = self.ranges
        return (right - left) / self.box.width(), (top - bottom) / self.box.height()

    def to_screen(self, x: float, y: float) -> QPointF:
        point: QPointF = self.box.mapViewToScene(QPointF(x, y))
        return point

    def _heading_room(self) -> QRectF:
        px = self.theme.px
        room = QRectF(self.rect()).adjusted(px(10), px(6), -px(10), -px(4))
        if self.has_title:
            # Qt repaints 2 pixels around a new heading, which must not reach the title's buttons.
            return room.adjusted(0, px(TITLE_HEIGHT) - px(6) + 2, 0, 0)
        return room.adjusted(0, 0, -self.corner_width, 0)

    def _lay_out(self) -> None:
        px = self.theme.px
        free = QRectF(self.rect()).adjusted(px(10), px(6), -px(10), -px(4))
        # In the window the title is a button, which lies over this row.
        self.name.set(self.title * (self.has_title and not self.is_live))
        self.name.place(QRectF(free.x(), free.y(), free.width(), self.name.line_height))
        free.setTop(self._headings.place(self._heading_room()))
        self.legend.place(free.adjusted(0, free.height() - self._legend_height, 0, 0))
        free.adjust(0, px(8) - 2 * self.has_title, -px(6), -self._legend_height - px(2))
        (left, right), (bottom, top) = self.ranges
        if self.has_axes:
            self.x_axis.lay_out(self._titles[0], (left, right), free.width() - px(50))
            free.setHeight(max(1.0, free.height() - self.x_axis.fixedHeight))
            self.y_axis.lay_out(self._titles[1], (bottom, top), free.height())
            free.setLeft(min(free.right() - 1, free.left() + self.y_axis.fixedWidth))
        plot = QRectF(free.toRect().adjusted(0, 0, 0, int(max(0.0, 1 - free.height()))))
        self.box.setGeometry(plot)
        self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
        self.box.updateMatrix()
        for item in self.scene().items():
            if isinstance(item, PlottedItem):
                item.update()  # Qt would keep cached pixels through a pan
        if self.has_axes:
            width, height = self.y_axis.fixedWidth, self.x_axis.fixedHeight
            self.x_axis.setGeometry(plot.x(), plot.bottom(), plot.width(), height)
            self.y_axis.setGeometry(plot.x() - width, plot.y(), width, plot.height())
            self.x_axis.setRange(left, right)
            self.y_axis.setRange(bottom, top)
            xs, ys = ([value for value, _ in axis.marks] for axis in (self.x_axis, self.y_axis))
            lines = segments(xs, bottom, xs, top), segments(left, ys, right, ys)
            self.grid.set(*np.hstack(lines))
