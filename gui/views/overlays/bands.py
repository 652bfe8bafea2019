"""How sure the fit is: 95% bands for the mean, and for one new point."""

from typing import ClassVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from engine import Fit
from engine.geometry.confidence_bands import band_edges, band_outline
from engine.geometry.contours import Path, joined
from engine.statistics.inference import Uncertainty, uncertainty, withheld
from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.cost import is_quick_to_test
from gui.session.deferred import Deferred
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.group_lines import GroupLines
from gui.views.plotting.items import DASHED, DOTTED
from gui.views.plotting.view import View
from gui.widgets.feature import Group
from gui.widgets.theme import translucent


class Band(Overlay):
    group, z = Group.OVERLAYS, 5
    style: ClassVar[Qt.PenStyle]
    strength: ClassVar[float]
    for_new_point: ClassVar[bool]

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.fill = self.add(QGraphicsPathItem())
        self.fill.setPen(QPen(Qt.PenStyle.NoPen))
        self.edges = self.add(GroupLines(self.theme, self.theme.pen(self.theme.palette.line)))
        self.work: Deferred[Uncertainty] = self.deferred()

    def draw(self, frame: Frame) -> list[LegendEntry]:
        fit, board, name = frame.fit, frame.board, self.title.lower()
        reason = fit and withheld(fit, frame.fit_step == len(fit.steps) - 1)
        if fit is None or reason:
            self.work.clear()
        else:
            self.work.request(fit, lambda _: _measured(fit), is_quick_to_test(frame))
        # A band that belongs to an earlier fit would not lie along the one that is drawn.
        spread = None if self.work.busy else self.work.result
        colour, section = self.theme.solver_colour(board.settings.solver), frame.points.section
        colour = self.theme.palette.muted if frame.points.lines else colour
        if self.memo.changed("colour", colour):
            self.edges.setPen(self.theme.pen(colour, 1.5, self.style))
            self.fill.setBrush(translucent(colour, self.strength))
        if self.memo.changed(
            "band", spread, frame.points.sections, self.view.ranges, board.threshold
        ):
            edges: dict[int | None, Path] = {}
            area, ranges = QPainterPath(), self.view.ranges
            area.setFillRule(Qt.FillRule.WindingFill)
            if spread and board.is_plane:
                edges[None] = band_edges(spread, section, ranges, board.threshold)
            elif spread:
                for group, each in frame.points.by_group.items():
                    pieces = band_outline(spread, each, ranges, self.for_new_point)
                    edges[group] = joined(pieces)
                    for piece in pieces:
                        area.addPath(pg.arrayToQPath(*(v[~np.isnan(v)] for v in piece)))
            self.edges.set_each(edges)
            self.fill.setPath(area)
        if fit is None:
            return []
        if not reason:
            return [LegendEntry(f"95% {name}", colour, self.style)]
        both = ConfidenceBand.is_on(board) and PredictionBand.is_on(board)
        if both and self.for_new_point:
            return []  # the other band gives the same reason
        # Every playback passes through this state, so it must not crowd the plot.
        brief = f": {'they come' if both else 'it comes'} with the optimum"
        return [
            LegendEntry(
                f"no {'bands' if both else name}"
                + (f". {reason}" if withheld(fit, True) else brief)
            )
        ]


def _measured(fit: Fit) -> Uncertainty:
    spread = uncertainty(fit)
    spread.critical  # noqa: B018 - loads SciPy here, where the window does not wait for it
    return spread


class ConfidenceBand(Band):
    key, title = "confidence-band", "Confidence band"
    hint = "At each place, where the true curve or boundary lies, with 95% confidence."
    style, strength, for_new_point = DASHED, 0.18, False

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies or not board.is_plane


class PredictionBand(Band):
    key, title = "prediction-band", "Prediction band"
    hint = "Where one new point will fall 95% of the time: the fit's uncertainty, plus the noise."
    style, strength, for_new_point = DOTTED, 0.07, True

    @classmethod
    def applies(cls, board: Board) -> bool:
        return not (board.classifies or board.is_plane)
