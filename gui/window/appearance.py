"""Theme, text size, motion, presenter mode and the remembered layout."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from gui.board.display import Display
from gui.session.all_controls import AllControls
from gui.session.guard import guarded
from gui.session.pen import Pen
from gui.widgets.commands import Command
from gui.widgets.shell import Shell
from gui.widgets.theme import PALETTES, Theme
from gui.window import preferences
from gui.window.preferences import TEXT_SIZES

USUAL_SIZE = (1280, 720)
SMALLEST_SIZE = (820, 500)  # the least in which nothing is clipped, at a scale of 1
THEMES = {
    "system": "Follow the system",
    "light": "Light",
    "dark": "Dark",
    "high-contrast": "High contrast",
}
PRESENTER_SCALE, PRESENTER_WEIGHT, PRESENTER_LEAST_TEXT = 1.25, 1.3, 1.12
TITLE_BAR = 40
RESIZE_PAUSE_MS = 200


def system_theme() -> str:
    hints = QGuiApplication.styleHints()
    if hints.accessibility().contrastPreference() is Qt.ContrastPreference.HighContrast:
        return "high-contrast"
    return "dark" if hints.colorScheme() is Qt.ColorScheme.Dark else "light"


@guarded
class Appearance(QObject):
    changed = Signal()  # the window must be laid out again

    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self.window, self.chosen = window, preferences.load(window.home)
        self.presenting = False
        self.pen, self.all_controls = Pen(window.session), AllControls(window.session)
        self._earlier_state = Qt.WindowState.WindowNoState
        self.after_resize = QTimer(self, singleShot=True, interval=RESIZE_PAUSE_MS)
        self.after_resize.timeout.connect(self._follow_window)
        window.installEventFilter(self)
        hints = QGuiApplication.styleHints()
        hints.colorSchemeChanged.connect(self.update)
        hints.accessibility().contrastPreferenceChanged.connect(self.update)
        window.session.playback.smooth = not self.chosen.reduce_motion
        window.commands.add(self._commands())

    def theme(self, text_size: int | None = None) -> Theme:
        """Type grows with the window, and never beyond what the window can hold."""
        name = system_theme() if self.chosen.theme == "system" else self.chosen.theme
        width, height = self.window.width(), self.window.height()
        roominess = min(width / USUAL_SIZE[0], height / USUAL_SIZE[1])
        scale = max(1.0, roominess**0.7) * (PRESENTER_SCALE if self.presenting else 1.0)
        scale *= TEXT_SIZES[self.chosen.text_size if text_size is None else text_size]
        scale = min(scale, max(0.85, min(width / SMALLEST_SIZE[0], height / SMALLEST_SIZE[1])))
        weight = PRESENTER_WEIGHT if self.presenting or name == "high-contrast" else 1.0
        # Whole pixels of type, so that a small resize changes nothing.
        scale, density = round(scale * 14) / 14, self.window.devicePixelRatio()
        return Theme(PALETTES[name], scale, weight, density, PRESENTER_LEAST_TEXT * self.presenting)

    def update(self) -> None:
        if not self._put_off() and (theme := self.theme()) != self.window.theme:
            self.window.theme = theme
            self.changed.emit()

    def keep(self, **changes: Any) -> None:
        """Note a change, to be written with the next choice or when the window closes."""
        self.chosen = replace(self.chosen, **changes)

    def choose(self, **changes: Any) -> None:
        self.keep(**changes)
        self.window.session.playback.smooth = not self.chosen.reduce_motion
        preferences.save(self.window.home, self.chosen)

    def restore_size(self) -> None:
        if not self.window.restoreGeometry(self.chosen.geometry):
            self._usual_size()

    def remember_size(self) -> None:
        now = bytes(self.window.saveGeometry().data())
        self.choose(geometry=self.chosen.geometry if self.presenting else now)

    def present(self, on: bool) -> None:
        window = self.window
        if on == self.presenting:
            return
        if on:
            self.remember_size()
            self._earlier_state = window.windowState()
        self.presenting = on
        self.all_controls.close()
        self.pen.take(False)
        window.menuBar().setVisible(not on)
        if on:
            window.showFullScreen()
        elif window.isFullScreen():
            window.setWindowState(self._earlier_state)
        window.theme = self.theme()
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange:
            self.after_resize.start()  # a window passes through other states on its way
        return False

    def _follow_window(self) -> None:
        """Leaving full screen by the system's own button leaves presenter mode too."""
        if not (self._put_off() or self.window.isFullScreen() or self.window.isMinimized()):
            self.present(False)
        self.update()

    def _put_off(self) -> bool:
        """A new layout would delete the control that is waiting for a dialog's answer."""
        if is_asking := QGuiApplication.modalWindow() is not None:
            self.after_resize.start()
        return is_asking

    def _usual_size(self) -> None:
        screen = self.window.screen().availableSize()
        shares = (0.8 * screen.width() / USUAL_SIZE[0], 0.8 * screen.height() / USUAL_SIZE[1])
        wanted = (round(length * max(1.0, min(shares))) for length in USUAL_SIZE)
        self.window.resize(*map(min, wanted, (screen.width(), screen.height())))
        if screen.height() < self.window.height() + TITLE_BAR:
            self.window.setWindowState(Qt.WindowState.WindowMaximized)

    def _reset_layout(self) -> None:
        self.present(False)
        self.choose(geometry=b"", side_share=None, drawer_share=None, text_size=1)
        session = self.window.session
        if not session.is_borrowed:
            session.apply(
                session.board.with_display(shown=Display().shown, tab=None, maximised=None),
                "Reset the layout",
            )
        self.window.showNormal()
        self._usual_size()
        self.window.theme = self.theme()
        self.changed.emit()

    def _commands(self) -> Iterator[Command]:
        def restyle(**changes: Any) -> None:
            self.choose(**changes)
            self.update()

        def has_theme(name: str) -> bool:
            return self.chosen.theme == name

        def resize_text(direction: int) -> None:
            """Go on to the next size that looks different in this window."""
            sizes = range(
                self.chosen.text_size, len(TEXT_SIZES) if direction > 0 else -1, direction
            )
            different = (size for size in sizes if self.theme(size) != self.theme())
            restyle(text_size=next(different, self.chosen.text_size))

        for name, title in THEMES.items():
            change, checked = partial(restyle, theme=name), partial(has_theme, name)
            yield Command(f"theme-{name}", title, "View/Theme", change, section=5, checked=checked)
        view = partial(Command, menu="View", section=5)
        yield view("larger", "Larger text", run=partial(resize_text, 1), keys=("Ctrl++", "Ctrl+="))
        yield view("smaller", "Smaller text", run=partial(resize_text, -1), keys=("Ctrl+-",))
        yield view(
            "usual-text", "Usual text size", run=partial(restyle, text_size=1), keys=("Ctrl+0",)
        )
        yield view(
            "reduce-motion",
            "Reduce motion",
            run=lambda: self.choose(reduce_motion=not self.chosen.reduce_motion),
            checked=lambda: self.chosen.reduce_motion,
        )
        yield view(
            "present",
            "Presenter mode",
            run=lambda: self.present(not self.presenting),
            keys=("F5", "Ctrl+Shift+P", "F11", "Shift+F5"),
            hint="Enter or leave presenter mode: full screen, with large type",
            icon="close",
            section=6,
            checked=lambda: self.presenting,
        )
        yield view("reset-layout", "Reset the layout", run=self._reset_layout, section=6)
