"""The pen's strokes. They are no part of the board, and are never saved."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from gui.session.history import History
from gui.session.session import Session


@dataclass(frozen=True, eq=False)
class Stroke:
    surface: object  # what it was drawn on; it shows only while that does
    points: list[tuple[float, float]] = field(default_factory=list)  # in that surface's units


class Pen(QObject):
    """The user's own board and each stage of a lesson keep their own strokes."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.in_hand = session, False
        self._drawings: WeakKeyDictionary[History, list[tuple[Stroke, ...]]] = WeakKeyDictionary()

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        return self._drawing[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._drawing) > 1

    def take(self, in_hand: bool) -> None:
        if in_hand != self.in_hand:
            self.in_hand = in_hand
            self.changed.emit()

    def add(self, stroke: Stroke) -> None:
        self._drawing.append((*self.strokes, stroke))
        self.changed.emit()

    def clear(self) -> None:
        if self.strokes:
            self._drawing.append(())
            self.changed.emit()

    def undo(self) -> None:
        if self.can_undo:
            self._drawing.pop()
            self.changed.emit()

    @property
    def _drawing(self) -> list[tuple[Stroke, ...]]:
        """The strokes as they were after each change."""
        return self._drawings.setdefault(self.session.history, [()])
