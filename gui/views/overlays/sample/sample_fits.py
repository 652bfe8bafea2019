"""The fits that other samples give, and the points of one of those samples."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.geometry.many_curves import NO_PATHS, ManyPaths, fitted_curves, level_curves
from engine.models.predictor import threshold_score
from engine.numerals import number
from engine.statistics.refits import Refits
from gui.board.frame import Frame
from gui.board.samples import Samples, points_of_sample
from gui.board.series import SAMPLES
from gui.session.interaction import Interaction, Tool
from gui.session.sampling import Sampling
from gui.session.session import Session
from gui.text import samples as words
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.points import height_span
from gui.views.overlays.sample.faint_lines import FaintLines
from gui.views.overlays.sample.markers import SampleMarkers
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import marker_size
from gui.views.plotting.items import Line, cached
from gui.views.plotting.label import Label
from gui.views.plotting.view import View
from gui.views.sample.controls import sample_controls
from gui.widgets.controls import Control
from gui.widgets.feature import Group

MOST_LINES, MOST_LINES_IN_A_DRAG = 1000, 200
REACH = 4  # pixels from the pointer


class _Relay(QObject):
    """Passes signals on for as long as its parent lives: the sampling outlives a view."""

    heard = Signal()


class SampleFits(Overlay):
    key, title, group, z = "sample-fits", "Fits of other samples", Group.OVERLAYS, 8
    hint = "Another sample gives another fit. Each leaves a faint line; point at one to see it."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.sampling = Sampling.of(self.session)
        self.lines: dict[int | None, FaintLines] = {}  # by group
        self.paths: dict[int | None, ManyPaths] = {}
        self.samples: Samples | None = None
        self.reached = 0
        self.marked = self.add(Line(theme.pen(colours.rival, 2), jagged=True))
        self.points = self.add(SampleMarkers(theme))
        self.label = view.add(Label(theme, boxed=True), 110)
        self._pointer: object = None
        self.sampling.arrived.connect(view.refresh)
        self._relay = _Relay(view)
        self._relay.heard.connect(self._mark)
        self.sampling.arrived.connect(self._relay.heard)
        self.sampling.pointed.connect(self._relay.heard)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        return sample_controls(session, cls.key)

    def switch(self, on: bool) -> None:
        super().switch(on)
        if not on:
            self.samples = None
            self.label.set()
            self.memo.forget()

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, ranges = frame.board, self.view.ranges
        samples = self.samples = self.sampling.follow(frame)
        total = min(len(samples or ()), board.display.sample.count)
        self.reached = min(frame.reached(SAMPLES), total)
        most = MOST_LINES if self.session.gesture is None else MOST_LINES_IN_A_DRAG
        most = max(1, most // len(frame.points.sections))
        place = ranges, frame.points.by_group, self._level(frame)
        if self.memo.changed("paths", samples, min(total, most), place):
            self.paths = (
                self._paths(frame, samples.fits.only(slice(min(total, most)))) if samples else {}
            )
        colour = self.theme.solver_colour(board.settings.solver)
        if self.memo.changed("lines", self.paths, min(self.reached, most), colour):
            self._draw_lines(colour)
        if samples is None or not self.reached:
            return [LegendEntry(self.sampling.problem)] if self.sampling.problem else []
        text = "fits of " + words.counted(samples.source, samples.fits.only(slice(self.reached)))
        if board.is_plane and not board.classifies:
            text += f", at height {number(self._level(frame))}"
        if self.reached > MOST_LINES // len(frame.points.sections):
            text += f"; the first {MOST_LINES // len(frame.points.sections):,} are drawn"
        colour = self.theme.palette.text if frame.points.lines else colour
        return [
            LegendEntry(text, self.theme.faded(colour, 0.4)),
            LegendEntry("one sample", self.theme.palette.rival),
        ]

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        is_free = interaction.hover is None and self.session.gesture is None
        is_free &= interaction.tool not in (Tool.SPRAY, Tool.ERASE)
        pointer = interaction.pointer if is_free else None
        if pointer != self._pointer:  # else another view may be the one that is pointed at
            self._pointer = pointer
            self.sampling.point_at(self._fit_under(*pointer) if pointer else None)
        self._mark()

    def _level(self, frame: Frame) -> float:
        """The score at which a fit is drawn on a plane: its boundary, or its middle contour."""
        if frame.board.classifies or not frame.board.is_plane:
            return threshold_score(frame.board.threshold)
        low, high = height_span(frame.board, frame.points.fitted.target)
        return low / 2 + high / 2

    def _paths(self, frame: Frame, fits: Refits) -> dict[int | None, ManyPaths]:
        ranges, sections = self.view.ranges, frame.points.by_group
        if frame.board.is_plane:
            return {None: level_curves(fits, frame.points.section, ranges, self._level(frame))}
        return {group: fitted_curves(fits, each, ranges) for group, each in sections.items()}

    def _draw_lines(self, colour: str) -> None:
        for group in self.paths.keys() - self.lines.keys():
            self.lines[group] = self.add(FaintLines(self.theme))
            self.lines[group].setZValue(-1)
        # A cache saves painting them again under the pointer, but only wastes time in a drag.
        is_still = self.session.gesture is None and not self.session.playback.moving
        for group, lines in self.lines.items():
            own = colour if group is None else self.theme.palette.groups[group]
            lines.set(
                self.paths.get(group, NO_PATHS).between(0, self.reached), own, self.view.ranges
            )
            cached(lines, is_still)

    def _fit_under(self, x: float, y: float) -> int | None:
        found = (lines.paths.nearest(x, y, self.view.pixel) for lines in self.lines.values())
        distance, sample = min(found, default=(np.inf, 0))
        return sample if distance <= self.theme.px(REACH) else None

    def _mark(self) -> None:
        """Pick out the sample under the pointer, or else the newest."""
        if not (self.items.isVisible() and self.view.isVisible()):
            return
        frame, samples, hovered = self.session.frame, self.samples, self.sampling.hovered
        hovered = hovered if hovered is not None and hovered < self.reached else None
        sample = self.reached - 1 if hovered is None else hovered
        if samples and not samples.source.solution.suits(frame.board):
            return  # the view has not drawn this frame yet
        if self.memo.changed("marked", samples, sample, self.paths, frame.points):
            self._draw_sample(frame, samples if sample >= 0 else None, sample)
        pointer = self.session.interaction.pointer if self._pointer else None
        if hovered is None or pointer is None:
            self.label.set()
        else:
            self.label.beside(f"sample {hovered + 1:,}", *pointer, self.theme.px(12))

    def _draw_sample(self, frame: Frame, samples: Samples | None, sample: int) -> None:
        paths = {group: each.between(sample, sample + 1) for group, each in self.paths.items()}
        if samples and not any(len(each.x) for each in paths.values()):
            paths = self._paths(frame, samples.fits.only(slice(sample, sample + 1)))
        self.marked.set(
            *np.concatenate([each.path for each in (NO_PATHS, *paths.values())], axis=1)
        )
        is_current = samples and samples.source.board.table is frame.board.table
        points = (
            points_of_sample(frame.board, samples.source, sample)
            if samples and is_current
            else None
        )
        self.points.set(points, marker_size(self.theme, len(frame.points.drawn)))
