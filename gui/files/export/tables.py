"""Tables of statistics, painted with three rules as in a textbook."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gui.text.bidi import left_to_right
from gui.text.table_markup import Columns, rows_of
from gui.widgets.theme import Theme

FEWEST_ROWS = 3  # in each piece of a table that is cut to go side by side
COLUMN_GAP, TABLE_GAP, ROW_GAP = 20, 32, 18


@dataclass(frozen=True)
class _Table:
    rows: Sequence[Sequence[str]]  # the headings first
    widths: Sequence[float]


class Tables:
    def __init__(self, tables: Sequence[Columns], theme: Theme) -> None:
        self.theme = theme
        self._fonts = theme.font(bold=True), theme.font()
        self._metrics = [QFontMetricsF(font) for font in self._fonts]
        self._row_height = self._metrics[0].height() + theme.px(6)
        self._tables = [self._measured(columns) for columns in tables]
        self._places: list[tuple[_Table, QRectF]] = []

    def flow(self, width: float) -> QSizeF:
        """Place the tables in rows of this width, and give the room that they take."""
        x, y, used = 0.0, 0.0, QRectF()
        self._places = []
        for table in self._tables:
            pieces = list(self._pieces(table, width))
            step = self._width(table) + self.theme.px(TABLE_GAP)
            if x and x + len(pieces) * step - self.theme.px(TABLE_GAP) > width:
                x, y = 0.0, used.bottom() + self.theme.px(ROW_GAP)
            for piece in pieces:
                place = QRectF(x, y, self._width(piece), len(piece.rows) * self._row_height)
                self._places.append((piece, place))
                x, used = x + step, used | place
        return used.size()

    def paint_outlines(self, painter: QPainter) -> None:
        colours, height = self.theme.palette, self._row_height
        painter.setPen(QColor(colours.text))
        for table, place in self._places:
            for y in (place.top(), place.top() + height, place.bottom()):
                rule = QRectF(place.left(), y, place.width(), 0.7 * self.theme.scale)
                painter.fillRect(rule, QColor(colours.line))
            for row, cells in enumerate(table.rows):
                metrics, x = self._metrics[row > 0], place.left()
                painter.setFont(self._fonts[row > 0])
                y = place.top() + row * height + (height - metrics.height()) / 2 + metrics.ascent()
                for at, (text, width) in enumerate(zip(cells, table.widths, strict=True)):
                    indent = width - metrics.horizontalAdvance(text) if at else 0
                    painter.drawText(QPointF(x + indent, y), text)
                    x += width + self.theme.px(COLUMN_GAP)

    def _measured(self, columns: Columns) -> _Table:
        rows = [[left_to_right(" ".join(c.split())) for c in row] for row in rows_of(columns)]
        widths = [
            max(self._metrics[row > 0].horizontalAdvance(text) for row, text in enumerate(cells))
            for cells in zip(*rows, strict=True)
        ]
        return _Table(rows, widths)

    def _width(self, table: _Table) -> float:
        return sum(table.widths) + self.theme.px(COLUMN_GAP) * (len(table.widths) - 1)

    def _pieces(self, table: _Table, width: float) -> Iterator[_Table]:
        """As many as fit side by side, each with the headings."""
        (headings, *rows), gap = table.rows, self.theme.px(TABLE_GAP)
        fitting = int((width + gap) / (self._width(table) + gap))
        length = math.ceil(len(rows) / max(1, min(fitting, len(rows) // FEWEST_ROWS)))
        for start in range(0, len(rows), max(1, length)):
            yield _Table([headings, *rows[start : start + length]], table.widths)
