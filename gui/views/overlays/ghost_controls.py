"""Naming and removing a frozen fit."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from gui.board.frame import Frame
from gui.board.ghost import LONGEST_LABEL, Ghost
from gui.session.session import Session
from gui.widgets.basics import button, describe
from gui.widgets.controls import Control, Spec


class GhostControl(Control):
    span = 1

    def __init__(self, session: Session, index: int) -> None:
        super().__init__(session, Spec("", applies=lambda b: index < len(b.ghosts)), vertical=False)
        self.index, self.field = index, QLineEdit(maxLength=LONGEST_LABEL)
        describe(
            self.field, f"Label of frozen fit {index + 1}", "Type a label for this frozen fit."
        )
        self.field.editingFinished.connect(self._rename)
        self.field.returnPressed.connect(self.field.clearFocus)
        remove = button("Remove", "Take this frozen fit off the plot.")
        remove.setAccessibleName(f"Remove frozen fit {index + 1}")
        remove.clicked.connect(lambda: self._replace((), "Remove the frozen fit"))
        self.rows.addWidget(self.field, 1)
        self.rows.addWidget(remove)

    def sync(self, frame: Frame) -> bool:
        if not self.field.isModified():
            self.field.setText(frame.board.ghosts[self.index].label)
        return True

    def _rename(self) -> None:
        typed, label = self.field.isModified(), self.field.text().strip()
        self.field.setModified(False)
        if typed and label and self.spec.applies(board := self.session.board):
            self._replace((replace(board.ghosts[self.index], label=label),), "Label")
        self.refresh(self.session.frame)

    def _replace(self, new: tuple[Ghost, ...], action: str) -> None:
        board, at = self.session.board, self.index
        ghosts = (*board.ghosts[:at], *new, *board.ghosts[at + 1 :])
        self.session.apply(replace(board, ghosts=ghosts), action)
