"""A tab with a line of notes, a button that copies it, and a page that scrolls."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from gui.board.frame import Frame
from gui.panels.tab import Tab
from gui.session.session import Session
from gui.text import narration
from gui.text.bidi import left_to_right
from gui.widgets.basics import box, button, describe, label
from gui.widgets.theme import Theme


class PageTab(Tab):
    def __init__(
        self,
        session: Session,
        theme: Theme,
        page: QWidget,
        copy: tuple[str, str],
        tools: tuple[Sequence[QWidget], Sequence[QWidget]] | None = None,
    ) -> None:
        """`copy` is the button's title and hint. `tools`, left and right, move the notes down."""
        super().__init__(session, theme)
        self.page, self.notes, self.copy = (
            page,
            label(role="note" if tools else "", wrap=True),
            button(*copy),
        )
        self.notes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.scroller = QScrollArea()
        self.scroller.setWidget(page)
        self.scroller.setObjectName("paper")
        self.scroller.viewport().setObjectName("paper")
        page.setObjectName("paper")
        describe(self.scroller, f"{self.title}, page")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        top = box(None, vertical=False, spacing=theme.px(12))
        top.setContentsMargins(theme.px(12), theme.px(4), theme.px(8), 0)
        rows = box(self, vertical=True)
        rows.addLayout(top)
        rows.addWidget(self.scroller, 1)
        if tools:
            for widget in (*tools[0], *tools[1]):
                top.addWidget(widget)
            top.insertStretch(len(tools[0]), 1)
            top.setContentsMargins(theme.px(12), theme.px(4), theme.px(8), theme.px(4))
            self.notes.setContentsMargins(theme.px(12), 0, theme.px(8), theme.px(3))
            rows.addWidget(self.notes)
        else:
            top.addWidget(self.notes, 1)
        top.addWidget(self.copy, alignment=Qt.AlignmentFlag.AlignTop)

    def set_page(self, page: QWidget) -> None:
        if page is not self.page:
            self.scroller.takeWidget().setParent(self)
            self.page = page
            self.scroller.setWidget(page)

    def show_page(self, notes: str, fresh: bool) -> None:
        self.notes.setText(left_to_right(notes if fresh else f"{notes} Updating…"))
        self.copy.setEnabled(fresh)
        self.page.show()

    def show_nothing(self, frame: Frame) -> None:
        self.notes.setText("Working it out…" if frame.fit else narration.outcome(frame))
        self.copy.setEnabled(False)
        self.page.hide()
