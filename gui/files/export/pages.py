"""The Working and the Summary in a figure: whole, and as large as the figure allows."""

from typing import ClassVar, Protocol

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QWidget

from gui.board.board import Board
from gui.files.export.tables import Tables
from gui.panels.page import PageTab
from gui.panels.summary import SummaryTab
from gui.panels.working import WorkingTab
from gui.session.session import Session
from gui.text.working_pages import WORKING_PAGES, WorkingPage
from gui.widgets.feature import Feature
from gui.widgets.theme import Theme

LARGEST_ZOOM, ZOOM_STEP = 1.5, 0.95
MARGIN, GAP = 22, 12
WRAPPED = Qt.TextFlag.TextWordWrap


class Body(Protocol):
    def flow(self, width: float) -> QSizeF:
        """Lay it out for this width, and give the room that it takes."""

    def paint_outlines(self, painter: QPainter) -> None: ...


class Page(QWidget, Feature):
    """It takes its words and numbers from the window's own kind of tab, which is not painted."""

    source: ClassVar[type[PageTab]]

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.theme, self.tab = theme, self.source(session, theme)  # type: ignore[call-arg]
        self.tab.setParent(self)
        self._zoom = LARGEST_ZOOM  # it never grows, so that an animation does not pulse

    @classmethod
    def opened(cls, board: Board) -> Board:
        """The board on which the tab shows this page."""
        return board

    @property
    def is_ready(self) -> bool:
        return True

    def body(self) -> Body | None:
        raise NotImplementedError

    def draw_on(self, painter: QPainter) -> None:
        theme, margin, gap = self.theme, self.theme.px(MARGIN), self.theme.px(GAP)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        room = QRectF(self.rect()).adjusted(margin, gap, -margin, -gap)
        for text, font, colour in (
            (self.title, theme.font(1.5, bold=True), theme.palette.text),
            (self.tab.notes.text(), theme.font(1.07), theme.palette.muted),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(room, WRAPPED, text)
            height = QFontMetricsF(font).boundingRect(room, WRAPPED, text).height()
            room.setTop(room.top() + height + gap / 3)
        if body := self.body():
            room.setTop(min(room.top() + gap, room.bottom() - gap))
            self._shrink_to_fit(body, room.size())
            painter.translate(room.topLeft())
            painter.scale(self._zoom, self._zoom)
            body.paint_outlines(painter)

    def _shrink_to_fit(self, body: Body, room: QSizeF) -> None:
        while (size := body.flow(room.width() / self._zoom) * self._zoom).boundedTo(room) != size:
            self._zoom *= ZOOM_STEP


def _page_of_working(page: WorkingPage) -> type[Page]:
    is_first = page is WORKING_PAGES[0]

    class PageOfWorking(Page):
        key = WorkingTab.key + f"-{page.key}" * (not is_first)
        title = WorkingTab.title + f": {page.title.lower()}" * (not is_first)
        source = WorkingTab
        tab: WorkingTab

        @classmethod
        def applies(cls, board: Board) -> bool:
            return page.applies(board)

        @classmethod
        def opened(cls, board: Board) -> Board:
            return board.with_display(working_page=page.key)

        @property
        def is_ready(self) -> bool:
            return self.tab.sheet.is_ready

        def body(self) -> Body | None:
            return self.tab.sheet if self.tab.work.result is not None else None

    return PageOfWorking


class SummaryPage(Page):
    key, title, source = SummaryTab.key, SummaryTab.title, SummaryTab
    tab: SummaryTab

    def body(self) -> Body | None:
        report = self.tab.report
        return Tables(report.tables(), self.theme) if report else None


PAGES: tuple[type[Page], ...] = (*map(_page_of_working, WORKING_PAGES), SummaryPage)
