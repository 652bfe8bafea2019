"""The place at which the Predict tab reads the fit."""

import numpy as np

from engine.errors import InputError
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.predict import PREDICT, predict_values
from gui.text.prediction import Prediction
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import View

GAP = 10


class PredictionMark(Overlay):
    """A place that is off the plot is marked at the nearest edge, and is hollow."""

    key, z = "prediction-mark", 75

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.guide = self.add(Line(theme.pen(colours.text, 2, DOTTED)))
        self.dot = self.add(Dots("d", theme.px(20), colours.text, theme.pen(colours.paper, 1.5)))
        self.edge_dot = self.add(Dots("d", theme.px(20), None, theme.pen(colours.text, 2)))
        self.label = self.add(Label(theme, 1.0, boxed=True))
        self._values: dict[str, float] = {}

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.display.tab == PREDICT or board.shows(cls.key)

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, real, drawn = frame.board, frame.step_predictor, frame.predictor
        if self.memo.changed("values", frame.points, board.display.predict_at):
            self._values = predict_values(board)
        try:
            prediction = Prediction(board, real, self._values) if real else None
        except InputError:
            prediction = None
        if prediction is None or drawn is None:
            for item in (self.guide, self.dot, self.edge_dot, self.label):
                item.set()
            return []
        x = self._along(board, board.roles.across)
        if board.is_plane:
            y = self._along(board, board.roles.vertical)
        else:
            y = float(frame.points.section.heights(drawn.predict([prediction.row]))[0])
        name = "p" if board.classifies else "ŷ"
        self._mark(x, y, f"{name} = {prediction.result}")
        return []

    def _along(self, board: Board, name: str) -> float:
        value = self._values[name]
        is_level = name in board.coding.levels
        return value if is_level else float(board.scale(name).apply(np.array(value)))

    def _mark(self, x: float, y: float, text: str) -> None:
        across, up = self.view.ranges
        near = float(np.clip(x, *across)), float(np.clip(np.nan_to_num(y), *up))
        is_inside = near == (x, y)
        self.guide.set(*([x, x, across[0]], [up[0], y, y]) if is_inside else ())
        self.dot.set(*near if is_inside else ())
        self.edge_dot.set(*() if is_inside else near)
        self.label.beside(text + " (off the plot)" * (not is_inside), *near, self.theme.px(GAP))
