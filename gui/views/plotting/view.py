"""A plot that follows the session, and takes the pointer in its own units."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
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
from PySide6.QtWidgets import QGraphicsView

from engine.types import Floats
from gui.board.frame import Frame
from gui.session.guard import guarded
from gui.session.interaction import Interaction
from gui.session.session import Session
from gui.session.worker import stand_aside
from gui.text.glossary import explained
from gui.views.plotting.captions import Heading
from gui.views.plotting.label_spacing import space_labels
from gui.views.plotting.plot import Plot
from gui.widgets.basics import describe, tooltip
from gui.widgets.theme import Theme

LONGEST_TOOLTIP = 2_000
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
class View(Plot):
    """A plot that draws frames. It only works while it is visible."""

    share: ClassVar[int] = 2  # of the column beside the data, relative to the other views

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(theme)
        self.session = session
        self._subject: object = None
        self._is_held = self._is_stale = False
        self._gesture: Gesture | None = None
        self.has_focus_ring = False
        describe(self, self.title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.SmartViewportUpdate)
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

    def refresh(self) -> None:
        frame = self.session.frame
        if self._is_held:
            self._is_stale = True
        elif self.isVisible() and self.applies(frame.board):
            self._draw_with_room(frame)
            space_labels(self.texts, self.box.geometry())
            if not (self.session.playback.moving or self.session.gesture):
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

    def _follow_interaction(self) -> None:
        if self.isVisible() and not self._is_stale and self.applies(self.session.board):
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

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        point = self.box.mapSceneToView(event.position())
        shift = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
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
            if self.viewport().underMouse() and self._gesture is None:
                self.hover(None)  # the plot has moved under the pointer
            self._redraw()

    def showEvent(self, event: QEvent) -> None:
        super().showEvent(event)
        self._redraw()

    def hold(self) -> None:
        """Put off redrawing until `release`, for one who moves or resizes it several times."""
        self._is_held = True

    def release(self) -> None:
        self._is_held = False
        if self._is_stale and self.isVisible():
            self._redraw()

    def _redraw(self) -> None:
        self._is_stale = self._is_held
        if self._is_held:
            return
        self.memo.forget()
        self._headings.reset()
        self.reserve_legend()
        self.refresh()
        self._follow_interaction()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        focused = self.window().focusWidget()
        # A view that has the focus gives it up only to lose its ring.
        if focused and (focused is not self or self.has_focus_ring):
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
            self.zoom(at := self._pointer(event), factor)
            if self.session.interaction.hover is not None:  # its point may have moved away
                self.session.flush()
                self.hover(at)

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
