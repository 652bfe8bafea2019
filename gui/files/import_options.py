"""The import dialog's corrections to how a table is read."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSizePolicy, QWidget

from engine.data.reading import DateOrder, ReadOptions, Sheet
from engine.data.reading.layout import HEAD_ROWS
from engine.data.reading.options import DECIMAL_MARKS, SEPARATORS
from gui.session.guard import guarded
from gui.widgets.basics import describe, label

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
    "cp949": "Korean",
}
_ORDERS = {
    DateOrder.DAY_FIRST: "day first",
    DateOrder.MONTH_FIRST: "month first",
    DateOrder.YEAR_FIRST: "year first",
}
# The field of ReadOptions: its title, its hint, and words for each of its values.
_OPTIONS: dict[str, tuple[str, str, Mapping[Any, str]]] = {
    "sheet": ("Sheet", "Which sheet of the workbook to read.", {}),
    "separator": (
        "Separator",
        "The character between one cell and the next.",
        {mark: name for name, mark in SEPARATORS.items()},
    ),
    "decimal": (
        "Decimal mark",
        "Whether one and a half is written 1.5 or 1,5.",
        {mark: name for name, mark in DECIMAL_MARKS.items()},
    ),
    "header_row": (
        "Header",
        "The row that holds the columns’ names.",
        {0: "none"} | {row: f"row {row}" for row in range(1, HEAD_ROWS + 1)},
    ),
    "date_order": ("Dates", "Whether 03/04/2025 is in April or in March.", _ORDERS),
    "encoding": ("Encoding", "How letters are stored; change it if they look wrong.", ENCODINGS),
}


class Picker(QComboBox):
    """A list of Python values, which Qt would not hand back unchanged."""

    picked = Signal(object)

    def __init__(self, title: str, hint: str) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=8)
        self.values: list[Any] = []
        self.title = label(title)
        describe(self, title, hint)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.activated.connect(lambda index: self.picked.emit(self.values[index]))

    def offer(self, words: Mapping[Any, str], current: object) -> None:
        """With nothing to offer, it hides."""
        self.values = list(words)
        self.clear()
        self.addItems(list(words.values()))
        self.setCurrentIndex(self.values.index(current) if current in words else -1)
        self.setVisible(bool(words))
        self.title.setVisible(bool(words))


@guarded
class Codes(QLineEdit):
    """The codes for no value, divided by semicolons."""

    entered = Signal(object)

    def __init__(self) -> None:
        super().__init__(placeholderText="such as 999; -1")
        self.title = label("Codes for no value")
        hint = "Cells that hold one of these count as empty. Write age=99 for one column only."
        describe(self, self.title.text(), hint)
        self.editingFinished.connect(self._enter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # or the dialog would close before the result is seen

    def _enter(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(tuple(filter(None, map(str.strip, self.text().split(";")))) or None)


class Corrections(QWidget):
    corrected = Signal(str, object)  # a field of ReadOptions, and its value

    def __init__(self) -> None:
        super().__init__()
        self.pickers = {name: Picker(title, hint) for name, (title, hint, _) in _OPTIONS.items()}
        self._sheet_names: tuple[str, ...] = ()
        grid = QGridLayout(self)
        grid.setVerticalSpacing(2)
        grid.setContentsMargins(0, 0, 0, 0)
        for index, (name, picker) in enumerate(self.pickers.items()):
            grid.addWidget(picker.title, 0, index)
            grid.addWidget(picker, 1, index)
            picker.picked.connect(lambda value, name=name: self.corrected.emit(name, value))
        self.codes = Codes()
        grid.addWidget(self.codes.title, 0, len(self.pickers))
        grid.addWidget(self.codes, 1, len(self.pickers))
        self.codes.entered.connect(lambda codes: self.corrected.emit("missing", codes))

    def fill(self, given: ReadOptions, sheet: Sheet | None, is_file: bool) -> None:
        self._sheet_names = sheet.sheet_names if sheet else self._sheet_names
        is_text = not self._sheet_names
        is_declared = sheet is not None and sheet.options.header_row is None  # as SPSS files are
        applies = {
            "sheet": not is_text,
            "separator": is_text and not is_declared,
            "header_row": not is_declared,
            "encoding": is_text and is_file,
        }
        self.codes.setText("; ".join(given.missing or ()))
        for name, picker in self.pickers.items():
            words = dict(_OPTIONS[name][2]) or {title: title for title in self._sheet_names}
            chosen, found = getattr(given, name), sheet and getattr(sheet.options, name)
            automatic = "automatic"
            if chosen is not None:
                words.setdefault(chosen, str(chosen))
            elif found is not None:
                automatic = f"{words.get(found, found)} (found)"
            picker.offer({None: automatic, **words} if applies.get(name, True) else {}, chosen)
