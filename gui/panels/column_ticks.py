"""Choosing which of a board's columns to keep."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from gui.board import edits
from gui.board.board import Board
from gui.board.keys import Offer
from gui.session.session import Session
from gui.widgets.basics import box, describe, label

TICKED, UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def spare_columns(board: Board) -> list[str]:
    """Those that the board can do without. The canvas needs all of its own."""
    used = board.roles.columns
    return [] if board.drawn else [name for name in board.table.names if name not in used]


def can_delete_columns(board: Board) -> bool:
    return board.offers(Offer.POINTS) and bool(spare_columns(board))


class ColumnTicks(QListWidget):
    """The spare columns, each with a box that starts unticked."""

    def __init__(self, board: Board, title: str) -> None:
        super().__init__()
        describe(self, title)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name in spare_columns(board):
            QListWidgetItem(name, self).setCheckState(UNTICKED)

    def names(self, state: Qt.CheckState) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.text() for item in items if item.checkState() is state]


def delete_columns(parent: QWidget, session: Session) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Delete columns")
    ticks, buttons = ColumnTicks(session.board, "Columns to delete"), QDialogButtonBox()
    delete = buttons.addButton("Delete", QDialogButtonBox.ButtonRole.AcceptRole)
    buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
    delete.setEnabled(False)
    ticks.itemChanged.connect(lambda: delete.setEnabled(bool(ticks.names(TICKED))))
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    words = "Tick the columns to delete from this board. Columns in the fit are not listed."
    rows = box(dialog, vertical=True, spacing=10, margin=16)
    for widget in (label(words, wrap=True), ticks, buttons):
        rows.addWidget(widget)
    if dialog.exec():
        session.apply(edits.without_columns(session.board, ticks.names(TICKED)), "Delete columns")
    dialog.deleteLater()
