"""The fit, its rival in a race, and the trail of earlier fits."""

import numpy as np

from engine import Predictor
from engine.geometry.contours import NO_PATH, Path, joined
from engine.geometry.curves import VALUE_LINES, fitted_curve, level_lines, value_lines
from engine.models.predictor import threshold_score
from engine.numerals import number
from engine.types import Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.timeline import at
from gui.text.narration import run_names
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.points import height_span
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.group_lines import GroupLines
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.view import View
from gui.widgets.feature import Group
from gui.widgets.theme import translucent

TRAIL_LENGTH = 6
SAME = 1e-5  # a share of the loss


def boundary(frame: Frame, predictor: Predictor | None, view: tuple[Span, Span]) -> Path:
    """Where the predicted class changes. At θ = 0 that is nowhere."""
    if predictor is None or predictor.is_zero:
        return NO_PATH
    level = threshold_score(frame.board.threshold)
    return joined(level_lines(predictor, each, view, [level]) for each in frame.points.sections)


def outline(frame: Frame, predictor: Predictor | None, view: tuple[Span, Span]) -> Path:
    """A fit as lines on the data plot: a curve, a boundary, or a plane's contours."""
    board, points = frame.board, frame.points
    if predictor is None:
        return NO_PATH
    if not board.is_plane:
        return joined(fitted_curve(predictor, each, view) for each in points.sections)
    if board.classifies:
        return boundary(frame, predictor, view)
    return value_lines(predictor, points.section, view, height_span(board, points.fitted.target))


class FitLine(Overlay):
    key, z = "fit", 50

    def __init__(self, view: View) -> None:
        super().__init__(view)
        pen = self.theme.pen(self.theme.palette.muted, 1.5, DASHED)
        self.divide, self.rival = self.add(GroupLines(self.theme, pen)), self.add(Line(pen))
        self.line = self.add(GroupLines(self.theme, pen))

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, theme, ranges = frame.board, self.theme, self.view.ranges
        solver, rival = board.settings.solver, frame.timeline.rival
        colour, contoured = theme.solver_colour(solver), board.is_plane and not board.classifies
        rival_colour = theme.rival_colour(rival.settings.solver, solver) if rival else colour
        if self.memo.changed("pens", colour, rival_colour, contoured):
            self.line.setPen(theme.pen(colour, 1.5 if contoured else 3.5))
            self.rival.setPen(theme.pen(rival_colour, 1.5 if contoured else 3, DASHED))
        under_sigmoid = board.classifies and not board.is_plane
        drawn = frame.predictor, frame.rival_predictor
        if self.memo.changed("lines", drawn, ranges, frame.points, board.threshold):
            self._draw_lines(frame, under_sigmoid)
        if frame.predictor is None:
            return []
        at_threshold = f"boundary, p = {number(board.threshold)}"
        what = "contours of the fit" if contoured else at_threshold if board.is_plane else "fit"
        if contoured:
            low, high = height_span(board, frame.points.fitted.target)
            what += f", {number((high - low) / (VALUE_LINES - 1))} apart"
        if frame.points.lines:
            what, colour = "fit for each group", theme.palette.text
        keys = [LegendEntry(what + self._whereabouts(frame), colour)]
        if rival:
            own_name, rival_name = run_names(board)
            keys = [LegendEntry(own_name, colour), LegendEntry(rival_name, rival_colour, DASHED)]
        return (
            [*keys, LegendEntry(at_threshold, theme.palette.muted, DASHED)]
            if under_sigmoid and not frame.points.section.on_levels
            else keys
        )

    def _draw_lines(self, frame: Frame, under_sigmoid: bool) -> None:
        predictor, ranges, sections = frame.predictor, self.view.ranges, frame.points.by_group
        lines: dict[int | None, Path] = {}
        divides: dict[int | None, Path] = {}
        if frame.board.is_plane:
            lines[None] = outline(frame, predictor, ranges)
        elif predictor is not None:
            lines = {at: fitted_curve(predictor, each, ranges) for at, each in sections.items()}
        if under_sigmoid and predictor is not None and not predictor.is_zero:
            level = [threshold_score(frame.board.threshold)]
            divides = {at: level_lines(predictor, s, ranges, level) for at, s in sections.items()}
        self.line.set_each(lines)
        self.divide.set_each(divides)
        self.rival.set(*outline(frame, frame.rival_predictor, ranges))

    def _whereabouts(self, frame: Frame) -> str:
        """Descent on data far from zero spends its first steps out of sight."""
        y = np.concatenate([line.yData for line in (self.line, *self.line.by_group.values())])
        y, (bottom, top) = y[~np.isnan(y)], self.view.ranges[1]
        if frame.board.is_plane or not len(y):
            lost = not len(y) and frame.predictor is not None and not frame.predictor.is_zero
            return " (outside the plot)" * lost
        return (
            " (below the plot ↓)"
            if y.max() < bottom
            else " (above the plot ↑)" * bool(y.min() > top)
        )


class Trail(Overlay):
    key, title, group, z = "trail", "Trail of earlier fits", Group.OVERLAYS, 0
    hint = "The last few steps, fading with age."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.lines = [self.add(Line(self.theme.pen("black"))) for _ in range(TRAIL_LENGTH)]

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.has_steps and (board.classifies or not board.is_plane)

    def draw(self, frame: Frame) -> list[LegendEntry]:
        fit, theme, ranges = frame.fit, self.theme, self.view.ranges
        colour = theme.solver_colour(frame.board.settings.solver)
        if self.memo.changed("pens", colour):
            for index, line in enumerate(self.lines):
                line.setPen(theme.pen(translucent(colour, 0.12 + 0.07 * index), 1.5))
        steps = [step for step in frame.timeline.pace.beats if step < frame.position]
        steps = steps[-max(1, TRAIL_LENGTH // len(frame.points.sections)) :] if fit else []
        if fit and frame.fit_step is not None:  # those that lie under the fit need no drawing
            losses, now = fit.steps.losses, frame.fit_step
            steps = [
                s for s in steps if abs(losses[min(s, now)] - losses[now]) > SAME * losses[now]
            ]
        if self.memo.changed("lines", fit, steps, ranges, frame.points, frame.board.threshold):
            earlier = [at(fit, step) for step in steps if fit]
            padded = [None] * (TRAIL_LENGTH - len(earlier)) + [*earlier]
            for line, predictor in zip(self.lines, padded, strict=True):
                line.set(*outline(frame, predictor, ranges))
        return []
