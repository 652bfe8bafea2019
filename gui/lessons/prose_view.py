"""A widget that shows a lesson's text, with its maths typeset in the line."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from gui.board.lessons.prose import Piece, Style, plain
from gui.session.guard import guarded
from gui.widgets.theme import BASE_TEXT_PX, Theme
from gui.widgets.typeset import Formula, typeset

TEXT_SIZE = 1.07
MATHS_SIZES = {Style.MATHS: 1.2, Style.DISPLAY: 1.3}
LEADING = 1.5


def _enlarged(size: float, theme: Theme) -> float:
    """A lesson's text stays larger than the plots' where that is raised for a hall."""
    return size * max(1.0, theme.least_text)


def formula_of(piece: Piece, theme: Theme) -> Formula:
    size = theme.px(BASE_TEXT_PX * _enlarged(MATHS_SIZES[piece.style], theme))
    return typeset(piece.text, theme.palette.text, size, inline=piece.style is Style.MATHS)


@guarded
class ProseView(QWidget):
    """It is built from pieces and never from HTML, so that nothing in the text can be markup."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.pieces: tuple[Piece, ...] = ()
        self._size = _enlarged(TEXT_SIZE, theme)
        self.document = QTextDocument(self, documentMargin=0, defaultFont=theme.font(self._size))
        self.document.setUndoRedoEnabled(False)
        self.lines_shown: int | None = None  # None for all
        self._built_for: int | None = None
        self._measured: set[int] = set()  # the widths at which these pieces are in `_tallest`
        self._tallest: dict[int, int] = {}  # by width
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def text(self) -> str:
        return plain(self.pieces)

    def set(self, pieces: Sequence[Piece]) -> None:
        if tuple(pieces) == self.pieces:
            return
        before = self.heightForWidth(self.width())
        self.pieces, self._built_for = tuple(pieces), None
        self._measured.clear()
        self.setAccessibleName(self.text())
        if self.heightForWidth(self.width()) != before or not self.isVisible():
            self.updateGeometry()
        self.update()

    def show_lines(self, count: int | None) -> None:
        """Show only the first paragraphs or formulas. The rest keep their room."""
        if count != self.lines_shown:
            self.lines_shown = count
            self.update()
            if count:
                self._scroll_to_last_line()

    def shown_height(self) -> int:
        """How far down the lines on show reach."""
        self._build(self.width())
        if self.lines_shown is None or self.lines_shown >= self.document.blockCount():
            return math.ceil(self.document.size().height())
        first_hidden = self.document.findBlockByNumber(self.lines_shown)
        return math.floor(self.document.documentLayout().blockBoundingRect(first_hidden).top())

    def clear(self) -> None:
        self.set(())
        self._tallest.clear()
        self._measured.clear()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        """It never shrinks until cleared, so a changing number cannot shake what is below it."""
        if width not in self._measured:  # a layout asks about several widths, many times each
            self._measured.add(width)
            self._build(width)
            height = math.ceil(self.document.size().height()) if self.pieces else 0
            self._tallest[width] = max(height, self._tallest.get(width, 0))
        return self._tallest[width]

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if height := self.shown_height():
            with QPainter(self) as painter:
                self.document.drawContents(painter, QRectF(0, 0, self.width(), height))

    def _scroll_to_last_line(self) -> None:
        area = self.parentWidget()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if area is not None and (page := area.widget()):
            end = self.mapTo(page, QPoint(0, self.shown_height()))
            area.ensureVisible(0, end.y(), 0, self.theme.px(8))

    def _build(self, width: int) -> None:
        if width == self._built_for:
            return
        self._built_for = width
        self.document.clear()
        cursor, paragraph = QTextCursor(self.document), QTextBlockFormat()
        paragraph.setTopMargin(self.theme.px(6))
        spaced = QTextBlockFormat.LineHeightTypes.LineDistanceHeight
        paragraph.setLineHeight(self.theme.px(LEADING), spaced.value)
        cursor.setBlockFormat(paragraph)
        for index, piece in enumerate(self.pieces):
            if piece.style is Style.DISPLAY:
                paragraph.setAlignment(Qt.AlignmentFlag.AlignHCenter)
                cursor.insertBlock(paragraph) if index else cursor.setBlockFormat(paragraph)
            if piece.style is not Style.WORDS:
                self._insert_maths(cursor, piece, f"formula-{index}", width)
                continue
            style = QTextCharFormat()
            style.setFont(self.theme.font(self._size, bold=piece.bold))
            style.setForeground(QColor(self.theme.palette.text))
            for line, words in enumerate(piece.text.split("\n")):
                if line:
                    cursor.insertBlock(paragraph)
                cursor.insertText(words.replace(" = ", "\u00a0=\u00a0"), style)
        self.document.setTextWidth(width)

    def _insert_maths(self, cursor: QTextCursor, piece: Piece, name: str, width: int) -> None:
        formula = formula_of(piece, self.theme)
        scale = min(1.0, max(width - 2, 1) / formula.width)
        top, height = 0.0, formula.height * scale
        if piece.style is Style.MATHS:
            # Qt centres an image a quarter of an x above the baseline; pad it to line the two up.
            above = (
                formula.baseline * scale - QFontMetricsF(self.document.defaultFont()).xHeight() / 4
            )
            reach = max(above, height - above)
            top, height = reach - above, 2 * reach
        ratio = self.devicePixelRatioF()
        size = QSize(math.ceil(formula.width * scale), math.ceil(height))
        image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.translate(0, top)
            painter.scale(scale, scale)
            formula.paint(painter, QPointF())
        self.document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        style = QTextImageFormat()
        style.setName(name)
        style.setWidth(size.width())
        style.setHeight(size.height())
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        cursor.insertImage(style)
