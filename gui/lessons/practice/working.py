"""The problem's formulas or its working, under the plots."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from gui.lessons.practice.practising import Practising
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.text.plain_maths import as_text
from gui.widgets.basics import box, describe, label
from gui.widgets.equation_page import EquationPage
from gui.widgets.sheet import Pager
from gui.widgets.theme import Theme

FORMULAS_HEIGHT, UNLIMITED = 210, 16_777_215


@guarded
class WorkingSheet(QWidget):
    """It is hidden until there is something to show."""

    def __init__(self, practising: Practising, theme: Theme) -> None:
        super().__init__()
        self.practising, self.theme, self.memo = practising, theme, Memo()
        self.setObjectName("strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.title, self.page, self.pager = label(role="title"), EquationPage(theme), Pager(theme)
        self.scroller = QScrollArea()
        self.scroller.setWidget(self.page)
        for each in (self.scroller, self.scroller.viewport()):
            each.setObjectName("paper")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.scroller, "The problem's working")
        top = box(None, vertical=False, spacing=theme.px(12))
        top.setContentsMargins(theme.px(12), theme.px(4), theme.px(8), theme.px(3))
        top.addWidget(self.title, 1)
        top.addWidget(self.pager)
        rows = box(self, vertical=True)
        rows.addLayout(top)
        rows.addWidget(self.scroller, 1)
        self.page.laid_out.connect(self._follow_page)
        self.pager.turned.connect(lambda pages: self.page.turn_to(self.page.page + pages))
        self.scroller.installEventFilter(self)
        for signal in (practising.posed, practising.restyled, practising.changed):
            signal.connect(self._refresh)
        if not practising.attempt.equations:
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._refresh()
        return False

    def _follow_page(self) -> None:
        self.pager.follow(self.page)

    def _refresh(self) -> None:
        attempt = self.practising.attempt
        self.setMaximumHeight(UNLIMITED if attempt.is_over else self.theme.px(FORMULAS_HEIGHT))
        room = self.scroller.maximumViewportSize()
        state = attempt, attempt.style, attempt.is_over, attempt.shows_formulas
        if not self.memo.changed("sheet", *state, room):
            return
        equations = attempt.equations
        self.title.setText(
            f"The working of problem {attempt.number}" if attempt.is_over else "Formulas"
        )
        self.page.set(equations, room, steady=False)
        self.page.setAccessibleDescription(as_text("", equations))
        self.setVisible(bool(equations))
