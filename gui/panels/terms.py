"""The tab in which the terms are picked with the mouse, or typed as a formula."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.board.frame import Frame
from gui.panels.formula_box import FormulaBox
from gui.panels.row_controls import row_controls
from gui.panels.tab import Tab
from gui.panels.term_controls import FeatureRows, Interactions, add_feature
from gui.session.session import Session
from gui.widgets.basics import box, describe
from gui.widgets.controls import Form, Spec
from gui.widgets.theme import Theme


class TermsTab(Tab):
    key, title = "terms", "Terms"
    hint = "Categories, logs, powers and interactions; counts; and which rows to fit."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.formula = FormulaBox(session)
        hint = "An interaction lets the effect of one feature depend on another."
        self.sections = (
            Form(
                session, Spec("", "Features"), lambda: (FeatureRows(session), add_feature(session))
            ),
            Form(session, Spec("", "Interactions", hint), lambda: [Interactions(session)]),
            Form(session, Spec("", "Target and rows"), partial(row_controls, session)),
        )
        page, scroller = QWidget(), QScrollArea(widgetResizable=True)
        columns = box(page, vertical=False, spacing=theme.px(20))
        columns.setContentsMargins(theme.px(12), 0, theme.px(12), theme.px(4))
        for section, share in zip(self.sections, (12, 6, 8), strict=True):
            columns.addWidget(section, share, Qt.AlignmentFlag.AlignTop)
        scroller.setWidget(page)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        describe(scroller, "Terms, page")
        for each in (scroller, scroller.viewport(), page):
            each.setObjectName("paper")
        self.formula.rows.setContentsMargins(theme.px(12), theme.px(6), theme.px(12), 0)
        rows = box(self, vertical=True)
        rows.addWidget(self.formula)
        rows.addWidget(scroller, 1)

    def draw(self, frame: Frame) -> None:
        board = frame.board
        if self.memo.changed("board", board.table, board.roles, board.settings, frame.solution):
            for control in (self.formula, *self.sections):
                control.refresh(frame)
