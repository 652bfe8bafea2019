"""Choosing a measure from a menu, and the fields that are built on that."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QSizePolicy

from engine.errors import InputError
from gui.board.board import Board
from gui.board.lessons.checks import SHOWN, read_check, read_value
from gui.board.lessons.measures import MEASURES
from gui.board.lessons.moment import Moment
from gui.board.lessons.summary_measures import INTERCEPT, TERM_MEASURES, terms_of
from gui.lessons.editor import words
from gui.lessons.editor.fields import Field, Number, in_a_row, link, note, say, with_menu
from gui.lessons.editor.words import Condition
from gui.panels.names import names
from gui.text.lesson_text import NO_VALUE, quoted
from gui.widgets.basics import DropDown, button, control, literal

MOST_TERMS = 30
BoardNow = Callable[[], Board]


def list_measures(
    menu: QMenu, board: Board, pick: Callable[[str], None], wanted: Callable[[str], bool]
) -> None:
    for at, (title, members) in enumerate(words.groups().items()):
        if listed := [name for name in members if wanted(name)]:
            inner = menu.addMenu(title)
            for name in listed:
                inner.addAction(members[name], partial(pick, name))
        if at == 0:
            terms = menu.addMenu("One term")
            for term in terms_of(board)[:MOST_TERMS] + [INTERCEPT] * board.settings.intercept:
                inner = terms.addMenu(literal(term))
                for name in TERM_MEASURES:
                    text = words.OF_A_TERM.get(name, name)
                    inner.addAction(text, partial(pick, f"{name}[{term}]"))


def is_number(name: str) -> bool:
    return not Condition(name).is_word


class Quantity(Number):
    """A number, a measure, or arithmetic on measures."""

    def __init__(self, name: str, board: BoardNow, example: str = "a number") -> None:
        super().__init__(
            name, "A number, or a number from the fit. + − * / work too.", 200, example
        )
        self.now = note()
        self.now.setWordWrap(False)
        self.now.setMinimumWidth(0)
        picker = link("Insert ▾", f"{name}, from the fit", "Use a number from the fit.")
        with_menu(picker, lambda menu: list_measures(menu, board(), self.box.insert, is_number))
        self.rows.addWidget(self.now)
        self.rows.addWidget(picker)

    def follow(self, moment: Moment) -> None:
        try:
            source = read_value(self.box.text().strip())
        except InputError:
            source = 0.0
        say(self.now, f"= {quoted(source, moment)}" if isinstance(source, str) else "")


class ConditionField(Field):
    """One check: what to test, how to compare it, and with what."""

    def __init__(self, name: str, board: BoardNow) -> None:
        super().__init__()
        self._name = ""
        self.measure = button("Choose what to test")
        control(self.measure, f"{name}: what to test")
        self.measure.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.measure.setStyleSheet(
            "QPushButton { text-align: left; }"
            "QPushButton::menu-indicator { image: none; width: 0; }"
        )
        with_menu(self.measure, lambda menu: list_measures(menu, board(), self._pick, bool))
        self.sign, self.word = DropDown(), DropDown(maxVisibleItems=20)
        control(self.sign, f"{name}: comparison")
        control(self.word, f"{name}: word")
        self.word.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.sign.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
        self.number = Quantity(f"{name}: value", board)
        self.now = note()
        row = in_a_row(self.sign, self.number, stretched=1)
        row.addWidget(self.word, 1)
        self.rows.addWidget(self.measure)
        self.rows.addLayout(row)
        self.rows.addWidget(self.now)
        self.setFocusProxy(self.measure)
        for signal in (self.sign.activated, self.word.activated, self.number.edited):
            signal.connect(self.edited)

    def value(self) -> str:
        is_word = Condition(self._name).is_word
        value = self.word.currentData() if is_word else self.number.box.text().strip()
        return Condition(self._name, self.sign.currentData(), value or "").text

    def load(self, value: Any) -> None:
        condition = Condition.of(value or "")
        self._name = condition.name
        self.measure.setText(
            literal(f"  {words.measure_title(self._name) or 'Choose what to test'} ▾")
        )
        _fill(self.sign, condition.signs, condition.sign)
        _fill(
            self.word,
            _words_of(condition),
            {"true": "yes", "false": "no"}.get(condition.value, condition.value),
        )
        self.number.load(None if condition.is_word else condition.value)
        self.word.setVisible(condition.is_word)
        self.number.setVisible(not condition.is_word)

    def follow(self, moment: Moment) -> None:
        say(self.now, condition_now(Condition.of(self.value()), moment))

    def _pick(self, name: str) -> None:
        old = Condition.of(self.value())
        self.load(Condition(name, old.sign, "" if old.is_word else old.value).text)
        self.edited.emit()


def condition_now(condition: Condition, moment: Moment) -> str:
    """How a check stands on the board in the window."""
    value = quoted(condition.name, moment) if _is_readable(condition.name) else ""
    now = "It has no value now." if value == NO_VALUE else value and f"It is now {value}."
    try:
        holds = read_check(condition.text).holds(moment)
    except InputError:
        return now
    return f"{now} The condition {'holds' if holds else 'does not hold'}.".strip()


def _is_readable(name: str) -> bool:
    try:
        return name in MEASURES or isinstance(read_value(name), str)
    except InputError:
        return False


def _words_of(condition: Condition) -> dict[str, str]:
    if condition.name == SHOWN:
        return {str(key): words.view_title(key) for key in (*names().shown, *names().tabs)}
    known = MEASURES[condition.name].words if condition.is_word else ()
    return {str(word): word.replace("_", " ") for word in known}


def _fill(choices: DropDown, titles: dict[str, str], chosen: str) -> None:
    choices.clear()
    for key, title in titles.items():
        choices.addItem(title, key)
    choices.setCurrentIndex(max(choices.findData(chosen), 0))
