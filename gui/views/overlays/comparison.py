"""What the overlays that fit another method to the same points have in common."""

from collections.abc import Callable
from typing import ClassVar, Generic

from engine import Predictor
from engine.data.table import Sample
from engine.statistics.loss_value import mistakes
from engine.types import Monitor
from gui.board.frame import Frame
from gui.session.deferred import Deferred, Result
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.view import View
from gui.widgets.feature import Group


def mistakes_text(predictor: Predictor, sample: Sample, threshold: float) -> str:
    return f"{mistakes(predictor, sample, threshold):,} misclassified"


class Comparison(Overlay, Generic[Result]):
    group, z = Group.COMPARE, 46
    name: ClassVar[str]  # in the legend

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.work: Deferred[Result] = self.deferred()

    def worked_out(
        self,
        frame: Frame,
        work: Callable[[Sample, Monitor], Result],
        inputs: object,
        at_once: bool,
    ) -> Result | None:
        """The newest result of `work` on the fitted points. `inputs` are all else that it uses."""
        board, solution = frame.board, frame.solution
        if self.memo.changed("task", board.roles, board.classifies, board.coding):
            self.work.clear()
        if solution is not None and len(solution.sample.y):
            sample = solution.sample
            self.work.request(
                (sample, inputs), lambda monitor: work(sample.written_out(), monitor), at_once
            )
        elif not frame.updating:
            self.work.clear()
        return self.work.result

    def excuse(self) -> list[LegendEntry]:
        """Why there is nothing to draw."""
        if (self.work.busy or self.session.frame.updating) and not self.work.problem:
            return [LegendEntry(f"{self.name}: working…")]
        return [LegendEntry(self.work.problem or f"{self.name} needs points to work from.")]
