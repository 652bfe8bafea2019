"""Drives the lesson editor with real mouse and key events."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from tests.gui.menus import submenu
from tests.gui.user import LEFT, PLAIN


class Author:
    def __init__(self, user):
        self.user, self.window = user, user.window

    @property
    def editor(self):
        return self.window.authoring.editor

    @property
    def draft(self):
        return self.editor.editing.caught_up()

    @property
    def values(self):
        return self.draft.stages[self.editor.editing.index].values

    @property
    def problems(self):
        """What the foot of the editor says, once the review has caught up."""
        self.user.wait_until(lambda: self.editor.reviewer.draft is self.draft)
        return self.editor.panel.problems.text()

    @property
    def stages(self):
        self.user.wait_until(lambda: self.editor.reviewer.draft is self.draft)
        stages = self.editor.panel.stages.list
        return [stages.item(at).text() for at in range(stages.count())]

    def find(self, name, kind=QWidget):
        QApplication.processEvents()
        for widget in self.editor.panel.findChildren(kind):
            if widget.isVisible() and widget.accessibleName() == name:
                return widget
        raise AssertionError(f"the editor shows no {name}")

    def press(self, *names):
        for name in names:
            widget = self.find(name, QAbstractButton)
            assert widget.isEnabled()
            QTest.mouseClick(widget, LEFT, PLAIN, QPoint(10, widget.height() // 2))
            self.user.settle()

    def type(self, name, text):
        """In place of what is there."""
        self.window.activateWindow()
        self.find(name).setFocus()
        self.user.keys("Ctrl+A", "Backspace")
        self.go_on_typing(text)

    def go_on_typing(self, text):
        for line, words in enumerate(text.split("\n")):
            if line:
                QTest.keyClick(self.window.focusWidget(), Qt.Key.Key_Return)
            QTest.keyClicks(self.window.focusWidget(), words)

    def pick(self, button, *titles):
        self.from_menu(self.find(button, QAbstractButton).menu(), *titles)

    def from_menu(self, menu, *titles):
        for title in titles:
            menu.aboutToShow.emit()
            (action,) = (each for each in menu.actions() if each.text() == title)
            menu = submenu(action) if title is not titles[-1] else None
        action.trigger()
        self.user.settle()

    def go_to(self, number):
        stages = self.editor.panel.stages.list
        place = stages.visualItemRect(stages.item(number - 1)).center()
        QTest.mouseClick(stages.viewport(), LEFT, PLAIN, place)
        self.user.settle()

    def add_stage(self, title):
        self.press("Add a stage")
        self.go_on_typing(title)

    def set_task(self, text, measure, comparison, value):
        self.press("Task page", "Set a task")
        self.go_on_typing(text)
        self.pick("Condition 1: what to test", *measure)
        self.user.pick("Condition 1: comparison", comparison)
        self.type("Condition 1: value", value)
