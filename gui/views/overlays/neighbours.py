"""k nearest neighbours: a prediction that assumes no shape at all."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.comparisons.neighbours import knn_predict, shared_targets, winning_share
from engine.data.table import Sample
from engine.geometry.contours import Path, contour_lines
from engine.geometry.curves import within_reach
from engine.types import Floats, Monitor
from gui.board.frame import Frame
from gui.session.session import Session
from gui.views.overlays.comparison import Comparison
from gui.views.overlays.points import height_span
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.group_lines import GroupLines
from gui.views.plotting.items import cached
from gui.views.plotting.view import View
from gui.widgets.controls import Control, Spec, display
from gui.widgets.slider import Scale, Slider

ALONG_A_LINE = 900
COARSE_GRID, FINE_GRID = (90, 66), (360, 264)
MOST_SLID = 50
MOST_NEIGHBOURS = 1_000


@dataclass(frozen=True, eq=False)
class _Trace:
    k: int
    paths: Mapping[int | None, Path]  # by group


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
        board, section, (across, up) = frame.board, frame.points.section, self.view.ranges
        k, sections, levels = board.display.neighbours, frame.points.by_group, []
        if board.is_plane and board.classifies:
            levels = [winning_share(k, board.threshold)]
        elif board.is_plane:
            levels = np.linspace(*height_span(board, frame.points.fitted.target), 7).tolist()

        still = self.session.gesture is None
        cells = FINE_GRID if still and len(levels) == 1 and k <= MOST_SLID else COARSE_GRID

        def work(sample: Sample, monitor: Monitor) -> _Trace:
            y = shared_targets(sample.X, sample.y) if board.has_ties else sample.y

            def predicted(places: Floats) -> Floats:
                known, found = ~np.isnan(places).any(axis=1), np.full(len(places), np.nan)
                found[known] = knn_predict(sample.X, y, places[known], k, monitor)
                return found

            if not levels:
                x = section.along(across, ALONG_A_LINE)
                paths = {}
                for group, each in sections.items():
                    heights = each.heights(predicted(each.features(x)))
                    paths[group] = _corners(
                        (x, np.where(np.isnan(heights), np.nan, within_reach(heights, up)))
                    )
                return _Trace(k, paths)
            xs, ys = np.linspace(*across, cells[0]), np.linspace(*up, cells[1])
            votes = predicted(section.features(xs[None, :], ys[:, None]))
            return _Trace(k, {None: contour_lines(xs, ys, votes.reshape(len(ys), len(xs)), levels)})

        # Never at once: the first search has SciPy to load.
        found = self.worked_out(
            frame, work, (k, sections, across, up, levels, cells), at_once=False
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


def _corners(path: Path) -> Path:
    """Leave out the vertices inside level stretches."""
    x, y = path
    changes = y[1:] != y[:-1]
    keep = np.concatenate([[True], changes[1:] | changes[:-1], [True]])
    return x[keep], y[keep]
