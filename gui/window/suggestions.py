"""The quiet line that suggests the next thing to try. What has been tried is not offered again."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from gui.board.keys import Shown
from gui.session.session import Session
from gui.window.appearance import Appearance

ENOUGH_POINTS = 3


class Suggestion(NamedTuple):
    key: str
    text: str
    is_done: Callable[[Session], bool]


FIND = Suggestion("find", "Help → Find looks up any command, view or term.", lambda s: False)
SUGGESTIONS = (
    Suggestion(
        "drag",
        "Try this: drag a point, and watch the fit follow.",
        lambda s: (s.history.undo_label or "").startswith("Move point"),
    ),
    Suggestion(
        "play", "Try this: press Play to see how the fit is found.", lambda s: s.playback.playing
    ),
    Suggestion(
        "descent",
        "Try this: choose Gradient descent on the left, then press Play.",
        lambda s: s.playback.playing and bool(s.frame.fit and s.frame.fit.rate),
    ),
    Suggestion(
        "solve",
        "Try this: click Solve, at the top right, to see the solver's path.",
        lambda s: s.board.shows(Shown.LANDSCAPE),
    ),
    Suggestion(
        "working",
        "Try this: open Working to see the arithmetic.",
        lambda s: s.board.display.tab == Shown.WORKING,
    ),
    Suggestion(
        "logistic",
        "Try this: choose Logistic, to predict which of two kinds a point is.",
        lambda s: s.board.classifies,
    ),
    Suggestion(
        "example",
        "Try this: load an example, at the top left.",
        lambda s: bool(s.board.title or s.board.recipe),
    ),
    FIND,
)


class Suggestions(QObject):
    changed = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance)
        self.appearance, self.session = appearance, appearance.window.session
        self.session.changed.connect(self.refresh)

    def mark(self, suggestion: Suggestion) -> None:
        self.appearance.keep(tried=self.appearance.chosen.tried | {suggestion.key})
        self.changed.emit(self._text())

    def refresh(self) -> None:
        for suggestion in self._untried():
            if suggestion.is_done(self.session):
                self.mark(suggestion)
        self.changed.emit(self._text())

    def _untried(self) -> list[Suggestion]:
        return [each for each in SUGGESTIONS if each.key not in self.appearance.chosen.tried]

    def _text(self) -> str:
        session, untried = self.session, self._untried()
        is_busy = session.is_borrowed or self.appearance.presenting or session.playback.playing
        if is_busy or not untried or session.frame.fit is None or session.timeline.series:
            return ""
        if session.frame.fit.rows < ENOUGH_POINTS:
            return "Try this: add a few more points."
        return untried[0].text
