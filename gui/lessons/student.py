"""The student's name, which is asked for once and kept on this computer."""

import contextlib
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLineEdit, QWidget

from engine.errors import InputError
from gui.board.formats.atomic import replacing
from gui.board.lessons.personal import MAX_NAME, name_key
from gui.widgets.basics import box, describe, label

FILE = "student.txt"
SAME_STUDENT_HINT = "Otherwise you get your own progress, and the other name keeps its own."
JOINERS = "\u200c\u200d"  # not printable, but Persian and Indic names need them


def tidied(name: str) -> str:
    """Empty if it has nothing that can be seen."""
    words = ("".join(c for c in word if c.isprintable() or c in JOINERS) for word in name.split())
    name = " ".join(words)
    return name[:MAX_NAME].strip() if name_key(name) else ""


def kept_name(home: Path) -> str:
    try:
        return tidied((home / FILE).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return ""


def keep_name(home: Path, name: str) -> None:
    with contextlib.suppress(OSError, InputError):
        home.mkdir(parents=True, exist_ok=True)
        with replacing(home / FILE) as draft:
            draft.write_text(name, encoding="utf-8")


class NameDialog(QDialog):
    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Your name")
        self.field = QLineEdit(name, maxLength=MAX_NAME)
        self.field.selectAll()
        describe(self.field, "Your name")
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self._ok = buttons.button(kinds.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._old, self._is_chosen = name_key(name), False
        self.same_student = QCheckBox("I am only correcting my name: keep my progress")
        describe(self.same_student, self.same_student.text(), SAME_STUDENT_HINT)
        self.same_student.clicked.connect(self._choose)
        self.field.textChanged.connect(self._check)
        self._check()
        note = (
            "Some lessons make your own numbers from it, and it goes in the results that you hand "
            "in. Capitals and spaces make no difference. To change it later, use the Lessons menu."
        )
        rows = box(self, vertical=True, spacing=8, margin=16)
        rows.addWidget(label("Type your name as your teacher has it."))
        for part in (self.field, label(note, "note", wrap=True), self.same_student, buttons):
            rows.addWidget(part)
        self.same_student.setVisible(bool(name))
        self.setMinimumWidth(56 * self.fontMetrics().averageCharWidth())

    @property
    def name(self) -> str:
        return tidied(self.field.text())

    def _check(self) -> None:
        self._ok.setEnabled(bool(self.name))
        if not self._is_chosen:
            from difflib import SequenceMatcher  # start-up need not wait for it

            new = name_key(self.name)
            is_alike = SequenceMatcher(None, self._old, new).ratio() > 0.8
            self.same_student.setChecked(is_alike or new.startswith(self._old))

    def _choose(self) -> None:
        self._is_chosen = True
