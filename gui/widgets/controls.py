"""Controls that are bound to the board: they show a value of it, and edit it."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QWidget,
)

from engine.settings import Option
from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.session import Session
from gui.widgets.basics import DropDown, box, button, control, describe, label, literal, tooltip

LETTERS_IN_A_LINE = 29  # of a note in the side panel
Applies = Callable[[Board], bool]


def always(board: Board) -> bool:
    return True


@dataclass(frozen=True)
class Bind:
    get: Callable[[Board], Any]
    set: Callable[[Board, Any], Board]
    switch: str = ""  # the key in `Display.shown` that it sets, if it sets one


def option_value(option: Option) -> Bind:
    return Bind(lambda b: b.settings.value(option), setting(option.key).set)


def setting(name: str) -> Bind:
    return Bind(lambda b: getattr(b.settings, name), lambda b, v: b.with_settings(**{name: v}))


def display(name: str) -> Bind:
    return Bind(lambda b: getattr(b.display, name), lambda b, v: b.with_display(**{name: v}))


def shown(key: str) -> Bind:
    return Bind(lambda b: b.shows(key), lambda b, on: b.showing(key, on), key)


@dataclass(frozen=True)
class Spec:
    key: str  # how a lesson names the control; "" is offered with whatever holds it
    title: str = ""
    hint: str = ""
    applies: Applies = always


@dataclass(frozen=True)
class Item:
    value: Any
    title: str
    hint: str = ""
    enabled: bool = True


class Control(QWidget):
    span = 0  # its width in a row of controls, in sliders; 0 for just what it needs

    def __init__(self, session: Session, spec: Spec, vertical: bool = True) -> None:
        super().__init__()
        self.session, self.spec = session, spec
        self.rows = box(self, vertical, spacing=2)
        self.setObjectName(spec.key)

    def refresh(self, frame: Frame) -> bool:
        """Follow the frame, and say whether the control is on offer."""
        board, key = frame.board, self.spec.key
        offered = (not key or board.offers(key)) and self.spec.applies(board) and self.sync(frame)
        if offered == self.isHidden() or not offered:
            self.setVisible(offered)
        return offered

    def sync(self, frame: Frame) -> bool:
        """Show the frame's values. False hides the control."""
        return True

    def family(self) -> Iterator["Control"]:
        """This control and all that it holds, whether or not they have been shown yet."""
        yield self

    def edit(self, bind: Bind, value: Any, merge: object = None) -> None:
        self.session.apply(bind.set(self.session.board, value), self.spec.title, merge)


class CheckBox(Control):
    def __init__(self, session: Session, spec: Spec, bind: Bind) -> None:
        super().__init__(session, spec)
        self.bind, self.box = bind, QCheckBox(literal(spec.title))
        control(self.box, spec.title, spec.hint)
        self.box.clicked.connect(lambda: self.edit(bind, self.box.isChecked()))
        self.rows.addWidget(self.box)

    def sync(self, frame: Frame) -> bool:
        self.box.setChecked(bool(self.bind.get(frame.board)))
        return True


class Button(Control):
    """With `enabled` it is greyed out after it has done its work, and so nothing moves."""

    def __init__(
        self,
        session: Session,
        spec: Spec,
        change: Callable[[Board], Board],
        enabled: Applies = always,
    ) -> None:
        super().__init__(session, spec)
        self.button, self._enabled = button(spec.title, spec.hint), enabled
        self.button.clicked.connect(lambda: session.apply(change(session.board), spec.title))
        self.rows.addWidget(self.button)

    def sync(self, frame: Frame) -> bool:
        self.button.setEnabled(self._enabled(frame.board))
        return True


class CommandButton(Control):
    """Runs one of the window's commands."""

    def __init__(self, session: Session, spec: Spec, command: str) -> None:
        super().__init__(session, spec)
        self.button = button(spec.title, spec.hint)
        self.button.clicked.connect(lambda: session.command_asked.emit(command))
        self.rows.addWidget(self.button)


