"""What the Check views share: a marker for each row, hover, selection, and work done aside."""

from collections.abc import Callable
from typing import Generic

import numpy as np
from PySide6.QtCore import QRectF, QTimer

from engine import Predictor, Status
from engine.errors import InputError
from engine.geometry.spans import inside
from engine.types import Indices
from gui.board.frame import Frame
from gui.board.solution import Solution
from gui.board.thinning import evenly
from gui.session.cost import is_quick
from gui.session.deferred import Deferred, Result
from gui.session.interaction import Interaction
from gui.session.session import Session
from gui.text.narration import capitalised
from gui.views.check.scatter import MOST_MARKERS, NO_SCATTER, Markers, Scatter
from gui.views.plotting.captions import Prompt
from gui.views.plotting.dots import Dots
from gui.views.plotting.highlight import Highlight
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.feature import Group
from gui.widgets.theme import Theme

CATCH_UP_MS = 30
Task = tuple[object, Callable[[], Result]]  # all that some work depends on, and the work


def predictor_of(frame: Frame, numbers: bool = False) -> Predictor:
    """The fit as it is drawn or, for `numbers`, at a real step. Raises InputError."""
    predictor = frame.step_predictor if numbers else frame.predictor
    if predictor is None:
        raise InputError("The solver has no fit yet.", "Step forward.")
    return predictor


def optimum_prefix(frame: Frame, text: str) -> str:
    """For a view that shows the optimum wherever the playhead is."""
    fit = frame.fit
    arrives = fit is not None and fit.status not in (Status.DIVERGED, Status.STEP_LIMIT)
    is_there = fit is not None and arrives and frame.fit_step == len(fit.steps) - 1
    return capitalised(text) if is_there else f"At the optimum, {text}"


