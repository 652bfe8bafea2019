"""The one mutable thing: the present board, its solution and the playhead."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.points import points_key, points_of
from gui.board.series import played
from gui.board.solution import Solution
from gui.board.timeline import Timeline, has_parts, timeline_of
from gui.session.history import History
from gui.session.interaction import Interaction
from gui.session.playback import Playback
from gui.session.solving import Solving
from gui.session.worker import Worker, stand_aside


class Session(QObject):
    """Views send edits here, and redraw when it signals. They never call each other."""

    board_changed = Signal()  # at once, for every new board
    changed = Signal()  # once for each burst of changes: there is a new `frame`
    interacted = Signal()  # after `changed`, or alone when only `interaction` is new
    data_picked = Signal(object, str)  # a board with other data, and a label for Undo
    command_asked = Signal(str)  # a control wants the window to run the command with this key

    def __init__(self, board: Board | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(board or Board())
        self.interaction = Interaction()
        self.whole_timeline = Timeline()  # also while the fit is hidden
        self.playback = Playback(self)
        self.solving = Solving(self)
        self.gesture: object = None
        self._set_aside: tuple[History, int | None] | None = None
        self._solution: Solution | None = None
        self._timeline_key: object = None
        self._points = points_key(self.board), points_of(self.board)
        self._frame: Frame | None = None
        self._announced: Frame | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.flush)
        self.playback.moved.connect(self._invalidate)
        self.solving.solved.connect(self._accept)
        self.solve()

    @property
    def board(self) -> Board:
        return self.history.board

    @property
    def timeline(self) -> Timeline:
        return self.whole_timeline.hidden if self.playback.fit_hidden else self.whole_timeline

    @property
    def frame(self) -> Frame:
        if self._frame is None:
            board = self.board
            if self._points[0] != (key := points_key(board)):
                self._points = key, points_of(board)
            position = 0.0 if self.timeline.is_hidden else self.playback.position
            self._frame = Frame(board, self._points[1], self.timeline, position, self.solving.busy)
        return self._frame

    def apply(self, board: Board, label: str = "", merge: object = None) -> None:
        """Make `board` the present one. Edits in one gesture, or with one `merge`, undo as one."""
        old = self.board
        if board == old:
            return
        if board.seen_as(old) == old:
            self.history.amend(board)
        else:
            self.history.push(board, label, self.gesture or merge)
        self._follow(old)

    def open(self, board: Board, step: int | None = None) -> None:
        """Start afresh on `board`, at `step` or at the last. It ends any borrowing."""
        self._set_aside = None
        self._restart(History(board), step)

    def borrow(self, history: History, step: int | None = None) -> None:
        """Show a lesson's board, and keep the user's own, with its undo history, for later."""
        self._set_aside = self._set_aside or (self.history, self.playback.bookmark)
        self._restart(history, step)

    def give_back(self) -> None:
        if self._set_aside:
            own, self._set_aside = self._set_aside, None
            self._restart(*own)

    @property
    def is_borrowed(self) -> bool:
        return self._set_aside is not None

    @property
    def own(self) -> tuple[Board, int | None]:
        """The user's own board and playhead, also during a lesson."""
        history, step = self._set_aside or (self.history, self.playback.bookmark)
        return history.board, step

    def begin_gesture(self) -> None:
        self.gesture = object()

    def end_gesture(self) -> None:
        self.gesture = None
        self.solving.hurry()
        self._invalidate()

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def interact(self, **changes: object) -> None:
        """Change the hover, the selection, the pointer or the tool."""
        interaction = replace(self.interaction, **changes)  # type: ignore[arg-type]
        if interaction != self.interaction:
            self.interaction = interaction
            self._timer.start()

    def solve(self) -> None:
        self.solving.request(self.board, self.gesture is not None)
        self._retime()

    def cancel_solve(self) -> None:
        if self.solving.busy:
            self.solving.cancel()
            self._accept(None)

    def flush(self) -> None:
        """Tell the views now what they would otherwise hear when the event loop next turns."""
        self._timer.stop()
        stand_aside()
        if self.frame is not self._announced:
            self._announced = self.frame
            self.changed.emit()
        self.interacted.emit()

    def settle(self) -> None:
        """Block until the solve and the views' own work are done: for exports and tests."""
        self.solving.wait()
        self.flush()
        while unfinished := [worker for worker in self.findChildren(Worker) if worker.busy]:
            unfinished[0].wait()
            self.flush()

    def close(self) -> None:
        self.playback.pause()
        for worker in self.findChildren(Worker):
            worker.close()
        self._timer.stop()

    def _restart(self, history: History, step: int | None) -> None:
        self.history, self.gesture, self._solution = history, None, None
        self.interact(hover=None, selection=())
        self.playback.hide_fit(False)
        self.playback.pause()
        self.solve()
        self.playback.aim(step)
        self.board_changed.emit()

    def _travel(self, back: bool) -> None:
        old, self.gesture = self.board, None
        self.history.undo() if back else self.history.redo()
        self._follow(old)

    def _follow(self, old: Board) -> None:
        board = self.board
        if len(board.table) != len(old.table):
            self.interact(hover=None, selection=())
        # A fit set by hand on an empty canvas stays in view when the first points arrive.
        rewind = _rewinds(old, board) or (board.shows(Shown.BY_HAND) and not self.timeline.last)
        if board.question != old.question:
            self.solve()
        else:
            self._retime()
        if rewind:
            self.playback.pause()
            self.playback.aim(None if self.timeline.series else 0)
        elif played(old) is not played(board):
            self.playback.aim(None)
        self.board_changed.emit()

    def _accept(self, solution: Solution | None) -> None:
        self._solution = solution
        self._retime()

    def _retime(self) -> None:
        board, solution = self.board, self._solution
        by_hand = board.shows(Shown.BY_HAND)
        model = board.question.without_rows, board.coding
        series = played(board)
        key = solution, model, by_hand, has_parts(board), series, series and series.length(board)
        if key != self._timeline_key:
            self._timeline_key, self.whole_timeline = key, timeline_of(board, solution)
        self.playback.follow(self.whole_timeline.played, settled=not self.solving.busy)
        self._invalidate()

    def _invalidate(self) -> None:
        self._frame = None
        self._timer.start()


def _rewinds(old: Board, new: Board) -> bool:
    """A change in how the same problem is solved goes back to step 0, so a class can guess."""

    def method(board: Board) -> tuple[object, ...]:
        own = board.settings
        return (own.solver, own.scale, own.start, own.seed, *map(own.value, board.solver.options))

    if new.shows(Shown.BY_HAND) and not old.shows(Shown.BY_HAND):
        return True
    if old.settings.loss_scale != new.settings.loss_scale:
        return False  # the rate is converted with it, so the run is the same
    same_problem = old.question.data == new.question.data and old.model is new.model
    new_race = new.pinned is not None and new.pinned != old.pinned
    return same_problem and (new_race or method(old) != method(new))
