"""The fold that cross-validation is holding out, and the fit to the other folds."""

from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.types import Indices, Monitor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.hyperparameters import varied
from gui.board.judges import folds_of
from gui.board.series import FOLDS, played
from gui.session.cost import is_quick
from gui.session.deferred import Deferred
from gui.session.session import Session
from gui.views.overlays.choose.scored import paths_of, shown_levels
from gui.views.overlays.grid import Grid, Paths
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots, marker_size
from gui.views.plotting.group_lines import GroupLines
from gui.views.plotting.view import View

FEW_POINTS = 1_000


def may_refit_folds(session: Session, frame: Frame) -> bool:
    """Iterative fits of many points would compete with a drag even from another thread."""
    is_light = not frame.board.classifies or len(frame.board.table) <= FEW_POINTS
    return session.gesture is None or (is_light and is_quick(frame))


@dataclass(frozen=True, eq=False)
class _Fold:
    number: int
    noun: str
    rows: Indices  # of the table
    paths: Paths | None  # None if the other folds give no fit


class HeldOutFold(Overlay):
    key, z = "folds", 48

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, self.colour = self.theme, self.theme.palette.warning
        self.rings = self.add(Dots("o", theme.px(22), None, theme.pen(self.colour, 2)))
        self.line = self.add(GroupLines(theme, theme.pen(self.colour, 2), jagged=True))
        self.work: Deferred[_Fold] = self.deferred()

    @classmethod
    def applies(cls, board: Board) -> bool:
        return played(board) is FOLDS

    def draw(self, frame: Frame) -> list[LegendEntry]:
        self._request(frame)
        fold, drawn = self.work.result, frame.points.drawn
        if self.memo.changed("rings", fold, frame.points):
            held = drawn[np.isin(drawn.rows, fold.rows if fold else ())]
            self.rings.set(held.x, held.y, marker_size(self.theme, len(drawn)) + self.theme.px(8))
            self.line.set_each(fold.paths or {} if fold else {})
        if fold is None:
            return []
        rings = LegendEntry(f"fold {fold.number:,}", self.colour, symbol="o", hollow=True)
        if fold.paths is None:
            return [rings, LegendEntry("no fit without it")]
        return [rings, LegendEntry(f"{fold.noun} without it", self.colour)]

    def _request(self, frame: Frame) -> None:
        board, solution, number = frame.board, frame.solution, frame.reached(FOLDS)
        if self.memo.changed("task", board.roles, board.model, board.coding):
            self.work.clear()
        if solution is None or frame.fit is None or not number:
            self.work.clear()
            return
        if not may_refit_folds(self.session, frame):
            return
        learner, view = varied(board).present(board).learner, self.view.ranges

        def work(_: Monitor) -> _Fold:
            folds, sample = folds_of(board, solution), solution.sample
            rows = sample.rows[folds.held_out(number - 1)[0]]
            grid = Grid(frame, view, along=400, cells=(90, 66))
            try:
                (scores,) = learner.scores(folds.without(number - 1, sample), grid.X).values
            except InputError:
                return _Fold(number, learner.noun, rows, None)
            return _Fold(
                number,
                learner.noun,
                rows,
                paths_of(grid, learner, scores, shown_levels(frame, learner)),
            )

        options = board.display.choose
        inputs = solution, frame.points, learner, view, board.threshold, options.folds, options.seed
        self.work.request((inputs, number), work, learner.is_direct and is_quick(frame))
