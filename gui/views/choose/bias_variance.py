"""The expected error on a new point, as noise, bias² and variance, against the degree, λ or k."""

import numpy as np

from engine.comparisons.estimates import sample_count
from engine.comparisons.measures import SQUARED_ERROR
from engine.data.population import Population
from engine.numerals import number
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.judges import truth_judge
from gui.board.sweep import Outcome, judged
from gui.session.deferred import Deferred
from gui.session.session import Session
from gui.views.choose.sweep_view import SweepView
from gui.views.overlays.choose.mean_fit import MeanFit
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import Boxes
from gui.widgets.controls import CheckBox, Control, Spec, shown
from gui.widgets.theme import Theme, translucent

PARTS = ("noise", "bias²", "variance")  # from the bottom up
BAR = 0.7


def _parts(outcome: Outcome) -> list[str]:
    assert outcome.errors is not None
    noise, bias, variance = (f"{n} {number(e)}" for n, e in zip(PARTS, outcome.errors, strict=True))
    return [bias, variance, noise]


def _cautions(outcome: Outcome) -> list[str]:
    counts = (outcome.separable, "separable"), (outcome.failed, "with no fit")
    return [f"{count:,} {what}" for count, what in counts if count]


class BiasVarianceView(SweepView):
    key, title = "bias-variance", "Bias and variance"
    hint = (
        "The squared error on a new point, over many fresh samples of a generator. "
        "A simple model has more bias, and a flexible one more variance."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.colours = theme.faded(colours.line, 0.6), *colours.classes
        pen = theme.pen(translucent(colours.paper, 0))
        self.stacks = [self.add(Boxes(pen, translucent(each, 1.0))) for each in self.colours]
        self.best = self.add(Dots("t", theme.px(11), colours.success, None), 7)
        self.higher = self.add(Dots("t1", theme.px(8), colours.paper, None), 7)
        self.own: Deferred[list[Outcome]] = Deferred(session, self)
        self.own.arrived.connect(self.refresh)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        spec = Spec(cls.key, "Show the fits and their mean", MeanFit.hint, MeanFit.applies)
        return [*super().controls(session), CheckBox(session, spec, shown(MeanFit.key))]

    def draw(self, frame: Frame) -> None:
        board = frame.board
        if self.follow(board, board.recipe and board.recipe.shape):
            self.own.clear()
        inputs, present = (board.recipe, board.coding.levels), self.varied.present(board)
        self.own.request((inputs, present), lambda _: judged(present, truth_judge(board)))
        self.request(frame, inputs, lambda: truth_judge(board))
        shown = self.found, self.varied.value(board), board.display.controls
        if self.memo.changed("stacks", shown, self.varied.key, self.values):
            self._plot(board)
        self._caption(board)
        self.explain()

    def read_out(self, outcome: Outcome) -> str:
        assert outcome.errors is not None
        cautions = [f"samples: {', '.join(_cautions(outcome))}"] * bool(_cautions(outcome))
        return "\n".join([*_parts(outcome), f"total {number(outcome.errors.sum())}", *cautions])

    def _plot(self, board: Board) -> None:
        sweep = self.found
        errors, x = (sweep.errors, sweep.positions) if sweep else (np.empty((0, 3)), np.empty(0))
        keys = [LegendEntry(*each, symbol="s") for each in zip(PARTS, self.colours, strict=True)]
        self.set_keys([*keys[1:], keys[0], *self.missing_keys()] if sweep else [])
        totals = errors.sum(axis=1)
        self.set_frame(board, self.top_for(totals) if sweep else 0.0, SQUARED_ERROR.name)
        edges = self.heights(np.column_stack([0 * x, errors.cumsum(axis=1)])).T
        for stack, low, high in zip(self.stacks, edges, edges[1:], strict=False):
            stack.set(x - BAR / 2, low, np.full(len(x), BAR), high - low)
        # Bars that run off the top would otherwise look equal.
        cut = x[totals > self.ranges[1][1]]
        self.higher.set(
            cut, np.full(len(cut), self.ranges[1][1] - self.theme.px(7) * self.pixel[1])
        )
        self.best.set()
        if sweep:
            best = self.lowest(totals)
            self.best.set(x[best], edges[-1, best] + self.theme.px(8) * self.pixel[1])

    def _caption(self, board: Board) -> None:
        sweep, own = self.found, self.own.result[0] if self.own.result else None
        colour = self.theme.palette.muted if self.own.busy else None
        if sweep is None or own is None or own.errors is None:
            self.heading.set(own.problem if sweep and own else "", colour)
        else:
            parts = " + ".join(_parts(own))
            self.heading.set(f"{parts} = {number(own.errors.sum())}", colour, parts)
        if self.is_behind or sweep is None or board.recipe is None:
            self.subheading.set("updating…" * self.is_behind)
            return
        lowest = f"lowest: {self.value_text(self.lowest(sweep.errors.sum(axis=1)))}"
        samples = f"{sample_count(Population(board.recipe)):,} samples"
        self.subheading.set(f"{lowest}; {', '.join([samples, *(_cautions(own) if own else ())])}")
