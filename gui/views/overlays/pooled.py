"""The fit that takes no notice of the groups, beside the one that does."""

from dataclasses import replace

from engine import Predictor
from engine.geometry.curves import fitted_curve
from engine.solvers.solver import default_solver
from engine.types import Monitor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.groups import has_own_lines, with_own_lines
from gui.board.points import section_of
from gui.board.solution import solve_board
from gui.session.cost import is_quick
from gui.views.overlays.comparison import Comparison
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.view import View
from gui.widgets.feature import Group


class PooledFit(Comparison[tuple[Predictor, Board] | None]):
    key, title, name, group = (
        "pooled",
        "Fit without the groups",
        "The fit without groups",
        Group.MAIN,
    )
    hint = "One line for all the points. It can slope against every group's: Simpson's paradox."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.line = self.add(Line(self.theme.pen(self.theme.palette.text, 3, DOTTED)))

    @classmethod
    def applies(cls, board: Board) -> bool:
        return has_own_lines(board)

    def draw(self, frame: Frame) -> list[LegendEntry]:
        solved = frame.solution.board if frame.solution else frame.board

        def work(_: object, monitor: Monitor) -> tuple[Predictor, Board] | None:
            pooled = with_own_lines(replace(solved, roles=frame.board.roles), False)
            pooled = pooled.with_settings(solver=default_solver(pooled.settings).key)
            fit = solve_board(pooled, monitor).fit
            return (fit.at(len(fit.steps)), pooled) if fit and len(fit.steps) else None

        found = self.worked_out(frame, work, frame.board.roles, is_quick(frame))
        if self.memo.changed("line", found, frame.points, self.view.ranges):
            self.line.set()
            if found:
                section = section_of(replace(found[1], display=frame.board.display))
                self.line.set(*fitted_curve(found[0], section, self.view.ranges))
        if found is None:
            return self.excuse()
        return [LegendEntry("without the groups", self.theme.palette.text, DOTTED)]
