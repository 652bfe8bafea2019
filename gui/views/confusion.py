"""The confusion matrix, drawn into a plot's scene."""

from dataclasses import astuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from engine.statistics.summary import Confusion
from gui.session.guard import guarded
from gui.views.plotting.captions import Caption
from gui.widgets.basics import tooltip
from gui.widgets.theme import Theme

# From the fullest to the shortest; the first that fits is used.
CELL_NAMES = (
    ("true negative", "false positive", "false negative", "true positive"),
    ("true neg.", "false pos.", "false neg.", "true pos."),
    ("TN", "FP", "FN", "TP"),
)
HINT = (
    "The confusion matrix counts the points by actual class (rows) and predicted class (columns): "
    "a false positive is wrongly given the second class, and a false negative the first."
)


@guarded
class ConfusionMatrix(Caption):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.counts: Confusion | None = None
        self.names = ("", "")
        self.setToolTip(tooltip(HINT))

    def set(self, counts: Confusion | None, names: tuple[str, str]) -> None:
        if (counts, names) != (self.counts, self.names):
            self.counts, self.names = counts, names
            self.update()

    def description(self) -> str:
        if self.counts is None:
            return ""
        cells = zip(CELL_NAMES[0], astuple(self.counts), strict=True)
        return ", ".join(f"{name} {amount:,}" for name, amount in cells)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if self.counts is None:
            return
        theme, colours = self.theme, self.theme.palette
        zoom = min(1.3, max(1.0, min(self.rect.width(), self.rect.height()) / theme.px(210)))
        small = theme.font(0.86 * zoom)
        metrics = QFontMetricsF(small)
        line = metrics.height()
        grid = self.rect.adjusted(2 * line, 2 * line, -1, -1)
        width, height = grid.width() / 2, grid.height() / 2
        fitting = (n for n in CELL_NAMES if max(map(metrics.horizontalAdvance, n)) < width - 5)
        names, amounts = next(fitting, CELL_NAMES[-1]), astuple(self.counts)
        longest = QFontMetricsF(theme.font(1, True)).horizontalAdvance(f"{max(amounts):,}")
        large = theme.font(min(1.25 * zoom, 0.88 * width / longest), bold=True)
        for index, (name, amount) in enumerate(zip(names, amounts, strict=True)):
            row, column = divmod(index, 2)
            cell = QRectF(grid.x() + column * width, grid.y() + row * height, width, height)
            ink = colours.accent if row == column else colours.warning
            painter.fillRect(cell, QColor(theme.faded(ink, 0.12)))
            painter.setPen(theme.pen(colours.line))
            painter.drawRect(cell)
            top = cell.center().y() - 1.1 * line
            self._write(painter, QRectF(cell.x(), top, width, 1.25 * line), f"{amount:,}", large)
            self._write(painter, QRectF(cell.x(), top + 1.2 * line, width, line), name, small)
        painter.translate(grid.topLeft())
        self._head(painter, "predicted", self.names, grid.width(), small)
        painter.translate(0, grid.height())
        painter.rotate(-90)
        self._head(painter, "actual", self.names[::-1], grid.height(), small)

    def _head(
        self, painter: QPainter, title: str, names: tuple[str, ...], length: float, font: QFont
    ) -> None:
        line = QFontMetricsF(font).height()
        self._write(painter, QRectF(0, -2 * line, length, line), title, font)
        for index, name in enumerate(names):
            self._write(painter, QRectF(index * length / 2, -line, length / 2, line), name, font)

    def _write(self, painter: QPainter, rect: QRectF, text: str, font: QFont) -> None:
        text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideMiddle, rect.width())
        painter.setFont(font)
        painter.setPen(QColor(self.theme.palette.text))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
