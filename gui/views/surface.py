"""Two features in 3D: the regression plane with its residuals, or the sigmoid surface."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt

from engine.geometry.contours import NO_PATH
from engine.geometry.curves import segments
from engine.geometry.projection import Camera, distances_across, turned
from engine.geometry.spans import is_drawable
from engine.geometry.surface import BAND_COUNT, Box, Surface
from engine.models.predictor import threshold_score
from engine.numerals import number
from engine.types import Floats, Mask, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.points import Marks, marks_of
from gui.board.thinning import evenly
from gui.session.interaction import Interaction
from gui.session.session import Session
from gui.text.readouts import axis_title, point_lines, target_text
from gui.views.overlays.points import height_span
from gui.views.plotting.axes_3d import Axes3D
from gui.views.plotting.axis import ticker_for
from gui.views.plotting.dots import Dots, class_dots, marker_size
from gui.views.plotting.fills import Fills
from gui.views.plotting.highlight import Highlight
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.view import Gesture, Pointer, View
from gui.views.surface_controls import is_edge_on, sighted, turn_controls
from gui.widgets.controls import Control
from gui.widgets.feature import Group
from gui.widgets.theme import Theme, mix, translucent

MAX_POINTS, FEW_POINTS = 300, 80
DEGREES_PER_PIXEL = 0.45
KEY_DEGREES = 5
UNIT = ((0.0, 1.0), (0.0, 1.0))
MARGINS = np.array([[46, 12], [30, 18]])  # for labels: left and right, below and above
MOST_STRETCH = 1.7  # of the picture, to fill a wide view


class SurfaceView(View):
    key, title, group, share = Shown.SURFACE, "The fit in 3D", Group.VIEWS, 3
    hint = "The prediction as a height over the two features: drag to turn it."
    has_axes = False

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.axes = Axes3D(theme)
        self.scene().addItem(self.axes)
        self.sheet = self.add(Fills(theme.pen(translucent(colours.text, 0.35))), 20)
        self.shadow = self.add(Line(theme.pen(colours.muted, 1.5, DOTTED)), 5)
        self.boundary = self.add(Line(theme.pen(colours.text)), 25)
        # What the sheet hides is drawn first, and so is seen through it.
        self.residuals = [self.add(Line(theme.pen(colours.muted), pairs=True), z) for z in (28, 8)]
        self.dots = [
            [
                self.add(class_dots(theme, 0, 1), z),
                self.add(class_dots(theme, 1, 1), z),
                self.add(Dots("o", 1, colours.point, theme.pen(colours.paper)), z),
            ]
            for z in (30, 10)
        ]
        self.mark = Highlight(self)
        leans = np.linspace(-1, 1, BAND_COUNT).tolist()
        self._tints = [
            translucent(mix(colours.paper, colours.classes[lean > 0], 0.1 + 0.6 * abs(lean)), 0.6)
            for lean in leans
        ]
        self.camera, self.space = Camera(0, 0), Box((*UNIT, UNIT[0]))
        self._zoom, self._middle = np.ones((2, 1)), np.zeros((2, 1))
        self._marks: Marks | None = None
        self._sheet: Surface | None = None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.is_plane

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        return turn_controls(session)

    def draw(self, frame: Frame) -> None:
        board, points, predictor = frame.board, frame.points, frame.predictor
        if self.memo.changed("points", points, board.view, board.classifies):
            self._gather(frame)
        self._draw_axes(frame)
        if self.memo.changed("sheet", predictor, points.section, self.space):
            self._sheet = Surface(predictor, points.section, self.space) if predictor else None
        solver, theme = board.settings.solver, self.theme
        bold = not board.classifies and len(points.fitted) <= FEW_POINTS
        if self.memo.changed("pens", solver, bold):
            self.boundary.setPen(theme.pen(theme.solver_colour(solver), 3))
            for line in self.residuals:
                line.setPen(
                    theme.pen(theme.palette.muted if bold else theme.palette.line, 2 * bold)
                )
                line.antialias = False
        if self.memo.changed("all", self._sheet, self.camera, points, self.space, board.threshold):
            self._draw_sheet(frame)
            self._draw_points(frame)
        self._caption(frame)

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        rows = np.array([] if interaction.hover is None else [interaction.hover], dtype=np.intp)
        mark = marks_of(frame.board, rows)
        if not self._inside(mark).any():
            self.mark.hide()
            return
        (x,), (y,) = self.place(*self._shares(mark))
        # The data plot gives the point's place and loss; here its height is what matters.
        self.mark.show(x, y, "\n".join(point_lines(frame, int(rows[0]))[1:3]))

    def hover(self, at: Pointer | None) -> None:
        self.session.flush()
        if (marks := self._marks) is not None:
            index = self.nearest(at, *self.place(*self._shares(marks)))
            self.session.interact(hover=None if index is None else int(marks.rows[index]))

    def press(self, at: Pointer) -> Gesture:
        angles, (wide, tall) = self.session.board.display.camera, self.pixel

        def move(to: Pointer) -> None:
            pixels = (at.x - to.x) / wide, (at.y - to.y) / tall
            self._turn(angles, pixels[0] * DEGREES_PER_PIXEL, pixels[1] * DEGREES_PER_PIXEL)

        return Gesture(move)

    def nudge(self, dx: int, dy: int) -> None:
        self._turn(self.session.board.display.camera, -dx * KEY_DEGREES, -dy * KEY_DEGREES)

    def place(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> tuple[Floats, Floats]:
        """From shares of the box to shares of the plot."""
        across, up = self._middle + self._zoom * self.camera.project(x, y, z)[:2]
        return across, up

    def _turn(self, angles: tuple[float, float], across: float, up: float) -> None:
        self.session.apply(self.session.board.with_display(camera=turned(angles, (across, up))))

    def _draw_axes(self, frame: Frame) -> None:
        board = frame.board
        roles = board.roles
        names = roles.across, roles.vertical, roles.target
        titles = [axis_title(board, name) for name in names]
        titles[2] = titles[2] if board.classifies else target_text(board)
        kinds = [board.table[name].kind for name in names], board.coding
        edge = _distance_axis(frame)
        if not self.memo.changed("axes", board.display.camera, self.space, titles, kinds, edge):
            return
        self._aim(Camera(*board.display.camera))
        if edge:
            self.axes.set_edge_on(self.camera, self._in_scene, edge[0], (edge[1], titles[2]))
        else:
            tickers = [ticker_for(board, name) for name in names]
            self.axes.set(self.camera, self.space, self._in_scene, titles, tickers)

    def _gather(self, frame: Frame) -> None:
        board, marks = frame.board, frame.points.drawn
        marks = marks[marks.is_fitted]
        heights = UNIT[0] if board.classifies else height_span(board, marks.target, 0.08)
        self.space = Box((*board.view, heights))
        marks = marks[self._inside(marks)]
        self._marks = marks[evenly(len(marks), MAX_POINTS)]

    def _shares(self, marks: Marks) -> Floats:
        columns = marks.x, marks.y, marks.target
        return np.array([self.space.shares(axis, values) for axis, values in enumerate(columns)])

    def _inside(self, marks: Marks) -> Mask:
        shares = self._shares(marks)
        return np.asarray(((shares >= 0) & (shares <= 1)).all(axis=0))

    def _aim(self, camera: Camera) -> None:
        self.camera, plot = camera, self.box.geometry()
        size, margins = np.array([plot.width(), plot.height()]), MARGINS * self.theme.scale
        room = np.maximum(size - margins.sum(axis=1), 1.0)
        zoom = room / camera.extent
        self._zoom = (np.minimum(zoom, MOST_STRETCH * zoom.min()) / size)[:, None]
        self._middle = ((margins[:, 0] + room / 2) / size)[:, None]
        self.axes.place(QRectF(plot).adjusted(-self.theme.px(6), -self.theme.px(4), 8, 4))

    def _in_scene(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Floats:
        (across, up), plot = self.place(x, y, z), self.box.geometry()
        return np.array([plot.left() + across * plot.width(), plot.bottom() - up * plot.height()])

    def _draw_sheet(self, frame: Frame) -> None:
        board, sheet, (x, y) = frame.board, self._sheet, NO_PATH
        if sheet is None:
            self.sheet.set(UNIT, [])
        else:
            areas = [
                (self.place(*band), tint)
                for side in sheet.sides(self.camera.sight)
                for band, tint in zip(side, self._tints, strict=True)
                if len(band[0])
            ]
            self.sheet.set(UNIT, areas, self.place(*sheet.wires))
            if sheet.is_sigmoid and not sheet.predictor.is_zero:
                x, y = sheet.boundary(threshold_score(board.threshold))
        # Edge on, the boundary is a dot and the sheet a hairline, so the sigmoid takes the pen.
        along = sheet and is_edge_on(frame) and sheet.diagonal(self.camera.left_corner)
        self.boundary.set(*self.place(*(along or (x, y, board.threshold))))
        self.shadow.set(*self.place(x, y, 0.0))

    def _draw_points(self, frame: Frame) -> None:
        board, marks, sheet = frame.board, self._marks, self._sheet
        assert marks is not None
        marks = marks[self.camera.project(*self._shares(marks))[2].argsort()]  # the far ones first
        x, y, z = self._shares(marks)
        across, up = self.place(x, y, z)
        hidden = sheet.hides(x, y, z, self.camera.sight) if sheet else np.zeros(len(x), dtype=bool)
        kinds = marks.target if board.has_classes and not board.roles.trials else np.full(len(x), 2)
        # With more features the sheet is only a section, so a residual ends at its own prediction.
        fitted = self.space.shares(2, frame.predictor.predict(marks.X)) if frame.predictor else None
        feet = None if fitted is None else self.place(x, y, np.clip(fitted, 0, 1))
        size = marker_size(self.theme, len(x) * (1 if self.height() > self.theme.px(450) else 4))
        for behind, which in enumerate((~hidden, hidden)):
            for kind, dots in enumerate(self.dots[behind]):
                some = which & (kinds == kind)
                dots.set(across[some], up[some], size + 2 * (kind == 1) - behind)
            ends = feet and segments(across[which], up[which], across[which], feet[1][which])
            self.residuals[behind].set(*(ends or NO_PATH))

    def _caption(self, frame: Frame) -> None:
        board = frame.board
        marks, notes = "Upright lines: residuals", []
        if is_edge_on(frame):
            marks, notes = "Edge on", ["along the boundary it is one sigmoid"]
        elif board.classifies:
            marks = f"Bold line: boundary, p = {number(board.threshold)}"
        self.heading.set(marks)
        if board.roles.off_axis:
            notes.append("other features held")
        elif self._marks is not None and 0 < len(self._marks) < len(board.table):
            notes.append(f"{len(self._marks)} of the points")
        elif self.is_live:
            notes.append("drag to turn")
        self.subheading.set("; ".join(notes))


def _distance_axis(frame: Frame) -> tuple[Span | None, str] | None:
    """Edge on, the range and title of the one axis that stands in for the two features."""
    if not is_edge_on(frame) or (predictor := sighted(frame)) is None:
        return None
    level, title = threshold_score(frame.board.threshold), "distance from the boundary"
    if not np.isfinite(level):  # a threshold of 0 or 1 has no boundary
        level, title = 0.0, "distance from p = 0.5"
    span = distances_across(predictor, frame.points.section, frame.board.view, level)
    return span if is_drawable(span) else None, title
