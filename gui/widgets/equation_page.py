"""Paints equations side by side, wrapping them to its width and dividing them into pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent

from gui.session.guard import guarded
from gui.text.pieces import EQUALS, GAP, Equation, Matrix, Piece, Plain, Ratio, Symbols, System
from gui.widgets.sheet import Sheet
from gui.widgets.theme import Theme
from gui.widgets.typeset import Formula, maths_font, typeset

TEXT_PX, HALL_TEXT_PX = 16, 20
ZOOMS = (2.0, 1.75, 1.5, 1.4, 1.3, 1.2, 1.1, 1.0)  # the page is as large as its room allows
SQUEEZED = 0.9  # only where it saves turning a page
HALL_ZOOMS = (0.9, 0.8, 0.75)  # a clicker cannot scroll, so enlarged type gives way
MARGIN = 12
WRAPPED = Qt.TextFlag.TextWordWrap
# In ems:
AXIS = 0.26  # the height of a minus sign above the baseline, on which everything is centred
ROW = 1.15
COLUMN_GAP = 0.8
BRACKET = 0.4
SPACE = 0.3
_ITALICS = str.maketrans(
    "θβ", "\N{MATHEMATICAL ITALIC SMALL THETA}\N{MATHEMATICAL ITALIC SMALL BETA}"
)

Pieces = list[tuple[Piece, list[float]]]  # pieces, each with the widths of its columns


@dataclass
class Block:
    """An equation in its place. Each piece is held by the left end of its axis."""

    equation: Equation
    rect: QRectF
    places: list[tuple[Piece, QPointF, list[float]]]


@guarded
class EquationPage(Sheet):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.em = theme.px(max(TEXT_PX, HALL_TEXT_PX * theme.least_text))
        self.blocks: list[Block] = []  # those of the open page
        self._pages = [self.blocks]
        self._current: list[str] = []
        self.equations: Sequence[Equation] = ()
        self.zoom = ZOOMS[0]  # `blocks` are laid out at their usual size, and painted larger
        self._form: object = None
        self._formulas: dict[str, Formula] = {}
        self._widest: dict[object, list[float]] = {}
        self._caption_font = theme.font(0.93)
        self._caption_metrics = QFontMetricsF(self._caption_font)
        self._font = QFont()
        self._metrics = QFontMetricsF(self._font)
        self._typesetter = QTimer(self, interval=0)
        self._typesetter.timeout.connect(self._typeset_next)

    @property
    def is_ready(self) -> bool:
        return not self._typesetter.isActive()

    @property
    def has_typeset(self) -> bool:
        return bool(self._formulas)

    def set(self, equations: Sequence[Equation], room: QSize, steady: bool) -> None:
        """While `steady`, columns never narrow, so that changing numbers do not shake the page."""
        self.equations, self.room = equations, room
        if not steady:
            self._widest.clear()
        if self._missing():
            self.blocks = []
            self._pages = [self.blocks] * self.page_count
            self.update()
            self._typesetter.start()
        else:
            self._lay_out()

    def _missing(self) -> str | None:
        pieces = (piece for equation in self.equations for piece in equation.pieces)
        wanted = (p.latex for p in pieces if isinstance(p, Symbols) and p != GAP)
        return next((latex for latex in wanted if latex not in self._formulas), None)

    def _typeset_next(self) -> None:
        """One formula for each turn of the event loop, which keeps the window responsive."""
        if latex := self._missing():
            self._typesetter.stop()
            self._formulas[latex] = typeset(latex, self.theme.palette.text, self.em)
            self._font = maths_font(self.em)
            self._metrics = QFontMetricsF(self._font)
            self._typesetter.start()
        else:
            self._typesetter.stop()
            self._lay_out()

    def _lay_out(self) -> None:
        """The page only grows when its form changes, so new numbers cannot make it pulse."""
        form = self.room, [[_outline(p) for p in equation.pieces] for equation in self.equations]
        largest = self.zoom if form == self._form else ZOOMS[0]
        self._form = form
        for zoom in (each for each in ZOOMS if each <= max(largest, 1)):
            self.zoom = zoom
            blocks = self._blocks(self.room.width() / zoom)
            if self._fit(blocks):
                break
        # The current part is the last, so it is the last page that must be full.
        current = [each.caption for each in self.equations if each.current][:1]
        self._pages = self._divided(blocks, from_end=bool(current))
        if len(self._pages) > 1 or largest == SQUEEZED:
            self.zoom = SQUEEZED
            pages = self._divided(self._blocks(self.room.width() / SQUEEZED), bool(current))
            if len(pages) < len(self._pages) or largest == SQUEEZED:
                self._pages = pages
            else:
                self.zoom = 1.0
        for zoom in HALL_ZOOMS:
            is_legible = zoom * self.em >= self.theme.px(TEXT_PX)
            if is_legible and zoom < self.zoom and not all(map(self._fit, self._pages)):
                self.zoom = zoom
                self._pages = self._divided(self._blocks(self.room.width() / zoom), bool(current))
        self.page_count = len(self._pages)
        if current != self._current:
            has_current = [any(b.equation.current for b in page) for page in self._pages]
            self._current, self.page = current, has_current.index(True) if current else 0
        self.turn_to(self.page)

    def _divided(self, blocks: list[Block], from_end: bool) -> list[list[Block]]:
        pages: list[list[Block]] = [[]]
        for block in blocks[::-1] if from_end else blocks:
            more = [block, *pages[-1]] if from_end else [*pages[-1], block]
            if pages[-1] and not self._fit(more):
                pages.append([block])
            else:
                pages[-1] = more
        return pages[::-1] if from_end else pages

    def _fit(self, blocks: list[Block]) -> bool:
        size = self._size(blocks)
        return size.boundedTo(self.room) == size

    def _size(self, blocks: list[Block]) -> QSize:
        return (self._place(blocks, self.room.width() / self.zoom) * self.zoom).toSize()

    def turn_to(self, page: int) -> None:
        self.page = min(max(page, 0), self.page_count - 1)
        self.blocks = self._pages[self.page]
        self.show_laid_out(self._size(self.blocks))

    def flow(self, width: float) -> QSizeF:
        self.blocks = self._blocks(width)
        return self._place(self.blocks, width)

    def _blocks(self, width: float) -> list[Block]:
        room = width - 2 * self.theme.px(MARGIN)
        return [self._block(at, equation, room) for at, equation in enumerate(self.equations)]

    def _place(self, blocks: list[Block], width: float) -> QSizeF:
        """Put the blocks in rows of this width, and give the room that they take."""
        margin, gap = self.theme.px(MARGIN), self.theme.px(22)
        x, y, bottom, right = float(margin), 0.0, 0.0, 0.0
        for block in blocks:
            if x > margin and x + block.rect.width() > width - margin:
                x, y = margin, bottom + self.theme.px(2)
            block.rect.moveTo(round(x), round(y))
            x, bottom = block.rect.right() + gap, max(bottom, block.rect.bottom())
            right = max(right, block.rect.right())
        return QSizeF(right + 1, bottom)

    def _block(self, index: int, equation: Equation, room: float) -> Block:
        bounds = QRectF(0, 0, max(room, 1.0), 1e4)
        caption = self._caption_metrics.boundingRect(bounds, WRAPPED, equation.caption)
        y, width, places = caption.height() + self.theme.px(1), min(room, caption.width() + 2), []
        for number, line in enumerate(self._lines(index, equation, room)):
            above, below = (
                max(ends) for ends in zip(*(self._heights(p) for p, _ in line), strict=True)
            )
            x = self.em if number else 0.0
            for piece, widths in line:
                places.append((piece, QPointF(round(x), round(y + above)), widths))
                x += self._width(piece, widths)
            y, width = y + above + below + self.theme.px(2), max(width, x)
        return Block(equation, QRectF(QPointF(), QSizeF(width, y)), places)

    def _lines(self, index: int, equation: Equation, room: float) -> Iterator[Pieces]:
        """An equation that is too long breaks before an equals sign."""
        runs: list[Pieces] = [[]]
        for at, piece in enumerate(equation.pieces):
            if piece == EQUALS and at > 1:
                runs.append([])
            runs[-1].append((piece, self._columns((index, at), piece)))
        line: Pieces = []
        used = 0.0
        for run in runs:
            needed = sum(self._width(*entry) for entry in run)
            if line and used + needed > room:
                yield line
                line, used = [], self.em
            line, used = line + run, used + needed
        yield line

    def _columns(self, place: object, piece: Piece) -> list[float]:
        if isinstance(piece, Symbols):
            return [self.em if piece == GAP else self._formulas[piece.latex].width]
        widths = [
            max(map(self._metrics.horizontalAdvance, texts))
            for texts in zip(*_cells(piece), strict=True)
        ]
        key = place, type(piece), len(widths)
        self._widest[key] = list(map(max, widths, self._widest.get(key, widths)))
        return self._widest[key]

    def _width(self, piece: Piece, widths: list[float]) -> float:
        extra = SPACE * (len(widths) if isinstance(piece, System) else 1)
        if isinstance(piece, Matrix):
            extra += 2 * BRACKET + COLUMN_GAP * (len(widths) - 1) + 0.8 * piece.inverted
        return sum(widths) + extra * self.em

    def _heights(self, piece: Piece) -> tuple[float, float]:
        """Above and below the axis."""
        if isinstance(piece, Symbols) and piece != GAP:
            formula = self._formulas[piece.latex]
            above = formula.baseline - AXIS * self.em
            return above, formula.height - above
        half = self.em * ROW * (1 if isinstance(piece, Symbols) else len(_cells(piece))) / 2
        return half, half

    def hint_at(self, at: QPointF) -> str:
        return next((b.equation.hint for b in self.blocks if b.rect.contains(at / self.zoom)), "")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(self.zoom, self.zoom)
            exposed = painter.transform().inverted()[0].mapRect(QRectF(event.rect()))
            for block in self.blocks:
                if block.rect.adjusted(-self.em, 0, 0, 0).intersects(exposed):
                    self._paint_block(painter, block, self.zoom)

    def paint_outlines(self, painter: QPainter) -> None:
        for block in self.blocks:
            self._paint_block(painter, block, None)

    def _paint_block(self, painter: QPainter, block: Block, zoom: float | None) -> None:
        painter.save()
        painter.translate(block.rect.topLeft())
        theme, colours, equation = self.theme, self.theme.palette, block.equation
        if equation.current:
            bar = QRectF(-theme.px(9), 0, theme.px(3), block.rect.height())
            painter.fillRect(bar, QColor(colours.accent))
        painter.setFont(self._caption_font)
        painter.setPen(QColor(colours.text if equation.current else colours.muted))
        painter.drawText(QRectF(QPointF(), block.rect.size()), WRAPPED, equation.caption)
        painter.setFont(self._font)
        painter.setPen(theme.pen(colours.text, zoom or 1))
        for piece, at, widths in block.places:
            if not isinstance(piece, Symbols):
                self._paint_numbers(painter, piece, at, widths)
            elif piece != GAP:
                formula = self._formulas[piece.latex]
                corner = QPointF(at.x(), round(at.y() + AXIS * self.em - formula.baseline))
                if zoom is None:
                    formula.paint(painter, corner)
                else:
                    painter.drawImage(corner, formula.image(self.devicePixelRatioF() * zoom))
        painter.restore()

    def _paint_numbers(
        self,
        painter: QPainter,
        piece: Plain | Ratio | Matrix | System,
        at: QPointF,
        widths: list[float],
    ) -> None:
        em, half, is_matrix = self.em, self._heights(piece)[0], isinstance(piece, Matrix)
        for row, texts in enumerate(_cells(piece)):
            x, y = (
                at.x() + BRACKET * em * is_matrix,
                at.y() - half + em * (ROW * (row + 0.5) + AXIS),
            )
            for text, width in zip(texts, widths, strict=True):
                spare = width - self._metrics.horizontalAdvance(text)
                flush_right = (is_matrix or isinstance(piece, System)) and text not in "⋮⋯⋱"
                painter.drawText(QPointF(x + (spare if flush_right else spare / 2), round(y)), text)
                x += width + (COLUMN_GAP if is_matrix else SPACE) * em
        if isinstance(piece, Ratio):
            painter.drawLine(QLineF(at.x() - 1, at.y(), at.x() + widths[0] + 1, at.y()))
        if isinstance(piece, Matrix):
            top, bottom = at.y() - half + 1, at.y() + half - 1
            right = x + (BRACKET - COLUMN_GAP) * em - 2
            for edge, serif in ((at.x() + 1, em / 4), (right, -em / 4)):
                corners = ((serif, top), (0, top), (0, bottom), (serif, bottom))
                painter.drawPolyline([QPointF(edge + dx, y) for dx, y in corners])
            if piece.inverted:
                painter.drawText(QPointF(right + 2, top + 0.7 * em), "⁻¹")


def _outline(piece: Piece) -> object:
    """A piece without its numbers."""
    return piece if isinstance(piece, Symbols) else [len(row) for row in _cells(piece)]


def _cells(piece: Plain | Ratio | Matrix | System) -> tuple[tuple[str, ...], ...]:
    if isinstance(piece, Matrix):
        return piece.cells
    if isinstance(piece, System):
        return tuple(tuple(cell.translate(_ITALICS) for cell in row) for row in piece.cells)
    return ((piece.top,), (piece.bottom,)) if isinstance(piece, Ratio) else ((piece.text,),)
