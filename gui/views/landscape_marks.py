"""What the landscape shows of the present step: the way down, and Newton's jump."""

import numpy as np

from engine import Predictor
from engine.geometry.contours import NO_PATH, Path
from engine.geometry.local_view import RING_SHARES, corner_slopes, downhill, jump
from engine.geometry.loss_slice import LossSlice
from engine.geometry.run_path import drawn_in
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DASHED, DOTTED, Line
from gui.views.plotting.view import View

LONGEST, BARB, MARKER = 70, 9, 8  # pixels; the arrow starts at the edge of the step's marker


class Arrow:
    """−∇L. Its length goes with the root of the gradient's, which spans many powers of ten."""

    def __init__(self, view: View) -> None:
        self.view, theme = view, view.theme
        self.line = view.add(Line(theme.pen(theme.palette.text, 2), pairs=True), 12.8)
        self._scale: tuple[object, float] = None, 1.0

    def draw(self, loss_slice: LossSlice, predictor: Predictor | None, at: Path) -> None:
        view = self.view
        if predictor is None:
            self.line.set()
            return
        pixel = np.array(view.pixel) / max(view.pixel)
        with np.errstate(all="ignore"):
            if self._scale[0] != (key := (loss_slice, view.ranges, view.pixel)):
                self._scale = key, np.hypot(*corner_slopes(loss_slice, view.ranges) * pixel)
            slopes = downhill(loss_slice, predictor)
            length = LONGEST * np.sqrt(np.minimum(np.hypot(*slopes * pixel) / self._scale[1], 1))
            angle = np.arctan2(*(slopes / pixel)[::-1])
        if not length >= 1:
            self.line.set()
            return
        tip, barb = MARKER + length, min(BARB, length)
        # Along the arrow and across it: the shaft, and then each barb.
        shape = [[MARKER, tip, tip, tip - barb, tip, tip - barb], [0, 0, 0, barb / 2, 0, -barb / 2]]
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        x, y = turn @ np.array(shape) * view.theme.scale
        self.line.set(at[0] + x * view.pixel[0], at[1] + y * view.pixel[1])


class NewtonMarks:
    def __init__(self, view: View) -> None:
        self.view, theme = view, view.theme
        colour, warning = theme.palette.text, theme.palette.warning
        self.rings = [view.add(Line(theme.pen(colour, 1.5, DASHED)), 5) for _ in RING_SHARES]
        self.leap = view.add(Line(theme.pen(colour, 2, DOTTED)), 6)
        self.target = view.add(Dots("o", theme.px(15), None, theme.pen(colour, 2)), 7)
        self.rejected = view.add(Dots("x", theme.px(13), warning, None), 14)

    def draw(self, loss_slice: LossSlice | None, step: int) -> None:
        """With no slice, nothing."""
        view = self.view.ranges
        found = loss_slice and jump(loss_slice, step, view[0])
        if loss_slice:
            theme = self.view.theme
            colour = theme.solver_colour(loss_slice.fit.settings.solver)
            for ring in self.rings:
                ring.setPen(theme.pen(colour, 1.5, DASHED))
            self.leap.setPen(theme.pen(colour, 2, DOTTED))
            self.target.setPen(theme.pen(colour, 2))
        outlines = found.outlines if found else []
        for index, ring in enumerate(self.rings):
            ring.set(*(drawn_in(outlines[index], view) if index < len(outlines) else NO_PATH))
        x, y = drawn_in(found.leap, view) if found else NO_PATH
        self.leap.set(x, y)
        self.target.set(x[1:], y[1:])
        self.rejected.set(*(drawn_in(found.rejected, view) if found else NO_PATH))
