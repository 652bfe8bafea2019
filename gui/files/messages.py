"""Questions that need an answer, and a notice that needs none."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMessageBox, QSizePolicy, QWidget

from engine.errors import Cancelled, InputError
from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.widgets.basics import box, button, label

Role = QMessageBox.ButtonRole
MARGIN = 6
SAVE, DISCARD, CANCEL = "Save", "Don’t save", "Cancel"


def ask(parent: QWidget, what: str, answers: Sequence[str]) -> str:
    """The first answer is the default, and the last is what Escape means."""
    dialog = QMessageBox(parent, text=what, textFormat=Qt.TextFormat.PlainText)
    dialog.setWindowTitle("Fitboard")
    roles = [Role.AcceptRole, *[Role.DestructiveRole] * (len(answers) - 2), Role.RejectRole]
    buttons = [dialog.addButton(text, role) for text, role in zip(answers, roles, strict=False)]
    dialog.setDefaultButton(buttons[0])
    dialog.setEscapeButton(buttons[-1])
    dialog.exec()
    dialog.deleteLater()
    clicked = dialog.clickedButton()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is clicked), answers[-1])


def wants_to_save(parent: QWidget, what: str) -> bool:
    """Raises Cancelled if the user will neither save it nor give it up."""
    answer = ask(parent, f"Save {what}?", [SAVE, DISCARD, CANCEL])
    if answer == CANCEL:
        raise Cancelled
    return answer == SAVE


@contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    """End the block quietly if the user cancels, and with a message on bad input."""
    try:
        yield
    except Cancelled:
        pass
    except InputError as error:
        ask(parent, f"{error.what}\n\n{error.remedy}", ["OK"])


@guarded
class Notice(QDockWidget):
    """A strip along the bottom of the window, which stays until it is dismissed."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setObjectName("notice")
        self.setTitleBarWidget(QWidget())
        self.toggleViewAction().setVisible(False)
        self.words = label(wrap=True)
        self.words.setAccessibleName("Notice")
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.dismiss = button("Dismiss", "Hide this notice.")
        self.dismiss.clicked.connect(lambda: self.say(""))
        self.fixed = ""
        self._live: Callable[[], str] = str
        self.strip = QWidget()
        self.strip.setObjectName("paper")
        row = box(self.strip, vertical=False, spacing=2 * MARGIN)
        row.setContentsMargins(2 * MARGIN, MARGIN, 2 * MARGIN, MARGIN)
        row.addWidget(self.words, 1)
        row.addWidget(self.dismiss)
        self.setWidget(self.strip)
        window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self)
        self.hide()

    def say(self, text: str, live: Callable[[], str] = str) -> None:
        """`live` gives a further sentence, which `refresh` keeps true until it is empty."""
        self.fixed, self._live = text, live
        self.refresh()

    def refresh(self) -> None:
        if not (sentence := self._live()):
            self._live = str
        text = left_to_right(f"{self.fixed} {sentence}".strip())
        if text != self.words.text():
            self.words.setText(text)
            self.setVisible(bool(text))
            self._fit_words()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_words()

    def _fit_words(self) -> None:
        needed = self.words.heightForWidth(self.words.width())
        self.strip.setFixedHeight(max(needed, self.dismiss.sizeHint().height()) + 2 * MARGIN)
