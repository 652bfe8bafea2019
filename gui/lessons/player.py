"""The Lessons menu, and lending the window to a lesson. The rest is imported on first use."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.errors import Cancelled
from gui.board.lessons.personal import name_key
from gui.board.lessons.record import Record
from gui.files.documents import Documents
from gui.files.messages import reporting, wants_to_save
from gui.lessons.library import Listing, Progress, built_in
from gui.lessons.stage_work import StageWork
from gui.lessons.student import NameDialog, keep_name, kept_name
from gui.widgets.basics import button, finish_typing
from gui.widgets.commands import Command
from gui.widgets.theme import Theme

if TYPE_CHECKING:
    from gui.board.lessons.lesson import Lesson
    from gui.lessons.playing import Playing


class Lessons(QObject):
    started_or_ended = Signal()  # the window must make or drop the lesson's panel
    turning = Signal()
    turned = Signal()

    def __init__(self, documents: Documents) -> None:
        window = documents.window
        super().__init__(window)
        self.window, self.session, self.documents = window, window.session, documents
        self.playing: Playing | None = None
        self.student = kept_name(window.home)  # empty until it has been asked for
        self.progress = Progress(window.home, self.student)
        # The buttons under the recap: a title, a hint and what it does.
        self.recap_actions: list[tuple[str, str, Callable[[], object]]] = []
        self.is_preview = False
        self._work: dict[tuple[Path, str, int], StageWork] = {}
        window.close_guards.insert(0, self._may_close)
        self.documents.copy_saved.connect(lambda: self.playing and self.playing.work.mark_kept())
        window.commands.add(self._commands())
        self.invitation = button("Start a lesson", "A guided lesson. Your own board is kept.")
        self.invitation.setStyleSheet("font-weight: bold; padding: 1px 8px; margin: 1px 4px")
        self.invitation.clicked.connect(lambda: self.go_on(self.progress.next_up()))
        window.menuBar().setCornerWidget(self.invitation)
        self._invite()
        self.session.board_changed.connect(self._follow_board)

    @property
    def active(self) -> bool:
        return self.playing is not None

    def open(self, path: Path, stage: int | None = None) -> None:
        """At `stage`, or where it was left. On an InputError or Cancelled, nothing has changed."""
        from gui.board.lessons.format import read_lesson
        from gui.lessons.validation import validate

        lesson = read_lesson(path, self.student)
        validate(lesson, self.window.theme)
        if lesson.personal and not self.student:
            if not self.ask_name():
                raise Cancelled
            lesson = read_lesson(path, self.student)
        self._remember()
        record = self.progress.of(path, name_key(lesson.student))
        if stage is None:
            stage = record.stage if 0 <= record.stage < len(lesson.stages) else 0
        self.documents.notice.say("")  # it was about the board that the lesson replaces
        self._play(lesson, stage, record, is_preview=False)

    def preview(self, lesson: "Lesson", stage: int) -> None:
        """Play a lesson as a new student would, and record nothing. Raises InputError."""
        from gui.lessons.validation import validate

        validate(lesson, self.window.theme)
        self._play(lesson, stage, Record(), is_preview=True)

    def ask_name(self) -> str:
        """The student's name, which is then kept. Empty if they cancel."""
        dialog = NameDialog(self.window, self.student)
        name = dialog.name if dialog.exec() else ""
        is_same_student = dialog.same_student.isChecked()
        dialog.deleteLater()
        if name:
            if self.student and name_key(name) != name_key(self.student):
                self.leave()  # the lesson in hand is recorded under the old name
            self.progress.change_name(name, is_same_student)
            self._invite()
            self.student = name
            keep_name(self.window.home, name)
        return name

    def _play(self, lesson: "Lesson", stage: int, record: Record, is_preview: bool) -> None:
        from gui.lessons.playing import Playing

        finish_typing(self.window)
        self._stop()
        self.is_preview, stage = is_preview, min(stage, len(lesson.stages) - 1)
        self.playing = Playing(lesson, self.session, stage, record, self._work_on)
        self.playing.progressed.connect(self._remember)
        self.playing.turning.connect(self.turning)
        self.playing.turned.connect(self.turned)
        self._lay_out()

    def next_stage(self) -> bool:
        return self.playing is not None and self.playing.turn(1)

    def previous_stage(self) -> bool:
        return self.playing is not None and self.playing.turn(-1)

    def leave(self) -> None:
        """Give the user's own board back."""
        if self.active:
            finish_typing(self.window)
            self._stop()
            self.session.give_back()
            self._lay_out()

    def go_on(self, listing: Listing | None) -> None:
        """To a built-in lesson or, with none, back to the user's own board."""
        self.try_to_open(listing.path) if listing else self.leave()

    def try_to_open(self, path: Path, stage: int | None = None) -> None:
        with reporting(self.window):
            self.open(path, stage)

    def _commands(self) -> Iterator[Command]:
        def titled(listing: Listing) -> str:
            return listing.title + ("  ✓" if self.progress.of(listing.path).finished else "")

        command = partial(Command, menu="Lessons")
        for listing in built_in():
            yield command(
                f"lesson-{listing.path.stem}",
                listing.title,
                run=partial(self.try_to_open, listing.path),
                menu="Teach" if listing.is_lecture else "Lessons",
                text=partial(titled, listing),
            )
        during = partial(command, section=2, enabled=lambda: self.active)
        yield during("next-stage", "Next stage", run=self._forward, keys=("Ctrl+PgDown", "Ctrl+]"))
        yield during(
            "previous-stage",
            "Previous stage",
            run=self.previous_stage,
            keys=("Ctrl+PgUp", "Ctrl+["),
        )
        yield during("reset-stage", "Reset this stage", run=self._reset)
        yield during("leave-lesson", "Leave the lesson", run=self.leave)
        yield command("student-name", "Your name…", run=self._change_name, section=2)
        yield command(
            "reload-lesson",
            "Read the lesson's file again",
            run=self._reload,
            menu="Teach",
            section=3,
            enabled=lambda: self.active and not self.is_preview,
        )

    def _forward(self) -> None:
        if self.playing and not self.playing.turn(1) and self.playing.has_recap:
            self.playing.show_recap()

    def _change_name(self) -> None:
        playing = None if self.is_preview else self.playing
        if self.ask_name() and playing and not self.active:
            self.try_to_open(playing.lesson.path)

    def _reset(self) -> None:
        if self.playing:
            self.playing.restart()

    def _work_on(self, lesson: "Lesson", index: int) -> StageWork:
        if self.is_preview:
            return StageWork(lesson.title, lesson.stages[index].board, None, None)
        key = lesson.path.absolute(), name_key(lesson.student), index
        start = lesson.stages[index].board
        if key not in self._work:
            name = f"{lesson.title}, stage {index + 1}"
            self._work[key] = StageWork(name, start, self.window.home, self)
        self._work[key].begin_from(start)
        return self._work[key]

    def _may_close(self) -> bool:
        self._remember()
        with reporting(self.window):
            for work in (work for work in self._work.values() if work.is_unsaved):
                if wants_to_save(self.window, f"the points that you changed in “{work.name}”"):
                    self.documents.save_copy(work.as_own_board, None)
                    work.mark_kept()
            return True
        return False

    def _reload(self) -> None:
        if self.playing:
            self.try_to_open(self.playing.lesson.path, self.playing.index)

    def _remember(self) -> None:
        """A lesson that was left on its last stage starts again from its first."""
        if (playing := self.playing) is None or self.is_preview:
            return
        lesson, record = playing.lesson, playing.record
        at_end = playing.index == len(lesson.stages) - 1
        playing.record = msgspec.structs.replace(
            record,
            stage=0 if at_end else playing.index,
            finished=record.finished or record.earns_tick(lesson),
            reached_end=record.reached_end or at_end,
        )
        if playing.record != self.progress.of(lesson.path, name_key(lesson.student)):
            self.progress.keep(lesson.path, playing.record, name_key(lesson.student))

    def _follow_board(self) -> None:
        """Autosave the stage's edits. Opening a file takes the window back from the lesson."""
        if self.playing and self.session.is_borrowed:
            self.playing.work.follow()
        elif self.active:
            self._stop()
            self._lay_out()

    def _stop(self) -> None:
        self._remember()
        playing, self.playing = self.playing, None
        if playing is not None:
            playing.stop()

    def _lay_out(self) -> None:
        self.started_or_ended.emit()
        self._invite()

    def panel(self, theme: Theme) -> QWidget | None:
        if self.playing is None:
            return None
        from gui.lessons.panel import LessonPanel

        return LessonPanel(self.playing, theme, self.go_on, self.recap_actions)

    def _invite(self) -> None:
        listing = self.progress.next_up()
        if listing is not None:
            is_new = listing is built_in()[0] and self.progress.of(listing.path) == Record()
            text = "New here? Start lesson 1" if is_new else f"Go on to {listing.name.lower()}"
            self.invitation.setText(f"{text} ›")
            self.invitation.setAccessibleName(text)
        self.invitation.setVisible(listing is not None and not self.active)
