"""One box that finds any command, view, control, example, lesson or term."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from re import findall

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
)

from gui.session.guard import guarded
from gui.text.glossary import terms
from gui.widgets.basics import box, describe, label
from gui.widgets.controls import Pick
from gui.widgets.popover import PopoverButton
from gui.widgets.shell import Shell
from gui.window import help_dialogs

LIST_KEYS = {Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown}


@dataclass(frozen=True)
class Entry:
    title: str
    place: str  # where the user would find it without searching
    hint: str
    run: Callable[[], object]
    enabled: bool = True


def entries(window: Shell) -> Iterator[Entry]:
    window.commands.sync()
    for key, command in window.commands.declared.items():
        place = command.menu.replace("/", " › ") + f" ({command.shortcut_text})" * bool(
            command.keys
        )
        action = window.commands[key]
        yield Entry(command.title, place, command.hint, action.trigger, action.isEnabled())
    for pick in filter(Pick.isVisible, window.findChildren(Pick)):
        for each in pick.buttons.values():
            hint = each.accessibleDescription()
            yield Entry(each.text(), pick.spec.title, hint, each.click, each.isEnabled())
    board = window.session.board
    for opener in (each for each in window.findChildren(PopoverButton) if each.button.isVisible()):
        for spec in (control.spec for control in opener.form.family()):
            if spec.title and spec.hint:
                yield Entry(
                    spec.title, opener.spec.title, spec.hint, opener.open, spec.applies(board)
                )
    for term in terms():
        yield Entry(
            term.name, "Glossary", term.meaning, partial(help_dialogs.glossary, window, term.name)
        )


def matching(query: str, offered: Sequence[Entry]) -> list[Entry]:
    """Those with every word of the query, best first. A misspelt word counts as the nearest."""
    texts = [(_words(e.title), _words(f"{e.place} {e.hint}")) for e in offered]
    known = {word for title, _ in texts for word in title}
    everything = known.union(*(rest for _, rest in texts))
    wanted = [
        word if _begins(everything, word) else [*get_close_matches(word, known, 1, 0.75), word][0]
        for word in _words(query)
    ]
    ranked: dict[object, tuple[tuple[int, ...], Entry]] = {}
    for entry, (title, rest) in zip(offered, texts, strict=True):
        if all(_begins([*title, *rest], word) for word in wanted):
            elsewhere = sum(not _begins(title, word) for word in wanted)
            is_term = entry.place == "Glossary"
            rank = elsewhere, not entry.enabled, is_term, len(title) * bool(wanted)
            ranked.setdefault((entry.title, is_term), (rank, entry))
    return [entry for _, entry in sorted(ranked.values(), key=lambda pair: pair[0])]


def _words(text: str) -> list[str]:
    return findall(r"\w+", text.casefold())


def _begins(words: Iterable[str], start: str) -> bool:
    return any(word.startswith(start) for word in words)


@guarded
class SearchDialog(QDialog):
    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self.setWindowTitle("Find")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.theme, self.offered = window.theme, list(entries(window))
        self.found: list[Entry] = []
        self.field = QLineEdit(placeholderText="Type a command, view, example, lesson or term")
        self.field.setMaxLength(80)
        self.list = QTreeWidget(columnCount=2)
        self.list.setRootIsDecorated(False)
        self.list.setHeaderHidden(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.hint = label(wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.hint.setFixedHeight(self.theme.px(56))
        describe(self.field, "Find")
        describe(self.list, "Results")
        rows = box(self, vertical=True, spacing=self.theme.px(8), margin=self.theme.px(12))
        for widget in (self.field, self.list, self.hint):
            rows.addWidget(widget)
        self.resize(self.theme.px(620), self.theme.px(400))
        self.field.installEventFilter(self)
        self.field.textChanged.connect(self._search)
        self.field.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self.list.currentItemChanged.connect(self._explain)
        self._search("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_for_list = isinstance(event, QKeyEvent) and event.key() in LIST_KEYS
        if is_for_list and event.type() == QEvent.Type.KeyPress:
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _current(self) -> Entry | None:
        row = self.list.currentIndex().row()
        return self.found[row] if 0 <= row < len(self.found) else None

    def _search(self, query: str) -> None:
        self.list.clear()
        self.found, colours = matching(query, self.offered), self.theme.palette
        for entry in self.found:
            item = QTreeWidgetItem(self.list, [entry.title, entry.place])
            item.setForeground(0, QColor(colours.text if entry.enabled else colours.line))
            item.setForeground(1, QColor(colours.muted))
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._explain()

    def _explain(self) -> None:
        if (entry := self._current()) is None:
            self.hint.setText("Nothing has these words. Try fewer words, or other ones.")
        else:
            why = "" if entry.enabled else "This does not apply to the present board. "
            self.hint.setText(why + entry.hint)

    def _run(self) -> None:
        if (entry := self._current()) and entry.enabled:
            self.accept()
            entry.run()
