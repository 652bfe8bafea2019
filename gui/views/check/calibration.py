"""A classifier's observed shares against its predicted probabilities."""

from dataclasses import dataclass

import numpy as np

from engine import InputError, Predictor
from engine.geometry.contours import NO_PATH
from engine.geometry.curves import segments
from engine.numerals import count, number
from engine.statistics.calibration import Calibration, calibration
from engine.types import Floats, Indices, Span
from gui.board.board import Board
from gui.board.checked_rows import Use, all_rows
from gui.board.frame import Frame
from gui.board.solution import Solution
from gui.session.session import Session
from gui.text.probe import percent, probability_text
from gui.views.check.point_view import PointView, Task, predictor_of
from gui.views.check.scatter import TOO_LARGE, Scatter
from gui.views.plotting.axis import Ticks
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.highlight import Highlight
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.view import Pointer, View
from gui.widgets.theme import Theme

RANGES: tuple[Span, Span] = (-0.04, 1.04), (-0.2, 1.2)
RUG = 0.11  # a point of one class lies this far outside 0 to 1, clear of the bins


def _share_ticks(span: Span, room: float) -> Ticks:
    return [(0.0, "0"), (0.5, "50%"), (1.0, "100%")]


@dataclass(frozen=True, eq=False)
class Calibrated:
    scatter: Scatter
    scores: Floats
    parts: dict[Use, Calibration]


def _calibrated(solution: Solution, predictor: Predictor) -> Calibrated:
    rows = all_rows(solution)
    scores = predictor.score(rows.X)
    if not np.isfinite(scores).all():
        raise InputError(*TOO_LARGE)
    x, parts = predictor.model.predict(scores), {}
    for use in (Use.FITTED, Use.HELD_OUT):
        if (own := rows.use == use).any():
            parts[use] = calibration(x[own], rows.y[own], rows.counts[own])
    y = rows.y if solution.board.roles.trials else rows.y + RUG * (2 * rows.y - 1)
    return Calibrated(Scatter.of(rows.rows, x, y, rows.use, RANGES), scores, parts)


class Bins:
    def __init__(self, view: View, colour: str) -> None:
        theme, self.colour = view.theme, colour
        self.bars = view.add(Line(theme.pen(colour, 1.2), pairs=True), 7)
        self.line = view.add(Line(theme.pen(colour, 2)), 8)
        self.dots = view.add(Dots("d", theme.px(13), colour, theme.pen(theme.palette.paper)), 9)

    def set(self, bins: Calibration | None, with_bars: bool) -> None:
        x, y = (bins.predicted, bins.observed) if bins else NO_PATH
        low, high = bins.interval if bins else NO_PATH
        self.bars.set(*(segments(x, low, x, high) if with_bars else NO_PATH))
        self.line.set(x, y)
        self.dots.set(x, y)


class CalibrationView(PointView[Calibrated]):
    key, title = "calibration", "Calibration"
    hint = (
        "Points are put in bins by their probability. In each bin the share of the positive class "
        "should match it. The bars are 95% intervals."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.x_axis.ticker = self.y_axis.ticker = _share_ticks
        self.add(Line(theme.pen(colours.line, 1.2, DASHED))).set([0, 1], [0, 1])
        self.bins = {
            Use.FITTED: Bins(self, colours.text),
            Use.HELD_OUT: Bins(self, colours.comparison[0]),
        }
        self.bin_mark = Highlight(self)

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies

    def task(self, frame: Frame, solution: Solution) -> Task[Calibrated]:
        predictor = predictor_of(frame, numbers=True)
        return (frame.timeline, frame.step), lambda: _calibrated(solution, predictor)

    def plot(self, frame: Frame, result: Calibrated) -> Scatter:
        names = {Use.FITTED: "training", Use.HELD_OUT: "held out"}
        keys = [LegendEntry(names[use], self.bins[use].colour, symbol="d") for use in result.parts]
        self.set_keys(keys if len(keys) > 1 else [])
        self.set_axes(RANGES, "predicted probability", "observed")
        for use, bins in self.bins.items():  # two sets of bars would hide each other
            bins.set(result.parts.get(use), with_bars=use == max(result.parts))
        self.bin_mark.hide()
        return result.scatter

    def read_out(self, frame: Frame, result: Calibrated) -> str:
        gaps = (f"{number(round(100 * each.gap, 1))}%" for each in result.parts.values())
        return "Mean gap " + "; held out ".join(gaps)

    def point_text(self, result: Calibrated, entry: int) -> str:
        return f"predicted {probability_text(float(result.scores[entry]))}"

    def row_under(self, at: Pointer | None) -> int | None:
        return None if self._bin_under(at) else super().row_under(at)

    def hover(self, at: Pointer | None) -> None:
        super().hover(at)
        self.bin_mark.hide()
        if self.result and (found := self._bin_under(at)):
            bins, index = self.result.parts[found[0]], found[1]
            x, y, points = bins.predicted[index], bins.observed[index], int(bins.points[index])
            text = f"{count(points, 'point')}\npredicted {percent(x)}\nobserved {percent(y)}"
            self.bin_mark.show(x, y, text)

    def rows_clicked(self, at: Pointer) -> Indices:
        """A click on a bin selects its points."""
        if not (self.result and (found := self._bin_under(at))):
            return super().rows_clicked(at)
        rows = self.scatter.rows[self.scatter.use == found[0]]
        return np.asarray(rows[self.result.parts[found[0]].bins == found[1]])

    def _bin_under(self, at: Pointer | None) -> tuple[Use, int] | None:
        for use, bins in reversed(self.result.parts.items()) if self.result else ():
            if (index := self.nearest(at, bins.predicted, bins.observed, 7)) is not None:
                return use, index
        return None
