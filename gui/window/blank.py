"""A black screen, for when the class should look at the speaker."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QWidget

from gui.session.guard import guarded

Key = Qt.Key
MODIFIERS = {Key.Key_Shift, Key.Key_Control, Key.Key_Alt, Key.Key_Meta}
WAY_BACK = "The screen is blank. Press any key to go back."


@guarded
class Blank(QLabel):
    """It covers the window. The key or the click that takes it away does nothing else."""

    def __init__(self, window: QWidget, worded: bool) -> None:
        super().__init__(WAY_BACK * worded, window, alignment=Qt.AlignmentFlag.AlignCenter)
        self._had_focus = window.focusWidget()
        self.setAccessibleName(WAY_BACK)
        self.setStyleSheet("background: black; color: #a0a0a0")
        self.setCursor(Qt.CursorShape.ArrowCursor if worded else Qt.CursorShape.BlankCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        window.installEventFilter(self)
        self.show()
        self._cover()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if not (event.isAutoRepeat() or event.key() in MODIFIERS):
                self._leave()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._cover()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._leave()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """A window that is laid out afresh puts its plots on top, and gives them the focus."""
        if event.reason() is Qt.FocusReason.OtherFocusReason:
            QTimer.singleShot(0, self, self._cover)

    def _cover(self) -> None:
        if self.isVisible():
            self.setGeometry(self.window().rect())
            self.raise_()
            self.setFocus()

    def _leave(self) -> None:
        if self._had_focus in self.window().findChildren(QWidget) and self._had_focus:
            self._had_focus.setFocus()
        self.hide()
        self.deleteLater()
