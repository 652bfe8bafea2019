"""The tab that works through the present step, with the user's own numbers."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QMenu

from engine import Fit
from engine.progress import monitored
from engine.types import Monitor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.panels.page import PageTab
from gui.session.cost import is_quick
from gui.session.deferred import Deferred
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text.equation import extents_of
from gui.text.pieces import as_latex
from gui.text.plain_maths import as_text
from gui.text.working_notes import equation_notes
from gui.text.working_pages import WORKING_PAGES, Content, open_page
from gui.text.working_table import WorkingTable
from gui.views.loss_scale import loss_scale_control
from gui.widgets.controls import Bind, Item, Pick, Spec, display
from gui.widgets.equation_page import EquationPage
from gui.widgets.sheet import Pager, Sheet
from gui.widgets.table_page import TablePage
from gui.widgets.theme import Theme
from gui.widgets.typeset import load_typesetter


@guarded
class WorkingTab(PageTab):
    key, title = Shown.WORKING, "Working"
    hint = "The arithmetic of the present step, with your own numbers."

    def __init__(self, session: Session, theme: Theme) -> None:
        self.equation_page, self.table_page = EquationPage(theme), TablePage(theme)
        self.sheet: Sheet = self.equation_page
        chosen = Bind(lambda board: open_page(board).key, display("working_page").set)
        pages = Pick(session, Spec("", "Working"), chosen, _page_items, in_a_row=True)
        self.tools, self.pager = (pages, loss_scale_control(session)), Pager(theme)
        copy = "Copy", "Copy this page of the Working, for notes, slides or a spreadsheet."
        super().__init__(session, theme, self.sheet, copy, ([pages, self.pager], self.tools[1:]))
        menu = QMenu(self.copy)
        menu.addAction("As LaTeX", partial(self._copy, latex=True))
        menu.addAction("As text", partial(self._copy, latex=False))
        self.copy.setMenu(menu)
        self.work: Deferred[Content] = Deferred(session, self)
        self.work.arrived.connect(self.refresh)
        for sheet in (self.equation_page, self.table_page):
            sheet.laid_out.connect(lambda: self.pager.follow(self.sheet))
        self.table_page.setParent(self)
        self.table_page.hide()
        self.pager.turned.connect(lambda pages: self.sheet.turn_to(self.sheet.page + pages))
        self.table_page.pointed.connect(lambda row: session.interact(hover=row))
        session.interacted.connect(self._follow_interaction)
        self.scroller.installEventFilter(self)

    def draw(self, frame: Frame) -> None:
        fit, board = frame.fit, frame.board
        for tool in self.tools:
            tool.refresh(frame)
        if fit is None:
            self.work.clear()
        else:
            page, notation = open_page(board), board.display.notation
            inputs = page, frame.timeline, frame.step, notation, extents_of(board)
            # The first equations also load the typesetter, which the window should not wait for.
            loaded = self.equation_page.has_typeset or page is not WORKING_PAGES[0]
            self.work.request(inputs, partial(_content, frame, fit), loaded and is_quick(frame))
        if fit is None or (content := self.work.result) is None:
            self.show_nothing(frame)
            self.pager.hide()
            self.memo.forget()
            return
        is_table = isinstance(content, WorkingTable)
        self.sheet = self.table_page if is_table else self.equation_page
        self.set_page(self.sheet)
        notes = content.notes if isinstance(content, WorkingTable) else equation_notes(frame, fit)
        self.show_page(notes, not (self.work.busy or frame.updating))
        steady = self.session.playback.moving or self.session.gesture is not None
        room = self.scroller.maximumViewportSize()
        if not self.memo.changed("sheet", content, room, steady):
            return
        if isinstance(content, WorkingTable):
            self.table_page.set(content, room, steady)
        else:
            self.equation_page.set(content, room, steady)
        if not steady:
            self.sheet.setAccessibleDescription(self._description(content))

    def copied(self, latex: bool = True) -> str:
        content = self.work.result or []
        if isinstance(content, WorkingTable):
            return content.as_latex() if latex else content.as_text()
        return (as_latex if latex else as_text)(self.notes.text(), content)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.refresh()
        return False

    def _copy(self, latex: bool) -> None:
        QApplication.clipboard().setText(self.copied(latex))

    def _description(self, content: Content) -> str:
        if isinstance(content, WorkingTable):
            return "\n".join(map(", ".join, self.table_page.lines))
        return as_text("", content)

    def _follow_interaction(self) -> None:
        """A point and its row are marked together, and a click on a point turns to its row."""
        if self.table_page.isVisible():
            hover, selection = self.session.interaction.hover, self.session.interaction.selection
            if self.memo.changed("selection", selection[:1]) and selection:
                self.table_page.reveal(selection[0])
            self.table_page.mark(next(iter(selection), None) if hover is None else hover)


def _page_items(board: Board) -> list[Item]:
    return [Item(page.key, page.title, page.hint, page.applies(board)) for page in WORKING_PAGES]


def _content(frame: Frame, fit: Fit, monitor: Monitor) -> Content:
    with monitored(monitor):
        content = open_page(frame.board).content(frame, fit)
    if not isinstance(content, WorkingTable):
        load_typesetter()
    return content
