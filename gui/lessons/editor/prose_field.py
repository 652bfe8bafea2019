"""A field for a lesson's text, which shows below it how any maths and numbers will look."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QMenu, QPlainTextEdit

from engine.errors import InputError
from gui.board.lessons.checks import SHOWN
from gui.board.lessons.moment import Moment
from gui.board.lessons.prose import Piece, Style, paragraphs, read_prose
from gui.board.notation import Notation
from gui.lessons.editor.fields import Field, for_typing, in_a_row, link, with_menu
from gui.lessons.editor.measure_fields import BoardNow, list_measures
from gui.lessons.prose_view import ProseView, formula_of
from gui.session.guard import guarded
from gui.text.lesson_text import filled
from gui.widgets.basics import label
from gui.widgets.theme import Theme

_FORMULAS = {
    "A line": r"\hat{y} = \param_1 x + \param_2",
    "A fraction": r"\frac{a}{b}",
    "A sum": r"\sum_{i=1}^{n} x_i",
    "A power": "x^{2}",
    "A square root": r"\sqrt{x}",
    "θ or β, as the notation has it": r"\param ",
}


@guarded
class _GrowingBox(QPlainTextEdit):
    """It is as tall as its text, so that only the page scrolls."""

    def __init__(self, example: str, least_lines: int, theme: Theme) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=example)
        self._least_lines, self._padding = least_lines, theme.px(3)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUndoRedoEnabled(False)
        self.setStyleSheet(
            f"QPlainTextEdit {{ border: 1px solid {theme.palette.line};"
            f" border-radius: {theme.px(5)}px; }}"
            f"QPlainTextEdit:focus {{ border-color: {theme.palette.text}; }}"
        )
        self.document().contentsChanged.connect(self._fit)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        document = self.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        height = sum(self.blockBoundingRect(block).height() for block in blocks)
        height += (
            max(self._least_lines - document.lineCount(), 0) * self.fontMetrics().lineSpacing()
        )
        self.setFixedHeight(math.ceil(height + document.documentMargin() + 2 * self._padding))
        self.verticalScrollBar().setValue(0)


class ProseField(Field):
    """Each line is a paragraph. Of a text with a version for each notation, it edits one."""

    def __init__(
        self,
        name: str,
        board: BoardNow,
        theme: Theme,
        example: str = "",
        lines: int = 1,
        is_formula: bool = False,
        is_titled: bool = True,
    ) -> None:
        super().__init__()
        self._name, self._board, self._theme = name, board, theme
        self._is_formula = is_formula
        self._loaded: Any = None
        self._shown, self._version = "", ""
        self.title = label(name, "title")
        self.box = _GrowingBox(example, lines, theme)
        for_typing(self.box, name)
        self.box.textChanged.connect(self.edited)
        self.insert = insert = link(
            "Insert ▾", f"{name}: insert", "Maths, bold words, or a number from the fit."
        )
        with_menu(insert, self._list_insertions)
        self.result = ProseView(theme)
        self.result.hide()
        self.rows.setSpacing(theme.px(2))
        if is_titled:
            self.rows.addLayout(in_a_row(self.title, insert))
            self.rows.addWidget(self.box)
        else:
            self.rows.addLayout(in_a_row(self.box, insert))
        self.rows.addWidget(self.result)
        self.setFocusProxy(self.box)

    def value(self) -> Any:
        typed = self.box.toPlainText()
        if typed == self._shown:
            return self._loaded or None
        text = self._text()
        return {**self._loaded, self._version: text} if self._version else text or None

    def load(self, value: Any) -> None:
        self._loaded, self._version, title = value, "", self._name
        if isinstance(value, dict) and value:
            notation = self._board().display.notation
            alike = (key for key in value if Notation(key).labels == notation.labels)
            self._version = notation.value if notation.value in value else next(alike)
            value, title = (
                value[self._version],
                f"{title} ({Notation(self._version).symbol} version)",
            )
        self.title.setText(title)
        self._shown = "\n".join(paragraphs(value or ""))
        with QSignalBlocker(self.box):
            self.box.setPlainText(self._shown)
        self.result.clear()
        self.result.hide()

    def follow(self, moment: Moment) -> None:
        try:
            prose = read_prose(dict.fromkeys(Notation, self._text()), self._is_formula)
            for formula in prose.formulas():
                formula_of(formula, self._theme)
        except InputError:
            return  # the review says what is wrong, and the last good result stays
        pieces = prose.versions[Notation.THETA]
        has_marks = any(piece != Piece(piece.text, Style.WORDS) for piece in pieces)
        self.result.set(filled(prose, moment) if has_marks else ())
        self.result.setVisible(has_marks)

    def _text(self) -> str:
        lines = (line.strip() for line in self.box.toPlainText().split("\n"))
        return "\n\n".join(filter(None, lines))

    def _list_insertions(self, menu: QMenu) -> None:
        maths = menu if self._is_formula else menu.addMenu("Maths")
        mark = "" if self._is_formula else "$"
        for title, latex in _FORMULAS.items():
            text = f"{mark}{latex.strip() if mark else latex}{mark}"
            maths.addAction(title, partial(self._insert, text))
        if not self._is_formula:
            menu.addAction("Bold words", self._embolden)
            menu.addSeparator()
            list_measures(
                menu, self._board(), lambda name: self._insert(f"{{{name}}}"), SHOWN.__ne__
            )

    def _insert(self, text: str) -> None:
        self.box.insertPlainText(text)
        self.box.setFocus()

    def _embolden(self) -> None:
        words = self.box.textCursor().selectedText().strip() or "words"
        self._insert(f"**{words}**")
        cursor, left = self.box.textCursor(), QTextCursor.MoveOperation.Left
        cursor.movePosition(left, n=2)
        cursor.movePosition(left, QTextCursor.MoveMode.KeepAnchor, len(words))
        self.box.setTextCursor(cursor)
