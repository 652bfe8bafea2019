"""The first rows of a table, as the reader understood them."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from engine.data.dates import date_text
from engine.data.reading import Choice, Content, Sheet, SheetColumn
from engine.data.reading.words import spell
from gui.widgets.basics import describe, tooltip
from gui.widgets.theme import Theme

SHOWN_COLUMNS = 40
_HOLDS = {
    Content.NUMBER: "numbers",
    Content.DATE: "dates",
    Content.LABEL: "labels",
    Content.TEXT: "text",
    Content.EMPTY: "empty",
}


class Preview(QTableWidget):
    """A cell shows its value; one that has none shows what the file says, struck out."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        describe(self, "Preview")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setStyleSheet(f"QTableView {{ gridline-color: {theme.palette.rule}; }}")
        self.verticalHeader().setDefaultSectionSize(theme.px(24))
        self.horizontalHeader().setMaximumSectionSize(theme.px(220))
        self.horizontalHeader().setMinimumSectionSize(theme.px(90))

    def fill(self, sheet: Sheet | None, choice: Choice | None) -> None:
        self.setRowCount(0)
        self.setColumnCount(0)
        if sheet is None:
            return
        uses: dict[str, str] = {}
        if choice:
            uses = dict.fromkeys(choice.dataset.features, "x: ") | {choice.dataset.target: "y: "}
        columns, lines = sheet.columns[:SHOWN_COLUMNS], sheet.lines[: len(sheet.preview)].tolist()
        dropped = set(choice.dropped[: len(lines)].tolist()) if choice else set()
        self.setRowCount(len(lines))
        self.setColumnCount(len(columns))
        self.setHorizontalHeaderLabels(
            [f"{c.name}\n({uses.get(c.name, '')}{_HOLDS[c.content]})" for c in columns]
        )
        self.setVerticalHeaderLabels([f"{n}{' dropped' * (n in dropped)}" for n in lines])
        for row, texts in enumerate(sheet.preview):
            for index, column in enumerate(columns):
                item = self._item(column, row, texts[index])
                if column.name in uses and lines[row] not in dropped:
                    item.setBackground(QColor(self.theme.faded(self.theme.palette.accent, 0.1)))
                self.setItem(row, index, item)
        self.resizeColumnsToContents()

    def _item(self, column: SheetColumn, row: int, text: str) -> QTableWidgetItem:
        item, value = QTableWidgetItem(text), float(column.values[row])
        item.setToolTip(tooltip(f"In the file: {text}" if text else ""))
        if column.content in (Content.NUMBER, Content.DATE):
            item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if column.doubt or column.content is Content.TEXT:
            return item
        if math.isnan(value):
            font = self.theme.font()
            font.setStrikeOut(True)
            item.setFont(font)
            item.setForeground(QColor(self.theme.palette.warning))
        elif column.words:
            item.setText(column.words[int(value)])
        else:
            item.setText(date_text(value) if column.content is Content.DATE else spell(value))
        return item
