"""A small picture of the figure. It is made in short pieces, between which input is handled."""

import time
from collections.abc import Iterator
from contextlib import ExitStack

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.files.export.figure import Figure
from gui.files.export.formats import FIRST_MS, FRAME_MS, LAST_MS
from gui.files.export.shapes import Layout
from gui.files.export.subject import Subject
from gui.session.guard import guarded
from gui.widgets.basics import describe
from gui.widgets.theme import Theme

SIZE = QSize(640, 420)
POLL_MS = 10
Pauses = Iterator[int | None]  # how many milliseconds to wait before the next piece of work


@guarded
class Preview(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.image, self.is_fresh = theme, QImage(), False
        self._shown: tuple[Subject, bool] | None = None
        self._work: Pauses = iter(())
        self._figures = ExitStack()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work_on)
        self.setMinimumSize(SIZE / 2)
        describe(self, "Preview")

    def sizeHint(self) -> QSize:
        return SIZE

    def show_figure(self, subject: Subject, animated: bool) -> None:
        if (subject, animated) != self._shown:
            self.stop()
            self._shown, self.is_fresh = (subject, animated), False
            self._work = self._drawing(subject, animated)
            self._timer.start(POLL_MS)
            self.update()

    def stop(self) -> None:
        self._timer.stop()
        self._work = iter(())
        self._figures.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The last picture stays, faded, until the next is ready."""
        colours, room = self.theme.palette, self.rect().adjusted(1, 1, -1, -1)
        place = QRect(room)
        with QPainter(self) as painter:
            if not self.image.isNull():
                place.setSize(
                    self.image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                place.moveCenter(room.center())
                small = self.image.scaled(
                    place.size() * self.devicePixelRatioF(),
                    mode=Qt.TransformationMode.SmoothTransformation,
                )
                painter.fillRect(place.adjusted(-1, -1, 1, 1), QColor(colours.line))
                painter.fillRect(place, QColor(colours.paper))
                painter.setOpacity(1 if self.is_fresh else 0.3)
                painter.drawImage(QRectF(place), small)
            if not self.is_fresh:
                painter.setOpacity(1)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, "Drawing…")

    def _work_on(self) -> None:
        for pause in self._work:
            self._timer.start(pause or 0)
            return

    def _drawing(self, subject: Subject, animated: bool) -> Pauses:
        shape = subject.shape
        width = Layout.of(len(subject.views), shape).natural_width(shape) if animated else None
        figure = self._figures.enter_context(Figure(subject, width, with_views=False))
        yield from figure.adding_views()
        pace = figure.pace
        if not (animated and pace.last):
            yield from self._picture(figure)
        while animated and pace.last:
            figure.move_to(0)
            yield from self._picture(figure)
            yield FIRST_MS
            share, started = 0.0, time.monotonic()
            while share < 1:
                yield FRAME_MS
                share = (time.monotonic() - started) / pace.seconds
                figure.move_to(pace.position(share))
                yield from self._picture(figure)
            yield LAST_MS

    def _picture(self, figure: Figure) -> Pauses:
        yield None
        while figure.is_busy():
            yield POLL_MS
        image = QImage(figure.size(), QImage.Format.Format_RGB32)
        yield from figure.painting_frame(image)
        self.image, self.is_fresh = image, True
        self.update()
