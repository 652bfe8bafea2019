"""The menu items that open the editor, and My lessons. The editor is imported on first use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu

from engine.errors import Cancelled, InputError
from gui.board.request import is_lesson
from gui.files import pickers
from gui.files.messages import reporting
from gui.files.unsaved import Origin
from gui.lessons.editor.my_lessons import DraftFile, MyLessons, drafts
from gui.lessons.player import Lessons
from gui.widgets.basics import finish_typing, literal
from gui.widgets.commands import Command

if TYPE_CHECKING:
    from gui.board.lessons.writing.draft import Draft
    from gui.lessons.editor.editor import Editor

SECTION = 3


class Authoring(QObject):
    def __init__(self, lessons: Lessons) -> None:
        window = lessons.window
        super().__init__(window)
        self.window, self.lessons, self.mine = window, lessons, MyLessons(window.home)
        self.editor: Editor | None = None
        command = partial(Command, menu="Teach")
        window.commands.add(
            (
                command(
                    "new-lesson",
                    "Write a new lesson…",
                    run=self._reported(self.new),
                    hint="Open the lesson editor, with this board as the first stage",
                ),
                command(
                    "edit-lesson",
                    "Edit this lesson…",
                    run=self._reported(self._edit_present),
                    hint="Open the lesson in the editor. A built-in lesson is copied",
                    enabled=lambda: lessons.active,
                ),
            )
        )
        self.menu = window.commands.menu("Lessons/My lessons", SECTION)
        self.edit_menu = QMenu("Edit", self.menu)
        self.menu.aboutToShow.connect(self._list_to_play)
        self.edit_menu.aboutToShow.connect(self._list_to_edit)
        window.close_guards.insert(0, lambda: self.editor is None or self.editor.close())
        QTimer.singleShot(0, self, self._mention_drafts)

    def lay_out(self, is_presenting: bool) -> None:
        if self.editor:
            self.editor.lay_out(is_presenting)

    def new(self) -> None:
        """Raises InputError or Cancelled, as do the other ways of opening the editor."""
        from gui.board.lessons.writing.draft import Draft
        from gui.lessons.editor.board_link import taken
        from gui.lessons.editor.editing import NEW_STAGE

        session = self.window.session
        board, step = session.board, session.playback.bookmark
        draft = Draft.new(taken(board.outside_lesson), {**NEW_STAGE, "step": step})
        self._close()
        self._open(draft)

    def edit(self, path: Path, index: int = 0) -> None:
        """Its draft, if it has one. A built-in lesson is edited as a copy."""
        from gui.board.lessons.format import MAX_TITLE, lesson_text, parse_lesson
        from gui.board.lessons.writing.draft import Draft
        from gui.lessons.editor.lesson_file import is_built_in

        if self.editor and self.editor.file.origin and self.editor.file.path == path.absolute():
            self.editor.come_back()
            return
        for file, unsaved in drafts(self.window.home):
            if unsaved.origin and unsaved.origin.path == path.absolute():
                self.recover(file, index)
                return
        origin, text = Origin.of(path), lesson_text(path)
        title = parse_lesson(text, path).title
        self._close()
        if is_built_in(path):
            copy = f"{title} (copy)"[:MAX_TITLE]
            self._open(Draft.of(text).with_head({"title": copy}), index)
        else:
            self._open(Draft.of(text), index, origin)
            self.mine.add(path, title)

    def recover(self, file: DraftFile, index: int = 0) -> None:
        from gui.board.lessons.writing.draft import Draft

        self._close()
        if not (file.take() and (unsaved := file.read())):
            raise InputError("Another window has taken this draft.", "Go on with it there.")
        try:
            draft = Draft.of(unsaved.text)
        except (ValueError, LookupError, InputError) as error:
            file.lock.unlock()
            raise InputError("This draft is damaged.", f"It is kept as {file.path}.") from error
        self._open(draft, index, unsaved.origin, file)

    def _edit_present(self) -> None:
        playing = self.lessons.playing
        if self.editor and self.lessons.is_preview:
            self.editor.come_back()
        elif playing:
            self.edit(playing.lesson.path, playing.index)

    def _close(self) -> None:
        finish_typing(self.window)
        if self.editor and not self.editor.close():
            raise Cancelled

    def _open(
        self,
        draft: "Draft",
        index: int = 0,
        origin: Origin | None = None,
        recovered: DraftFile | None = None,
    ) -> None:
        from gui.lessons.editor.editor import Editor

        self.lessons.leave()
        self.window.session.give_back()
        self.editor = Editor(self.lessons, draft, index, origin, recovered)
        self.editor.closed.connect(self._forget)

    def _forget(self) -> None:
        self.editor = None
        self.window.commands.sync()

    def _reported(self, run: Callable[[], None]) -> Callable[[], None]:
        def reported() -> None:
            with reporting(self.window):
                run()

        return reported

    def _list_to_play(self) -> None:
        menu = self.menu
        menu.clear()
        self._list_files(menu, self.lessons.open)
        for file, unsaved in drafts(self.window.home):
            title = literal(f"{unsaved.title or 'No title'}  (draft)")
            menu.addAction(title, self._reported(partial(self.recover, file)))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)
        menu.addSeparator()
        menu.addMenu(self.edit_menu)

    def _list_to_edit(self) -> None:
        menu = self.edit_menu
        menu.clear()
        self._list_files(menu, self.edit)
        menu.addSeparator()
        menu.addAction("Another file…", self._reported(self._pick))

    def _list_files(self, menu: QMenu, run: Callable[[Path], None]) -> None:
        listings = self.mine.listings
        titles = [each.title for each in listings]
        for each in listings:
            place = f"  ({each.path.parent.name}/{each.path.name})" * (titles.count(each.title) > 1)
            menu.addAction(literal(each.title + place), self._reported(partial(run, each.path)))

    def _pick(self) -> None:
        path = pickers.file_to_open(self.window, self.lessons.documents.folder)
        if not is_lesson(path):
            remedy = "To write a lesson on it, open it, and choose Teach > Write a new lesson."
            raise InputError(f"{path.name} is not a lesson.", remedy)
        self.edit(path)

    def _mention_drafts(self) -> None:
        if lost := [each for _, each in drafts(self.window.home) if not each.is_put_aside]:
            self.lessons.documents.notice.say(
                f"Fitboard stopped with unsaved work on the lesson “{lost[0].title}”. "
                "It is under Lessons > My lessons."
            )
