"""k nearest neighbours: a prediction that assumes no shape at all."""

from dataclasses import dataclass

import numpy as np

from engine.comparisons.neighbours import knn_predict, winning_share
from engine.data.table import Sample
from engine.geometry.contours import NO_PATH, Path, contour_lines, joined
from engine.geometry.curves import within_reach
from engine.types import Floats, Monitor
from gui.board.frame import Frame
from gui.session.session import Session
from gui.views.overlays.comparison import Comparison
from gui.views.overlays.points import height_span
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import Line, cached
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
    path: Path


class Neighbours(Comparison[_Trace]):
    key, title, name = "neighbours", "Nearest neighbours (KNN)", "KNN"
    hint = "KNN predicts by averaging the k nearest points, so it can follow any shape, or noise."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.colour = self.theme.palette.comparison[0]
        self.line = self.add(Line(self.theme.pen(self.colour, 2), jagged=True))

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        spec = Spec("", "Neighbours k", "How many points to average: few is jumpy, many is blunt.")
        scale = Scale(1, MOST_SLID, MOST_SLID - 1, whole=True, limits=(1, MOST_NEIGHBOURS))
        return [Slider(session, spec, display("neighbours"), scale)]

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, section, (across, up) = frame.board, frame.points.section, self.view.ranges
        k, sections, levels = board.display.neighbours, frame.points.sections, []
        if board.is_plane and board.classifies:
            levels = [winning_share(k, board.threshold)]
        elif board.is_plane:
            levels = np.linspace(*height_span(board, frame.points.fitted.target), 7).tolist()

        still = self.session.gesture is None
        cells = FINE_GRID if still and len(levels) == 1 and k <= MOST_SLID else COARSE_GRID

        def work(sample: Sample, monitor: Monitor) -> _Trace:
            def predicted(places: Floats) -> Floats:
                known, found = ~np.isnan(places).any(axis=1), np.full(len(places), np.nan)
                found[known] = knn_predict(sample.X, sample.y, places[known], k, monitor)
                return found

            if not levels:
                x = section.along(across, ALONG_A_LINE)
                heights = (each.heights(predicted(each.features(x))) for each in sections)
                lines = ((x, np.where(np.isnan(y), np.nan, within_reach(y, up))) for y in heights)
                return _Trace(k, joined(map(_corners, lines)))
            xs, ys = np.linspace(*across, cells[0]), np.linspace(*up, cells[1])
            votes = predicted(section.features(xs[None, :], ys[:, None]))
            return _Trace(k, contour_lines(xs, ys, votes.reshape(len(ys), len(xs)), levels))

        # Never at once: the first search has SciPy to load.
        found = self.worked_out(
            frame, work, (k, sections, across, up, levels, cells), at_once=False
        )
        if self.memo.changed("line", found):
            self.line.set(*(found.path if found else NO_PATH))
        cached(self.line, self.session.playback.moving)
        if found is None:
            return self.excuse()
        what = " boundary" if len(levels) == 1 else " contours" if levels else ""
        return [LegendEntry(f"KNN{what}, k = {found.k}", self.colour)]


def _corners(path: Path) -> Path:
    """Leave out the vertices inside level stretches."""
    x, y = path
    changes = y[1:] != y[:-1]
    keep = np.concatenate([[True], changes[1:] | changes[:-1], [True]])
    return x[keep], y[keep]
