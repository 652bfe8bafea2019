"""A 16:9 figure: the window's own kinds of view, drawn afresh off screen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from engine.types import Span
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.solution import Solution
from gui.files.export.paint_device import ExportPaintDevice
from gui.session.session import Session
from gui.session.worker import Worker
from gui.text import narration
from gui.views.data import DataView
from gui.views.plotting.items import cached
from gui.views.plotting.view import View
from gui.widgets.theme import Theme

# The width at which a figure is laid out before it is enlarged, by its number of views.
NATURAL_WIDTHS = (960, 960, 960, 1120, 1280)
SIDE_SHARES = (0.36, 0.52, 0.6)  # of the width, for one, two or three columns
MOST_ROWS = 3
FOOTER = 28


@dataclass(frozen=True)
class Subject:
    """What a figure shows."""

    board: Board
    solution: Solution
    views: tuple[type[View], ...]
    theme: Theme
    step: int | None = None  # None: the last
    ranges: tuple[Span, Span] | None = None  # of the data plot on screen


def height_for(width: int) -> int:
    return round(width * 9 / 16)


class Figure(QWidget):
    """A still is laid out small and enlarged as it is painted. A film is laid out at its size."""

    def __init__(self, subject: Subject, film_width: int | None = None) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        # A paint by Qt's event loop would mark cached items as fresh, and leave a film's stale.
        self.setUpdatesEnabled(False)
        natural = NATURAL_WIDTHS[: len(subject.views)][-1]
        width = film_width or natural
        self.setFixedSize(width, height_for(width))
        self.theme = replace(subject.theme, scale=width / natural, density=1.0)
        self.session = _Solved(subject.board, subject.solution, self)
        self.session.playback.aim(subject.step)
        self._is_film = film_width is not None
        frame = self.session.frame
        counted = frame.timeline.last > 0 if self._is_film else not frame.at_end
        self._footer = self.theme.px(FOOTER) if counted else 0
        self.views = [self._view(kind, subject) for kind in subject.views]
        for view, place in zip(self.views, self._places(), strict=True):
            view.setParent(self)
            view.setMinimumSize(0, 0)
            view.setGeometry(place)
        self.show()
        self.session.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.session.close()
        self.hide()
        self.deleteLater()

    def is_busy(self) -> bool:
        """Whether a view is still working out what to draw."""
        self.session.flush()
        return any(work.busy for work in self.session.findChildren(Worker))

    def move_to(self, position: float) -> None:
        self.session.playback.position = position
        self.session.playback.moved.emit()
        self.session.flush()

    def paint_still(self, painter: QPainter, width: int) -> None:
        painter.scale(width / self.width(), height_for(width) / self.height())
        self._paint_surround(painter)
        for view in self.views:
            scene, area = view.scene(), QRectF(view.rect())
            for item in scene.items():
                cached(item, False)
                if hasattr(item, "setExportMode"):
                    item.setExportMode(True)
            scene.prepareForPaint()
            with ExportPaintDevice(painter, view.geometry()).painting() as passed_on:
                scene.render(passed_on, area, area)

    def still(self, width: int) -> QImage:
        image = QImage(width, height_for(width), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint_still(painter, width)
        return image

    def film_frame(self) -> QImage:
        """Painted as the window paints, with its caches, since there are hundreds to make."""
        image = QImage(self.size(), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self._paint_surround(painter)
            for view in self.views:
                # Markers reset their painter's offset, so each view needs a surface of its own.
                pixels = QImage(view.size(), QImage.Format.Format_RGB32)
                with QPainter(pixels) as own:
                    view.render(own)
                painter.drawImage(view.pos(), pixels)
        return image

    def _view(self, kind: type[View], subject: Subject) -> View:
        # Right angles need the plot's own shape, so there the ranges cannot be the screen's.
        if kind is DataView and subject.ranges and not subject.board.shows(Shown.PERPENDICULARS):
            return _DataAsOnScreen(self.session, self.theme, subject.ranges)
        return kind(self.session, self.theme)

    def _places(self) -> Iterator[QRect]:
        """The first view is the largest; the others are in columns beside it, a pixel apart."""
        width, height, others = self.width(), self.height() - self._footer, self.views[1:]
        columns = math.ceil(len(others) / MOST_ROWS)
        left = round(width * (1 - SIDE_SHARES[columns - 1])) if others else width
        yield QRect(0, 0, left, height)
        for column in range(columns):
            rows = math.ceil(len(others) / columns)
            stack = others[column * rows : (column + 1) * rows]
            shares = [view.share if columns == 1 else 1 for view in stack]
            start, end = (left + (width - left) * at // columns for at in (column, column + 1))
            for row in range(len(stack)):
                top, bottom = (height * sum(shares[:at]) // sum(shares) for at in (row, row + 1))
                yield QRect(QPoint(start + 1, top + (row > 0)), QPoint(end - 1, bottom - 1))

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
            played = round(self.width() * frame.timeline.pace.share(frame.position))
            colour = QColor(theme.solver_colour(frame.board.settings.solver))
            painter.fillRect(QRect(0, strip.top() - 1, played, max(1, theme.px(3))), colour)
        names = narration.run_names(frame.board)[: 2 if frame.timeline.rival else 1]
        with ExportPaintDevice(painter, strip).painting() as passed_on:
            passed_on.setFont(theme.font(1.07))
            passed_on.setPen(QColor(colours.text))
            passed_on.drawText(
                QRect(theme.px(10), 1, strip.width(), strip.height()),
                Qt.AlignmentFlag.AlignVCenter,
                f"{' and '.join(names)}: {narration.counter(frame)}",
            )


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
