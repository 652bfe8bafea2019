"""From a topic's key to the finished repaint, the first time and again. Work in the background
may follow, so the longest pause of the window in its first moments is shown too."""

import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine.data.generators import Recipe
from gui.board import presets
from gui.session.worker import Worker
from gui.views.topics import TOPICS
from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.gui.user import User

WATCHED_SECONDS = 1.5


def turn_of_the_loop():
    started = time.perf_counter()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - started)


def switch(user, topic):
    started = time.perf_counter()
    user.window.commands[f"topic-{topic.key}"].trigger()
    user.session.flush()
    QApplication.processEvents()
    repainted, pauses = 1000 * (time.perf_counter() - started), [0.0]
    while any(worker.busy for worker in user.session.findChildren(Worker)):
        if time.perf_counter() > started + WATCHED_SECONDS:
            break
        pauses.append(turn_of_the_loop())
        time.sleep(0.002)
    user.settle()
    return repainted, max(pauses)


def main():
    application()
    print("| Task | Points |", " | ".join(topic.title for topic in TOPICS), "| Longest pause |")
    print("|---|--:|" + "--:|" * (len(TOPICS) + 1))
    for shape in ("line", "sigmoid", "blobs", "plane"):
        for size in (100, 10_000, 300_000):
            with tempfile.TemporaryDirectory() as home:
                user = User(MainWindow(Path(home), presets.from_recipe(Recipe(shape, size))))
                first, again = ([switch(user, topic) for topic in TOPICS[::-1]] for _ in range(2))
                cells = [f"{a[0]:.0f} / {b[0]:.0f}" for a, b in zip(first, again, strict=True)]
                pause = max(each[1] for each in first + again)
                print(f"| {shape} | {size:,} |", " | ".join(cells[::-1]), f"| {pause:.0f} |")
                User.leave(user.window)


if __name__ == "__main__":
    main()
