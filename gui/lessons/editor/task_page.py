"""The page for a stage's task."""

from dataclasses import replace
from typing import Any

from gui.board.lessons.changes import ALL, CHANGES
from gui.board.lessons.format import TASK_KEYS
from gui.board.lessons.judging import Judge
from gui.board.lessons.writing.sections import Values
from gui.lessons.editor.fields import Field, Option, Record, Rows, Tick, Ticks, note
from gui.lessons.editor.measure_fields import ConditionField
from gui.lessons.editor.page import Page
from gui.lessons.editor.prose_field import ProseField
from gui.lessons.editor.review import Reviewed
from gui.lessons.editor.words import answer_words, change_title
from gui.widgets.basics import button, label


class _Conditions(Rows):
    """The file may have one check without a list round it."""

    def __init__(self, name: str, page: Page) -> None:
        def make(number: int) -> Field:
            return ConditionField(f"{name} {number}", page.board)

        super().__init__("condition", make, page.theme, least=1)

    def value(self) -> Any:
        values = self._values()
        return values[0] if len(values) == 1 else values

    def load(self, value: Any) -> None:
        super().load([value] if isinstance(value, str) else value)


class TaskPage(Page):
    def build(self) -> None:
        self.has_task = Tick("Set a task", "Something that the student does on the board.")
        self.has_task.edited.connect(self._switch)
        self.rows.addWidget(self.has_task)
        self.task, rows = self.part()
        self.prose("task", "Such as: Drag one point until the slope is negative.", rows, lines=2)
        self.add("check", _Conditions("Condition", self), rows)
        self.answer, self.record = note(), button("Record Show me", "Do the task yourself, once.")
        self.record.clicked.connect(self.link.record)
        for widget in (label("Show me", "title"), self.answer, self.record):
            rows.addWidget(widget)
        self.prose("hint", "Optional.", rows)
        self.add("wrong", Rows("wrong move", self._wrong_move, self.theme), rows)
        self.allow = Ticks()
        self.allow.edited.connect(
            lambda: self.editing.set(
                {"allow": self.allow.value() or None}, "Change what is allowed"
            )
        )
        why = note(
            "After any other change, the student is told to put it back. "
            "The grey lines follow from Show me, the conditions and the controls."
        )
        for part in (label("What the task allows", "title"), why, self.allow):
            rows.addWidget(part)

    def load(self, values: Values) -> None:
        super().load(values)
        self.has_task.load({*TASK_KEYS} & {*values})
        self.task.setVisible(bool(self.has_task.value()))
        self.allow.load(CHANGES if values.get("allow") == ALL else values.get("allow"))
        answer = values.get("answer")
        usual = "Do the task once. A student who is stuck can then see it done."
        self.answer.setText(answer_words(answer) if answer else usual)
        self.record.setText("Record it again" if answer else "Record Show me")

    def refresh(self, reviewed: Reviewed | None) -> None:
        super().refresh(reviewed)
        given: frozenset[str] = frozenset()
        if reviewed and (task := reviewed.stage.task):
            given = Judge(reviewed.stage, replace(task, allow=frozenset())).allowed
        self.allow.offer([Option(name, change_title(name)) for name in CHANGES], given)

    def write(self, key: str, value: Any) -> None:
        """An empty task still says that there is to be one."""
        super().write(key, value or "" if key == "task" else value)

    def _switch(self) -> None:
        if self.has_task.value():
            self.restart({"task": ""}, "Add a task")
            self.fields["task"].setFocus()
        else:
            self.restart(dict.fromkeys(TASK_KEYS), "Delete the task")

    def _wrong_move(self, number: int) -> Field:
        name, example = f"Wrong move {number}", "What to say while this holds"
        say = ProseField(f"{name}: what to say", self.board, self.theme, example, is_titled=False)
        return Record(when=_Conditions(f"{name}, condition", self), say=say)
