"""The list of a lesson's stages, with the buttons that add, move and delete them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QWidget

from gui.files.messages import reporting
from gui.lessons.editor.editing import Editing
from gui.lessons.editor.review import Reviewed
from gui.text.bidi import left_to_right
from gui.widgets.basics import box, button, control
from gui.widgets.theme import Theme

LINES = 5


class StageList(QWidget):
    added = Signal()

    def __init__(self, editing: Editing, theme: Theme, preview: Callable[[], None]) -> None:
        super().__init__()
        self.editing, self.theme = editing, theme
        self.list = QListWidget()
        control(self.list, "Stages")
        self.list.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setStyleSheet(
            f"QListView::item {{ height: {theme.px(21)}px; }} QListView::item:selected "
            f"{{ background: {theme.palette.accent}; color: {theme.palette.on_accent}; }}"
        )
        self.list.setFixedHeight(LINES * theme.px(21) + 2)
        self.list.currentRowChanged.connect(editing.go_to)
        row = box(None, vertical=False, spacing=theme.px(4))

        def add(text: str, name: str, hint: str, run: Callable[[], None]) -> QWidget:
            widget = button(text)
            control(widget, name, hint)
            if len(text) == 1:
                widget.setFixedWidth(theme.px(32))
            widget.clicked.connect(lambda: self._run(run))
            row.addWidget(widget, len(text) > 1)
            return widget

        hint = "Add a stage after this one, with the same board."
        add("Add a stage", "Add a stage", hint, self._add)
        self.up = add("↑", "Move up", "Move this stage up.", lambda: editing.move_stage(-1))
        self.down = add("↓", "Move down", "Move this stage down.", lambda: editing.move_stage(1))
        hint = "Delete this stage. Undo brings it back."
        self.delete = add("Delete", "Delete this stage", hint, editing.delete_stage)
        add("Preview", "Preview", "Play the lesson from this stage, as a student.", preview)
        rows = box(self, vertical=True, spacing=theme.px(4))
        rows.addWidget(self.list)
        rows.addLayout(row)

    def refresh(self, reviews: Sequence[Reviewed | None]) -> None:
        stages, index = self.editing.draft.stages, self.editing.index
        with QSignalBlocker(self.list):
            while self.list.count() > len(stages):
                self.list.takeItem(self.list.count() - 1)
            self.list.addItems([""] * (len(stages) - self.list.count()))
            for at, (stage, reviewed) in enumerate(zip(stages, reviews, strict=True)):
                has_problem = bool(reviewed and reviewed.problems)
                mark = "not finished" if reviewed and reviewed.error else "warning"
                title = stage.values.get("title") or "No title"
                item, palette = self.list.item(at), self.theme.palette
                item.setText(left_to_right(f"{at + 1}. {f'({mark}) ' * has_problem}{title}"))
                item.setForeground(QColor(palette.warning if has_problem else palette.text))
            if self.list.currentRow() != index:
                self.list.setCurrentRow(index)
        self.up.setEnabled(index > 0)
        self.down.setEnabled(index < len(stages) - 1)
        self.delete.setEnabled(len(stages) > 1)

    def _add(self) -> None:
        self.editing.add_stage()
        self.added.emit()

    def _run(self, run: Callable[[], None]) -> None:
        with reporting(self.window()):
            run()
