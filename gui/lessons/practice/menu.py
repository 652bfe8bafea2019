"""Practice's items in the Lessons menu. The rest is imported on first use."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.lessons.player import Lessons
from gui.widgets.basics import finish_typing
from gui.widgets.commands import Command
from gui.widgets.shell import Shell
from gui.widgets.theme import Theme

if TYPE_CHECKING:
    from gui.lessons.practice.practising import Practising

FIXED_BOARD = "The points and the settings are part of the problem. To change them, leave Practice."


class Practice(QObject):
    started_or_ended = Signal()  # the window must make or drop the panel and the working

    def __init__(self, window: Shell, lessons: Lessons) -> None:
        super().__init__(window)
        self.window, self.session, self.lessons = window, window.session, lessons
        self.practising: Practising | None = None
        hint = "Problems to do by hand, which are marked and worked out. Your own board is kept."
        command = Command(
            "practice",
            "Practice",
            "Lessons",
            lambda: self.leave() if self.practising else self.start(),
            hint=hint,
            section=1,
            text=lambda: "Leave Practice" if self.practising else "Practice",
        )
        window.commands.add([command])

    def start(self) -> None:
        from gui.board.practice.tally import Tally
        from gui.lessons.practice.practising import Practising

        finish_typing(self.window)
        self.lessons.leave()
        self.practising = Practising(self.session, Tally(self.window.home))
        self.practising.displaced.connect(self._end)
        notice = self.lessons.documents.notice
        self.practising.refused.connect(lambda: notice.say(FIXED_BOARD))
        self.started_or_ended.emit()
        self.practising.posed.emit()

    def leave(self) -> None:
        """Give the user's own board back."""
        if self.practising:
            self.session.give_back()

    def panel(self, theme: Theme) -> QWidget | None:
        if self.practising is None:
            return None
        from gui.lessons.practice.panel import PracticePanel

        return PracticePanel(self.practising, theme, self.leave)

    def working(self, theme: Theme) -> QWidget | None:
        if self.practising is None:
            return None
        from gui.lessons.practice.working import WorkingSheet

        return WorkingSheet(self.practising, theme)

    def _end(self) -> None:
        self.practising = None
        if (notice := self.lessons.documents.notice).fixed == FIXED_BOARD:
            notice.say("")
        self.started_or_ended.emit()
