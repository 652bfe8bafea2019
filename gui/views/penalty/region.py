"""A penalty on the landscape: its circle or diamond, and the loss's contour that touches it."""

import numpy as np

from engine.geometry.contours import NO_PATH, Path
from engine.geometry.loss_slice import MOST_ROWS, LossSlice
from engine.geometry.penalty_region import penalty_outline
from engine.geometry.run_path import drawn_in
from engine.models.loss_scale import scale_of
from engine.models.penalties import penalties_of
from engine.statistics.loss_value import loss_name
from gui.board.board import Board
from gui.board.keys import Shown
from gui.session.session import Session
from gui.text.narration import capitalised
from gui.views.landscape_axes import landscape_axes
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import Line
from gui.views.plotting.view import View
from gui.widgets.controls import CheckBox, Control, Spec, shown
from gui.widgets.theme import translucent

SUMMED = "loss-with-penalty"  # a key of `Display.shown`
ROOMY = 400  # a lower view keeps its legend to one line


def is_wanted(board: Board) -> bool:
    return not board.shows(SUMMED)


def switch(session: Session) -> Control:
    def applies(board: Board) -> bool:
        axes, weights = landscape_axes(board), board.parameter_count - board.settings.intercept
        return bool(penalties_of(board.settings)) and len(axes) == 2 and max(axes) < weights

    hint = "Draw the contours of loss + penalty, in place of the penalty's circle or diamond."
    return CheckBox(
        session, Spec(Shown.LANDSCAPE, "Add in the penalty", hint, applies), shown(SUMMED)
    )


def heading(loss_slice: LossSlice) -> str:
    settings = loss_slice.fit.settings
    return capitalised(loss_name(settings, scale_of(settings))) + " alone"


def notes(loss_slice: LossSlice, to_scale: bool) -> str:
    said = ["both weights are 0"] * (not loss_slice.centre[list(loss_slice.axes)].any())
    said += ["others held at the optimum"] * loss_slice.is_slice
    said += ["unequal axes"] * (not to_scale)
    said += ["sampled rows"] * (loss_slice.is_sampled and loss_slice.setup.design.rows > MOST_ROWS)
    return "; ".join(said)


class RegionMarks:
    def __init__(self, view: View) -> None:
        self.view, theme = view, view.theme
        colours = theme.palette
        self.colour = colours.classes[1]
        self.zeros = view.add(Line(theme.pen(colours.line), pairs=True), -40)
        self.outline = view.add(Line(theme.pen(self.colour, 2.5)), 2)
        self.outline.fill = translucent(self.colour, 0.2)
        self.contour = view.add(Line(theme.pen(colours.accent, 2.5)), 1)
        self.lowest = view.add(Dots("+", theme.px(13), colours.accent, None), 3)

    def draw(self, loss_slice: LossSlice) -> None:
        if not loss_slice.is_split:
            for item in (self.zeros, self.outline, self.lowest):
                item.set()
            return
        view = across, up = self.view.ranges
        self.zeros.set(*drawn_in((np.array([*across, 0, 0]), np.array([0, 0, *up])), view))
        self.outline.set(*drawn_in(penalty_outline(loss_slice), view))
        lowest = loss_slice.lowest
        self.lowest.set(*(NO_PATH if lowest is None else drawn_in((lowest[:1], lowest[1:]), view)))

    def touch(self, contour: Path) -> None:
        """`contour` is in shares of the view."""
        spans = zip(contour, self.view.ranges, strict=True)
        self.contour.set(*(low + shares * (high - low) for shares, (low, high) in spans))

    def keys(self, loss_slice: LossSlice) -> list[LegendEntry]:
        colours = self.view.theme.palette
        listed = [
            LegendEntry("equal penalty", self.colour),
            LegendEntry("equal loss", colours.accent),
            LegendEntry("optimum", colours.text, symbol="star"),
        ]
        if loss_slice.lowest is not None:
            listed.append(LegendEntry("least loss", colours.accent, symbol="+"))
        return listed if self.view.height() >= self.view.theme.px(ROOMY) else listed[:2]
