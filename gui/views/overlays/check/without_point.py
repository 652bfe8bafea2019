"""The fit as it would be without the point under the pointer, or without the selected points."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine import Predictor, Status
from engine.geometry.contours import Path
from engine.geometry.curves import fitted_curve
from engine.numerals import count
from engine.solvers.solver import default_solver
from engine.types import Monitor
from gui.board.frame import Frame
from gui.board.keys import Offer
from gui.board.leaving_out import is_left_out, left_out, put_back
from gui.board.solution import Solution, fit_sample, split_sample
from gui.session.cost import is_quick
from gui.session.deferred import Deferred
from gui.session.interaction import Interaction, Tool
from gui.views.overlays.fit import outline
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.group_lines import GroupLines
from gui.views.plotting.items import DASHED
from gui.views.plotting.label import Label
from gui.views.plotting.view import View
from gui.widgets.feature import Group

OBSTACLES = {
    Status.NO_DATA: "there are no points",
    Status.ONE_CLASS: "there is only one class",
    Status.RANK_DEFICIENT: "the points do not determine the fit",
    Status.SEPARABLE: "the classes are separable",
    Status.QUASI_SEPARABLE: "the classes are separable",
}


class Refit(NamedTuple):
    rows: tuple[int, ...]
    predictor: Predictor | None
    text: str
    is_put_back: bool = False


def _refit(solution: Solution, rows: tuple[int, ...], monitor: Monitor) -> Refit:
    """Rows that are left out already are put back instead."""
    board, are_out = solution.board, is_left_out(solution.board, rows).all()
    which = f"row {rows[0] + 1:,}" if len(rows) == 1 else count(len(rows), "row")
    text = f"{'with' if are_out else 'without'} {which}"
    sample, _ = split_sample((put_back if are_out else left_out)(board, rows))
    if len(sample.y) == len(solution.sample.y):
        return Refit(rows, None, f"{which}: not in the fit")
    settings = replace(board.settings, start=None, max_steps=None, backtracking=True)
    # Only the solver that was chosen minimises a loss other than the model's own.
    if not (solution.fit and solution.fit.setup and not solution.fit.setup.point_loss.is_convex):
        settings = replace(settings, solver=default_solver(settings).key)
    fit = fit_sample(board, sample, settings, monitor)
    is_as_settled = solution.fit is not None and fit.rank >= solution.fit.rank
    if fit.optimum and (fit.status is not Status.RANK_DEFICIENT or is_as_settled):
        return Refit(rows, fit.optimum, text, bool(are_out))
    status = Status.SEPARABLE if fit.separated else fit.status
    return Refit(rows, None, f"{text}, {OBSTACLES.get(status, 'no optimum was found')}")


class WithoutPoint(Overlay):
    key, title, group, z = "without-point", "Fit without a point", Group.OVERLAYS, 52
    hint = "Point at a point in any view, or select some, to see the best fit without them."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.colour = self.theme.palette.warning
        self.line = self.add(GroupLines(self.theme, self.theme.pen(self.colour, 2.5, DASHED)))
        self.label = self.add(Label(self.theme))
        self.label.setColor(self.colour)
        self.work: Deferred[Refit] = self.deferred()

    def draw(self, frame: Frame) -> list[LegendEntry]:
        self.highlight(frame, self.session.interaction)
        if frame.fit is None or not self.view.is_live:
            return []
        # It must hold for every hover and selection, or the plot would move under the pointer.
        change = "with or without" if frame.board.left_out else "without"
        return [LegendEntry(f"{change} the point under the pointer", self.colour, DASHED)]

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        hover, selection, solution = interaction.hover, interaction.selection, frame.solution
        rows = selection if hover is None or hover in selection else (hover,)
        has_rows = solution is not None and len(solution.board.table) == len(frame.board.table)
        if self.memo.changed("task", frame.board.coding, frame.board.question.method):
            self.work.clear()
        if rows and solution and frame.fit and has_rows:
            # Dragging the rows themselves does not change the fit without them.
            is_held = hover in selection and interaction.tool in (Tool.POINT, Tool.SELECT)
            is_dragged = is_held and not frame.board.left_out and self.session.gesture
            inputs = is_dragged or solution, rows
            self.work.request(inputs, partial(_refit, solution, rows), is_quick(frame))
        else:
            self.work.clear()
        found = self.work.result if self.work.result and self.work.result.rows == rows else None
        ranges, text = self.view.ranges, found.text if found else self.work.problem
        can_edit = self.view.is_live and frame.board.offers(Offer.POINTS)
        if found and found.predictor and rows == selection and can_edit:
            text += " put back (Shift+O)" if found.is_put_back else "; press O to leave out"
        if self.memo.changed("line", found, text, frame.points, ranges, frame.board.threshold):
            self.line.set_each(self._paths(frame, found.predictor if found else None))
            # In a corner, where it holds still as the pointer goes from point to point.
            self.label.set(text, ranges[0][0], ranges[1][1], (0, 0))

    def _paths(self, frame: Frame, predictor: Predictor | None) -> dict[int | None, Path]:
        ranges = self.view.ranges
        if predictor is None or frame.board.is_plane:
            return {None: outline(frame, predictor, ranges)}
        sections = frame.points.by_group.items()
        return {group: fitted_curve(predictor, each, ranges) for group, each in sections}
