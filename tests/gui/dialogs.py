"""Answers the modal dialogs that a test expects."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMessageBox

from gui.widgets.waiting import ProgressDialog


class Dialogs:
    """Answers modal dialogs in turn: with a button's text, a file's path, or a function."""

    def __init__(self):
        self.answers, self.texts, self.failures, self._open = [], [], [], []
        self.timer = QTimer(interval=5)
        self.timer.timeout.connect(self._look)
        self.timer.start()

    def expect(self, *answers):
        self.answers += answers

    @staticmethod
    def press(dialog, text):
        buttons = dialog.findChildren(QAbstractButton)
        button = next(b for b in buttons if b.isVisible() and b.text() == text)
        assert button.isEnabled()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def _look(self):
        dialog = QApplication.activeModalWidget()
        if dialog and not isinstance(dialog, ProgressDialog) and dialog not in self._open:
            self._open.append(dialog)
            QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.texts.append(dialog.text())
        try:
            assert self.answers, f"an unexpected dialog: {self.texts}"
            answer = self.answers.pop(0)
            if callable(answer):
                answer(dialog)
            elif isinstance(dialog, QFileDialog) and answer != "Cancel":
                field = dialog.findChild(QLineEdit, "fileNameEdit")
                field.setText(str(answer))
                QTest.keyClick(field, Qt.Key.Key_Return)
            else:
                self.press(dialog, answer)
        except Exception as error:
            self.failures.append(error)
            dialog.reject()
        self._open.remove(dialog)
