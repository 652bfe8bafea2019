"""Where the lesson in the editor is saved, and autosaved until then."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLockFile, QObject, QTimer

import resources
from engine.errors import Cancelled, InputError
from gui.board.formats.atomic import replacing
from gui.board.lessons.format import parse_lesson
from gui.files import pickers
from gui.files.autosave import INTERVAL_MS
from gui.files.documents import Documents
from gui.files.messages import CANCEL, ask
from gui.files.unsaved import Origin
from gui.lessons.editor.editing import Editing
from gui.lessons.editor.my_lessons import DraftFile, MyLessons, Unsaved
from gui.lessons.validation import validate

SUFFIX = ".toml"


def is_built_in(path: Path) -> bool:
    return path.resolve().parent == resources.path("lessons").resolve()


class LessonFile(QObject):
    def __init__(
        self,
        editing: Editing,
        documents: Documents,
        origin: Origin | None,
        recovered: DraftFile | None = None,
    ) -> None:
        super().__init__(editing)
        self.editing, self.documents, self.window = editing, documents, documents.window
        self.origin = origin
        editing.saved = editing.draft if origin else None
        self._kept = None if recovered else editing.draft.text
        self._autosave = recovered or DraftFile.new(self.window.home)
        self.window.destroyed.connect(partial(QLockFile.unlock, self._autosave.lock))
        self._has_warned = False
        self.timer = QTimer(self, singleShot=True, interval=INTERVAL_MS)
        self.timer.timeout.connect(self._keep)
        editing.changed.connect(lambda: self.timer.isActive() or self.timer.start())
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._keep_latest)

    @property
    def path(self) -> Path:
        """Its file, or a name for it."""
        return self.origin.path if self.origin else Path(f"lesson{SUFFIX}")

    @property
    def is_modified(self) -> bool:
        return self.editing.draft.text != self._kept

    def save(self, choose_name: bool = False) -> None:
        """Only a lesson that will open is written. Raises InputError or Cancelled."""
        draft = self.editing.draft
        text = draft.text
        validate(parse_lesson(text, self.path), self.window.theme)
        if self.origin and self.origin.has_changed and not choose_name:
            what = f"{self.path.name} has been changed elsewhere since the editor opened it."
            answer = ask(self.window, what, ["Save as…", "Replace it", CANCEL])
            if answer == CANCEL:
                raise Cancelled
            choose_name = answer != "Replace it"
        path = self._chosen_path() if choose_name or self.origin is None else self.path
        with replacing(path) as temporary:
            temporary.write_text(text, encoding="utf-8")
        self.origin, self._kept, self.editing.saved = Origin.of(path), text, draft
        MyLessons(self.window.home).add(path, draft.title)
        self.documents.recent.add(path)
        self.discard()

    def put_aside(self) -> None:
        """Keep it as a draft. Raises InputError."""
        self._write(is_put_aside=True)
        self.timer.stop()
        self._autosave.lock.unlock()

    def discard(self) -> None:
        self.timer.stop()
        self._autosave.remove()

    def _chosen_path(self) -> Path:
        folder = self.path.parent if self.origin else self.documents.folder
        title = self.editing.draft.title or "Lesson"
        path = pickers.file_to_save(self.window, folder, title, "Lessons", SUFFIX)
        if is_built_in(path):
            raise InputError("That folder holds Fitboard's own lessons.", "Choose another folder.")
        return path

    def _keep_latest(self) -> None:
        self.editing.caught_up()
        if self.timer.isActive():
            self._keep()

    def _keep(self) -> None:
        try:
            self._write() if self.is_modified else self.discard()
        except InputError as error:
            if not self._has_warned:
                words = "Autosave is not working, so save your lesson yourself."
                self.documents.notice.say(f"{words} {error.what}")
            self._has_warned = True

    def _write(self, is_put_aside: bool = False) -> None:
        draft = self.editing.draft
        try:
            self._autosave.write(Unsaved(draft.title, draft.text, self.origin, is_put_aside))
        except OSError as error:
            what = f"Cannot write in {self._autosave.path.parent}."
            raise InputError(what, "Finish the lesson, and save it in another folder.") from error
