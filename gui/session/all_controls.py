"""Whether presenter mode's drawer of controls is open."""

from PySide6.QtCore import QObject, Signal

from gui.session.history import History
from gui.session.session import Session


class AllControls(QObject):
    """While it is open, a lesson's stage offers every control. Another stage or file closes it."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._opened: tuple[History, frozenset[str] | None] | None = None
        session.board_changed.connect(self._follow)

    @property
    def is_open(self) -> bool:
        return self._opened is not None

    def open(self) -> None:
        if not self.is_open:
            board = self.session.board
            self._opened = self.session.history, board.display.controls
            self.session.apply(board.with_display(controls=None))
            self.changed.emit()

    def close(self) -> None:
        if self._opened is not None:
            (history, controls), self._opened = self._opened, None
            board = history.board.with_display(controls=controls)
            if history is self.session.history:
                self.session.apply(board)
            else:
                history.amend(board)
            self.changed.emit()

    def _follow(self) -> None:
        if self._opened is not None and self._opened[0] is not self.session.history:
            self.close()
