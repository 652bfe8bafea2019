"""k nearest neighbours: a prediction that assumes no shape at all."""

from dataclasses import dataclass

from engine.comparisons.neighbours import (
    knn_predict,
    shared_targets,
    winning_share,
    with_held_features_merged,
)
from engine.data.table import Sample
from engine.types import Monitor
from gui.board.frame import Frame
from gui.session.session import Session
from gui.views.overlays.comparison import Comparison
from gui.views.overlays.grid import Grid, Paths, contour_levels
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.group_lines import GroupLines
from gui.views.plotting.items import cached
from gui.views.plotting.view import View
from gui.widgets.controls import Control, Spec, display
from gui.widgets.slider import Scale, Slider

ALONG_A_LINE = 900
COARSE_GRID, FINE_GRID = (90, 66), (360, 264)
MOST_FINE_COLUMNS = 50  # the grid has a row of the design for each of its places
MOST_SLID = 50
MOST_NEIGHBOURS = 1_000


@dataclass(frozen=True, eq=False)
class _Trace:
    k: int
    paths: Paths


class Neighbours(Comparison[_Trace]):
    key, title, name = "neighbours", "Nearest neighbours (KNN)", "KNN"
    hint = "KNN predicts by averaging the k nearest points, so it can follow any shape, or noise."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.colour = self.theme.palette.comparison[0]
        self.line = self.add(GroupLines(self.theme, self.theme.pen(self.colour, 2), jagged=True))

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        spec = Spec("", "Neighbours k", "How many points to average: few is jumpy, many is blunt.")
        scale = Scale(1, MOST_SLID, MOST_SLID - 1, whole=True, limits=(1, MOST_NEIGHBOURS))
        return [Slider(session, spec, display("neighbours"), scale)]

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, view, k = frame.board, self.view.ranges, frame.board.display.neighbours
        levels, still = (
            contour_levels(frame, winning_share(k, board.threshold)),
            self.session.gesture is None,
        )
        is_light = k <= MOST_SLID and len(board.coding.columns) <= MOST_FINE_COLUMNS
        cells = FINE_GRID if still and len(levels) == 1 and is_light else COARSE_GRID

        def work(sample: Sample, monitor: Monitor) -> _Trace:
            y = shared_targets(sample.X, sample.y) if board.has_ties else sample.y
            grid = Grid(frame, view, ALONG_A_LINE, cells)
            X, places = with_held_features_merged(sample.X, grid.X)
            return _Trace(k, grid.paths(knn_predict(X, y, places, k, monitor), levels))

        # Never at once: the first search has SciPy to load.
        found = self.worked_out(
            frame, work, (k, frame.points.by_group, view, levels, cells), at_once=False
        )
        if self.memo.changed("line", found):
            self.line.set_each(found.paths if found else {})
        cached(self.line, self.session.playback.moving)
        if found is None:
            return self.excuse()
        what = " boundary" if len(levels) == 1 else " contours" if levels else ""
        if frame.points.lines:
            return [LegendEntry(f"thin lines: KNN, k = {found.k}")]
        return [LegendEntry(f"KNN{what}, k = {found.k}", self.colour)]
