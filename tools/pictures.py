"""Makes the pictures in docs/images: `uv run python -m tools.pictures [NAME ...]`."""

import io
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

import resources
from gui.board import presets
from gui.board.lessons.format import read_lesson
from gui.files.export import stills
from gui.window.app import application
from gui.window.main_window import MainWindow

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "docs" / "images"
WIDTH, HEIGHT = 1280, 720

DESCENT = """
title = "Gradient descent on two classes"

[[stage]]
data = { shape = "blobs", size = 60, stretch = 2.0, tilt = -15.0 }
settings = { solver = "gd", start = [-1.0, 0.7, 1.5] }
show = ["loss", "landscape", "trail", "mistakes"]
"""
HOMEWORK = """
title = "Homework"

[[stage]]
points = [[1, 2], [2, 3], [3, 5], [4, 4]]
show = ["residuals", "loss"]
display = { tab = "working", working_page = "rows", ranges = { x = [0, 5], y = [0, 6] } }
"""


def settle(window: MainWindow) -> None:
    """Wait for the solve, the views' own work and the layout."""
    quiet_since = time.monotonic()
    while time.monotonic() < quiet_since + 1:
        QApplication.processEvents()
        window.session.solving.rest(0.005)
        if window.session.solving.busy or window.session.playback.moving:
            quiet_since = time.monotonic()


def run(window: MainWindow, *keys: str) -> None:
    for key in keys:
        window.commands.sync()
        window.commands[key].trigger()
        settle(window)


def load(window: MainWindow, key: str) -> None:
    window.session.apply(presets.started_from(window.session.board, key), "Load")
    settle(window)


def penguins(window: MainWindow) -> QPixmap:
    load(window, "penguins")
    run(window, "first", *["forward"] * 4)
    return window.grab()


def lesson(window: MainWindow) -> QPixmap:
    window.lessons.open(resources.path("lessons", "01-fit-a-line.toml"), 1)
    settle(window)
    return window.grab()


def working(window: MainWindow) -> QPixmap:

    path = Path("homework.toml")
    path.write_text(HOMEWORK, encoding="utf-8")
    board = read_lesson(path).stages[0].board
    window.session.apply(board.with_display(controls=None), "Load")
    settle(window)
    return window.grab()


def presenting(window: MainWindow) -> QPixmap:
    window.lessons.open(resources.path("lessons", "lecture-a.toml"), 4)
    window.appearance.present(True)
    settle(window)
    run(window, "page-down", "page-down")
    return window.grab()


def editor(window: MainWindow) -> QPixmap:
    window.lessons.open(resources.path("lessons", "01-fit-a-line.toml"), 3)
    run(window, "edit-lesson")
    return window.grab()


def parts(window: MainWindow) -> QPixmap:
    """The window, with the name of each part's source file on it."""
    load(window, "line")
    run(window, "tab-summary")
    workspace, picture = window.workspace, window.grab()
    widgets: list[QWidget] = [workspace.side, workspace.transport, *workspace.view_grid.visible()]
    widgets += [workspace.toolbar, workspace.drawer.tabs["summary"]]
    colour, font = QColor("#a8145a"), window.font()
    font.setPixelSize(17)
    font.setBold(True)
    with QPainter(picture) as painter:
        painter.setFont(font)
        for widget in widgets:
            box = QRect(widget.mapTo(window, QPoint()), widget.size()).adjusted(2, 2, -2, -2)
            name = type(widget).__module__.replace(".", "/") + ".py"
            label = painter.fontMetrics().boundingRect(name).adjusted(-6, -3, 6, 3)
            label.moveBottomRight(box.bottomRight())
            painter.setPen(QPen(colour, 2))
            painter.drawRect(box)
            painter.fillRect(label, colour)
            painter.setPen(QColor("white"))
            painter.drawText(label, Qt.AlignmentFlag.AlignCenter, name)
    return picture


def still(scene: Callable[[MainWindow], QPixmap]) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        window = MainWindow(Path(f"home of {path.stem}").absolute())
        window.resize(WIDTH, HEIGHT)
        window.show()
        window.activateWindow()
        settle(window)
        image = Image.open(io.BytesIO(stills.png(scene(window).toImage()))).convert("RGB")
        image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)
        window.close_guards.clear()
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    return write


def descent(path: Path) -> None:
    Path("descent.toml").write_text(DESCENT, encoding="utf-8")
    command = [str(ROOT / "main.py"), "export", "descent.toml", "--width", "720", "-o", str(path)]
    subprocess.run([sys.executable, *command], check=True)


PICTURES = {
    "descent.gif": descent,
    "window.png": still(penguins),
    "lesson.png": still(lesson),
    "working.png": still(working),
    "presenting.png": still(presenting),
    "editor.png": still(editor),
    "parts.png": still(parts),
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(PICTURES):
        sys.exit(f"No picture is called {min(unknown)}. Choose from {', '.join(PICTURES)}.")
    with TemporaryDirectory() as scratch, chdir(scratch):
        # Presenter mode fills the screen, so the screen must have the picture's size.
        screens = {"screens": [{"width": WIDTH, "height": HEIGHT}]}
        Path("screens.json").write_text(json.dumps(screens), encoding="utf-8")
        os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=screens.json"
        application()
        for name in names or PICTURES:
            PICTURES[name](FOLDER / name)
            print(f"{name}: {(FOLDER / name).stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main(sys.argv[1:])
