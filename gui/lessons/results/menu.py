"""The Lessons menu's items for results. The rest is imported on first use."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import Cancelled, InputError
from engine.numerals import count
from gui.board.results.format import SUFFIX, write_results
from gui.files import pickers
from gui.files.messages import reporting
from gui.lessons.player import Lessons
from gui.widgets.commands import Command

if TYPE_CHECKING:
    from gui.lessons.results.window import ResultsWindow

SAVE = "Save my results…"
SAVE_HINT = "Save a file to hand in, with your name, answers, tries and uses of Hint and Show me."


class ResultsMenu:
    def __init__(self, lessons: Lessons) -> None:
        self.lessons, self.window = lessons, lessons.window
        self.marking: ResultsWindow | None = None
        self._saved_in: Path | None = None
        lessons.documents.viewers[SUFFIX] = self.open
        lessons.recap_actions.append((SAVE, SAVE_HINT, self.save))
        save = Command(
            "save-results",
            SAVE,
            "Lessons",
            self.save,
            hint=SAVE_HINT,
            section=2,
            enabled=lambda: lessons.playing is not None and lessons.playing.has_recap,
        )
        mark = Command(
            "open-results",
            "Open a folder of results…",
            "Teach",
            self.choose_folder,
            hint="Mark the homework that students have handed in, and export it as CSV.",
            section=3,
        )
        self.window.commands.add((save, mark))

    def save(self) -> None:
        with reporting(self.window):
            self._save()

    def choose_folder(self) -> None:
        with reporting(self.window):
            start = self.marking.folder.parent if self.marking else self.lessons.documents.folder
            self.open(pickers.folder_to_open(self.window, "Open a folder of results", start))

    def open(self, folder: Path) -> None:
        """Or a single file, which a student may want to check."""
        from gui.lessons.results.window import ResultsWindow

        if self.marking is None:
            self.marking = ResultsWindow(self.window, self.choose_folder)
        self.marking.read(folder)
        self.marking.show()
        self.marking.raise_()
        self.marking.activateWindow()

    def _save(self) -> None:
        from gui.board.results.handing_in import results_of

        lessons, documents = self.lessons, self.lessons.documents
        if (playing := lessons.playing) is None:
            return
        if lessons.is_preview:
            raise InputError(
                "A preview records nothing, so it has no results.",
                "Save the lesson and open it, to try it as a student.",
            )
        if not (name := playing.lesson.student or lessons.student or lessons.ask_name()):
            raise Cancelled
        results = results_of(playing.lesson, playing.record, name)
        folder, title = self._saved_in or documents.folder, f"{name} - {results.lesson}"
        path = pickers.file_to_save(self.window, folder, title, "Results", SUFFIX)
        write_results(path, results)
        self._saved_in = path.parent
        documents.notice.say(
            f"Saved the results of {name}, with {results.stages_done} of "
            f"{count(len(results.stages), 'stage')} done. Hand in “{path.name}”, from "
            f"{path.parent}. If you do more, save again."
        )
