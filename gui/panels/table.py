"""The points as an editable table, linked to the plots."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QHeaderView,
    QLineEdit,
    QTableView,
    QWidget,
)

from engine.errors import Cancelled, InputError
from gui.board.frame import Frame
from gui.board.keys import Offer
from gui.panels.tab import Tab
from gui.panels.table_editor import ENTER, CellDelegate
from gui.panels.table_model import TableModel
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text import cells
from gui.widgets.basics import ARROWS, Key, box, describe, label
from gui.widgets.theme import Theme
from gui.widgets.waiting import wait_for

Modifier = Qt.KeyboardModifier
Hint = QAbstractItemDelegate.EndEditHint
MOVING_ON = Hint.SubmitModelCache, Hint.EditNextItem, Hint.EditPreviousItem
MOVES = {*ARROWS, Key.Key_Home, Key.Key_End, Key.Key_PageUp, Key.Key_PageDown}
HELP = "Type in a cell to change it, or in the last row to add a point. Delete removes rows."
HELP_TO_START = "Type a value, then press Tab for the next cell. You can also paste columns."
FEW_ROWS = 1


class TableTab(Tab):
    key, title = "table", "Table"
    hint = "The points as rows that you can edit, copy and paste."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.model = TableModel(session, theme, self)
        self.grid = PointsTable(session, theme, self.model)
        self.help, self.problem = label(HELP, "note", wrap=True), label("", "warning", wrap=True)
        self._said_of = session.board.table  # a problem is shown until this table changes
        self.problem.setAccessibleName("Problem with the cell")
        rows = box(self, vertical=True, spacing=theme.px(4), margin=theme.px(6))
        rows.addWidget(self.grid, 1)
        rows.addWidget(self.help)
        rows.addWidget(self.problem)
        self.model.refused.connect(self._say)
        session.interacted.connect(self._follow_interaction)

    def draw(self, frame: Frame) -> None:
        board = frame.board
        self.model.show(board)
        if self.memo.changed("cells", board.table, board.roles, board.offers(Offer.POINTS)):
            self.help.setText(HELP if len(board.table) > FEW_ROWS else HELP_TO_START)
            self.grid.list_columns()
            self._say(self.problem.text() if self._said_of is board.table else "")
        if self.memo.changed("names", board.table.names, board.roles):
            self.grid.fit_names()
        self._follow_interaction()

    def start_typing(self) -> None:
        """Put the cursor in the first empty cell. The tab must be open."""
        self.draw(self.session.frame)
        self.grid.start_typing()

    def _say(self, problem: str) -> None:
        self._said_of = self.session.board.table
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.help.setVisible(not problem and self.session.board.offers(Offer.POINTS))

    def _follow_interaction(self) -> None:
        interaction, model = self.session.interaction, self.model
        if not self.isVisible():
            return
        # By identity: comparing a million selected rows on each move of the pointer is slow.
        if interaction.selection is not model.selection:
            model.select(interaction.selection)
            if interaction.selection and not self.grid.hasFocus():
                self.grid.reveal(interaction.selection[0])
            self.grid.viewport().update()
        if interaction.hover != model.hover:
            model.hover = interaction.hover
            if interaction.hover is not None and interaction.pointer is not None:
                self.grid.reveal(interaction.hover)
            self.grid.viewport().update()


@guarded
class PointsTable(QTableView):
    """The selection is the session's. Qt's own would ask about each of a million rows."""

    def __init__(self, session: Session, theme: Theme, model: TableModel) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.session, self.cells, self._anchor = session, model, 0
        self._first_column: int | None = None  # where a run of Tabs began
        describe(self, "Points")
        self.setModel(model)
        delegate = CellDelegate(model, self._takes_paste, self)
        delegate.paste_wanted.connect(self._paste)
        self.setItemDelegate(delegate)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setStyleSheet(
            f"QTableView {{ gridline-color: {theme.palette.rule}; outline: none; }}"
            f"QTableView::item:focus {{ border: 2px solid {theme.palette.text}; }}"
        )
        self.horizontalHeader().setDefaultSectionSize(theme.px(150))
        self.horizontalHeader().setMaximumSectionSize(theme.px(360))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setSectionsClickable(False)
        side = self.verticalHeader()
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        side.setDefaultSectionSize(theme.px(24))
        side.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        side.sectionPressed.connect(self._row_pressed)

    def fit_names(self) -> None:
        top = self.horizontalHeader()
        for index in range(top.count()):
            top.resizeSection(index, max(top.defaultSectionSize(), top.sectionSizeHint(index)))

    def list_columns(self) -> None:
        board = self.cells.board
        for index, column in enumerate(board.table.columns):
            self.setColumnHidden(index, not cells.is_listed(board, column))

    def reveal(self, row: int) -> None:
        self.scrollTo(self.cells.index(row, max(0, self.columnAt(0))))

    def start_typing(self) -> None:
        self.setFocus()
        if self.session.board.offers(Offer.POINTS):
            self._go_to(*cells.first_empty_cell(self.session.board))
            self._open_cell()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """As in a spreadsheet, Enter goes to the next row, under the cell where Tabs began."""
        at, first, refused = self.currentIndex(), self._first_column, self.cells.was_refused
        self.cells.was_refused = False
        if refused and hint in MOVING_ON and isinstance(editor, QLineEdit):
            editor.selectAll()  # the mistake stays, to be corrected or typed over
            return
        super().closeEditor(editor, Hint.NoHint)
        self._first_column = None
        if not refused:
            self.cells.refused.emit("")
        if hint is Hint.SubmitModelCache:
            row, column = at.row() + 1, at.column() if first is None else first
            if row == len(self.cells.board.table):  # a new point starts at its first cell
                empty = cells.first_empty_cell(self.cells.board)
                column = empty[1] if empty[0] == row else column
            self._go_to(row, column)
        elif hint in MOVING_ON:
            row, column = self._used_cell_beside(at, forwards=hint is Hint.EditNextItem)
            self._go_to(row, column)
            self._open_cell()
            if row == at.row():
                self._first_column = at.column() if first is None else first

    def _open_cell(self) -> None:
        if self.state() is not QTableView.State.EditingState:
            self.edit(self.currentIndex())

    def _used_cell_beside(self, at: QModelIndex, forwards: bool) -> tuple[int, int]:
        """The next cell in a column that the model uses, which may be in another row."""
        used, here = cells.used_columns(self.cells.board), (at.row(), at.column())
        near = [(row, column) for row in range(at.row() - 1, at.row() + 2) for column in used]
        return min(c for c in near if c > here) if forwards else max(c for c in near if c < here)

    def _go_to(self, row: int, column: int) -> None:
        if 0 <= row < self.cells.rowCount():
            self.setCurrentIndex(self.cells.index(row, column))
            self._pick(Modifier.NoModifier)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = not event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier)
            # The key decides, since macOS's menu sends this event without its text.
            types = plain and event.key() < Qt.Key.Key_Escape.value
            if types or event.key() in MOVES or self._pastes(event):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._pastes(event):
            self._paste()
        elif event.key() in ENTER:
            if self.state() is not QTableView.State.EditingState:
                self.edit(self.currentIndex(), QTableView.EditTrigger.EditKeyPressed, event)
        else:
            super().keyPressEvent(event)
            if event.key() in MOVES:
                self._pick(event.modifiers() & Modifier.ShiftModifier)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self.indexAt(event.position().toPoint()).isValid():
            self._pick(event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row = self.rowAt(int(event.position().y()))
        self.session.interact(hover=row if 0 <= row < len(self.session.board.table) else None)
        if (
            event.buttons() & Qt.MouseButton.LeftButton
            and self.currentIndex().row() != self._anchor
        ):
            self._pick(Modifier.ShiftModifier)

    def leaveEvent(self, event: QEvent) -> None:
        self.session.interact(hover=None)

    def _row_pressed(self, row: int) -> None:
        self.setFocus()
        self.setCurrentIndex(self.cells.index(row, max(0, self.columnAt(0))))
        self._pick(QApplication.keyboardModifiers())

    def _pick(self, modifiers: Modifier) -> None:
        row = self.currentIndex().row()
        if not modifiers & Modifier.ShiftModifier:
            self._anchor = row
        low, high = sorted((self._anchor, row))
        rows = np.arange(max(low, 0), min(high + 1, len(self.session.board.table)))
        if modifiers & Modifier.ControlModifier:
            rows = np.setxor1d(np.array(self.session.interaction.selection, np.intp), rows)
        self.session.interact(selection=tuple(rows.tolist()))

    def _pastes(self, event: QKeyEvent) -> bool:
        return event.matches(QKeySequence.StandardKey.Paste) and self._takes_paste()

    def _takes_paste(self) -> bool:
        """On an empty board, what does not suit its columns goes to the window, as a new table."""
        board, at = self.session.board, self.currentIndex()
        if not (at.isValid() and board.offers(Offer.POINTS)):
            return False
        text = QApplication.clipboard().text()
        return len(board.table) > 0 or cells.can_paste(board, at.column(), text)

    def _paste(self) -> None:
        at, text = self.currentIndex(), QApplication.clipboard().text()
        work = partial(cells.pasted, self.session.board, at.row(), at.column(), text)
        try:
            self.session.apply(wait_for(self.window(), "Pasting…", work), "Paste")
        except InputError as error:
            self.cells.refused.emit(f"Nothing was pasted. {error}")
        except Cancelled:
            pass
