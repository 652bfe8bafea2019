"""Drives the real window with real mouse and key events."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QToolButton,
    QWidget,
)

from gui.board import presets
from gui.widgets.popover import dismiss_popover

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, window):
        self.window, self.session = window, window.session
        window.show()
        window.activateWindow()
        assert QTest.qWaitForWindowExposed(window)
        self.settle()

    @staticmethod
    def leave(window):
        window.close_guards.clear()
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def board(self):
        return self.session.board

    @property
    def frame(self):
        return self.session.frame

    @property
    def message(self):
        return self.window.workspace.transport.message.text()

    def view(self, key="data"):
        """If it is behind a tab, the tab is clicked."""
        grid = self.window.workspace.view_grid
        tab = grid.tabs.buttons.get(key)
        if tab is not None and tab.isVisible() and not tab.isChecked():
            QTest.mouseClick(tab, LEFT)
            self.session.flush()
        return grid.views[key]

    def overlay(self, key):
        return next(overlay for overlay in self.view().active if overlay.key == key)

    def tab(self, key):
        return self.window.workspace.drawer.tabs[key]

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            QApplication.processEvents()
            self.session.solving.rest(0.002)
        self.session.flush()
        QApplication.processEvents()

    def settle(self):
        """Wait for the solve, and for the playhead to finish a glide."""
        playback = self.session.playback
        self.wait_until(
            lambda: not self.session.solving.busy and (playback.playing or not playback.moving)
        )

    def use(self, board):
        self.session.apply(board, "Set up")
        self.settle()

    def load(self, key):
        self.use(presets.started_from(self.board, key))

    def spot(self, x, y, view="data"):
        return self.view(view).to_screen(x, y).toPoint()

    def hover(self, x, y, view="data"):
        self._move(view, self.spot(x, y, view) + QPoint(1, 0))
        self._move(view, self.spot(x, y, view))
        self.settle()

    def click(self, x, y, button=LEFT, view="data", modifier=PLAIN):
        QTest.mouseClick(self.view(view).viewport(), button, modifier, self.spot(x, y, view))
        self.settle()

    def drag(self, *places, view="data", button=LEFT):
        viewport = self.view(view).viewport()
        first, *rest = (self.spot(x, y, view) for x, y in places)
        QTest.mousePress(viewport, button, PLAIN, first)
        for spot in rest:
            self._move(view, spot)
        QTest.mouseRelease(viewport, button, PLAIN, rest[-1])
        self.settle()

    def keys(self, *names):
        for name in names:
            # With no window manager, nothing is active after a progress dialog has closed.
            if QApplication.activeWindow() is None:
                self.window.activateWindow()
                QApplication.processEvents()
            combination = QKeySequence(name)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle()

    def find(self, name, kind=QWidget):
        """The visible widget with this accessible name or text, opening popovers if need be."""
        openers = [
            opener
            for opener in self.window.findChildren(QToolButton)
            if opener.property("role") == "opener" and opener.isVisible()
        ]
        for opener in (None, *openers):
            if opener is not None:
                QTest.mouseClick(opener, LEFT)
                QApplication.processEvents()
            for widget in self.window.findChildren(kind):
                text = widget.text() if isinstance(widget, QAbstractButton) else None
                if widget.isVisible() and name in (widget.accessibleName(), text):
                    return widget
        dismiss_popover(self.window)
        return None

    def press(self, name):
        """A button or a tick box, or else a view in the list under the + button."""
        if (widget := self.find(name, QAbstractButton)) is None:
            self.from_menu("Add a view", name)
            return
        QTest.mouseClick(widget, LEFT, PLAIN, QPoint(10, widget.height() // 2))
        self.finish()

    def from_menu(self, button, title):
        menu = self.find(button, QAbstractButton).menu()
        menu.aboutToShow.emit()
        (action,) = (each for each in menu.actions() if each.text() == title)
        action.trigger()
        self.finish()

    def finish(self):
        self.settle()
        dismiss_popover(self.window)

    def type(self, title, text):
        """Type a value into the field of a slider."""
        field = self.find(f"{title}, typed", QLineEdit)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.finish()

    def choose(self, key):
        """Pick a menu item by its command's key."""
        self.window.commands.sync()
        self.window.commands[key].trigger()
        self.settle()

    def pick(self, name, title):
        """Choose from the drop-down list with this accessible name."""
        widget = self.find(name, QComboBox)
        index = widget.findText(title)
        assert index >= 0, [widget.itemText(at) for at in range(widget.count())]
        widget.setCurrentIndex(index)
        widget.activated.emit(index)
        self.finish()

    def formula(self, text):
        field = self.find("Formula", QLineEdit)
        field.setFocus()
        field.setText(text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def copy_summary(self, title):
        self.session.settle()
        next(
            each for each in self.tab("summary").copy.menu().actions() if each.text() == title
        ).trigger()
        return QApplication.clipboard().text()

    def _move(self, view, spot):
        QTest.mouseMove(self.view(view).viewport(), spot)
        QApplication.processEvents()
