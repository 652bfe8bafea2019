"""The column of controls beside the plots: what is fitted, and how."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from engine.solvers.options import RATE
from gui.panels.model import model_controls
from gui.panels.solver import solver_controls
from gui.panels.source import source_controls
from gui.panels.switches import lesson_switches
from gui.session.memo import Memo
from gui.session.session import Session
from gui.widgets.basics import box
from gui.widgets.controls import Form, Spec
from gui.widgets.theme import Theme

# A control changes only what is below it, so that nothing moves under the pointer.
SECTIONS = {
    Spec("", "Data"): source_controls,
    Spec("", "Model"): model_controls,
    Spec("", "Solver"): solver_controls,
    Spec("", "Show", applies=lambda board: board.is_guided): lesson_switches,
}


class SidePanel(QScrollArea):
    """It scrolls only in a small window, or under a lesson."""

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(widgetResizable=True)
        self.session, self.memo = session, Memo()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = QWidget()
        content.setObjectName("side")
        self.rows = box(content, vertical=True, spacing=theme.px(2))
        self.rows.setContentsMargins(theme.px(12), 0, theme.px(12), theme.px(4))
        self.sections = [
            Form(session, spec, partial(make, session)) for spec, make in SECTIONS.items()
        ]
        for section in self.sections:
            self.rows.addWidget(section)
        self.rows.addStretch(1)
        self.setWidget(content)
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        frame = self.session.frame
        board = frame.board
        # Only a rate's limit, a table's dropped rows and a lesson's sliders follow the fit.
        follows_fit = RATE in board.solver.options or board.is_guided or not board.drawn
        if self.memo.changed(
            "frame", board.outline, follows_fit and (frame.timeline, frame.updating)
        ):
            for section in self.sections:
                section.refresh(frame)
