"""The right angle of least squares: y, the plane of all predictions, and the residuals between."""

import numpy as np

from engine.geometry.column_space import ColumnSpace
from engine.geometry.projection import HEIGHT, Camera
from engine.numerals import number
from engine.types import Floats
from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.session import Session
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.fills import Fills
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import View
from gui.widgets.feature import Group
from gui.widgets.theme import Theme, translucent

CAMERA = Camera(-8, 35)
UNIT = ((0.0, 1.0), (0.0, 1.0))
ORIGIN, ONES, UP = np.zeros(3), np.array([1.0, 0.0, 0.0]), np.array([0.0, 0.0, 1.0])
MARGIN, COLUMN, CORNER = 0.14, 0.4, 0.07  # lengths, as shares of the length of y
FARTHEST = 3.0  # the picture grows to hold a prediction this far away, in the same units
NEARLY_RIGHT = 89.5  # degrees


def _flat(*vectors: Floats) -> Floats:
    """Rows of across and up, with one scale for all three directions."""
    x, y, z = np.array(vectors).T
    return CAMERA.project(x, y, z / HEIGHT)[:2]


class ProjectionView(View):
    key, title, group, share = "projection", "Projection", Group.VIEWS, 3
    hint = (
        "The values of y as one vector, above the plane of every line's predictions. "
        "The best line's residuals are at a right angle to that plane."
    )
    has_axes = False

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.plane = self.add(Fills(theme.pen(colours.line)), 0)
        self.columns = self.add(Line(theme.pen(colours.muted, 1.5), pairs=True), 1)
        self.shortest = self.add(Line(theme.pen(colours.muted, 1.5, DOTTED)), 2)
        self.corner = self.add(Line(theme.pen(colours.text, 1.5)), 3)
        self.target = self.add(Line(theme.pen(colours.text, 2.5)), 4)
        self.fitted = self.add(Line(theme.pen(colours.accent, 2.5)), 5)
        self.residuals = self.add(Line(theme.pen(colours.warning, 3)), 6)
        self.ends = self.add(Dots("o", theme.px(9), colours.text, None), 7)
        self.labels = [self.add(Label(theme), 10) for _ in range(5)]
        self.space: ColumnSpace | None = None
        self._edges = np.zeros((2, 3))

    @classmethod
    def applies(cls, board: Board) -> bool:
        return not board.classifies and board.settings.intercept and board.parameter_count == 2

    def draw(self, frame: Frame) -> None:
        solution, drawn, real = frame.solution, frame.predictor, frame.step_predictor
        if self.memo.changed("space", solution):
            is_line = solution and solution.sample.X.shape[1] == 1
            self.space = ColumnSpace.of(solution.sample) if solution and is_line else None
        space = self.space
        if not (space and drawn and real and len(real.coefficients) == 1):
            self._clear("It needs a line, and two different values of x.")
            return
        with np.errstate(all="ignore"):
            unit = float(np.hypot.reduce(space.y)) or 1.0
            fitted, angle = space.predictions(drawn) / unit, space.angle(real)
        if not np.abs(fitted).max() < 1e6:
            self._clear("The predictions are too far from y to draw.")
            return
        colours = self.theme.palette
        self.heading.set(
            "r = 0: y is in the plane"
            if angle is None
            else f"Angle between r and the plane: {number(round(angle, 1))}°"
        )
        self.set_keys(
            [
                LegendEntry("ŷ, the predictions", colours.accent),
                LegendEntry("r = y − ŷ", colours.warning),
                LegendEntry("shortest r", colours.muted, DOTTED),
            ]
        )
        x = COLUMN * space.x / np.hypot.reduce(space.x)
        self._plot(space.y / unit, fitted, x, is_right=(angle or 0) >= NEARLY_RIGHT)

    def _plot(self, y: Floats, fitted: Floats, x: Floats, is_right: bool) -> None:
        foot, ones = y * (1 - UP), COLUMN * ONES
        held = np.array([ORIGIN, foot, x, ones, np.clip(fitted, -FARTHEST, FARTHEST)])
        edges = np.array([held.min(axis=0) - MARGIN, held.max(axis=0) + MARGIN])
        if self.session.gesture is not None:  # in mid-drag the picture may grow, but not shrink
            edges = np.array([np.minimum(edges, self._edges)[0], np.maximum(edges, self._edges)[1]])
        self._edges = edges
        (left, near, _), (right, far, _) = edges
        corners = [(left, near), (right, near), (right, far), (left, far), (left, near)]
        outline = _flat(*(np.array([*corner, 0.0]) for corner in corners))
        across, up = np.hstack([outline, _flat(y + MARGIN * UP)])
        self.set_axes_to_scale(((across.min(), across.max()), (up.min(), up.max())), "", "", np.inf)
        tint = translucent(self.theme.palette.accent, 0.1)
        self.plane.set(UNIT, [((outline[0], outline[1]), tint)], (outline[0], outline[1]))
        self.columns.set(*_flat(ORIGIN, ones, ORIGIN, x))
        self.shortest.set(*_flat(y, foot))
        self.target.set(*_flat(ORIGIN, y))
        self.fitted.set(*_flat(ORIGIN, fitted))
        self.residuals.set(*_flat(fitted, y))
        self.ends.set(*_flat(y, fitted))
        side = -CORNER * foot / (np.hypot.reduce(foot) or 1.0)
        mark = _flat(foot + side, foot + side + CORNER * UP, foot + CORNER * UP)
        self.corner.set(*(mark if is_right else ()))
        for label, (text, place, anchor) in zip(
            self.labels,
            (
                ("y", y, (0.5, 1.2)),
                ("ŷ", fitted, (-0.3, 0.0)),
                ("r", (y + fitted) / 2, (-0.4, 0.5)),
                ("column of 1s", ones, (0.5, -0.1)),
                ("column x", x, (1.0, 1.0)),
            ),
            strict=True,
        ):
            (left,), (top,) = _flat(place)
            label.set(text, left, top, anchor)

    def _clear(self, reason: str) -> None:
        self.heading.set(reason)
        self.set_keys([])
        self.plane.set(UNIT, [])
        lines = self.columns, self.shortest, self.corner, self.target, self.fitted, self.residuals
        for line in lines:
            line.set()
        for label in self.labels:
            label.set()
        self.ends.set()
