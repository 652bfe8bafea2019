"""A page of the drawer under the plots."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.board.frame import Frame
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.session.session import Session
from gui.widgets.basics import describe
from gui.widgets.feature import Feature
from gui.widgets.theme import Theme


@guarded
class Tab(QWidget, Feature):
    """Made when it is first opened. It only works while it is visible."""

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.session, self.theme, self.memo = session, theme, Memo()
        describe(self, self.title)
        session.changed.connect(self.refresh)

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible() and self.applies(self.session.board):
            self.draw(self.session.frame)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
