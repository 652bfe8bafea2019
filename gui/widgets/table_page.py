"""Paints a table of the Working, a page at a time, with its headings and sums on every page."""

from itertools import accumulate

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent

from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.text.working_table import Cells, WorkingTable
from gui.widgets.sheet import Sheet
from gui.widgets.theme import Theme

MOST_EXPORTED = 20  # rows
MARGIN, LEAST_GAP, MOST_GAP = 12, 14, 36
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


@guarded
class TablePage(Sheet):
    """Columns that do not fit come on the next page, before the next rows."""

    pointed = Signal(object)  # the row of the data under the pointer, or None

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.table: WorkingTable | None = None
        self.lines: list[Cells] = []  # as painted: the headings, some rows, and any sums
        self.columns: list[int] = []
        self._rows = range(0)
        self._groups: list[list[int]] = [[]]
        self._widths: list[float] = []
        self._edges: list[float] = []  # of the columns, on the right
        self._marked: int | None = None
        self._fonts = theme.font(), theme.font(bold=True)
        self._metrics = QFontMetricsF(self._fonts[1])
        self._line = round(self._metrics.height()) + theme.px(1)
        self.setMouseTracking(True)

    def set(self, table: WorkingTable, room: QSize, steady: bool) -> None:
        """While `steady`, columns never narrow, so that changing numbers do not shake the page."""
        old, self.table, self.room = self.table, table, room
        group = self.page % len(self._groups)
        is_other = old is None or old.headings[0] != table.headings[0]
        if is_other or not steady or len(self._widths) != len(table.headings):
            self._widths = [0.0] * len(table.headings)
        if table.ends_at_playhead and (is_other or (old and old.length != table.length)):
            self._lay_out(self._page_of(table.length - 1), 0 if is_other else group)
        else:
            self._lay_out(*((0, 0) if is_other else (self._page_of(self._rows.start), group)))

    def turn_to(self, page: int) -> None:
        self._lay_out(*divmod(min(max(page, 0), self.page_count - 1), len(self._groups)))

    def mark(self, point: int | None) -> None:
        """Tint the rows about this row of the data."""
        if point != self._marked:
            self._marked = point
            self.update()

    def reveal(self, point: int) -> None:
        points = self.table.points if self.table else None
        if points is not None and len(found := np.flatnonzero(points == point)):
            self._lay_out(self._page_of(int(found[0])), self.page % len(self._groups))

    @property
    def _page_rows(self) -> int:
        others = 1 + bool(self.table and self.table.sums)
        return max(1, (self.room.height() - self.theme.px(2)) // self._line - others)

    @property
    def _shortfall(self) -> int:
        """Of the first page, where it is the last that must be full."""
        table = self.table
        return -table.length % self._page_rows if table and table.ends_at_playhead else 0

    def _page_of(self, row: int) -> int:
        return (row + self._shortfall) // self._page_rows

    def _lay_out(self, row_page: int, group: int) -> None:
        if (table := self.table) is None:
            return
        row_pages = self._page_of(table.length - 1) + 1
        row_page = min(row_page, row_pages - 1)
        start = row_page * self._page_rows - self._shortfall
        self._rows = range(max(start, 0), min(start + self._page_rows, table.length))
        self._measure(table, table.rows(self._rows.start, self._rows.stop))
        self._groups = self._grouped(self.room.width())
        group = min(group, len(self._groups) - 1)
        self.page = row_page * len(self._groups) + group
        self.page_count = row_pages * len(self._groups)
        self.show_laid_out(self._place(self._groups[group], self.room.width()).toSize())

    def flow(self, width: float) -> QSizeF:
        if (table := self.table) is None:
            return QSizeF()
        self._rows, self._marked = range(0), None
        self._measure(table, table.abridged(MOST_EXPORTED))
        return self._place(list(range(len(table.headings))), width)

    def _measure(self, table: WorkingTable, rows: list[Cells]) -> None:
        names = [left_to_right(heading.name) for heading in table.headings]
        self.lines = [names, *rows, *([table.sums] if table.sums else [])]
        advance = self._metrics.horizontalAdvance
        self._widths = [
            max(widest, advance(name), advance(max(cells, key=len)))
            for widest, (name, *cells) in zip(
                self._widths, zip(*self.lines, strict=True), strict=True
            )
        ]

    def _grouped(self, width: float) -> list[list[int]]:
        """The columns of each page. Every page has the first."""
        gap, groups = self.theme.px(LEAST_GAP), [[0]]
        room = left = width - 2 * self.theme.px(MARGIN) - self._widths[0]
        for column, needed in list(enumerate(self._widths))[1:]:
            if needed + gap > left and len(groups[-1]) > 1:
                groups.append([0])
                left = room
            groups[-1].append(column)
            left -= needed + gap
        return groups

    def _place(self, columns: list[int], width: float) -> QSizeF:
        px, widths = self.theme.px, [self._widths[column] for column in columns]
        spare = (width - 2 * px(MARGIN) - sum(widths) - 1) / max(len(columns) - 1, 1)
        gap = min(max(spare, px(LEAST_GAP)), px(MOST_GAP))
        self.columns = columns
        self._edges = list(accumulate((w + gap for w in widths), initial=px(MARGIN) - gap))[1:]
        return QSizeF(self._edges[-1] + px(MARGIN), len(self.lines) * self._line + px(2))

    def hint_at(self, at: QPointF) -> str:
        under = (c for c, edge in zip(self.columns, self._edges, strict=True) if at.x() <= edge)
        column = next(under, None) if at.y() < self._line else None  # or it would cover the rows
        return self.table.headings[column].hint if self.table and column is not None else ""

    def _point_on(self, line: int) -> int | None:
        points = self.table.points if self.table else None
        if points is None or not 0 < line <= len(self._rows):
            return None
        return int(points[self._rows[line - 1]])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._point_on(int(event.position().y() // self._line)))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_outlines(painter)

    def paint_outlines(self, painter: QPainter) -> None:
        if (table := self.table) is None:
            return
        theme, colours, height = self.theme, self.theme.palette, self._line
        left, right = theme.px(MARGIN / 2), self._edges[-1] + theme.px(MARGIN / 2)
        last = len(self.lines) - 1
        is_current = table.ends_at_playhead and self._rows.stop in (0, table.length)
        for at, cells in enumerate(self.lines):
            is_marked = self._marked is not None and self._point_on(at) == self._marked
            if is_marked or (is_current and at == last):
                tint = QColor(theme.faded(colours.accent, 0.16))
                painter.fillRect(QRectF(left, at * height, right - left, height), tint)
            painter.setFont(self._fonts[not at or (at == last and bool(table.sums))])
            for column, edge in zip(self.columns, self._edges, strict=True):
                painter.setPen(QColor(colours.text if column else colours.muted))
                painter.drawText(QRectF(0, at * height, edge, height), RIGHT, cells[column])
        painter.setPen(theme.pen(colours.line))
        for at in [1, last][: 1 + bool(table.sums)]:
            painter.drawLine(QLineF(left, at * height, right, at * height))
