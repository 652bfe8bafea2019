"""A sheet of controls that opens beside its button, and closes at a click anywhere else."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QGraphicsView,
    QScrollArea,
    QToolButton,
    QWidget,
)

from gui.board.frame import Frame
from gui.session.guard import guarded
from gui.session.session import Session
from gui.widgets.basics import box, control, finish_typing, icon_button, label, literal
from gui.widgets.controls import Control, Form, Spec
from gui.widgets.shell import Shell

WIDTH = 240
SPARE_HEIGHT = 130  # left under a sheet, so that it can grow without moving


class Side(Enum):
    """Where a sheet opens, so that it does not cover what it changes."""

    OVER_PANEL = auto()
    RIGHT = auto()  # of the button's view
    LEFT = auto()


@guarded
class Popover(QWidget):
    """It is part of the window, so the window's keys go on working while it is open."""

    def __init__(self, opener: QWidget, title: str, side: Side) -> None:
        window = opener.window()
        assert isinstance(window, Shell)
        super().__init__(window.centralWidget())
        self.opener, self.side, self.theme = opener, side, window.theme
        px, self._by_keys = self.theme.px, False
        self.sheet = QFrame(self)
        self.sheet.setObjectName("popover")
        self.sheet.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        heading = label(title, "title")
        close = icon_button("close", f"Close: {title}", self.theme)
        close.clicked.connect(self.dismiss)
        self.top = box(None, vertical=False)
        self.top.addWidget(heading, 1)
        self.top.addWidget(close)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.page = QWidget()
        self.page.setObjectName("side")
        self.rows = box(self.page, vertical=True)
        self.rows.addStretch(1)
        self.scroller.setWidget(self.page)
        self.page.installEventFilter(self)
        self.column = box(self.sheet, vertical=True, spacing=px(4), margin=px(7))
        self.column.addLayout(self.top)
        self.column.addWidget(self.scroller)
        self.hide()

    def open(self) -> None:
        host = self.parentWidget()
        assert host is not None
        dismiss_popover(host)
        self.setGeometry(host.rect())
        self.show()
        self.raise_()
        host.installEventFilter(self)
        self.sheet.move(self._corner())
        self._fit()
        self._by_keys = self.opener.hasFocus()

    def dismiss(self) -> None:
        if self.isVisible():
            finish_typing(self.window())
            self.hide()
            if self._by_keys:
                self.opener.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.page and event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        elif watched is not self.page and isinstance(event, QResizeEvent):
            self.dismiss()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The click that closes it adds no point, but it does press a button."""
        self.dismiss()
        under = self.window().childAt(self.mapTo(self.window(), event.position().toPoint()))
        if isinstance(under, QAbstractButton) and under is not self.opener:
            under.click()

    def _width(self) -> int:
        widest = max(self.rows.minimumSize().width(), self.top.sizeHint().width())
        return max(self.theme.px(WIDTH), widest + self.theme.px(18))

    def _height(self) -> int:
        frame = 2 * self.column.contentsMargins().top() + 2
        inner = self.rows.totalHeightForWidth(self._width() - frame)
        inner = inner if inner > 0 else self.rows.sizeHint().height()
        return inner + self.top.sizeHint().height() + self.column.spacing() + frame

    def _corner(self) -> QPoint:
        px, opener, host = self.theme.px, self.opener, self.parentWidget()
        assert host is not None
        button = QRect(opener.mapTo(host, QPoint()), opener.size())
        x, y = px(4), button.bottom() + px(3)
        if self.side is not Side.OVER_PANEL:
            view = next(each for each in _ancestors(opener) if isinstance(each, QGraphicsView))
            left = view.mapTo(host, QPoint()).x()
            x = left - self._width() - px(3) if self.side is Side.LEFT else left + view.width()
            if not 0 < x < self.width() - self._width():  # then it goes under its button
                x = button.right() - self._width()
            else:
                y = button.top()
        spare = px(SPARE_HEIGHT if self.side is Side.OVER_PANEL else 4)
        x = max(px(4), min(x, self.width() - self._width() - px(4)))
        return QPoint(x, max(px(4), min(y, self.height() - self._height() - spare)))

    def _fit(self) -> None:
        if self.isVisible():
            room = self.height() - self.sheet.y() - self.theme.px(4)
            self.sheet.resize(self._width(), min(self._height(), room))


def _ancestors(widget: QWidget) -> Iterator[QWidget]:
    while parent := widget.parentWidget():
        yield (widget := parent)


def open_popover(window: QWidget) -> Popover | None:
    return next((each for each in window.findChildren(Popover) if each.isVisible()), None)


def dismiss_popover(window: QWidget) -> bool:
    """False if none was open."""
    if popover := open_popover(window):
        popover.dismiss()
    return popover is not None


class PopoverButton(Control):
    """A button that opens more controls. A lesson shows those that it offers in its place."""

    def __init__(
        self,
        session: Session,
        spec: Spec,
        make: Callable[[], Iterable[Control]],
        side: Side = Side.OVER_PANEL,
        text: str = "",
    ) -> None:
        super().__init__(session, spec)
        self.side, self.form = side, Form(session, Spec(""), make)
        self.popover: Popover | None = None
        self.button = QToolButton()
        self.button.setText(literal(f"{text or spec.title} ▾"))
        self.button.setProperty("role", "opener")
        control(self.button, spec.title, spec.hint)
        self.button.clicked.connect(self.open)
        self.rows.addWidget(self.button)
        self.rows.addWidget(self.form)
        self.form.hide()

    def open(self) -> None:
        if self.popover is None:
            self.popover = Popover(self.button, self.spec.title, self.side)
            self.session.changed.connect(self._follow)
        self.popover.rows.insertWidget(0, self.form)
        self.form.refresh(self.session.frame)
        self.popover.open()

    def sync(self, frame: Frame) -> bool:
        in_lesson = frame.board.is_guided
        self.button.setVisible(not in_lesson)
        if in_lesson:
            self.rows.addWidget(self.form)
            return self.form.refresh(frame)
        if self.form.parentWidget() is self:
            self.form.hide()
        return True

    def family(self) -> Iterator[Control]:
        yield self
        yield from self.form.family()

    def _follow(self) -> None:
        frame, popover = self.session.frame, self.popover
        if popover is None or not popover.isVisible():
            return
        if not (self.button.isVisible() and self.spec.applies(frame.board)):
            popover.dismiss()
        elif not self.session.playback.moving:
            self.form.refresh(frame)
