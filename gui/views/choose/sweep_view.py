"""What the views of an error against the degree, λ or k have in common."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRectF

from engine.geometry.curves import within_reach
from engine.numerals import entered, number
from engine.types import Floats, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.hyperparameters import Candidate, Hyperparameter, hyperparameters, varied
from gui.board.sweep import Judge, Outcome, Sweep, swept
from gui.session.cost import is_quick
from gui.session.gradual import Gradual
from gui.session.interaction import Interaction
from gui.session.session import Session
from gui.views.plotting.axis import Ticks, round_ticks
from gui.views.plotting.captions import LegendEntry, Prompt
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import Line
from gui.views.plotting.label import Label
from gui.views.plotting.plot import TITLE_HEIGHT
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec
from gui.widgets.feature import Group
from gui.widgets.theme import Theme

_LETTERS_IN_A_TICK = 9  # the width for which an axis counts its room


def choose_option(name: str) -> Bind:
    return Bind(
        lambda b: getattr(b.display.choose, name),
        lambda b, value: b.with_display(choose=replace(b.display.choose, **{name: value})),
    )


@dataclass(frozen=True)
class _ValueTicker:
    ticks: Ticks

    def __call__(self, span: Span, room: float) -> Ticks:
        """From the left, those that keep clear of the one before."""
        letter, kept, free = (span[1] - span[0]) / (room * _LETTERS_IN_A_TICK), [], -np.inf
        for at, text in self.ticks:
            half = letter * (1.15 * len(text) + 0.7) / 2
            if at - half >= free:
                kept.append((at, text))
                free = at + half
        return kept


def _percent_ticks(span: Span, room: float) -> Ticks:
    return [(share, f"{number(100 * share)}%") for share, _ in round_ticks(span, room)]


class SweepView(View):
    """The values lie at 1, 2, 3, … along the horizontal axis. A click sets one."""

    group = Group.COMPARE
    headroom: ClassVar[float] = 2.0  # times the simplest model's error; worse ones run off the top

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.present = self.add(Line(theme.pen(theme.faded(colours.accent, 0.22), 18)), -60)
        self.pointed = self.add(Line(theme.pen(colours.accent, 1.5)), 15)
        self.missing = self.add(Dots("x", theme.px(9), colours.muted, None), 8)
        self.label, self.prompt = self.add(Label(theme, boxed=True), 20), Prompt(theme, 0.93)
        self.scene().addItem(self.prompt)
        self.sweep: Gradual[Sweep] = Gradual(session, self)
        self.sweep.arrived.connect(self.refresh)
        self.varied: Hyperparameter = varied(session.board)
        self.values: tuple[float, ...] = ()
        self.is_share = self._postponed = False
        self._task: object = None
        self._candidates: tuple[Candidate, ...] = ()
        self._pointer_height: float | None = None

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        spec = Spec(cls.key, "Vary", "What changes along the horizontal axis.")
        bind = Bind(lambda b: varied(b).key, choose_option("vary").set)
        return [
            DropDownList(
                session, spec, bind, lambda b: [Item(h.key, h.title) for h in hyperparameters(b)]
            )
        ]

    # What such a view provides.

    def read_out(self, outcome: Outcome) -> str:
        """The errors of one value, for the label beside the pointer."""
        raise NotImplementedError

    # What it may use.

    def follow(self, board: Board, *meaning: object) -> bool:
        """Take up the board's choice of values. True if earlier results no longer belong here.

        `meaning` is whatever else changes what the errors are errors of.
        """
        self.varied, self._postponed = varied(board), False
        self.values = self.varied.values(board)
        model = board.roles, board.settings, board.coding.levels, board.has_ties
        if self.memo.changed("candidates", self.varied.key, self.values, model):
            self._candidates = self.varied.candidates(board)
        roles = board.roles
        task = self.varied.key, self.values, roles.features, roles.response, board.model, meaning
        if is_new := task != self._task:
            self._task = task
            self.sweep.clear()
        return is_new

    def request(self, frame: Frame, inputs: object, judge: Callable[[], Judge]) -> None:
        """`inputs` are all that the judge depends on. It is made on another thread."""
        candidates = self._candidates
        # Many iterative fits would compete with a drag even from another thread.
        if self.session.gesture is None or (not frame.board.classifies and is_quick(frame)):
            self.sweep.request_stages((inputs, candidates), lambda: swept(candidates, judge()))
        else:
            self.sweep.put_off()
        self._postponed = (inputs, candidates) != self.sweep.inputs

    @property
    def is_behind(self) -> bool:
        return self._postponed or self.sweep.busy or self.session.frame.updating

    @property
    def found(self) -> Sweep | None:
        """The sweep, if any value has errors."""
        sweep = self.sweep.result
        return sweep if sweep and sweep.found else None

    def top_for(self, errors: Floats) -> float:
        """Given the highest mark at each value that has one."""
        simplest = errors[-1 if self.varied.rises_to_simple else 0]
        if self.is_share or not simplest:
            return float(errors.max())
        return float(min(errors.max(), self.headroom * simplest))

    def set_frame(self, board: Board, top: float, y_title: str) -> None:
        """Set the axes, and mark the present value and those that have no errors."""
        top = min(top, 1e300) if top > 1e-300 else 1.0
        up, varied, sweep = (-0.08 * top, 1.12 * top), self.varied, self.found
        named = ((at, value) for at, value in enumerate(self.values, 1) if varied.has_tick(value))
        self.x_axis.ticker = _ValueTicker(tuple((at, entered(value)) for at, value in named))
        self.y_axis.ticker = _percent_ticks if self.is_share else round_ticks
        title = varied.name + " (click to set)" * (self.is_live and board.offers(varied.key))
        self.set_axes(((0.5, len(self.values) + 0.5), up), title, y_title)
        position = varied.position(board, varied.value(board))
        self.present.set(*(() if position is None else ([position] * 2, up)))
        missing = [at for at, each in enumerate(sweep.outcomes if sweep else (), 1) if each.problem]
        self.missing.set(missing, np.full(len(missing), top))

    def missing_keys(self) -> list[LegendEntry]:
        sweep, colour = self.found, self.theme.palette.muted
        is_short = sweep and len(sweep.found) < len(sweep.outcomes)
        return [LegendEntry("no value", colour, symbol="x")] if is_short else []

    def heights(self, errors: Floats) -> Floats:
        return within_reach(errors, self.ranges[1])

    def curve(self, errors: Floats) -> tuple[Floats, Floats]:
        """Through an error for each value that has them, with a gap at any other."""
        assert self.found
        heights = np.full(int(self.found.positions[-1]), np.nan)
        heights[self.found.positions.astype(np.intp) - 1] = self.heights(errors)
        return np.arange(1, len(heights) + 1, dtype=np.float64), heights

    def lowest(self, errors: Floats) -> int:
        """The index of the least error. Of equal ones it is that of the simplest model."""
        return self.simplest(np.flatnonzero(errors <= errors.min() * (1 + 1e-9)).tolist())

    def simplest(self, indices: list[int]) -> int:
        return max(indices) if self.varied.rises_to_simple else min(indices)

    def value_text(self, index: int) -> str:
        """For an index among the values that have errors."""
        assert self.found
        return self.varied.text(self.values[int(self.found.positions[index]) - 1])

    def error_text(self, error: float) -> str:
        return f"{number(100 * error)}%" if self.is_share else number(error)

    def explain(self, otherwise: str = "") -> None:
        """If there is no curve, say why."""
        sweep, text = self.sweep.result, self.sweep.problem
        if sweep and not (sweep.found or self.sweep.busy):
            text = sweep.outcomes[-1 if self.varied.rises_to_simple else 0].problem
        elif not (text or sweep or self.is_behind):
            text = otherwise
        room = QRectF(self.rect()).adjusted(0, self.theme.px(TITLE_HEIGHT), 0, 0)
        self.prompt.set(text, room)
        for part in (self.box, self.x_axis, self.y_axis):
            part.setVisible(not text)

    # The pointer and the keys.

    def description(self, frame: Frame) -> str:
        return f"{super().description(frame)}. {self.prompt.text}".strip(". ")

    def refresh(self) -> None:
        """New results arrive between frames, and the hover must follow them too."""
        super().refresh()
        if self.isVisible():
            self.highlight(self.session.frame, self.session.interaction)

    def press(self, at: Pointer) -> Gesture | None:
        if self.prompt.text:
            return None
        self.hover(None)
        self._set(round(at.x))
        return Gesture(lambda to: self._set(round(to.x)))

    def nudge(self, dx: int, dy: int) -> None:
        value = self.varied.value(self.session.board)
        if dx + dy > 0:
            self._set(int(np.searchsorted(self.values, value, "right")) + 1)
        else:
            self._set(int(np.searchsorted(self.values, value)))

    def hover(self, at: Pointer | None) -> None:
        self._pointer_height = at.y if at else None
        self.session.interact(swept=self._within(round(at.x)) if at else None)
        self.highlight(self.session.frame, self.session.interaction)

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        at, sweep, (bottom, top) = interaction.swept, self.found, self.ranges[1]
        if at is None or sweep is None or at > len(sweep.outcomes):
            self.pointed.set()
            self.label.set()
            return
        outcome = sweep.outcomes[at - 1]
        what = outcome.problem.partition(". ")[0] or self.read_out(outcome)
        room = int((self.box.width() - self.theme.px(16)) / self.heading.metrics.averageCharWidth())
        text = "\n".join(textwrap.fill(line, max(room, 12)) for line in what.splitlines())
        height = top if self._pointer_height is None else self._pointer_height
        self.pointed.set([at, at], [bottom, top])
        name = self.varied.text(self.values[at - 1])
        self.label.beside(f"{name}\n{text}", at, height, self.theme.px(12))

    def _within(self, position: int) -> int:
        return min(max(position, 1), len(self.values))

    def _set(self, position: int) -> None:
        board, varied = self.session.board, self.varied
        if board.offers(varied.key):
            value = self.values[self._within(position) - 1]
            self.session.apply(varied.with_value(board, value), varied.title)
