"""One lesson open in the editor: its panel beside the board, its preview, saving and closing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDockWidget, QWidget

from engine.errors import InputError
from gui.board.lessons.writing.draft import Draft
from gui.files.messages import CANCEL, DISCARD, SAVE, ask, reporting
from gui.files.unsaved import Origin
from gui.lessons.editor.board_link import BoardLink
from gui.lessons.editor.editing import Editing
from gui.lessons.editor.fields import note
from gui.lessons.editor.lesson_file import LessonFile
from gui.lessons.editor.my_lessons import DraftFile
from gui.lessons.editor.panel import EditorPanel
from gui.lessons.editor.review import TEXT, Reviewer
from gui.lessons.player import Lessons
from gui.widgets.basics import box, button, finish_typing

WIDTH = 390
KEEP = "Keep as a draft"
REDIRECTED = ("save", "save-as", "undo", "redo")


class Editor(QObject):
    closed = Signal()

    def __init__(
        self,
        lessons: Lessons,
        draft: Draft,
        index: int = 0,
        origin: Origin | None = None,
        recovered: DraftFile | None = None,
    ) -> None:
        window = lessons.window
        super().__init__(window)
        self.window, self.lessons = window, lessons
        self.editing = Editing(draft, index, self)
        self.link = BoardLink(self.editing, window.session)
        self.reviewer = Reviewer(self.editing, window)
        self.file = LessonFile(self.editing, lessons.documents, origin, recovered)
        self._usual = {key: window.commands.declared[key] for key in REDIRECTED}
        self._theme, self._is_presenting = window.theme, False
        self.panel = EditorPanel(self, window.theme, TEXT)
        self._dock = self._docked("editor", Qt.DockWidgetArea.RightDockWidgetArea)
        self._strip = self._docked("preview", Qt.DockWidgetArea.TopDockWidgetArea)
        self._fill_docks()
        self.link.mode_changed.connect(self._follow_mode)
        self.link.said.connect(lessons.documents.notice.say)
        self.editing.changed.connect(window.commands.sync)
        self._follow_mode()
        self.panel.begin_typing()

    def lay_out(self, is_presenting: bool) -> None:
        """Follow the window's theme. Presenting the lesson is a preview of it."""
        if self.window.theme != self._theme:
            self._theme, old = self.window.theme, self.panel
            self.panel = EditorPanel(self, self._theme, old.page_name)
            self._fill_docks()
        if is_presenting and not (self._is_presenting or self.link.is_away):
            QTimer.singleShot(0, self, self.preview)
        self._is_presenting = is_presenting
        self._follow_mode()

    def come_back(self) -> None:
        """From a preview, or from whatever else has the window."""
        if self.link.is_away:
            self.lessons.leave()
            self.window.session.give_back()

    def preview(self) -> None:
        with reporting(self.window):
            lesson = self.reviewer.lesson(self.file.path)
            self._require_finished([self.editing.index], "It can be previewed when that is done.")
            self.lessons.preview(lesson, self.editing.index)

    def save(self, choose_name: bool = False) -> bool:
        with reporting(self.window):
            count = len(self.reviewer.lesson(self.file.path).stages)
            remedy = "The lesson can be saved when that is done. Until then it is kept as a draft."
            self._require_finished(range(count), remedy)
            self.file.save(choose_name)
            self.panel.refresh()
            return True
        return False

    def may_close(self) -> bool:
        """Whether the lesson is saved, kept as a draft or given up."""
        finish_typing(self.window)
        draft = self.editing.caught_up()
        if not self.file.is_modified:
            self.file.discard()
            return True
        what = (
            f"Save the lesson “{draft.title or self.file.path.stem}”?\n\n"
            "A draft stays on this computer, under Lessons > My lessons."
        )
        answer = ask(self.window, what, [SAVE, KEEP, DISCARD, CANCEL])
        if answer in (SAVE, CANCEL):
            return answer == SAVE and self.save()
        with reporting(self.window):
            self.file.put_aside() if answer == KEEP else self.file.discard()
            return True
        return False

    def close(self) -> bool:
        if not self.may_close():
            return False
        self.window.commands.declared.update(self._usual)
        self.reviewer.close()
        self.link.stop()
        if self.lessons.is_preview:
            self.lessons.leave()
        for dock in (self._dock, self._strip):
            dock.hide()
        for part in (self._dock, self._strip, self.reviewer, self):
            part.deleteLater()
        self.closed.emit()
        return True

    def _require_finished(self, indices: range | list[int], remedy: str) -> None:
        """Go to the first stage that is not. Raises InputError."""
        for index in indices:
            if problem := self.reviewer.stages[index].error:
                self.come_back()
                self.editing.go_to(index)
                self.panel.show_page(problem.page)
                raise InputError(f"Stage {index + 1} is not finished. {problem.text}", remedy)

    def _docked(self, name: str, area: Qt.DockWidgetArea) -> QDockWidget:
        fixed = QDockWidget.DockWidgetFeature.NoDockWidgetFeatures
        dock = QDockWidget(self.window, features=fixed)
        dock.setObjectName(name)
        dock.setTitleBarWidget(QWidget())
        dock.toggleViewAction().setVisible(False)
        self.window.addDockWidget(area, dock)
        return dock

    def _fill_docks(self) -> None:
        theme, strip = self._theme, QWidget()
        strip.setObjectName("paper")
        self._away = note(role="")
        back = button("Back to the editor", role="primary")
        back.clicked.connect(self.come_back)
        row = box(strip, vertical=False, spacing=theme.px(8), margin=theme.px(4))
        row.addWidget(back)
        row.addWidget(self._away, 1)
        self.panel.setFixedWidth(theme.px(WIDTH))
        for dock, widget in ((self._dock, self.panel), (self._strip, strip)):
            if old := dock.widget():
                old.hide()
                old.deleteLater()
            dock.setWidget(widget)
        strip.setFixedHeight(theme.px(38))

    def _follow_mode(self) -> None:
        is_away, commands = self.link.is_away, self.window.commands
        self._dock.setVisible(not is_away)
        self._strip.setVisible(is_away and not self._is_presenting)
        is_preview = self.lessons.active and self.lessons.is_preview
        self._away.setText(
            "This is a preview. Nothing is recorded."
            if is_preview
            else "Your lesson is still open in the editor."
        )
        commands.declared.update(self._usual)
        if not is_away:
            self._redirect("save", run=self.save)
            self._redirect("save-as", run=partial(self.save, choose_name=True))
        if not (is_away or self.link.recording):
            editing = self.editing
            self._redirect(
                "undo",
                run=editing.undo,
                enabled=lambda: editing.undo_label is not None or self.link.is_behind,
                text=lambda: f"Undo {(editing.undo_label or '').lower()}".strip(),
            )
            self._redirect(
                "redo",
                run=editing.redo,
                enabled=lambda: editing.redo_label is not None,
                text=lambda: f"Redo {(editing.redo_label or '').lower()}".strip(),
            )
        commands.sync()

    def _redirect(self, key: str, **changes: Callable[[], object]) -> None:
        """Make one of the window's commands act on the lesson."""
        self.window.commands.declared[key] = replace(self._usual[key], **changes)  # type: ignore[arg-type]
