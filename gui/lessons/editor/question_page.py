"""The page for a stage's question: choices, or a typed number."""

from typing import Any

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from gui.board.lessons.moment import Moment
from gui.board.lessons.questions import QUESTION_KEYS
from gui.board.lessons.writing.sections import Values
from gui.lessons.editor.fields import Field, Line, Number, Record, Rows, in_a_row, note
from gui.lessons.editor.measure_fields import Quantity
from gui.lessons.editor.page import Page
from gui.lessons.editor.prose_field import ProseField
from gui.lessons.editor.review import Reviewed
from gui.widgets.basics import box, button, control, label

NONE, CHOICES, NUMBER = "No question", "Choices", "A number"
MAX_CHOICE = 40


class _Choice(Field):
    """Its value is its text, whether it is the right one, and its explanation."""

    def __init__(self, number: int, page: Page, group: QButtonGroup) -> None:
        super().__init__()
        name = f"Choice {number}"
        self.is_right = QRadioButton()
        control(self.is_right, f"{name} is right", "Mark this as the right choice.")
        group.addButton(self.is_right)
        self.text = Line(name, most=MAX_CHOICE, example=name)
        example = "Why it is right or wrong"
        self.why = ProseField(f"{name}: why", page.board, page.theme, example, is_titled=False)
        self.rows.addLayout(in_a_row(self.is_right, self.text, stretched=1))
        self.why.rows.setContentsMargins(page.theme.px(32), 0, 0, 0)
        self.rows.addWidget(self.why)
        self.setFocusProxy(self.text)
        self._group = group
        for signal in (self.is_right.clicked, self.text.edited, self.why.edited):
            signal.connect(self.edited)

    def value(self) -> tuple[str, bool, Any]:
        return self.text.value() or "", self.is_right.isChecked(), self.why.value()

    def load(self, value: Any) -> None:
        text, is_right, why = value or ("", False, None)
        self.text.load(text)
        self.why.load(why)
        self._group.setExclusive(False)  # or the marked one could not be cleared
        self.is_right.setChecked(is_right)
        self._group.setExclusive(True)

    def follow(self, moment: Moment) -> None:
        self.why.follow(moment)


class QuestionPage(Page):
    def build(self) -> None:
        self.kinds, row = QButtonGroup(self), box(None, vertical=False, spacing=self.theme.px(4))
        for title in (NONE, CHOICES, NUMBER):
            widget = button(title)
            widget.setCheckable(True)
            widget.clicked.connect(lambda _=False, title=title: self._choose(title))
            self.kinds.addButton(widget)
            row.addWidget(widget)
        self.rows.addLayout(row)
        self.asked, rows = self.part()
        self.prose("question", "What the student is asked.", rows, lines=2)

        self.guess, rows = self.part()
        marks = QButtonGroup(self)
        self.choices = Rows("choice", lambda n: _Choice(n, self, marks), self.theme, 2, 5)
        self.choices.edited.connect(self._write_choices)
        why = note("Mark the right one. The student reads about the one that they chose.")
        for part in (label("Choices", "title"), why, self.choices):
            rows.addWidget(part)

        self.number, rows = self.part()
        self.add("correct", Quantity("Right answer", self.board), rows)
        hint = "A number such as 0.05, or a percentage such as 2%."
        self.add("tolerance", Number("Accepted within", hint, example="1%"), rows)
        self.add("slips", Rows("wrong answer", self._slip, self.theme), rows)

    def load(self, values: Values) -> None:
        kind = _kind(values)
        super().load(values if kind == NUMBER else {"question": values.get("question")})
        why, correct = values.get("why", {}), values.get("correct")
        self.choices.load([(c, c == correct, why.get(c)) for c in values.get("choices", ())])
        for widget in self.kinds.buttons():
            widget.setChecked(widget.text() == kind)
        self.asked.setVisible(kind != NONE)
        self.guess.setVisible(kind == CHOICES)
        self.number.setVisible(kind == NUMBER)

    def refresh(self, reviewed: Reviewed | None) -> None:
        super().refresh(reviewed)
        if not self.link.session.frame.updating:
            self.choices.follow(self.link.moment)

    def write(self, key: str, value: Any) -> None:
        """An empty question still says that there is to be one."""
        super().write(key, value or "" if key == "question" else value)

    def _choose(self, kind: str) -> None:
        values = self.editing.stage.values
        if kind != _kind(values):
            changes: dict[str, Any] = dict.fromkeys(QUESTION_KEYS)
            changes["question"] = None if kind == NONE else values.get("question", "")
            changes["choices"] = ["", ""] if kind == CHOICES else None
            self.restart(changes, "Change the kind of question")
            if kind != NONE:
                self.fields["question"].setFocus()

    def _slip(self, number: int) -> Field:
        name, example = f"Wrong answer {number}", "Why it is wrong"
        why = ProseField(f"{name}: why", self.board, self.theme, example, is_titled=False)
        return Record(value=Quantity(name, self.board), why=why)

    def _write_choices(self) -> None:
        rows = self.choices.value() or []
        changes = {
            "choices": [text for text, _, _ in rows],
            "correct": next((text for text, is_right, _ in rows if is_right), None),
            "why": {text: why for text, _, why in rows if why} or None,
        }
        self.editing.set(changes, "Edit the choices", merge=("choices", len(rows)))


def _kind(values: Values) -> str:
    return CHOICES if "choices" in values else NUMBER if {*QUESTION_KEYS} & {*values} else NONE
