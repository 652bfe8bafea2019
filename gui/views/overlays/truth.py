"""The function that the generator added its noise to."""

import numpy as np

from engine.data.generators import SHAPES, true_function
from engine.geometry.curves import within_reach
from gui.board.board import Board
from gui.board.frame import Frame
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.view import View
from gui.widgets.feature import Group


class TrueFunction(Overlay):
    key, title, group, z = "truth", "True function", Group.COMPARE, 52
    hint = (
        "The pattern that generated these points, before noise: what every fit is trying to find."
    )

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.line = self.add(Line(self.theme.pen(self.theme.palette.text, 2.5, DOTTED)))

    @classmethod
    def applies(cls, board: Board) -> bool:
        if board.recipe is None:
            return False
        shape, roles = SHAPES[board.recipe.shape], board.roles
        plotted = roles.features, roles.target
        return (
            len(shape.features) == 1
            and plotted == (shape.features, shape.target)
            and not roles.trials
        )

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, (across, up) = frame.board, self.view.ranges
        truth = board.recipe and true_function(board.recipe)
        if truth and self.memo.changed("line", board.recipe, across, up, frame.points):
            x, roles = np.linspace(*across, 121), board.roles
            with np.errstate(all="ignore"):
                y = board.scale(roles.target).apply(truth(board.scale(roles.across).invert(x)))
            self.line.set(x, np.where(np.isnan(y), np.nan, within_reach(y, up)))
        text = "true probability" if board.has_classes else "true function"
        return [LegendEntry(text, self.theme.palette.text, DOTTED)]
