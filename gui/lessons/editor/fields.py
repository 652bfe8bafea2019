"""The editor's fields. Each shows a value of the file, and says when the author has changed it."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from gui.board.lessons.moment import Moment
from gui.session.guard import guarded
from gui.widgets.basics import box, control, describe, label, literal
from gui.widgets.theme import Theme

GAP = 4


class Field(QWidget):
    edited = Signal()

    def __init__(self, vertical: bool = True) -> None:
        super().__init__()
        self.rows = box(self, vertical, spacing=GAP)

    def value(self) -> Any:
        """As the file has it. None leaves the key out."""
        raise NotImplementedError

    def load(self, value: Any) -> None:
        raise NotImplementedError

    def follow(self, moment: Moment) -> None:
        """Show the numbers of the board that is in the window."""


def note(text: str = "", role: str = "note") -> QLabel:
    """A sentence that a long word cannot widen."""
    widget = label(text, role, wrap=True)
    widget.setMinimumWidth(1)
    return widget


def say(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def link(text: str, name: str = "", hint: str = "") -> QToolButton:
    widget = QToolButton()
    widget.setText(literal(text))
    widget.setProperty("role", "flat")
    control(widget, name or text, hint)
    return widget


def with_menu(widget: QToolButton | QPushButton, fill: Callable[[QMenu], None]) -> None:
    """The menu is filled each time that it opens."""
    menu = QMenu(widget)

    def refill() -> None:
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    widget.setMenu(menu)
    if isinstance(widget, QToolButton):
        widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)


def in_a_row(*widgets: QWidget, stretched: int = 0) -> QBoxLayout:
    row = box(None, vertical=False, spacing=GAP)
    for at, widget in enumerate(widgets):
        row.addWidget(widget, int(at == stretched))
    return row


def for_typing(widget: QWidget, name: str, hint: str = "") -> None:
    describe(widget, name, hint)
    widget.installEventFilter(_LessonsUndo(widget))


@guarded
class _LessonsUndo(QObject):
    """Leaves Undo and Redo to the window, so that typing and all other edits have one history."""

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if isinstance(widget, QLineEdit):
            widget.setModified(False)
        if QKeySequence(event.keyCombination()).toString() in ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y"):
            event.ignore()
            return True
        return False


class Line(Field):
    """One line of plain text."""

    def __init__(self, name: str, hint: str = "", most: int = 200, example: str = "") -> None:
        super().__init__(vertical=False)
        self.box = QLineEdit(maxLength=most, placeholderText=example)
        for_typing(self.box, name, hint)
        self.box.textEdited.connect(self.edited)
        self.rows.addWidget(self.box, 1)
        self.setFocusProxy(self.box)

    def value(self) -> Any:
        return self.box.text().strip() or None

    def load(self, value: Any) -> None:
        self.box.setText("" if value is None else str(value))
        self.box.setCursorPosition(0)


class Number(Line):
    """What does not read as a number is kept as text, for the review to explain."""

    def value(self) -> Any:
        text = self.box.text().strip()
        for kind in (int, float):
            try:
                number = kind(text)
            except ValueError:
                continue
            if abs(number) < 2**63 or (kind is float and math.isfinite(number)):
                return number
        return text or None


class Tick(Field):
    def __init__(self, title: str, hint: str = "") -> None:
        super().__init__()
        self.box = QCheckBox(literal(title))
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        control(self.box, title, hint)
        self.box.clicked.connect(self.edited)
        self.rows.addWidget(self.box)

    def value(self) -> bool | None:
        return self.box.isChecked() or None

    def load(self, value: Any) -> None:
        self.box.setChecked(bool(value))


class Option(NamedTuple):
    key: str
    title: str
    hint: str = ""
    group: str = ""


class Ticks(Field):
    """A list of names. Those that are ticked but not listed here are kept."""

    def __init__(self) -> None:
        super().__init__()
        self.rows.setSpacing(0)
        self._options: Sequence[Option] = ()
        self._ticks: dict[str, Tick] = {}
        self._ticked: list[str] = []

    def offer(self, options: Sequence[Option], fixed: Collection[str] = ()) -> None:
        """Those that are `fixed` show as ticked, and cannot be changed."""
        if options != self._options:
            self._options, self._ticks, group = options, {}, ""
            clear(self.rows)
            for option in options:
                if option.group != group:
                    self.rows.addWidget(label(group := option.group, "heading"))
                self._ticks[option.key] = tick = Tick(option.title, option.hint)
                tick.edited.connect(lambda key=option.key: self._toggle(key))
                self.rows.addWidget(tick)
        for key, tick in self._ticks.items():
            tick.setEnabled(key not in fixed)
            tick.load(key in fixed or key in self._ticked)

    def value(self) -> list[str]:
        return [*self._ticked]

    def load(self, value: Any) -> None:
        self._ticked = [*(value or ())]
        self.offer(self._options)

    def _toggle(self, key: str) -> None:
        self._ticked = [each for each in self._ticked if each != key]
        self._ticked += [key] * bool(self._ticks[key].value())
        self.edited.emit()


class Record(Field):
    """A table, with a field for each of its keys."""

    def __init__(self, **parts: Field) -> None:
        super().__init__()
        self.parts = parts
        for part in parts.values():
            part.edited.connect(self.edited)
            self.rows.addWidget(part)
        self.setFocusProxy(next(iter(parts.values())))

    def value(self) -> dict[str, Any]:
        values = {key: part.value() for key, part in self.parts.items()}
        return {key: "" if value is None else value for key, value in values.items()}

    def load(self, value: Any) -> None:
        for key, part in self.parts.items():
            part.load((value or {}).get(key))

    def follow(self, moment: Moment) -> None:
        for part in self.parts.values():
            part.follow(moment)


class Rows(Field):
    """A list whose members can be added and removed."""

    def __init__(
        self, noun: str, make: Callable[[int], Field], theme: Theme, least: int = 0, most: int = 10
    ) -> None:
        """`make` is given the new member's number, from 1."""
        super().__init__()
        self.members: list[Field] = []
        self._noun, self._make, self._least, self._most = noun, make, least, most
        self._list = box(None, vertical=True, spacing=theme.px(10))
        self._add = link(f"+ Add a {noun}", f"Add a {noun}")
        self._add.setStyleSheet(f"color: {theme.palette.accent}")
        self._add.clicked.connect(self._append)
        self.rows.addLayout(self._list)
        self.rows.addWidget(self._add, alignment=Qt.AlignmentFlag.AlignLeft)

    def value(self) -> list[Any] | None:
        return self._values() or None

    def load(self, value: Any) -> None:
        values = [*(value or ())]
        values += [None] * (self._least - len(values))
        if len(values) != len(self.members):
            clear(self._list)
            count = len(values)
            self.members = [self._member(at, count > self._least) for at in range(count)]
        for member, each in zip(self.members, values, strict=True):
            member.load(each)
        self._add.setVisible(len(values) < self._most)

    def follow(self, moment: Moment) -> None:
        for member in self.members:
            member.follow(moment)

    def _values(self) -> list[Any]:
        return [member.value() for member in self.members]

    def _member(self, at: int, can_go: bool) -> Field:
        member, holder = self._make(at + 1), QWidget()
        member.edited.connect(self.edited)
        row = box(holder, vertical=False)
        row.addWidget(member, 1)
        if can_go:
            remove = link("×", f"Remove {self._noun} {at + 1}", f"Remove this {self._noun}.")
            remove.clicked.connect(lambda: self._remove(at))
            row.addWidget(remove, alignment=Qt.AlignmentFlag.AlignTop)
        self._list.addWidget(holder)
        holder.show()
        return member

    def _append(self) -> None:
        self.load([*self._values(), None])
        self.members[-1].setFocus()
        self.edited.emit()

    def _remove(self, at: int) -> None:
        values = self._values()
        self.load(values[:at] + values[at + 1 :])
        self._add.setFocus()
        self.edited.emit()


def clear(layout: QBoxLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
