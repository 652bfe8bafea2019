"""The field that opens in a cell of the Table."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from engine.data.table import Kind
from gui.panels.table_model import Index, TableModel
from gui.session.guard import guarded
from gui.widgets.basics import Key

Keys = QKeySequence.StandardKey
ENTER = Key.Key_Return, Key.Key_Enter


@guarded
class CellDelegate(QStyledItemDelegate):
    """It leaves the pasting of several cells to the table."""

    paste_wanted = Signal()

    def __init__(self, model: TableModel, takes_paste: Callable[[], bool], parent: QWidget) -> None:
        super().__init__(parent)
        self.model, self.takes_paste = model, takes_paste

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        board, field = self.model.board, QLineEdit(parent)
        column = board.table.columns[index.column()]
        field.setAccessibleName(f"{board.name_of(column.name)}, row {index.row() + 1}")
        if column.kind is Kind.CLASS:
            field.setPlaceholderText(" or ".join(board.names_in(column)))
        return field

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and isinstance(field, QLineEdit)):
            return super().eventFilter(field, event)
        pastes_cells = event.matches(Keys.Paste) and _holds_cells()
        is_press = event.type() == QEvent.Type.KeyPress
        if pastes_cells and (is_press or not self.takes_paste()):
            # Before the press, this lets the window's own Paste have the key.
            self.closeEditor.emit(field, self.EndEditHint.NoHint)
            if is_press:
                self.paste_wanted.emit()
            return True
        if not (is_press or field.isModified()) and any(map(event.matches, (Keys.Undo, Keys.Redo))):
            return True  # the field does not claim the key, so it undoes an edit of the board
        if is_press and event.key() in ENTER:
            # At once: Qt would wait, and a quick typist's next key would land in this cell.
            self.commitData.emit(field)
            self.closeEditor.emit(field, self.EndEditHint.SubmitModelCache)
            return True
        return super().eventFilter(field, event)


def _holds_cells() -> bool:
    text = QApplication.clipboard().text().strip()
    return "\t" in text or "\n" in text
