"""A table of results on screen. The rows' names stay in view, and a heading sorts its column."""

from collections.abc import Callable, Collection

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.numerals import shortened
from gui.session.guard import guarded
from gui.text.bidi import MARK, left_to_right
from gui.text.results.table import Cell, ResultsTable, Tone
from gui.widgets.basics import describe, tooltip
from gui.widgets.theme import Theme

Role = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
EMPTY = ResultsTable((), (), str)
MOST_CELL = 60  # characters that a column makes room for


@guarded
class ResultsModel(QAbstractTableModel):
    """The table's first column is the vertical header."""

    def __init__(self, view: QTableView, theme: Callable[[], Theme]) -> None:
        super().__init__(view)
        self.theme, self.table = theme, EMPTY
        self.order: list[int] = []  # the table's row for each row on screen
        self.muted: Collection[int] = ()

    def arrange(self, table: ResultsTable, column: int, descending: bool) -> None:
        """A `column` of −1 keeps the table's own order."""
        self.beginResetModel()
        self.table, self.order = table, list(range(len(table.rows)))
        if 0 <= column < len(table.headings) - 1:
            cells = [row[column + 1] for row in table.rows]
            self.order.sort(key=lambda at: (cells[at].order, cells[at].text), reverse=descending)
        self.endResetModel()

    def cell(self, row: int, column: int) -> Cell:
        return self.table.rows[self.order[row]][column + 1]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else max(len(self.table.headings) - 1, 0)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.DisplayRole:
            return MARK + left_to_right(self.cell(index.row(), index.column()).text)
        if role == Role.ForegroundRole:
            return self._colour(index.row(), self.cell(index.row(), index.column()).tone)
        if role == Role.ToolTipRole:
            return tooltip(self.cell(index.row(), index.column()).text)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation is Qt.Orientation.Horizontal:
            if not 0 <= section < self.columnCount():
                return None
            title, hint = self.table.headings[section + 1]
            return left_to_right(title) if role == Role.DisplayRole else tooltip(hint)
        if not 0 <= section < len(self.order):
            return None
        name = self.cell(section, -1).text
        return (
            left_to_right(shortened(name, self.table.name_room))
            if role == Role.DisplayRole
            else tooltip(name)
        )

    def _colour(self, row: int, tone: Tone) -> QColor:
        colours = self.theme().palette
        if self.order[row] in self.muted:
            return QColor(colours.line)
        return QColor(
            {Tone.GOOD: colours.success, Tone.BAD: colours.warning}.get(tone, colours.text)
        )


@guarded
class ResultsView(QTableView):
    row_chosen = Signal()

    def __init__(self, theme: Callable[[], Theme]) -> None:
        super().__init__()
        self.rows = ResultsModel(self, theme)
        self.setModel(self.rows)
        describe(self, "Results")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        across, down = self.horizontalHeader(), self.verticalHeader()
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        across.setStretchLastSection(True)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.setSortIndicatorShown(True)
        across.setSortIndicatorClearable(True)
        across.sortIndicatorChanged.connect(lambda: self._arrange(self.rows.table))
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (across, down):
            header.setHighlightSections(False)
        self.selectionModel().selectionChanged.connect(self.row_chosen)

    @property
    def chosen(self) -> int | None:
        """The selected row's place in the table."""
        selected = self.selectionModel().selection()
        return self.rows.order[selected.first().top()] if selected.count() else None

    def show_table(self, table: ResultsTable, muted: Collection[int] = ()) -> None:
        self.rows.muted = muted
        self.rows.arrange(table, -1, descending=False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._fit_cells()
        self.row_chosen.emit()

    def update_table(self, table: ResultsTable, muted: Collection[int]) -> None:
        """For the same rows: the sorting and the selection are kept."""
        self.rows.muted = muted
        self._arrange(table)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._fit_cells()

    def _arrange(self, table: ResultsTable) -> None:
        header, chosen = self.horizontalHeader(), self.chosen
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        is_new = table is not self.rows.table
        self.rows.arrange(table, header.sortIndicatorSection(), descending)
        if is_new:
            self._fit_cells()
        if chosen is not None:
            self.selectRow(self.rows.order.index(chosen))

    def _fit_cells(self) -> None:
        """Qt's own fitting would ask Python about thousands of cells."""
        table, theme = self.rows.table, self.rows.theme()
        metrics = QFontMetrics(theme.font())
        self.verticalHeader().setDefaultSectionSize(metrics.height() + theme.px(9))
        for column, heading in enumerate(table.headings):
            texts = sorted({row[column].text for row in table.rows}, key=len)[-12:]
            cut = [shortened(text, MOST_CELL if column else table.name_room) for text in texts]
            width = max(map(metrics.horizontalAdvance, [*cut, ""])) + theme.px(18)
            if column:
                title = max(map(metrics.horizontalAdvance, heading.title.split("\n")))
                self.setColumnWidth(column - 1, max(width, title + theme.px(30)))
            else:
                self.verticalHeader().setFixedWidth(width if texts else 0)
