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
    """Pasting several cells is the table's job. With nothing typed, so are Undo and Redo."""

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
        pastes_cells = event.matches(Keys.Paste) and _holds_cells(QApplication.clipboard().text())
        if event.type() == QEvent.Type.ShortcutOverride:
            undoes = not field.isModified() and any(map(event.matches, (Keys.Undo, Keys.Redo)))
            if undoes or (pastes_cells and not self.takes_paste()):
                return True  # the field does not claim the key, so the window's command has it
        elif event.type() == QEvent.Type.KeyPress and pastes_cells:
            self.closeEditor.emit(field, self.EndEditHint.NoHint)
            self.paste_wanted.emit()
            return True
        elif event.type() == QEvent.Type.KeyPress and event.key() in ENTER:
            # At once: Qt would wait, and a quick typist's next key would land in this cell.
            self.commitData.emit(field)
            self.closeEditor.emit(field, self.EndEditHint.SubmitModelCache)
            return True
        return super().eventFilter(field, event)


def _holds_cells(text: str) -> bool:
    return "\t" in text.strip() or "\n" in text.strip()