class PointView(View, Generic[Result]):
    group = Group.VIEWS

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        accent = theme.palette.accent
        self.scatter, self.markers, self.mark = NO_SCATTER, Markers(self), Highlight(self)
        self.selected = self.add(Dots("s", 1, None, theme.pen(accent, 2)), 80)
        # Dots for hovered and selected rows that thinning has left without a marker.
        self.thinned_out = self.add(Dots("o", theme.px(5), theme.palette.muted, None), 4)
        self.lasso = self.add(Line(theme.pen(accent, 1.5, DASHED)), 85)
        self.prompt = Prompt(theme, 0.93)
        self.scene().addItem(self.prompt)
        self.work: Deferred[tuple[Result, int]] = Deferred(session, self)
        self.work.arrived.connect(self._catch_up)
        self._later = QTimer(self, singleShot=True, interval=CATCH_UP_MS)
        self._later.timeout.connect(self._catch_up)
        self.result: Result | None = None  # what is on the plot
        self._kind: object = None  # of fit; a result of another kind cannot stand in
        self._chosen: Indices = np.arange(0)  # the selected entries of `scatter`
        self._table_length = 0  # of the table whose rows `scatter` numbers

    # What a view provides.

    def task(self, frame: Frame, solution: Solution) -> Task[Result]:
        """The work may run in another thread. Both it and this method may raise InputError."""
        raise NotImplementedError

    def plot(self, frame: Frame, result: Result) -> Scatter:
        """Set the axes and all but the markers, and say where those go."""
        raise NotImplementedError

    def read_out(self, frame: Frame, result: Result) -> str:
        raise NotImplementedError

    def point_text(self, result: Result, entry: int) -> str:
        """What to say of one entry of the scatter, under the pointer."""
        raise NotImplementedError

    def is_quick(self, frame: Frame) -> bool:
        return is_quick(frame)

    # Drawing.

    def refresh(self) -> None:
        """In a drag elsewhere, several crowded views would hold up the plot under the hand."""
        is_elsewhere = self.session.gesture is not None and self._gesture is None
        if not (is_elsewhere and len(self.scatter.rows) > MOST_MARKERS and self.isVisible()):
            super().refresh()
        elif not self._later.isActive():
            self._later.start()

    def draw(self, frame: Frame) -> None:
        board, problem = frame.board, self._request(frame)
        self.result, self._table_length = self.work.result or (None, 0)
        looks = board.roles, board.coding, board.display.notation, board.class_names
        is_current = self._is_current
        if self.memo.changed("plot", self.result, looks, is_current, self.width(), self.height()):
            self.scatter = NO_SCATTER if self.result is None else self.plot(frame, self.result)
            if is_current:
                self.markers.set(board, self.scatter)
            for item in (self.box, self.x_axis, self.y_axis, self.legend):
                item.setOpacity(self.result is not None)  # a hidden axis would lose its size
        stale = self.work.busy or frame.updating
        text = "" if self.result is None else self.read_out(frame, self.result)
        self.heading.set(text, self.theme.palette.muted if stale else None)
        waiting = "Working…" if stale and self.result is None else problem
        self.prompt.set(waiting, QRectF(self.rect()))

    def description(self, frame: Frame) -> str:
        return self.prompt.text or super().description(frame)

    def _request(self, frame: Frame) -> str:
        """Ask for the work. Returns why there is nothing to show, if there is not."""
        solution = frame.solution
        try:
            if solution is None or frame.fit is None:
                other = "put back those that are left out" if frame.board.left_out else "load data"
                raise InputError("There is no fit to check yet.", f"Add points, or {other}.")
            inputs, work = self.task(frame, solution)
        except InputError as error:
            self.work.clear()
            return (solution and solution.error) or str(error)
        if self._kind != (kind := (solution.board.roles.specification, solution.board.model)):
            self._kind = kind
            self.work.clear()
        length = len(solution.board.table)
        self.work.request(inputs, lambda _: (work(), length), self.is_quick(frame))
        return self.work.problem

    def _catch_up(self) -> None:
        super().refresh()
        if self.isVisible() and self.applies(self.session.board):
            self.highlight(self.session.frame, self.session.interaction)

    @property
    def _is_current(self) -> bool:
        """False while the plot waits for a table that has gained or lost rows."""
        return self.result is not None and self._table_length == len(self.session.board.table)

    # Hover and selection.

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        scatter = self.scatter if self._is_current else NO_SCATTER
        if self.memo.changed("selection", scatter, interaction.selection):
            chosen = np.flatnonzero(np.isin(scatter.rows, np.array(interaction.selection, np.intp)))
            chosen = chosen[evenly(len(chosen), MOST_MARKERS // 2)]
            self._chosen = chosen
            size = self.markers.size(len(scatter.drawn)) + self.theme.px(7)
            self.selected.set(scatter.x[chosen], scatter.y[chosen], size)
        row = interaction.hover
        entries = np.arange(0) if row is None else np.flatnonzero(scatter.rows == row)
        hovered = entries[len(entries) // 2 :][:1]  # the middle one, if there are any
        if self.memo.changed("thinned out", scatter, interaction.selection, row):
            undrawn = np.setdiff1d(np.append(self._chosen, hovered), scatter.drawn)
            self.thinned_out.set(scatter.x[undrawn], scatter.y[undrawn])
        if self.result is None or not len(hovered):
            self.mark.hide()
            return
        entry = int(hovered[0])
        # Words in every view at once would hide the plots.
        text = f"row {scatter.rows[entry] + 1:,}\n{self.point_text(self.result, entry)}"
        is_read = self.viewport().underMouse() or self.hasFocus()
        self.mark.show(scatter.x[entry], scatter.y[entry], text if is_read else "")

    def row_under(self, at: Pointer | None) -> int | None:
        scatter = self.scatter if self._is_current else NO_SCATTER
        index = self.nearest(at, scatter.x[scatter.drawn], scatter.y[scatter.drawn])
        return None if index is None else int(scatter.rows[scatter.drawn[index]])

    def hover(self, at: Pointer | None) -> None:
        self.session.flush()
        self.session.interact(hover=self.row_under(at))

    def press(self, at: Pointer) -> Gesture | None:
        """A click selects a point, and a drag a box of them. Shift keeps the others."""
        before = self.session.interaction.selection if at.shift else ()
        corner = at

        def move(to: Pointer) -> None:
            nonlocal corner
            if corner is not at or self.nearest(to, np.array([at.x]), np.array([at.y]), 3) is None:
                corner = to
                self.lasso.set([at.x, to.x, to.x, at.x, at.x], [at.y, at.y, to.y, to.y, at.y])

        def finish() -> None:
            self.lasso.set()
            if not self._is_current:
                return
            if corner is at:
                rows = set(before) ^ set(self.rows_clicked(at).tolist())
            else:
                rows = set(before) | set(self._boxed(at, corner).tolist())
            length = len(self.session.board.table)
            self.session.interact(selection=tuple(sorted(row for row in rows if row < length)))

        return Gesture(move, finish)

    def rows_clicked(self, at: Pointer) -> Indices:
        row = self.row_under(at)
        return np.array([] if row is None else [row], dtype=np.intp)

    def _boxed(self, a: Pointer, b: Pointer) -> Indices:
        box = (min(a.x, b.x), max(a.x, b.x)), (min(a.y, b.y), max(a.y, b.y))
        return self.scatter.rows[inside(self.scatter.x, self.scatter.y, box)]
