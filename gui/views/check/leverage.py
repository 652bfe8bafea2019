"""Leverage against the studentised residual, with contours of Cook's distance."""

import math
from dataclasses import dataclass

import numpy as np

from engine import Diagnostics, InputError, Status
from engine.geometry.contours import joined
from engine.numerals import count, number
from engine.statistics.diagnostics import cooks_contour
from engine.types import Floats
from gui.board.checked_rows import Use
from gui.board.frame import Frame
from gui.board.solution import Solution
from gui.board.zoom import rounded_up
from gui.session.leaving_out import LEAVE_OUT, PUT_BACK, RowEdit
from gui.session.session import Session
from gui.views.check.point_view import PointView, Task, optimum_prefix
from gui.views.check.scatter import Scatter, span_about_zero
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.label import Label
from gui.widgets.basics import button
from gui.widgets.controls import Control, Spec
from gui.widgets.theme import Theme

USUAL_DISTANCES = (0.5, 1.0)
LEAST_RESIDUAL = 2.5  # the axis reaches this far, so that ordinary residuals look small


@dataclass(frozen=True, eq=False)
class Influence:
    scatter: Scatter
    distances: Floats
    diagnostics: Diagnostics
    notes: list[str]


def _influence(solution: Solution) -> Influence:
    found = solution.diagnostics
    known = np.isfinite(found.cooks_distance)
    if not known.any():
        raise InputError(" ".join(found.notes[:1]), "Add points, or use fewer terms.")
    x, y = found.leverage[known], found.studentised[known]
    widest = min(rounded_up(1.08 * x.max()), 1.04)
    ranges = (-0.02 * widest, widest), span_about_zero(y, LEAST_RESIDUAL)
    scatter = Scatter.of(found.rows[known], x, y, np.full(len(x), Use.FITTED), ranges)
    notes = []
    fixed = found.leverage == 1
    for hidden, why in ((fixed, "Leverage 1"), (~known & ~fixed, "Too far out")):
        if len(rows := found.rows[hidden]):
            which = f"row {rows[0] + 1:,}" if len(rows) == 1 else count(len(rows), "row")
            notes.append(f"{why}, so not drawn: {which}.")
    if np.isinf(found.vif).any():
        notes.append("Redundant terms are not counted.")
    elif solution.fit and solution.fit.status is Status.RANK_DEFICIENT:
        notes.append("Rounding may have spoilt these.")
    if left_out := len(solution.board.left_out):
        notes.append(f"{left_out:,} left out.")
    return Influence(scatter, found.cooks_distance[known], found, notes)


class RowEditButtons(Control):
    """They follow the selection, which is no part of a frame."""

    def __init__(self, session: Session, *edits: RowEdit) -> None:
        super().__init__(session, Spec(""), vertical=False)
        self.buttons = {edit: button(edit.title, edit.hint) for edit in edits}
        for edit, widget in self.buttons.items():
            widget.clicked.connect(lambda _=False, edit=edit: edit.run(session))
            self.rows.addWidget(widget)
        session.interacted.connect(self._follow)

    def sync(self, frame: Frame) -> bool:
        for edit, widget in self.buttons.items():
            widget.setEnabled(edit.is_enabled(self.session))
        return True

    def _follow(self) -> None:
        if self.isVisible():
            self.sync(self.session.frame)


class LeverageView(PointView[Influence]):
    key, title = "leverage", "Leverage"
    hint = (
        "A point moves the fit only if it has both leverage (unusual features) and a large "
        "residual. Cook's distance D measures how far; 0.5 is large."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.zero = self.add(Line(theme.pen(theme.palette.line, 1.2)))
        colours = theme.palette
        self.pens = theme.pen(colours.line, 0, DASHED), theme.pen(colours.warning, 1.5, DASHED)
        self.contours = self.add(Line(self.pens[0]), 1)
        self.names = [self.add(Label(theme, 0.86), 2) for _ in USUAL_DISTANCES]

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        return [RowEditButtons(session, LEAVE_OUT, PUT_BACK)]

    def task(self, frame: Frame, solution: Solution) -> Task[Influence]:
        return solution, lambda: _influence(solution)

    def plot(self, frame: Frame, result: Influence) -> Scatter:
        ranges, rank = result.scatter.ranges, result.diagnostics.rank
        self.set_keys([LegendEntry(note) for note in result.notes])
        self.set_axes(ranges, "leverage", "studentised residual")
        if self.memo.changed("contours", ranges, rank):
            self.zero.set(ranges[0], [0, 0])
            self._draw_contours(rank)
        return result.scatter

    def read_out(self, frame: Frame, result: Influence) -> str:
        worst = int(np.argmax(result.distances))
        distance, row = number(result.distances[worst]), result.scatter.rows[worst] + 1
        return optimum_prefix(frame, f"largest Cook's D: {distance}, row {row:,}")

    def point_text(self, result: Influence, entry: int) -> str:
        leverage, distance = result.scatter.x[entry], result.distances[entry]
        return f"leverage {number(leverage)}\nCook's D {number(distance)}"

    def _draw_contours(self, rank: int) -> None:
        """Where the usual ones are out of sight, a smaller one gives the scale."""
        (_, right), (_, top) = self.ranges
        right = min(right, 0.999)
        corner = top**2 * right / (rank * (1 - right))  # the largest distance in sight
        distances = [distance for distance in USUAL_DISTANCES if 1.2 * distance < corner]
        pen = self.pens[bool(distances)]
        distances = distances or [10.0 ** math.floor(math.log10(corner / 2))]
        paths = []
        for name in self.names:
            name.set()
        # The two names go on opposite sides, where they cannot meet.
        for distance, name, side in zip(distances, self.names, (1, -1), strict=False):
            x = np.geomspace(1 / (1 + top**2 / (distance * rank)), right, 24)
            y = cooks_contour(distance, x, rank)
            paths += [(x, y), (x, -y)]
            height = np.clip(y[-1], 0.3 * top, 0.85 * top)
            end = min(right, 1 / (1 + height**2 / (distance * rank)))
            name.set(f"D = {number(distance)}", end, side * height, (1, 0.5 if side > 0 else 0.1))
        self.contours.setPen(pen)
        self.contours.set(*joined(paths))
