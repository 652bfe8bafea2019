"""Time every view, overlay, tab, topic, reader and export on long tables and wide ones.

Each row has the window's longest pause, the time to a first picture, and the time to finish.
Name items, or kinds of item, to time only those: `holdout`, `read-xlsx`, `overlay`.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from engine.models.model import MODELS
from gui.board.board import Board
from gui.board.display import Display
from gui.files.export.dialog import FigureDialog
from gui.files.export.formats import FORMATS
from gui.files.export.options import ExportOptions
from gui.files.export.pages import PAGES
from gui.files.import_dialog import ImportDialog
from gui.panels.switches import SWITCHED, switched
from gui.panels.tabs import TABS
from gui.session.worker import Worker
from gui.views.catalogue import VIEWS
from gui.views.topics import TOPICS, with_topic
from gui.widgets.waiting import ProgressDialog
from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.benchmarks.corner_tables import WRITERS, board_of
from tests.gui.user import User

TABLES = ["300000x1", "300000x2", "50000x20", "5000x999"]
TICK_MS = 4


class Item(NamedTuple):
    kind: str
    key: str
    prepare: Callable  # given the window and a folder, it returns the action to time
    applies: Callable = lambda board: True


def editing(edit):
    return lambda window, _: partial(window.session.apply, edit(window.session.board))


def reading(name, window, folder):
    path = WRITERS[name](window.session.board, folder / "table")
    window.documents.new()
    return partial(window.documents.open, path)


def exporting(command, options, window, folder):
    exporter = window.exports.exporter
    exporter.options = options
    exporter._ask_path = lambda _, suffix, __: folder / f"export{suffix}"
    return window.commands[command].trigger


def items(window):
    for feature in SWITCHED:
        kind, edit = "view" if feature in VIEWS else "overlay", partial(switched, feature, on=True)
        yield Item(kind, str(feature.key), editing(edit), feature.applies)
    for tab in TABS:
        edit = partial(Board.with_display, tab=tab.key)
        yield Item("tab", str(tab.key), editing(edit), tab.applies)
    for topic in TOPICS:
        yield Item("topic", f"topic-{topic.key}", editing(partial(with_topic, topic=topic)))
    for name in WRITERS:
        yield Item("reader", f"read-{name}", partial(reading, name))
    for kind in FORMATS:
        figure = partial(exporting, "export-figure", ExportOptions(kind=kind))
        yield Item("export", f"export-{kind.suffix[1:]}", figure)
    for page in PAGES:
        figure = partial(exporting, "export-figure", ExportOptions((page.key,)))
        yield Item("export", f"export-{page.key}", figure, page.applies)
    for command in window.exports._commands():
        if command.key != "export-figure":
            yield Item("export", command.key, partial(exporting, command.key, ExportOptions()))


def clocks():
    return time.perf_counter(), time.process_time()


def since(start):
    """The lesser of wall and CPU time, so that other programs on the machine count for little."""
    return min(now - then for now, then in zip(clocks(), start, strict=True))


class Watch:
    """Runs one action in Qt's own event loop, and answers the dialogs that it opens."""

    def __init__(self, session, action, limit):
        self.session, self.action, self.limit = session, action, limit
        self.pause, self.first, self.finish, self.remark = 0.0, None, None, ""
        self.loop, self.has_returned, self.quiet_ticks = QEventLoop(), False, 0
        self.began = self.ticked = clocks()
        timer = QTimer(interval=TICK_MS)
        timer.timeout.connect(self.tick)
        timer.start()
        QTimer.singleShot(0, self.act)
        self.loop.exec()
        timer.stop()

    def act(self):
        self.action()
        self.has_returned = True

    def tick(self):
        self.pause, self.ticked = max(self.pause, since(self.ticked)), clocks()
        elapsed = since(self.began)
        if dialog := QApplication.activeModalWidget():
            QTimer.singleShot(0, dialog, partial(self.answer, dialog, elapsed > self.limit))
        if not self.has_returned:
            return
        busy = [worker for worker in self.session.findChildren(Worker) if worker.busy]
        if self.first is None and all(map(has_something_to_show, busy)):
            self.first = elapsed
        # A result is painted, and may ask for more work, in the turns that follow it.
        self.quiet_ticks = 0 if busy else self.quiet_ticks + 1
        if self.quiet_ticks > 2 and not self.remark:
            self.finish = elapsed
        if self.quiet_ticks > 2 or elapsed > self.limit:
            self.loop.quit()

    def answer(self, dialog: QDialog, is_late):
        if isinstance(dialog, ProgressDialog):
            if is_late:
                self.remark = "stopped"
                dialog.reject()
        elif isinstance(dialog, ImportDialog) and not dialog.fit.isEnabled():
            self.remark = dialog.problem.text()
            dialog.reject()
        elif isinstance(dialog, ImportDialog | FigureDialog):
            dialog.accept()
        else:
            self.remark = dialog.text().partition("\n")[0]
            dialog.reject()

    def cells(self):
        times = [self.first if not self.remark else None, self.finish]
        late = self.remark if self.remark not in ("", "stopped") else f"over {self.limit:g}"
        return [f"{1000 * self.pause:,.0f}", *(late if t is None else f"{t:.2f}" for t in times)]


def has_something_to_show(worker):
    return any(getattr(worker, name, None) is not None for name in ("result", "samples"))


def timed(user, item, board, folder, limit):
    """Exports and readers have the usual views. Anything else starts from the data plot alone."""
    shown = Display().shown if item.kind == "export" else frozenset()
    board = board.with_display(shown=shown, tab=None)
    user.window.documents._kept = board  # as if it came from a file, so that it is not autosaved
    user.session.apply(board)
    user.session.settle()
    action = item.prepare(user.window, folder)
    user.settle()
    return Watch(user.session, action, limit)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--tables", nargs="+", default=TABLES, metavar="ROWSxFEATURES")
    parser.add_argument("--models", nargs="+", default=list(MODELS), choices=list(MODELS))
    parser.add_argument("--limit", type=float, default=10, help="seconds, after which to stop")
    arguments = parser.parse_args()
    application()
    with tempfile.TemporaryDirectory() as home:
        user, names = User(MainWindow(Path(home))), set(arguments.names)
        known = list(items(user.window))
        if unknown := names - {name for item in known for name in item[:2]}:
            keys = ", ".join(item.key for item in known)
            parser.error(f"there is no item called {min(unknown)}; choose from {keys}")
        chosen = [item for item in known if not names or names & {item.kind, item.key}]
        print("| Table | Model | Item | Longest pause, ms | First picture, s | Finished, s |")
        print("|--:|---|---|--:|--:|--:|")
        for size in arguments.tables:
            for model in arguments.models:
                board = board_of(model, *map(int, size.split("x")))
                for item in (item for item in chosen if item.applies(board)):
                    watch = timed(user, item, board, Path(home), arguments.limit)
                    print("|", " | ".join([size, model, item.key, *watch.cells()]), "|", flush=True)
        User.leave(user.window)


if __name__ == "__main__":
    main()
