"""What the overlays that fit another method to the same points have in common."""

from collections.abc import Callable
from typing import ClassVar, Generic

from engine import Predictor
from engine.data.table import Sample
from engine.tally import mistakes
from engine.types import Monitor
from gui.feature import Group
from gui.plots.captions import Key
from gui.plots.layers.layer import Layer
from gui.plots.view import View
from gui.state.deferred import Deferred, Result
from gui.state.effort import QUICK_CELLS
from gui.state.frame import Frame


def is_quick(frame: Frame) -> bool:
    """Whether a pass or two over the fitted rows leaves room in a frame."""
    rows = len(frame.solution.sample.y) if frame.solution else 0
    return rows * frame.board.parameter_count <= QUICK_CELLS


def mistakes_text(predictor: Predictor, sample: Sample, threshold: float) -> str:
    return f"{mistakes(predictor, sample, threshold):,} misclassified"


class Comparison(Layer, Generic[Result]):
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
        """The newest result of `work` on the fitted rows. `inputs` are all else that it uses."""
        board, solution = frame.board, frame.solution
        if self.memo.changed("task", board.roles, board.is_logistic):
            self.work.clear()
        if solution is not None and len(solution.sample.y):
            sample = solution.sample
            self.work.request((sample, inputs), lambda monitor: work(sample, monitor), at_once)
        elif not frame.updating:
            self.work.clear()
        return self.work.result

    def excuse(self) -> list[Key]:
        """Why there is nothing to draw."""
        if (self.work.busy or self.session.frame.updating) and not self.work.problem:
            return [Key(f"{self.name}: working…")]
        return [Key(self.work.problem or f"{self.name} needs points to work from.")]
