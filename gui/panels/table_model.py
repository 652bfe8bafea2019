"""A board's table as Qt sees it, with one spare row at the end for a new point."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor

from engine.data.table import Kind
from engine.errors import InputError
from engine.numerals import entered
from gui.board.board import Board
from gui.board.keys import Offer
from gui.board.leaving_out import is_left_out
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.session.session import Session
from gui.text import cells
from gui.widgets.basics import tooltip
from gui.widgets.theme import Theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@guarded
class TableModel(QAbstractTableModel):
    refused = Signal(str)

    def __init__(self, session: Session, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.board = session, Board()
        self.hover: int | None = None
        self.selection: tuple[int, ...] = ()
        self._selected = np.zeros(0, dtype=bool)
        self._rows = 0
        self.was_refused = False  # what was typed in the cell that is being closed
        self._tints = [QColor(theme.faded(theme.palette.accent, share)) for share in (0.12, 0.28)]
        self._memo = Memo()
        self._fonts = {
            (bold, out): theme.font(bold=bold) for bold in (False, True) for out in (False, True)
        }
        for (_, out), font in self._fonts.items():
            font.setStrikeOut(out)

    def show(self, board: Board) -> None:
        """Keep the scroll and the current cell for as long as the columns are the same."""
        rows = len(board.table) + board.offers(Offer.POINTS)
        state = board.table, board.roles, board.display.notation, board.left_out, rows
        if not self._memo.changed("cells", state):  # Qt would reset a cell that is being typed in
            return
        if board.table.names != self.board.table.names:
            self.beginResetModel()
            self.board, self._rows = board, rows
            self.endResetModel()
            return
        self.board = board
        if rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        last = self.columnCount() - 1
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)
        if rows:
            self.headerDataChanged.emit(Qt.Orientation.Vertical, max(0, rows - 2), rows - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, last))

    def select(self, rows: tuple[int, ...]) -> None:
        chosen = np.array(rows, dtype=np.intp)
        self.selection, self._selected = rows, np.zeros(chosen.max(initial=-1) + 1, dtype=bool)
        self._selected[chosen] = True

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.board.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        enabled = Qt.ItemFlag.ItemIsEnabled
        return enabled | Qt.ItemFlag.ItemIsEditable if self.board.offers(Offer.POINTS) else enabled

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        table, roles = self.board.table, self.board.roles
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation is Qt.Orientation.Vertical:
            return f"{section + 1:,}" if section < len(table) else "new"
        name = table.columns[section].name
        use = " (target)" if name == roles.target else " (feature)" * (name in roles.features)
        use = use or " (counts)" * (name == roles.counts) + " (trials)" * (name == roles.trials)
        title = self.board.name_of(name) + use
        return title if role == Role.DisplayRole else tooltip(title)

    def data(self, index: Index, role: int = 0) -> Any:
        row = index.row()
        if role in (Role.DisplayRole, Role.EditRole):
            return self._text(index, in_full=role == Role.EditRole)
        if role == Role.TextAlignmentRole:
            is_text = self.board.table.columns[index.column()].kind is Kind.TEXT
            return None if is_text else _RIGHT
        if role in (Role.BackgroundRole, Role.FontRole):
            selected = row < len(self._selected) and bool(self._selected[row])
            if role == Role.FontRole:
                out = row < len(self.board.table) and bool(is_left_out(self.board, [row])[0])
                return self._fonts[selected, out] if selected or out else None
            return self._tints[selected] if selected or row == self.hover else None
        return None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        board = self.session.board
        if value.strip() == self._text(index, in_full=True) or board.table is not self.board.table:
            return False
        column = board.table.columns[index.column()]
        try:
            cell = cells.typed_cell(board, column, value)
        except InputError as error:
            self.was_refused = True
            self.refused.emit(str(error))
            return False
        self.session.apply(cells.written(board, index.row(), {column.name: (cell,)}), "Edit a cell")
        self.show(self.session.board)  # now, since Tab is about to open the next cell
        return True

    def _text(self, index: Index, in_full: bool) -> str:
        column = self.board.table.columns[index.column()]
        if index.row() >= len(column.values):
            return ""
        value = float(column.values[index.row()])
        if in_full or column.kind is not Kind.NUMBER or np.isnan(value):
            return cells.cell_text(self.board, column, value)
        return entered(value, column.spread)
