"""A figure: the window's own kinds of view, or a page, drawn afresh off screen."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from PySide6.QtCore import QCoreApplication, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter
from PySide6.QtWidgets import QWidget

from engine.types import Span
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.solution import Solution
from gui.files.export.footer import footer_text, is_part_way
from gui.files.export.pages import Page
from gui.files.export.paint_device import ExportPaintDevice
from gui.files.export.shapes import FOOTER, Layout
from gui.files.export.subject import Content, Subject
from gui.session.session import Session
from gui.session.worker import Worker
from gui.views.data import DataView
from gui.views.plotting.items import cached
from gui.views.plotting.view import View
from gui.widgets.theme import Theme


class Figure(QWidget):
    """A still is laid out small and enlarged as it is painted. A film is laid out at its size."""

    def __init__(
        self, subject: Subject, film_width: int | None = None, with_views: bool = True
    ) -> None:
        """Without views, the caller goes on to run `adding_views`."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        # A paint by Qt's event loop would mark cached items as fresh, and leave a film's stale.
        self.setUpdatesEnabled(False)
        self.subject, self.shape = subject, subject.shape
        self._layout = Layout.of(len(subject.views), self.shape)
        natural = self._layout.natural_width(self.shape)
        width = film_width or natural
        self.setFixedSize(width, self.shape.height_for(width))
        self.theme = replace(subject.theme, scale=width / natural, density=1.0)
        self.session = _Solved(subject.board, subject.solution, self)
        self.session.playback.aim(subject.playhead)
        self.session.flush()
        self.pace = self.session.timeline.played
        self._is_film = film_width is not None
        counted = self.pace.last > 0 if self._is_film else is_part_way(self.session.frame)
        self._footer = self.theme.px(FOOTER) if counted else 0
        self.views: list[View | Page] = []
        self.show()
        if with_views:
            _finish(self.adding_views())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.session.close()
        self.hide()
        self.deleteLater()

    def adding_views(self) -> Iterator[None]:
        """Pauses after each piece of work, so that a preview can let input through."""
        boxes = self._layout.boxes(self.width(), self.height() - self._footer)
        for kind, (left, top, right, bottom) in zip(self.subject.views, boxes, strict=True):
            self.views.append(view := self._view(kind))
            view.setParent(self)
            view.setMinimumSize(0, 0)
            corner = QPoint(left + (left > 0), top + (top > 0))  # which leaves a line between them
            view.setGeometry(QRect(corner, QPoint(right - 1, bottom - 1)))
            yield
            view.show()
            yield

    def is_busy(self) -> bool:
        """Whether a view is still working out what to draw."""
        self.session.flush()
        return any(work.busy for work in self.session.findChildren(Worker)) or not all(
            page.is_ready for page in self.views if isinstance(page, Page)
        )

    def settle(self) -> None:
        """Block until it is not busy."""
        self.session.settle()
        while self.is_busy():
            QCoreApplication.processEvents()
            self.session.settle()

    def move_to(self, position: float) -> None:
        self.session.playback.position = position
        self.session.playback.moved.emit()
        self.session.flush()

    def paint_still(self, painter: QPainter, width: int) -> None:
        painter.scale(width / self.width(), self.shape.height_for(width) / self.height())
        self._paint_surround(painter)
        for view in self.views:
            with ExportPaintDevice(painter, view.geometry()).painting() as passed_on:
                view.draw_on(passed_on) if isinstance(view, Page) else _paint_scene(view, passed_on)

    def still(self, width: int) -> QImage:
        image = QImage(width, self.shape.height_for(width), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint_still(painter, width)
        return image

    def film_frame(self) -> QImage:
        """Painted as the window paints, with its caches, since there are hundreds to make."""
        image = QImage(self.size(), QImage.Format.Format_RGB32)
        _finish(self.painting_frame(image))
        return image

    def painting_frame(self, image: QImage) -> Iterator[None]:
        """Pauses after each view."""
        with QPainter(image) as painter:
            self._paint_surround(painter)
        for view in self.views:
            # Markers reset their painter's offset, so each view needs a surface of its own.
            pixels = QImage(view.size(), QImage.Format.Format_RGB32)
            pixels.fill(self.theme.palette.paper)
            with QPainter(pixels) as own:
                view.draw_on(own) if isinstance(view, Page) else view.render(own)
            with QPainter(image) as painter:
                painter.drawImage(view.pos(), pixels)
            yield

    def _view(self, kind: Content) -> View | Page:
        subject = self.subject
        # Right angles need the plot's own shape, so there the ranges cannot be the screen's.
        if kind is DataView and subject.ranges and not subject.board.shows(Shown.PERPENDICULARS):
            return _DataAsOnScreen(self.session, self.theme, subject.ranges)
        return kind(self.session, self.theme)

    def _paint_surround(self, painter: QPainter) -> None:
        theme, colours, frame = self.theme, self.theme.palette, self.session.frame
        painter.fillRect(self.rect(), QColor(colours.rule))
        for view in self.views:
            painter.fillRect(view.geometry(), QColor(colours.paper))
        if not self._footer:
            return
        strip = self.rect().adjusted(0, self.height() - self._footer + 1, 0, 0)
        painter.fillRect(strip, QColor(colours.panel))
        if self._is_film:
            played = round(self.width() * self.pace.share(frame.playhead))
            colour = QColor(theme.solver_colour(frame.board.settings.solver))
            painter.fillRect(QRect(0, strip.top() - 1, played, max(1, theme.px(3))), colour)
        text, font, room = footer_text(frame), theme.font(1.07), strip.width() - theme.px(20)
        while QFontMetrics(font).horizontalAdvance(text) > room and font.pixelSize() > 1:
            font.setPixelSize(font.pixelSize() - 1)
        with ExportPaintDevice(painter, strip).painting() as passed_on:
            passed_on.setFont(font)
            passed_on.setPen(QColor(colours.text))
            passed_on.drawText(
                QRect(theme.px(10), 1, strip.width(), strip.height()),
                Qt.AlignmentFlag.AlignVCenter,
                text,
            )


def _finish(work: Iterator[None]) -> None:
    for _ in work:
        pass


def _paint_scene(view: View, painter: QPainter) -> None:
    scene, area = view.scene(), QRectF(view.rect())
    for item in scene.items():
        cached(item, False)
        if hasattr(item, "setExportMode"):
            item.setExportMode(True)
    scene.prepareForPaint()
    scene.render(painter, area, area)


class _Solved(Session):
    """A session on a board whose solution is known."""

    def __init__(self, board: Board, solution: Solution, parent: QWidget) -> None:
        self._known = solution
        super().__init__(board, parent)

    def solve(self) -> None:
        self.solving.solved.emit(self._known)


class _DataAsOnScreen(DataView):
    def __init__(self, session: Session, theme: Theme, ranges: tuple[Span, Span]) -> None:
        self._on_screen = ranges
        super().__init__(session, theme)

    def set_axes(self, ranges: tuple[Span, Span], x_title: str = "", y_title: str = "") -> None:
        super().set_axes(self._on_screen, x_title, y_title)
