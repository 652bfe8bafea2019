"""What every plot shares: headings, axes, a legend, and the pointer in the plot's own units."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView

from engine.geometry.curves import segments
from engine.types import Floats, Span
from gui.board.frame import Frame
from gui.board.zoom import to_one_scale
from gui.session.guard import guarded
from gui.session.interaction import Interaction
from gui.session.memo import Memo
from gui.session.session import Session
from gui.session.worker import stand_aside
from gui.text.glossary import explained
from gui.views.plotting.axis import Axis
from gui.views.plotting.captions import Heading, Legend, LegendEntry
from gui.views.plotting.headings import Headings
from gui.views.plotting.items import Line
from gui.views.plotting.label_spacing import space_labels
from gui.widgets.basics import describe, tooltip
from gui.widgets.feature import Feature
from gui.widgets.theme import Theme

TITLE_HEIGHT = 27
LEGEND_SHARE, LEAST_LEGEND_LINES = 0.22, 2  # the most that a legend may take of a view
HALL_LEGEND_SHARE = 0.33  # a clicker cannot point at it to read the rest
LONGEST_TOOLTIP = 2_000
Item = TypeVar("Item", bound=QGraphicsItem)
DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


@dataclass(frozen=True)
class Pointer:
    x: float
    y: float
    button: Qt.MouseButton = Qt.MouseButton.LeftButton
    shift: bool = False


@dataclass(frozen=True)
class Gesture:
    """What a press goes on to do. Every edit that it makes undoes as one."""

    move: Callable[[Pointer], None] = lambda at: None
    finish: Callable[[], None] = lambda: None


@guarded
class View(pg.GraphicsView, Feature):  # type: ignore[misc]
    """A plot that draws frames. It only works while it is visible."""

    heading_size: ClassVar[float] = 0.93
    has_title: ClassVar[bool] = True  # above its heading; the data plot has only its equation
    has_axes: ClassVar[bool] = True
    share: ClassVar[int] = 2  # of the column beside the data, relative to the other views

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(background=theme.palette.paper)
        self.session, self.theme, self.memo = session, theme, Memo()
        self.ranges: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))
        self.corner_width = 0.0  # kept free beside the heading, for buttons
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
        self.grid.opts["antialias"] = False
        self._titles = ("", "")
        self._subject: object = None
        self._legend_height = 0.0
        self._gesture: Gesture | None = None
        self.has_focus_ring = False
        describe(self, self.title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        session.changed.connect(self.refresh)
        session.interacted.connect(self._follow_interaction)

    # What a view provides.

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        """Show the hover and the selection. Called after `draw`, and whenever they change."""

    def description(self, frame: Frame) -> str:
        """The present state in words, for a screen reader."""
        keys = "; ".join(key.text for key in self.legend.keys)
        return ". ".join(filter(None, (self.heading.text, self.subheading.text, keys)))

    def press(self, at: Pointer) -> Gesture | None:
        return None

    def hover(self, at: Pointer | None) -> None:
        """The pointer moved over the plot, or left it."""

    def zoom(self, at: Pointer, factor: float) -> None:
        """The wheel turned; a factor below 1 asks to see less."""

    def nudge(self, dx: int, dy: int) -> None:
        """Shift and an arrow key: the keyboard's way to do what dragging does."""

    # What a view may use.

    def add(self, item: Item, z: float = 0) -> Item:
        item.setZValue(z)
        self.box.addItem(item, ignoreBounds=True)
        return item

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

    def distances(self, at: Pointer, x: Floats, y: Floats) -> Floats:
        """In pixels."""
        with np.errstate(over="ignore"):
            return np.hypot((x - at.x) / self.pixel[0], (y - at.y) / self.pixel[1])

    def nearest(self, at: Pointer | None, x: Floats, y: Floats, reach: float = 11) -> int | None:
        if at is None or not len(x):
            return None
        distances = self.distances(at, x, y)
        index = int(np.argmin(distances))
        return index if distances[index] <= self.theme.px(reach) else None

    def to_screen(self, x: float, y: float) -> QPointF:
        point: QPointF = self.box.mapViewToScene(QPointF(x, y))
        return point

    def refresh(self) -> None:
        frame = self.session.frame
        if self.isVisible() and self.applies(frame.board):
            self._draw_with_room(frame)
            space_labels(self.scene().items(), self.box.geometry())
            if not self.session.playback.moving:
                self.setAccessibleDescription(self.description(frame))

    # Layout and events.

    def _draw_with_room(self, frame: Frame) -> None:
        board = frame.board
        subject = board.roles, board.model, board.solver, board.degree
        if is_new := self._subject != subject:
            self._subject = subject
            self._headings.reset()
        self.draw(frame)
        # In mid-drag a longer text is cut, or the plot would move under the hand.
        if is_new or self.session.gesture is None:
            self._headings.grow(self._heading_room().width(), self.height())
        if not self._headings.is_placed:
            self.memo.forget()
            self.set_axes(self.ranges, *self._titles)
            self.draw(frame)

    def _heading_room(self) -> QRectF:
        px = self.theme.px
        room = QRectF(self.rect()).adjusted(px(10), px(6), -px(10), -px(4))
        if self.has_title:
            return room.adjusted(0, px(TITLE_HEIGHT - 6), 0, 0)
        return room.adjusted(0, 0, -self.corner_width, 0)

    def _follow_interaction(self) -> None:
        if self.isVisible() and self.applies(self.session.board):
            self.highlight(self.session.frame, self.session.interaction)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self._explain_terms()
        elif event.type() == QEvent.Type.Paint:
            stand_aside()
        elif isinstance(event, QNativeGestureEvent):
            self._pinch(event)
            return True
        return bool(super().viewportEvent(event))

    def _explain_terms(self) -> None:
        headings = f"{self.heading.text}\n{self.subheading.text}"
        for item, text in (
            (self.heading, headings),
            (self.subheading, headings),
            (self.legend, "\n".join(key.text for key in self.legend.keys)),
            *zip((self.x_axis.label, self.y_axis.label), self._titles, strict=True),
        ):
            is_cut = isinstance(item, Heading) and item.lines()[-1].endswith("…")
            is_cut |= item is self.legend and self.legend.fitting() != self.legend.keys
            whole = f"{text.strip()[:LONGEST_TOOLTIP]}\n" * is_cut
            item.setToolTip(tooltip(whole + explained(text, self.session.board)))

    def _lay_out(self) -> None:
        px = self.theme.px
        free = QRectF(self.rect()).adjusted(px(10), px(6), -px(10), -px(4))
        # In the window the title is a button, which lies over this row.
        self.name.set(self.title * (self.has_title and not self.is_live))
        self.name.place(QRectF(free.x(), free.y(), free.width(), self.name.line_height))
        free.setTop(self._headings.place(self._heading_room()))
        self.legend.place(free.adjusted(0, free.height() - self._legend_height, 0, 0))
        free.adjust(0, px(8), -px(6), -self._legend_height - px(2))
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
        if self.has_axes:
            width, height = self.y_axis.fixedWidth, self.x_axis.fixedHeight
            self.x_axis.setGeometry(plot.x(), plot.bottom(), plot.width(), height)
            self.y_axis.setGeometry(plot.x() - width, plot.y(), width, plot.height())
            self.x_axis.setRange(left, right)
            self.y_axis.setRange(bottom, top)
            xs, ys = ([value for value, _ in axis.marks] for axis in (self.x_axis, self.y_axis))
            lines = segments(xs, bottom, xs, top), segments(left, ys, right, ys)
            self.grid.set(*np.hstack(lines))

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        point = self.box.mapSceneToView(event.position())
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(point.x(), point.y(), event.button(), shift)

    def _over_plot(self, event: QSinglePointEvent) -> bool:
        return bool(self.box.geometry().contains(event.position()))

    def begin_gesture(self, at: Pointer) -> None:
        if self._gesture is None:
            self.session.flush()
            self.session.begin_gesture()
            self._gesture = self.press(at) or Gesture()

    def end_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.finish()
            self.session.end_gesture()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None and self.isVisible():
            self._redraw()

    def showEvent(self, event: QEvent) -> None:
        super().showEvent(event)
        self._redraw()

    def _redraw(self) -> None:
        self.memo.forget()
        self._headings.reset()
        self.reserve_legend()
        self.refresh()
        self._follow_interaction()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if focused := self.window().focusWidget():
            focused.clearFocus()
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        if self._over_plot(event):
            self.begin_gesture(self._pointer(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        # An undo or a load in mid-drag takes the gesture away: its rows may be gone.
        if self._gesture is not None and self.session.gesture is not None:
            self._gesture.move(self._pointer(event))
        elif self.applies(self.session.board):
            self.hover(self._pointer(event) if self._over_plot(event) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.end_gesture()

    def hideEvent(self, event: QEvent) -> None:
        self.end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        if self._gesture is None:
            self.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A trackpad goes on scrolling after the fingers have left it.
        if event.phase() is not Qt.ScrollPhase.ScrollMomentum:
            self._zoom_at(event, 0.85 ** (event.angleDelta().y() / 120))

    def _pinch(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() is Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom_at(event, math.exp(-event.value()))

    def _zoom_at(self, event: QSinglePointEvent, factor: float) -> None:
        if self._over_plot(event) and self._gesture is None:
            self.zoom(self._pointer(event), factor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DIRECTIONS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.nudge(*DIRECTIONS[event.key()])
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        tabs = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.has_focus_ring = event.reason() in tabs
        if self.has_focus_ring:
            self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.has_focus_ring:
            self.viewport().update()
        self.has_focus_ring = False

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.has_focus_ring:
            painter.setPen(self.theme.pen(self.theme.palette.text, 4))
            painter.drawRect(self.rect())
