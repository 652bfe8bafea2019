import importlib
import inspect
import pkgutil
import subprocess
import sys

import gui
from gui.session.guard import CALLED_BY_QT

FAULTY = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget
from gui.session.guard import guarded

@guarded
class Faulty(QWidget):
    def resizeEvent(self, event):
        1.0 / 0

app = QApplication([])
widget = Faulty()
QTimer.singleShot(0, lambda: widget.show())
QTimer.singleShot(50, app.quit)
app.exec()
"""


def test_an_error_in_an_override_is_reported_and_the_process_lives():
    done = subprocess.run([sys.executable, "-c", FAULTY], capture_output=True, text=True)
    assert done.returncode == 0 and "ZeroDivisionError" in done.stderr


def test_every_override_is_guarded():
    unguarded = [
        f"{kind.__name__}.{name}"
        for found in pkgutil.walk_packages(gui.__path__, "gui.")
        for kind in vars(importlib.import_module(found.name)).values()
        if inspect.isclass(kind) and kind.__module__ == found.name
        if any(base.__module__.startswith("PySide6") for base in kind.__mro__)
        for name, method in vars(kind).items()
        if CALLED_BY_QT.fullmatch(name) and inspect.isfunction(method)
        if not hasattr(method, "__wrapped__")
    ]
    assert unguarded == []
