"""Keeps the board in the window and the board of the stage in hand the same."""

from collections import deque
from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from engine.errors import InputError
from gui.board import edits
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.lessons.moment import Moment
from gui.board.lessons.writing.differences import holds, same_board
from gui.board.lessons.writing.draft import Draft, StageDraft
from gui.lessons.editor.editing import Editing
from gui.lessons.editor.offered import missing_controls
from gui.lessons.editor.recording import Recording
from gui.panels.column_ticks import spare_columns
from gui.session.history import History
from gui.session.session import Session

PAUSE_MS = 200
MOST_SHEETS = 20


def taken(board: Board, ticked: Collection[str] = ()) -> Board:
    """What goes in the file: the columns in use, and any that are ticked."""
    unwanted = [name for name in spare_columns(board) if name not in ticked]
    return (edits.without_columns(board, unwanted) if unwanted else board).with_display(
        controls=None
    )


def first_step(stage: StageDraft) -> int | None:
    """None is the last."""
    step = stage.values.get("step", 0 if stage.board.shows(Shown.BY_HAND) else None)
    return step if isinstance(step, int) else None


class BoardLink(QObject):
    settled = Signal()  # the board has stopped changing, and `moment` is new
    mode_changed = Signal()  # `is_away` or `recording`
    said = Signal(str)

    def __init__(self, editing: Editing, session: Session) -> None:
        super().__init__(editing)
        self.editing, self.session = editing, session
        self.recording: Recording | None = None
        self.is_away = False  # a preview, a lesson or a problem has the window
        self._own = session.history
        # Whole tables, so that a column which no stage has taken yet is still on offer.
        self._sheets = deque([session.board.table], MOST_SHEETS)
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self._pause)
        self._show()
        editing.about_to_change.connect(self._catch_up)
        editing.turned.connect(self._show)
        session.board_changed.connect(self._notice_others)
        session.changed.connect(self._wait)

    @property
    def board(self) -> Board:
        """The stage's board, with all the columns that are known."""
        return self._history.board

    @property
    def moment(self) -> Moment:
        pointer = self.recording.pointer if self.recording else None
        return Moment(self.session.frame, pointer, self.editing.stage.board)

    @property
    def is_behind(self) -> bool:
        return self.board is not self._seen

    def stop(self) -> None:
        """Give the user's own board back."""
        self.session.board_changed.disconnect(self._notice_others)
        self.session.changed.disconnect(self._wait)
        self._timer.stop()
        self._drop_recording()
        if not self.is_away:
            self.session.give_back()

    def take_columns(self, ticked: Collection[str]) -> None:
        self._catch_up()
        self._put(taken(self.board, ticked), "Choose columns")

    def use(self, board: Board) -> None:
        """In place of the stage's board."""
        self._catch_up()
        self._sheets.appendleft(board.table)
        if self._put(taken(board), "Replace the board"):
            self.editing.turned.emit()

    def record(self) -> None:
        self._catch_up()
        self.recording = Recording(self.session, self.board, first_step(self.editing.stage))
        self.session.borrow(self.recording.history, self.recording.step)
        self.mode_changed.emit()

    def finish_recording(self) -> None:
        """The stage gains the columns and the controls that the answer needs.

        Raises InputError, and then goes on recording.
        """
        assert self.recording is not None
        editing, end = self.editing, self.recording.history.board
        start = taken(self.board, {*editing.stage.board.table.names, *end.roles.columns})
        end = taken(end, start.table.names)
        answer = self.recording.answer(start, end)
        draft = editing.draft
        if not same_board(start, editing.stage.board):
            draft = draft.with_board(editing.index, start)
        controls = editing.stage.values.get("controls")
        if isinstance(controls, list):
            controls = [*controls, *missing_controls(controls, start, end)]
        draft = draft.with_values(editing.index, {"answer": answer, "controls": controls})
        editing.apply(draft, "Record Show me", index=editing.index)

    def cancel_recording(self) -> None:
        self._show()

    def _show(self) -> None:
        stage, session = self.editing.stage, self.session
        sheets = (*self._sheets, *self.editing.draft.stored.tables.values())
        table = stage.board.table
        if not stage.board.drawn:
            wider = [sheet for sheet in sheets if holds(sheet, table)]
            table = max([table, *wider], key=lambda each: len(each.columns))
        notation = session.board.display.notation
        self._seen = replace(stage.board, table=table).with_display(notation=notation)
        self._history = History(self._seen)
        was_elsewhere = self.is_away or self.recording is not None
        self._drop_recording()
        self.is_away = False
        session.borrow(self._history, first_step(stage))
        if was_elsewhere:
            self.mode_changed.emit()

    def _drop_recording(self) -> None:
        if self.recording:
            self.recording.deleteLater()
        self.recording = None

    def _wait(self) -> None:
        if not self.is_away:
            self._timer.start()

    def _pause(self) -> None:
        if self.session.gesture is None and not self.is_away:
            self._catch_up()
            if not self.session.frame.updating:
                self.settled.emit()

    def _catch_up(self) -> None:
        editing, seen = self.editing, self._seen
        if self.is_behind:
            board = self._seen = self.board
            if board.table is not seen.table and spare_columns(board):
                self._sheets.appendleft(board.table)
            old = editing.stage.board
            new = taken(board, spare_columns(old))
            if not same_board(new, old):
                is_looking = board.seen_as(seen) == seen
                label = "Change the views" if is_looking else self._history.undo_label
                self._put(new, label or "Change the board", "views" if is_looking else None)
        elif (draft := self._with_playhead(editing.draft)) is not editing.draft:
            editing.apply(draft, "Move the playhead", "step")

    def _put(self, board: Board, label: str, merge: object = None) -> bool:
        try:
            draft = self.editing.draft.with_board(self.editing.index, board)
        except InputError as error:
            self._show()
            self.said.emit(f"The stage keeps the board that it had. {error}")
            return False
        self.editing.apply(self._with_playhead(draft), label, merge)
        return True

    def _with_playhead(self, draft: Draft) -> Draft:
        playback, index = self.session.playback, self.editing.index
        if self.session.history is not self._history or playback.playing:
            return draft
        old, new = first_step(draft.stages[index]), playback.bookmark
        if new == old or (new is None and old is not None and old >= playback.pace.last):
            return draft
        return draft.with_values(index, {"step": "last" if new is None else new})

    def _notice_others(self) -> None:
        session = self.session
        if session.history is (self.recording.history if self.recording else self._history):
            return
        if not self.is_away:
            self.is_away = True
            self._catch_up()
            self._drop_recording()
            self.mode_changed.emit()
        # Whatever gave the window back must first finish doing so.
        QTimer.singleShot(0, self, self._come_back)

    def _come_back(self) -> None:
        if self.session.is_borrowed or not self.is_away:
            return
        opened, self._own = self._own is not self.session.history, self.session.history
        self.editing.turned.emit()
        if opened:
            self.said.emit(
                f"Stage {self.editing.index + 1} now has the board that you opened. "
                "Undo brings back the one that it had."
            )
            self.use(self._own.board)
