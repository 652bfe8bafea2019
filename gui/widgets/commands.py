"""Actions, declared once as data; the menus, buttons and sheet of shortcuts are made from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu

from gui.session.guard import guarded
from gui.session.session import Session
from gui.widgets.basics import finish_typing, literal, text_field, tooltip
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

MENUS = ("File", "Edit", "Data", "Play", "View", "Lessons", "Teach", "Help")


def key_name(keys: str) -> str:
    """As this system writes it: on macOS, Ctrl is ⌘."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


@dataclass(frozen=True)
class Command:
    key: str
    title: str
    menu: str  # one of MENUS, or a path such as "View/Theme"
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    hint: str = ""
    icon: str = ""
    section: int = 0  # a menu's sections are in this order, with a line between them
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    text: Callable[[], str] | None = None  # a title that is worked out when its menu opens

    @property
    def shortcut_text(self) -> str:
        return " or ".join(map(key_name, self.keys))


@guarded
class Commands(QObject):
    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self.declared: dict[str, Command] = {}
        self._window, self._session = window, session
        self._actions: dict[str, QAction] = {}
        self._menus = {name: window.menuBar().addMenu(f"&{name}") for name in MENUS}
        self._sections: dict[str, list[tuple[int, QAction]]] = {}
        for menu in self._menus.values():
            menu.aboutToShow.connect(self._retitle)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While the user types in a field, the Edit menu's keys edit the text, not the points."""
        if event.type() != QEvent.Type.ShortcutOverride or not text_field(self._window):
            return False
        assert isinstance(event, QKeyEvent)
        pressed = QKeySequence(event.keyCombination())
        field = text_field(self._window)
        is_untouched = isinstance(field, QLineEdit) and not field.isModified()
        commands = (c for c in self.declared.values() if c.menu == "Edit")
        passed = ("undo", "redo") if is_untouched else ()
        editing = (key for c in commands if c.key not in passed for key in c.keys)
        event.setAccepted(pressed in map(QKeySequence, editing))
        return event.isAccepted()

    def __getitem__(self, key: str) -> QAction:
        return self._actions[key]

    def add(self, commands: Iterable[Command]) -> None:
        for command in commands:
            action = QAction(literal(command.title), self, checkable=command.checked is not None)
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            action.setIconText(literal(command.title))
            action.setIconVisibleInMenu(False)
            keys = f" ({command.shortcut_text})" if command.keys else ""
            action.setToolTip(tooltip((command.hint or command.title) + keys))
            action.triggered.connect(lambda _=False, key=command.key: self._run(self.declared[key]))
            self.declared[command.key], self._actions[command.key] = command, action
            self._insert(command.menu, command.section, action)
            self._window.addAction(action)  # the keys work while the menu bar is hidden

    def menu(self, path: str, section: int = 0) -> QMenu:
        """The menu at `path`. If it is new, it goes in `section` of its parent."""
        if path not in self._menus:
            parent, _, name = path.rpartition("/")
            self._menus[path] = QMenu(literal(name), self._window)
            self._insert(parent, section, self._menus[path].menuAction())
        return self._menus[path]

    def sync(self) -> None:
        for key, command in self.declared.items():
            action = self._actions[key]
            if command.enabled:
                action.setEnabled(command.enabled())
            if command.checked:
                action.setChecked(command.checked())

    def _retitle(self) -> None:
        self.sync()
        for key, command in self.declared.items():
            if command.text:
                self._actions[key].setText(literal(command.text()))

    def dress(self, theme: Theme) -> None:
        for key, command in self.declared.items():
            if command.icon:
                colours = theme.palette
                self._actions[key].setIcon(icon(command.icon, colours.text, colours.line))

    def _run(self, command: Command) -> None:
        # A key may be pressed in mid-drag; only playback can go on beside one.
        if command.menu != "Play" and self._session.gesture is not None:
            self._session.end_gesture()
        if "Esc" not in command.keys:
            finish_typing(self._window)
        if command.enabled is None or command.enabled():
            command.run()
        self.sync()

    def _insert(self, path: str, section: int, action: QAction) -> None:
        menu, entries = self.menu(path, section), self._sections.setdefault(path, [])
        if all(section != other for other, _ in entries):
            line = QAction(self)
            line.setSeparator(True)  # Qt hides one that leads its menu
            self._place(menu, entries, section, line)
        self._place(menu, entries, section, action)

    @staticmethod
    def _place(
        menu: QMenu, entries: list[tuple[int, QAction]], section: int, action: QAction
    ) -> None:
        index = sum(other <= section for other, _ in entries)
        if index < len(entries):
            menu.insertAction(entries[index][1], action)
        else:
            menu.addAction(action)
        entries.insert(index, (section, action))
