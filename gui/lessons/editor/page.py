"""A page of the editor: some fields, each bound to a key of the stage in hand."""

from collections.abc import Mapping
from typing import Any, TypeVar

from PySide6.QtWidgets import QBoxLayout, QWidget

from gui.board.board import Board
from gui.board.lessons.writing.sections import Values
from gui.lessons.editor.board_link import BoardLink
from gui.lessons.editor.fields import Field, note
from gui.lessons.editor.prose_field import ProseField
from gui.lessons.editor.review import FIELDS, Reviewed
from gui.widgets.basics import box, label
from gui.widgets.theme import Theme

_Field = TypeVar("_Field", bound=Field)


class Page(QWidget):
    def __init__(self, link: BoardLink, theme: Theme) -> None:
        super().__init__()
        self.link, self.editing, self.theme = link, link.editing, theme
        self.fields: dict[str, Field] = {}
        self.setObjectName("side")
        self.rows = box(self, vertical=True, spacing=theme.px(6))
        self.rows.setContentsMargins(theme.px(10), theme.px(6), theme.px(10), theme.px(6))
        self.build()
        self.rows.addStretch(1)

    def build(self) -> None:
        raise NotImplementedError

    def load(self, values: Values) -> None:
        """Fill the fields. This is never done while one of them is being typed in."""
        for key, field in self.fields.items():
            field.load(values.get(key))

    def refresh(self, reviewed: Reviewed | None) -> None:
        """Follow the board, and the stage as it was last reviewed."""
        moment = self.link.moment
        for field in self.fields.values():
            if field.isVisibleTo(self) and not moment.frame.updating:
                field.follow(moment)

    def board(self) -> Board:
        return self.link.board

    def part(self) -> tuple[QWidget, QBoxLayout]:
        """A group of rows that is shown or hidden as one."""
        widget = QWidget()
        self.rows.addWidget(widget)
        return widget, box(widget, vertical=True, spacing=self.rows.spacing())

    def add(self, key: str, field: _Field, rows: QBoxLayout | None = None, why: str = "") -> _Field:
        rows = self.rows if rows is None else rows
        if key in FIELDS and not isinstance(field, ProseField):
            rows.addWidget(label(FIELDS[key][1], "title"))
        if why:
            rows.addWidget(note(why))
        rows.addWidget(field)
        self.fields[key] = field
        field.edited.connect(lambda: self.write(key, field.value()))
        return field

    def prose(self, key: str, example: str, rows: QBoxLayout | None = None, **options: Any) -> None:
        field = ProseField(FIELDS[key][1], self.board, self.theme, example, **options)
        self.add(key, field, rows)

    def write(self, key: str, value: Any) -> None:
        self.editing.set({key: value}, "Edit the stage", merge=key)

    def restart(self, changes: Mapping[str, Any], label: str) -> None:
        """For a change to which fields there are."""
        self.editing.set(changes, label)
        self.load(self.editing.stage.values)
