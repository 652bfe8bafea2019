"""Controls that are lists of other controls, whose length follows the board."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QSizePolicy, QToolButton

from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.session import Session
from gui.text.bidi import left_to_right
from gui.widgets.basics import control, describe, label
from gui.widgets.controls import Applies, Control, Spec, always

Key = TypeVar("Key", bound=Hashable)


class Listing(Control, Generic[Key]):
    """A control for each key. It lasts as long as its key does, so it keeps the focus."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec(""))
        self.members: dict[Key, Control] = {}
        self.rows.setSpacing(4)

    def keys(self, board: Board) -> tuple[Key, ...]:
        raise NotImplementedError

    def make(self, key: Key) -> Control:
        raise NotImplementedError

    def sync(self, frame: Frame) -> bool:
        if (keys := self.keys(frame.board)) != tuple(self.members):
            old = self.members
            self.members = {key: old.pop(key) if key in old else self.make(key) for key in keys}
            for gone in old.values():
                gone.hide()
                gone.deleteLater()
            for member in self.members.values():
                self.rows.addWidget(member)
        return sum(member.refresh(frame) for member in self.members.values()) > 0


class Removable(Control):
    """A line with a title, some controls, and a button that removes what the line stands for."""

    def __init__(
        self,
        session: Session,
        spec: Spec,
        remove: Callable[[Board], Board],
        members: Sequence[Control] = (),
        can_remove: Applies = always,
    ) -> None:
        super().__init__(session, spec, vertical=False)
        self.members, self.can_remove = members, can_remove
        title, self.button = label(left_to_right(spec.title)), QToolButton()
        self.button.setText("×")
        title.setWordWrap(True)
        describe(title, spec.title, spec.title)
        self.button.setProperty("role", "flat")
        control(self.button, f"Remove {spec.title}", f"Remove {spec.title}.")
        self.button.clicked.connect(lambda: session.apply(remove(session.board), "Remove"))
        self.rows.setSpacing(4)
        for at, widget in enumerate((title, *members)):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self.rows.addWidget(widget, 3 if at < 2 else 4)
        self.rows.addWidget(self.button)

    def sync(self, frame: Frame) -> bool:
        for member in self.members:
            member.refresh(frame)
        self.button.setEnabled(self.can_remove(frame.board))
        return True
