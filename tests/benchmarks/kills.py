"""Kill the app while it saves a board, progress, a lesson or results, then see what is left.

python -m tests.benchmarks.kills [RUNS]
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QTimer, qInstallMessageHandler

from engine.data.generators import Recipe
from engine.errors import InputError
from gui.board import edits, presets
from gui.board.formats.board_format import read_board, write_board
from gui.board.lessons.format import lesson_text, parse_lesson
from gui.board.results.format import parse_results
from gui.files import pickers
from gui.files.autosave import abandoned
from gui.lessons.editor.my_lessons import drafts
from gui.lessons.library import Progress
from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.gui.lessons.results.students import HOMEWORK

ROOT = Path(__file__).parents[2]
EDIT_MS = 150
SIZES = (40, 5_000, 50_000)


@dataclass(frozen=True)
class Outcome:
    work: type
    damaged: int
    lost_seconds: float  # since the oldest edit that is on no disk
    mid_write: bool
    from_autosave: bool


class BoardWork:
    """A kind of work. Each edit raises a number, and `kept` reads it from each file that has it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.home, self.file = folder, folder / "home", folder / "board.fitboard"

    def begin(self, window: MainWindow, seed: int) -> None:
        write_board(self.file, presets.from_recipe(Recipe("line", SIZES[seed % len(SIZES)])), None)
        window.documents.open(self.file)

    def edit(self, window: MainWindow) -> int:
        board = edits.added(window.session.board, random.uniform(-9, 9), random.uniform(-5, 5), 0)
        window.session.apply(board, "Add a point")
        return len(board.table)

    def save(self, window: MainWindow) -> None:
        window.commands["save"].trigger()

    def autosaves(self) -> list[Path]:
        slots = abandoned(self.home)
        for slot in slots:
            slot.lock.unlock()
        return [slot.board_file for slot in slots]

    def kept(self, file: Path) -> int:
        return len(read_board(file)[0].table)


class ProgressWork(BoardWork):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.lesson, self.file = folder / "homework.toml", self.home / "lessons.json"

    def begin(self, window: MainWindow, seed: int) -> None:
        self.lesson.write_text(HOMEWORK, encoding="utf-8")
        window.lessons.open(self.lesson, 3)
        window.lessons.playing.give_hint()

    def edit(self, window: MainWindow) -> int:
        playing = window.lessons.playing
        playing.give_hint()
        return playing.record.of(playing.attempt.stage).hints

    def save(self, window: MainWindow) -> None:
        """Progress is saved as it is made."""

    def autosaves(self) -> list[Path]:
        return []

    def kept(self, file: Path) -> int:
        (record,) = Progress(self.home).of(self.lesson).stages.values()
        return record.hints


class ResultsWork(ProgressWork):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.file = folder / "mine.fitresults"

    def begin(self, window: MainWindow, seed: int) -> None:
        super().begin(window, seed)
        window.lessons.student = "Student A"
        pickers.file_to_save = lambda *_: self.file
        window.results.save()

    def edit(self, window: MainWindow) -> int:
        hints = super().edit(window)
        window.results.save()
        return hints

    def kept(self, file: Path) -> int:
        return parse_results(file.read_bytes()).stages[-1].task.hints


class LessonWork(BoardWork):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.file, self.numbers = folder / "homework.toml", itertools.count(1)

    def begin(self, window: MainWindow, seed: int) -> None:
        self.file.write_text(HOMEWORK.replace("Four points.", "0"), encoding="utf-8")
        window.authoring.edit(self.file)

    def edit(self, window: MainWindow) -> int:
        number = next(self.numbers)
        window.authoring.editor.editing.set({"text": str(number)}, "Type")
        return number

    def autosaves(self) -> list[Path]:
        return sorted(self.home.glob("lesson-drafts/[0-9a-f]*.json"))

    def kept(self, file: Path) -> int:
        offered = {draft.path: unsaved.text for draft, unsaved in drafts(self.home)}
        text = lesson_text(file) if file == self.file else offered[file]
        return int(tomllib.loads(parse_lesson(text, self.file).source)["stage"][0]["text"])


WORKS = (BoardWork, LessonWork, ProgressWork, ResultsWork)


def work_of(folder: Path, seed: int) -> BoardWork:
    return WORKS[seed // 4 % len(WORKS)](folder)


def victim(folder: Path, seed: int) -> None:
    """Edit for ever, printing the time of each edit. Odd seeds also save after every one."""
    app, work = application(), work_of(folder, seed)
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform chatters
    window = MainWindow(work.home)
    work.begin(window, seed)
    window.show()

    def edit() -> None:
        print(work.edit(window), time.time(), flush=True)
        if seed % 2:
            work.save(window)

    timer = QTimer(interval=EDIT_MS)
    timer.timeout.connect(edit)
    timer.start()
    app.exec()


def kill_one(seed: int, root: Path, longest: float) -> Outcome:
    folder = root / str(seed)
    folder.mkdir()
    command = [sys.executable, "-m", "tests.benchmarks.kills", "victim", str(folder), str(seed)]
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as app:
        first = app.stdout.readline()
        assert first, "the app did not start"
        delay = random.Random(seed).uniform(0.1, 1) * longest
        time.sleep(delay / 5 if seed % 2 else delay)
        # Chance alone would seldom land in a write, so half of the kills wait for one.
        deadline = time.monotonic() + 2
        while seed % 4 > 1 and not _is_writing(folder) and time.monotonic() < deadline:
            time.sleep(0.001)
        app.kill()
        killed = time.time()
        log = [line.split() for line in (first, *app.stdout) if line.endswith(b"\n")]
    work, mid_write = work_of(folder, seed), _is_writing(folder)
    autosaves = work.autosaves()
    sizes = [_kept(work, file) for file in (work.file, *autosaves)]
    lost = [float(when) for number, when in log if int(number) > max(sizes)]
    lost_seconds = killed - min(lost, default=killed)
    return Outcome(type(work), sizes.count(-1), lost_seconds, mid_write, bool(autosaves))


def _is_writing(folder: Path) -> bool:
    return any(name.startswith(".fitboard-") for _, _, names in os.walk(folder) for name in names)


def _kept(work: BoardWork, file: Path) -> int:
    try:
        return work.kept(file)
    except (InputError, ValueError, KeyError):
        return -1


def run(seeds: Iterable[int], root: Path, longest: float = 7) -> list[Outcome]:
    return [kill_one(seed, root, longest) for seed in seeds]


def main(runs: int = 96) -> None:
    with tempfile.TemporaryDirectory() as root:
        outcomes = run(range(runs), Path(root))
    for work in WORKS:
        if own := [outcome for outcome in outcomes if outcome.work is work]:
            lost = [outcome.lost_seconds for outcome in own]
            print(
                f"{work.__name__}: {len(own)} kills, {sum(o.mid_write for o in own)} in mid-write; "
                f"{sum(o.from_autosave for o in own)} autosaves offered back; "
                f"{sum(o.damaged for o in own)} damaged files; "
                f"work lost: median {statistics.median(lost):.2f} s, worst {max(lost):.2f} s"
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["victim"]:
        victim(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        main(*map(int, sys.argv[1:]))
