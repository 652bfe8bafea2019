"""The window's document: which file the board came from, and whether it holds unsaved work."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.data.reading import Ambiguous, Choice, read_file
from engine.data.reading.words import quoted
from engine.errors import Cancelled, InputError
from engine.numerals import count
from gui.board.board import Board
from gui.board.formats.board_format import read_board, write_board
from gui.board.formats.opening import board_for, table_board
from gui.board.presets import started_in_window
from gui.board.request import Request, is_board, is_lesson
from gui.files import pickers
from gui.files.autosave import Autosave, Slot, abandoned
from gui.files.messages import CANCEL, Notice, ask, reporting, wants_to_save
from gui.files.recent import Recent
from gui.files.unsaved import Origin, has_own_points, is_work, same_work
from gui.text.readouts import dropped_text
from gui.widgets.basics import finish_typing
from gui.widgets.shell import Shell
from gui.widgets.waiting import wait_for


class Documents(QObject):
    copy_saved = Signal()  # of a lesson's board

    def __init__(
        self,
        window: Shell,
        open_lesson: Callable[[Path], None],
        in_new_window: Callable[[], "Documents"],
    ) -> None:
        super().__init__(window)
        self._open_lesson, self.in_new_window = open_lesson, in_new_window
        self.window, self.session = window, window.session
        self.origin: Origin | None = None
        # By suffix, for files that open in a window of their own and leave the board alone.
        self.viewers: dict[str, Callable[[Path], None]] = {}
        self.recent, self.notice = Recent(window.home), Notice(window)
        self.autosave = Autosave(lambda: self.session.own, window.home, self)
        self.sources: set[Path] = set()  # the files that were opened, which no export may replace
        self._kept: Board | None = self.session.board  # as opened or saved; None if recovered
        self.autosave.failed.connect(self.notice.say)
        self.session.board_changed.connect(self._follow)
        self.session.data_picked.connect(self.load)
        window.close_guards.append(self._may_close)
        self._follow()

    @property
    def name(self) -> str:
        return self.origin.path.stem if self.origin else self.session.own[0].title or "Untitled"

    @property
    def is_modified(self) -> bool:
        board = self.session.own[0]
        if self._kept is None:
            return True
        return not same_work(board, self._kept) if self.origin else is_work(board, self._kept)

    def start(self, request: Request) -> None:
        """Open what the command line names, with no preview unless there is a question.

        Raises InputError or Cancelled.
        """
        path = request.path
        if path is None:
            self._show(*board_for(request))
        elif is_lesson(path) or is_board(path) or path.suffix.lower() in self.viewers:
            self._open(path, request)
        else:
            sheet = wait_for(
                self.window, f"Reading {path.name}…", lambda m: read_file(path, request.reading, m)
            )
            imported = None
            with suppress(Ambiguous):
                imported = table_board(request, sheet)
            is_guess = not (request.y or request.formula)
            if imported is None or (is_guess and imported.counts_on_offer):
                self.window.show()
                with reporting(self.window):
                    self._open(path, request)
                return
            self._show(imported.board)
            self.tell_left_out(path.name, imported.choice)
            self._remember(path)

    def open(self, path: Path) -> None:
        """Open a board, a table or a lesson. A failure is reported, and changes nothing."""
        with reporting(self.window):
            self._open(path, Request(path))

    def new(self) -> None:
        with reporting(self.window):
            self._settle()
            self._show(Board())

    def load(self, board: Board, label: str) -> bool:
        """Take up an example or pasted cells, which are another document. False if cancelled.

        Where no points and no file are at stake, it is an edit that can be undone.
        """
        finish_typing(self.window)
        session, kept = self.session, self._kept
        at_stake = self.origin or kept is None or has_own_points(session.board, kept)
        if session.is_borrowed or not at_stake:
            self.notice.say("")
            session.apply(board if session.is_borrowed else started_in_window(board), label)
            return True
        with reporting(self.window):
            self._settle()
            self._show(board)
            self._kept = Board()  # pasted cells are in no file
            self._follow()
            return True
        return False

    def tell_left_out(self, name: str, choice: Choice) -> None:
        """The notes follow the board's edits: a column that is now in use is not left out."""
        first = self.session.board.roles

        def notes() -> str:
            board = self.session.board
            new = [quoted(each) for each in board.roles.columns if each not in first.columns]
            if board.roles.target != first.target:  # it is no longer the guess
                new.append(quoted(first.target))
            kept = " ".join(note for note in choice.file_notes if not any(n in note for n in new))
            return f"{kept and f'In {name}: {kept}'} {dropped_text(board)}".strip()

        self.notice.say("", notes)

    def save(self, choose_name: bool = False) -> None:
        """During a lesson, this saves a copy of the lesson's board."""
        with reporting(self.window):
            if not self.session.is_borrowed:
                self._save_own(choose_name)
                return
            self.save_copy(self.session.board, self.session.playback.bookmark)
            self.copy_saved.emit()

    def save_copy(self, board: Board, step: int | None) -> None:
        """Of a lesson's board. Raises InputError or Cancelled."""
        path = pickers.board_name(self.window, self.folder, board.title or "Untitled")
        self._write(path, board.outside_lesson, step)

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        known = [self.origin.path] if self.origin else self.recent.paths
        return known[0].parent if known else Path.home()

    def offer_recovery(self) -> None:
        for slot in abandoned(self.window.home):
            with reporting(self.window):
                self._offer(slot)

    def _offer(self, slot: Slot) -> None:
        try:
            board, step = wait_for(
                self.window, "Reading unsaved work…", lambda _: read_board(slot.board_file)
            )
        except InputError as error:
            what = f"Fitboard found unsaved work, but cannot read it. {error.what}"
            raise InputError(what, f"It is kept as {slot.set_aside()}.") from error
        name = slot.origin.path.stem if slot.origin else board.title or "Untitled"
        when = datetime.fromtimestamp(slot.board_file.stat().st_mtime)
        what = (
            f"Fitboard stopped with unsaved work on “{name}”.\n\n"
            f"It was autosaved on {when:%Y-%m-%d at %H:%M}, "
            f"with {count(len(board.table), 'point')}."
        )
        answer = ask(self.window, what, ["Recover", "Discard", "Ask me next time"])
        if answer == "Recover":
            in_use = self.origin or len(self.session.board.table) or self.session.is_borrowed
            documents = self.in_new_window() if in_use else self
            documents.autosave.adopt(slot)
            documents.origin, documents._kept = slot.origin, None
            documents.session.open(board, step)
        elif answer == "Discard":
            slot.remove()
        else:
            slot.lock.unlock()

    def _open(self, path: Path, request: Request) -> None:
        if is_lesson(path):
            self._open_lesson(path)
        elif viewer := self.viewers.get(path.suffix.lower()):
            self.window.show()  # or it would come up over the viewer
            viewer(path)
        elif is_board(path):
            self._settle()  # first, since saving may change the very file
            origin = Origin.of(path)
            board, step = wait_for(
                self.window, f"Opening {path.name}…", lambda m: board_for(request, m)
            )
            self._show(board, step, origin)
        else:
            from gui.files.import_dialog import preview_file

            board, choice = preview_file(self.window, request, path)
            self._settle()
            self._show(board)
            self.tell_left_out(path.name, choice)
        self._remember(path)

    def _remember(self, path: Path) -> None:
        self.sources.add(path.absolute())
        self.recent.add(path)

    def _show(
        self,
        board: Board,
        step: int | None = None,
        origin: Origin | None = None,
    ) -> None:
        board = board if origin else started_in_window(board)
        self.origin, self._kept = origin, board
        self.notice.say("")
        self.session.open(board, step)

    def _settle(self) -> None:
        """Before the user's board goes: raises unless it is saved, or given up."""
        finish_typing(self.window)
        if self.is_modified:
            whose = "your own board, " if self.session.is_borrowed else ""
            if wants_to_save(self.window, f"the changes to {whose}“{self.name}”"):
                self._save_own(choose_name=False)

    def _may_close(self) -> bool:
        with reporting(self.window):
            self._settle()
            for autosave in self.window.findChildren(Autosave):
                autosave.drop()
                autosave.finish()
            return True
        return False

    def _save_own(self, choose_name: bool) -> None:
        origin = self.origin
        if origin and origin.has_changed and not choose_name:
            what = f"{origin.path.name} has been changed elsewhere since this window opened it."
            answer = ask(self.window, what, ["Save as…", "Replace it", CANCEL])
            if answer == CANCEL:
                raise Cancelled
            choose_name = answer != "Replace it"
        if origin is None or choose_name:
            path = pickers.board_name(self.window, self.folder, self.name)
        else:
            path = origin.path
        board, step = self.session.own
        self._write(path, board, step)
        self.origin, self._kept = Origin.of(path), board
        self._follow()

    def _write(self, path: Path, board: Board, step: int | None) -> None:
        wait_for(self.window, f"Saving {path.name}…", lambda m: write_board(path, board, step, m))
        self._remember(path)

    def _follow(self) -> None:
        self.notice.refresh()
        modified = self.is_modified
        # Qt reads [*] as the place for the modified mark, and [*][*] as those three characters.
        self.window.setWindowTitle(f"{self.name.replace('[*]', '[*][*]')}[*] – Fitboard")
        if modified != self.window.isWindowModified():  # each call goes to the window system
            self.window.setWindowModified(modified)
        if modified:
            self.autosave.keep(self.origin)
        else:
            self.autosave.drop()
