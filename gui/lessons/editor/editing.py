"""The lesson in the editor: its draft, the stage in hand, and Undo."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from gui.board.lessons.writing.draft import Draft, StageDraft
from gui.board.lessons.writing.sections import Values

MAX_ENTRIES = 500
NEW_STAGE: Values = {"title": "", "text": "", "controls": []}


class _Entry(NamedTuple):
    draft: Draft
    label: str = ""
    merge: object = None
    before: int = 0  # the stage in hand before the edit, and after it
    after: int = 0


def _uses(draft: Draft, key: object) -> int:
    return sum(each.values.get("id", each.values.get("title")) == key for each in draft.stages)


class Editing(QObject):
    about_to_change = Signal()  # whatever is not yet in the draft must be put there now
    changed = Signal()
    turned = Signal()  # the stage in hand is another, or was changed from outside its fields

    def __init__(self, draft: Draft, index: int, parent: QObject) -> None:
        super().__init__(parent)
        self.index = min(index, len(draft.stages) - 1)
        self._entries, self._at = [_Entry(draft)], 0
        self.saved: Draft | None = None  # what students may have been given

    @property
    def draft(self) -> Draft:
        return self._entries[self._at].draft

    @property
    def stage(self) -> StageDraft:
        return self.draft.stages[self.index]

    @property
    def undo_label(self) -> str | None:
        return self._entries[self._at].label if self._at else None

    @property
    def redo_label(self) -> str | None:
        return next((entry.label for entry in self._entries[self._at + 1 :]), None)

    def caught_up(self) -> Draft:
        self.about_to_change.emit()
        return self.draft

    def apply(
        self, draft: Draft, label: str, merge: object = None, index: int | None = None
    ) -> None:
        """Edits in a row with one `merge` undo as one. With an `index`, that stage is shown."""
        del self._entries[self._at + 1 :]
        last, before = self._entries[-1], self.index
        if merge is not None and (last.merge, last.after) == (merge, before):
            self._entries.pop()
        self.index = before if index is None else index
        self._entries.append(_Entry(draft, label, merge, before, self.index))
        del self._entries[:-MAX_ENTRIES]
        self._at = len(self._entries) - 1
        if index is not None:
            self.turned.emit()
        self.changed.emit()

    def set(self, changes: Values, label: str, merge: object = None) -> None:
        """Change keys of the stage in hand."""
        draft = self.caught_up().with_values(self.index, changes)
        if draft.stages[self.index].section != self.stage.section:
            self.apply(draft, label, merge)

    def set_title(self, title: str | None) -> None:
        """Students' answers are kept under a stage's saved title, so that becomes its `id`."""
        values, changes = self.stage.values, {"title": title}
        old = values.get("title")
        is_at_risk = old and "id" not in values and ("question" in values or "task" in values)
        if is_at_risk and self.saved and _uses(self.saved, old) == _uses(self.draft, old) == 1:
            changes["id"] = old
        self.set(changes, "Edit the stage", merge="title")

    def set_for_lesson(self, changes: Values, label: str, merge: object = None) -> None:
        self.apply(self.caught_up().with_head(changes), label, merge)

    def go_to(self, index: int) -> None:
        self.caught_up()
        self.index = index
        self.turned.emit()

    def add_stage(self) -> None:
        """Raises InputError."""
        draft = self.caught_up().with_stage_after(self.index, NEW_STAGE)
        self.apply(draft, "Add a stage", index=self.index + 1)

    def delete_stage(self) -> None:
        draft = self.caught_up().without_stage(self.index)
        self.apply(draft, "Delete a stage", index=min(self.index, len(draft.stages) - 1))

    def move_stage(self, by: int) -> None:
        draft = self.caught_up().with_stage_moved(self.index, self.index + by)
        self.apply(draft, "Move a stage", index=self.index + by)

    def undo(self) -> None:
        self.caught_up()
        if self._at:
            self._travel(self._at - 1, self._entries[self._at].before)

    def redo(self) -> None:
        self.caught_up()
        if self.redo_label is not None:
            self._travel(self._at + 1, self._entries[self._at + 1].after)

    def _travel(self, at: int, index: int) -> None:
        self._at, self.index = at, index
        self._entries[at] = self._entries[at]._replace(merge=None)
        self.turned.emit()
        self.changed.emit()
