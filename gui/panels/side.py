"""The column of controls beside the plots."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.panels.model import model_controls
from gui.panels.solver import solver_controls
from gui.panels.source import source_controls
from gui.panels.switches import switch_controls
from gui.session.memo import Memo
from gui.session.session import Session
from gui.widgets.basics import box
from gui.widgets.controls import Form, Spec
from gui.widgets.theme import Theme

REVEAL_MS = 30  # for the layout to make room first
SECTIONS = {
    "Model": model_controls,
    "Solver": solver_controls,
    "Data": source_controls,
    "Show": switch_controls,
}


class SidePanel(QScrollArea):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(widgetResizable=True)
        self.session, self.memo = session, Memo()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = QWidget()
        content.setObjectName("side")
        self.rows = box(content, vertical=True, spacing=theme.px(4))
        self.rows.setContentsMargins(theme.px(12), theme.px(4), theme.px(12), theme.px(8))
        self.sections = [
            Form(session, Spec("", title), partial(make, session))
            for title, make in SECTIONS.items()
        ]
        for section in self.sections:
            self.rows.addWidget(section)
        self.rows.addStretch(1)
        self.setWidget(content)
        self._shown = session.board.display.shown
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        frame = self.session.frame
        if self.memo.changed("frame", frame.board, frame.timeline, frame.updating):
            for section in self.sections:
                section.refresh(frame)
            added, self._shown = frame.board.display.shown - self._shown, frame.board.display.shown
            if len(added) == 1 and not self.session.is_borrowed:
                QTimer.singleShot(REVEAL_MS, self, partial(self._reveal, *added))

    def _reveal(self, key: str) -> None:
        """Scroll to the options of what has just been turned on."""
        options = self.findChild(Form, f"{key} options")
        if options is not None and options.isVisible():
            self.ensureWidgetVisible(options, 0, 8)
