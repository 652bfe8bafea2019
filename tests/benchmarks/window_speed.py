"""From an input event to the finished repaint, in the real window."""

import argparse
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.generators import Recipe
from engine.solvers.solver import SOLVERS
from gui.board import presets
from gui.board.display import Display
from gui.board.formula import with_formula
from gui.board.groups import with_canvas_groups
from gui.panels.switches import SWITCHED
from gui.panels.tabs import TABS
from gui.session.interaction import Tool
from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.gui.user import LEFT, PLAIN, RIGHT, User

FRAME_MS = 1000 / 60
SHAPES = {"line": "line", "sigmoid": "sigmoid", "classes": "blobs", "plane": "plane"}
SHAPES |= {"groups": "line", "grouped sigmoids": "sigmoid"}
ACTIONS = ("add", "drag", "spray", "undo", "scrub")


class Paints(QObject):
    def __init__(self):
        super().__init__()
        self.times = []

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.times.append(time.perf_counter())
        return False


def run_loop(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


class Stopwatch:
    def __init__(self, user, repeats):
        self.user, self.session, self.repeats = user, user.session, repeats
        self.paints = Paints()
        user.view().viewport().installEventFilter(self.paints)
        self.drags = []
        self.random = np.random.default_rng(1)

    def time(self, event, *arguments):
        """Milliseconds until the window has repainted. Input is blocked for just as long."""
        painted, start = len(self.paints.times), time.perf_counter()
        event(*arguments)
        for _ in range(6):
            QApplication.processEvents()
            if len(self.paints.times) > painted:
                break
        for _ in range(2):  # the other views, and any layout that follows
            QApplication.sendPostedEvents()
        elapsed = 1000 * (time.perf_counter() - start)
        run_loop(0.004)
        return elapsed

    def spots(self):
        box = self.user.view().box.geometry()
        for across, up in self.random.uniform(0.1, 0.9, (self.repeats, 2)):
            yield QPoint(round(box.x() + across * box.width()), round(box.y() + up * box.height()))

    def stroke(self, viewport, start, step):
        QTest.mousePress(viewport, LEFT, PLAIN, start)
        QApplication.processEvents()
        places = [start + step * (count + 1) for count in range(self.repeats)]
        times = [self.time(QTest.mouseMove, viewport, place) for place in places]
        QTest.mouseRelease(viewport, LEFT, PLAIN, places[-1])
        return times

    def add(self):
        # A right click adds a point even where it lands on another.
        viewport = self.user.view().viewport()
        return [self.time(QTest.mouseClick, viewport, RIGHT, PLAIN, at) for at in self.spots()]

    def drag(self):
        return self.stroke(self.user.view().viewport(), next(self.spots()), QPoint(3, -2))

    def spray(self):
        self.session.interact(tool=Tool.SPRAY)
        viewport, times = self.user.view().viewport(), []
        for at in self.spots():
            times.append(self.time(QTest.mouseClick, viewport, LEFT, PLAIN, at))
        self.session.interact(tool=Tool.POINT)
        return times

    def undo(self):
        keys = (self.user.view(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        return [self.time(QTest.keyClick, *keys) for _ in range(self.repeats)]

    def scrub(self):
        scrubber, last = self.user.window.workspace.transport.scrubber, self.session.timeline.last
        places = (
            QPoint(round(scrubber.width() * s), 8) for s in np.resize([0.1, 0.9, 0.5], self.repeats)
        )
        times = [self.time(QTest.mouseClick, scrubber, LEFT, PLAIN, at) for at in places if last]
        self.session.playback.aim(None)
        return times

    def play(self, seconds=0.8):
        """The gaps between the frames of real playback."""
        if not self.session.timeline.last:
            return []
        self.session.playback.play()
        self.paints.times.clear()
        run_loop(seconds)
        self.session.playback.aim(None)
        return list(1000 * np.diff(self.paints.times))

    def row(self, board):
        self.session.open(board)
        cells, medians = [], []
        for action in (*ACTIONS, "play"):
            self.user.settle()
            run_loop(0.02)
            times = getattr(self, action)()
            self.drags += times * (action == "drag")
            if not times:
                cells.append("–")
            elif action == "play":
                cells.append(f"{1000 / statistics.mean(times):.0f} fps / {max(times):.0f}")
            else:
                medians.append(statistics.median(times))
                cells.append(f"{medians[-1]:.1f} / {max(times):.0f}")
        return [*cells, f"{max(medians) / FRAME_MS:.2f}"]


def in_groups(board):
    """Four groups, each with its own slope."""
    board = with_canvas_groups(board, True)
    rows = np.arange(len(board.table))
    board = replace(board, table=board.table.with_cells(rows, {"group": rows % 4}))
    return with_formula(board, f"{board.roles.target} ~ x * group")


def cases(arguments):
    for size in arguments.sizes:
        boards = {
            task: presets.from_recipe(Recipe(shape, size, seed=3)).with_display(
                shown=Display().shown
            )
            for task, shape in SHAPES.items()
            if task in arguments.tasks
        }
        boards = {task: in_groups(b) if "group" in task else b for task, b in boards.items()}
        for task, board in boards.items():
            for solver in SOLVERS:
                if not (arguments.only or (board.classifies and solver == "closed-form")):
                    yield size, task, solver, "default", board.with_settings(solver=solver)
        for extra in (*SWITCHED, *TABS) if arguments.extras else ():
            if extra.key in Display().shown or extra.key not in (arguments.only or [extra.key]):
                continue
            # Each extra is timed on the task where it costs the most.
            for task in ("classes", "line", "sigmoid", "plane", "groups"):
                if task in boards and extra.applies(boards[task]):
                    board = boards[task].with_settings(solver="newton")
                    board = (
                        board.with_display(tab=extra.key)
                        if extra in TABS
                        else board.showing(extra.key)
                    )
                    yield size, task, "newton", extra.key, board
                    break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000, 1_000_000])
    parser.add_argument("--tasks", nargs="+", default=list(SHAPES))
    parser.add_argument("--extras", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--only", nargs="+", metavar="KEY", help="just these extra views")
    parser.add_argument("--window", type=int, nargs=2, default=[1280, 720])
    arguments = parser.parse_args()
    app = application()
    with tempfile.TemporaryDirectory() as home:
        window = MainWindow(Path(home))
        window.resize(*arguments.window)
        window.appearance.update()
        watch = Stopwatch(User(window), repeats=15)
        print(f"{app.platformName()}, {window.width()}×{window.height()}; median / worst, in ms\n")
        columns = ("points", "task", "solver", "views", *ACTIONS, "play", "slowest median ÷ frame")
        print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
        for size, *names, board in cases(arguments):
            print("| " + " | ".join([f"{size:,}", *names, *watch.row(board)]) + " |", flush=True)
        within = np.mean(np.array(watch.drags) <= FRAME_MS)
        print(f"\n{within:.1%} of the {len(watch.drags):,} frames of drags took a frame or less.")
        User.leave(window)


if __name__ == "__main__":
    main()