class Note(Control):
    """A sentence; hidden while it is empty. `live` notes also follow the playhead."""

    span = 3

    def __init__(
        self, session: Session, text: Callable[[Frame], str], live: bool = False, lines: int = 0
    ) -> None:
        """A text longer than `lines` is cut, and is whole in its tooltip."""
        super().__init__(session, Spec(""))
        self.text, self.label, self._lines = text, label(role="note", wrap=True), lines
        self.rows.addWidget(self.label)
        if live:
            session.changed.connect(self._follow)

    def sync(self, frame: Frame) -> bool:
        text = self.text(frame)
        if self._lines:
            self.label.setToolTip(tooltip(text))
            text = textwrap.shorten(text, LETTERS_IN_A_LINE * self._lines, placeholder="…")
        self.label.setText(text)
        return bool(self.label.text())

    def _follow(self) -> None:
        if self.isVisible():
            self.sync(self.session.frame)


class Pick(Control):
    """One of a few options, all in sight: a list of radio buttons, or a row of push buttons."""

    def __init__(
        self,
        session: Session,
        spec: Spec,
        bind: Bind,
        options: Callable[[Board], Sequence[Item]],
        in_a_row: bool = False,
    ) -> None:
        super().__init__(session, spec, vertical=not in_a_row)
        self.bind, self.options = bind, options
        self.buttons: dict[Any, QAbstractButton] = {}
        self._shown: Sequence[Item] = ()
        group = QButtonGroup(self)
        for option in options(session.board):
            widget = QPushButton() if in_a_row else QRadioButton()
            widget.setCheckable(True)
            control(widget, option.title)
            widget.clicked.connect(lambda _=False, value=option.value: self.edit(bind, value))
            group.addButton(widget)
            self.rows.addWidget(widget)
            self.buttons[option.value] = widget
        self.rows.setSpacing(4 if in_a_row else 0)

    def sync(self, frame: Frame) -> bool:
        if (options := self.options(frame.board)) != self._shown:
            self._shown = options
            for option in options:
                widget = self.buttons[option.value]
                widget.setText(literal(option.title))
                widget.setEnabled(option.enabled)
                describe(widget, f"{self.spec.title}: {option.title}", option.hint)
        self.buttons[self.bind.get(frame.board)].setChecked(True)
        return True


class DropDownList(Control):
    """One of many options, in a drop-down list."""

    span = 1

    def __init__(
        self,
        session: Session,
        spec: Spec,
        bind: Bind,
        options: Callable[[Board], Sequence[Item]],
        titled: bool = True,
    ) -> None:
        super().__init__(session, spec, vertical=False)
        self.bind, self.options, self.combo = bind, options, DropDown(maxVisibleItems=24)
        self._shown: Sequence[Item] = ()
        control(self.combo, spec.title, spec.hint)
        self.combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.combo.activated.connect(lambda index: self.edit(bind, self._shown[index].value))
        self.rows.setSpacing(8)
        if titled:
            title = label(spec.title)
            describe(title, spec.title, spec.hint)
            self.rows.addWidget(title)
        self.rows.addWidget(self.combo, 1)

    def sync(self, frame: Frame) -> bool:
        if (options := self.options(frame.board)) != self._shown:
            self._shown = options
            self.combo.clear()
            self.combo.addItems([option.title for option in options])
        value = self.bind.get(frame.board)
        self.combo.setCurrentIndex(next((i for i, o in enumerate(options) if o.value == value), -1))
        return True


class Form(Control):
    """Controls under an optional heading, made when first needed, and hidden if all of them are."""

    def __init__(
        self, session: Session, spec: Spec, make: Callable[[], Iterable[Control]], indent: int = 0
    ) -> None:
        super().__init__(session, spec)
        self._make = make
        self.rows.setSpacing(4)
        self.rows.setContentsMargins(indent, 0, 0, 0)
        if spec.title:
            heading = label(spec.title, "heading")
            describe(heading, spec.title, spec.hint)
            self.rows.addWidget(heading)

    @cached_property
    def members(self) -> list[Control]:
        members = list(self._make())
        for member in members:
            self.rows.addWidget(member)
        return members

    def sync(self, frame: Frame) -> bool:
        return sum(member.refresh(frame) for member in self.members) > 0

    def family(self) -> Iterator[Control]:
        yield self
        for member in self.members:
            yield from member.family()


class ControlRow(Form):
    """Controls side by side."""

    def __init__(self, session: Session, make: Callable[[], Iterable[Control]]) -> None:
        super().__init__(session, Spec(""), make)

    def sync(self, frame: Frame) -> bool:
        across = QBoxLayout.Direction.LeftToRight
        # In a lesson a button may stand for a whole column of controls.
        self.rows.setDirection(
            QBoxLayout.Direction.TopToBottom if frame.board.is_guided else across
        )
        return super().sync(frame)
