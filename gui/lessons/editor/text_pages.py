"""The pages for what a stage says, before its question and task and after them."""

from typing import Any

from PySide6.QtGui import QShowEvent

from gui.board.lessons.format import MAX_TITLE
from gui.lessons.editor.fields import Line, note
from gui.lessons.editor.page import Page
from gui.session.guard import guarded


class TextPage(Page):
    def build(self) -> None:
        self.add("title", Line("Title", most=MAX_TITLE))
        self.prose("text", "What the student reads first.", lines=4)
        self.prose("formula", "Optional, in LaTeX.", is_formula=True)
        example = "Optional. In presenter mode its lines appear one by one."
        self.prose("derivation", example, is_formula=True, lines=2)

    def write(self, key: str, value: Any) -> None:
        if key == "title":
            self.editing.set_title(value)
        else:
            super().write(key, value)


@guarded
class AfterPage(Page):
    def build(self) -> None:
        self.prose("after", "It appears once the question and the task are done.", lines=4)
        example = "One sentence, for a student who should look at this stage again."
        self.prose("recap", example, lines=2)
        self.add("id", Line("Name in the results", most=MAX_TITLE, example="The title"))
        self.rows.addWidget(
            note("Students' answers are kept under this name. Change it, and they start afresh.")
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.fields["id"].load(self.editing.stage.values.get("id"))  # a new title may have set it
