"""A table as the reader understood it, with a tick for each row that is data."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from engine.data.dates import date_text
from engine.data.reading import Choice, Content, Sheet, SheetColumn
from engine.data.reading.words import spell
from engine.types import Indices
from gui.panels.table_model import ROOT, Index, Role
from gui.session.guard import guarded
from gui.widgets.basics import describe, tooltip
from gui.widgets.theme import Theme

TICKS = 0  # the column that holds them
_MEASURED_ROWS, _MEASURED_COLUMNS = 100, 20
_HOLDS = {
    Content.NUMBER: "numbers",
    Content.DATE: "dates",
    Content.TIME: "times",
    Content.LABEL: "words",
    Content.TEXT: "text",
    Content.EMPTY: "empty",
}
_LEFT_OUT, _DROPPED, _IN_DOUBT, _HIDDEN = "left out", "dropped", "a total?", "hidden"
_HINTS = {
    "": "Remove the tick if this row is not data.",
    _LEFT_OUT: "Tick this row if it is data.",
    _DROPPED: "A column in use has no readable value in this row.",
    _IN_DOUBT: "This row could be a total or data.",
    _HIDDEN: "The workbook hides this row. Remove the tick to leave it out.",
}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@guarded
class PreviewModel(QAbstractTableModel):
    """A cell shows its value; one that has none shows what the file says, struck out."""

    row_ticked = Signal(int, bool)  # its number in the file, and whether it is now data

    def __init__(self, theme: Theme, parent: QTableView) -> None:
        super().__init__(parent)
        self._sheet: Sheet | None = None
        self._columns: tuple[SheetColumn, ...] = ()
        self._rows = self.lines = self._dropped = np.empty(0, np.intp)
        self._uses: dict[str, str] = {}
        self._struck = theme.font()
        self._struck.setStrikeOut(True)
        self._tint = QColor(theme.faded(theme.palette.accent, 0.1))
        self._warning, self._muted = QColor(theme.palette.warning), QColor(theme.palette.muted)

    def show(self, sheet: Sheet | None, choice: Choice | None) -> None:
        self.beginResetModel()
        self._sheet, self._columns, self._uses = sheet, sheet.columns if sheet else (), {}
        self._rows = self.lines = self._dropped = np.empty(0, np.intp)
        if sheet:
            self._rows = np.flatnonzero(sheet.grid.filled)
            self.lines = sheet.grid.lines[self._rows]
        if choice:
            dataset, self._dropped = choice.dataset, choice.dropped
            self._uses = dict.fromkeys(dataset.features, "x: ") | {dataset.target: "y: "}
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() or not self._columns else 1 + len(self._columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        enabled = Qt.ItemFlag.ItemIsEnabled
        return enabled | Qt.ItemFlag.ItemIsUserCheckable if index.column() == TICKS else enabled

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation is Qt.Orientation.Vertical:
            return str(self.lines[section]) if section < len(self.lines) else None
        if not TICKS < section <= len(self._columns):
            return "Row is\ndata" if role == Role.DisplayRole else None
        column = self._columns[section - 1]
        if role == Role.ToolTipRole:
            return tooltip("\n".join(column.names))
        use = self._uses.get(column.name, "")
        return f"{column.name}\n({use}{_HOLDS[column.content]}{', hidden' * column.is_hidden})"

    def data(self, index: Index, role: int = 0) -> Any:
        if self._sheet is None:
            return None
        line = int(self.lines[index.row()])
        state = self._state(self._sheet, line)
        if index.column() == TICKS:
            return self._tick(state, line).get(role)
        return self._cell(self._sheet, index, line, state).get(role)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        is_tick = role == Role.CheckStateRole and index.column() == TICKS
        if is_tick:
            is_data = Qt.CheckState(value) is Qt.CheckState.Checked
            self.row_ticked.emit(int(self.lines[index.row()]), is_data)
        return is_tick

    def _state(self, sheet: Sheet, line: int) -> str:
        if not _holds(sheet.lines, line):
            return _LEFT_OUT
        if sheet.doubt and line in sheet.doubt.lines:
            return _IN_DOUBT
        if _holds(self._dropped, line):
            return _DROPPED
        return _HIDDEN if _holds(sheet.hidden_lines, line) else ""

    def _tick(self, state: str, line: int) -> dict[int, Any]:
        ticks = {_LEFT_OUT: Qt.CheckState.Unchecked, _IN_DOUBT: Qt.CheckState.PartiallyChecked}
        return {
            Role.DisplayRole: state,
            Role.CheckStateRole: ticks.get(state, Qt.CheckState.Checked),
            Role.ForegroundRole: self._warning if state in (_DROPPED, _IN_DOUBT) else self._muted,
            Role.ToolTipRole: tooltip(_HINTS[state]),
            Role.AccessibleTextRole: f"Row {line} {state}".strip(),
        }

    def _cell(self, sheet: Sheet, index: Index, line: int, state: str) -> dict[int, Any]:
        column = self._columns[index.column() - 1]
        text = sheet.grid.columns[index.column() - 1].text_at(int(self._rows[index.row()]))
        roles: dict[int, Any] = {
            Role.DisplayRole: text,
            Role.ToolTipRole: tooltip(f"In the file: {text}" if text else ""),
        }
        if column.content in (Content.NUMBER, Content.DATE, Content.TIME):
            roles[Role.TextAlignmentRole] = _RIGHT
        if state == _LEFT_OUT:
            return roles | {Role.ForegroundRole: self._muted}
        if column.name in self._uses and state != _DROPPED:
            roles[Role.BackgroundRole] = self._tint
        if column.doubt or column.content is Content.TEXT:
            return roles
        value = float(column.values[np.searchsorted(sheet.lines, line)])
        if math.isnan(value):
            return roles | {Role.FontRole: self._struck, Role.ForegroundRole: self._warning}
        if column.words:
            return roles | {Role.DisplayRole: column.words[int(value)]}
        shown = date_text(value) if column.content is Content.DATE else spell(value)
        return roles | {Role.DisplayRole: shown}


def _holds(ascending: Indices, line: int) -> bool:
    place = np.searchsorted(ascending, line)
    return bool(place < len(ascending) and ascending[place] == line)


class Preview(QTableView):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.cells = PreviewModel(theme, self)
        self.setModel(self.cells)
        describe(self, "Preview")
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setStyleSheet(f"QTableView {{ gridline-color: {theme.palette.rule}; }}")
        self.verticalHeader().setDefaultSectionSize(theme.px(24))
        self.verticalHeader().setSectionResizeMode(self.verticalHeader().ResizeMode.Fixed)
        self.horizontalHeader().setMaximumSectionSize(theme.px(220))
        self.horizontalHeader().setMinimumSectionSize(theme.px(90))
        self._tick_width, self._measured = theme.px(100), {TICKS}
        self.horizontalScrollBar().valueChanged.connect(self._measure)

    def fill(self, sheet: Sheet | None, choice: Choice | None) -> None:
        """Keeps the scroll and the current cell, unless there is a question about a row."""
        bars, current = (self.horizontalScrollBar(), self.verticalScrollBar()), self.currentIndex()
        places, cell = [bar.value() for bar in bars], (current.row(), current.column())
        self.cells.show(sheet, choice)
        # Measuring is slow, so a wide table gets fewer of its rows measured.
        rows = max(1, min(_MEASURED_ROWS, 5 * _MEASURED_ROWS // (self.cells.columnCount() or 1)))
        self.horizontalHeader().setResizeContentsPrecision(rows)
        self._measured = {TICKS}
        self._measure()
        self.setColumnWidth(TICKS, self._tick_width)
        self.setCurrentIndex(self.cells.index(*cell))
        self.updateGeometries()
        for bar, place in zip(bars, places, strict=True):
            bar.setValue(place)
        if sheet and sheet.doubt:
            row = int(np.searchsorted(self.cells.lines, sheet.doubt.lines[0]))
            # Later, once the question has taken its room in the dialog.
            QTimer.singleShot(0, self, lambda: self._centre(row))

    def _measure(self) -> None:
        """Fit the columns to their contents as they come near to being in sight."""
        first = max(0, self.columnAt(0))
        near = range(first, min(first + _MEASURED_COLUMNS, self.cells.columnCount()))
        new = sorted(set(near) - self._measured)
        self._measured.update(new)
        for column in new:
            self.resizeColumnToContents(column)

    def _centre(self, row: int) -> None:
        self.scrollTo(self.cells.index(row, TICKS), QTableView.ScrollHint.PositionAtCenter)
