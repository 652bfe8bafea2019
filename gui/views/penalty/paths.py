"""Each coefficient against the strength of a penalty."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from engine import Fit
from engine.geometry.curves import within_reach
from engine.geometry.spans import span_of
from engine.models.penalties import PENALTIES, Penalty, penalties_of
from engine.numerals import count, entered, number, shortened
from engine.statistics.path_strengths import default_strengths
from engine.statistics.penalty_path import penalty_path
from engine.types import Floats, Monitor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.cost import is_quick
from gui.session.deferred import Deferred
from gui.session.session import Session
from gui.views.penalty.path_axes import StrengthAxis, WeightAxis
from gui.views.plotting.captions import Prompt
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import Line
from gui.views.plotting.label import Label
from gui.views.plotting.plot import TITLE_HEIGHT
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.controls import Bind, Control, Item, Pick, Spec
from gui.widgets.feature import Group
from gui.widgets.theme import Theme

MOST_COLOURED = 12  # the paths of smaller weights are grey, and named under the pointer
LONGEST_NAME = 18
NAME_ROOM = 70  # the side, in pixels, of the share of the plot that each name needs
KEY_STEP = 0.1  # of a power of ten


def shown_penalty(board: Board) -> type[Penalty]:
    """The one that is on or, if none or several are, the one that the user chose."""
    if len(on := penalties_of(board.settings)) == 1:
        return next(iter(on))
    return PENALTIES.get(board.display.choose.path) or PENALTIES["lasso"]


def _showing(board: Board, penalty: type[Penalty]) -> Board:
    return board.with_display(choose=replace(board.display.choose, path=penalty.key))


def _with_penalty(board: Board, key: str) -> Board:
    """If only another is on, this one takes its place and its λ."""
    on, penalty = penalties_of(board.settings), PENALTIES[key]
    if len(on) == 1 and penalty not in on:
        ((old, strength),) = on.items()
        board = board.with_settings(**{old.strength.key: 0.0, penalty.strength.key: strength})
    return _showing(board, penalty)


@dataclass(frozen=True, eq=False)
class Paths:
    """Each array has a row for each λ, the least first, and a column for each term."""

    axis: StrengthAxis
    weight_axis: WeightAxis
    places: Floats
    coefficients: Floats
    scales: Floats

    @property
    def weights(self) -> Floats:
        return self.coefficients * self.scales

    @property
    def heights(self) -> Floats:
        return self.weight_axis.place(self.weights)


def _paths(fit: Fit, penalty: type[Penalty], monitor: Monitor) -> Paths:
    assert fit.setup is not None, "a fit with steps has rows"
    data, settings = fit.setup.design, fit.settings
    usual = default_strengths(data, fit.setup.model, penalty)
    axis, points = StrengthAxis.round(usual), 150 if fit.setup.point_loss.is_quadratic else 60
    strengths = np.union1d(np.logspace(axis.low, axis.high, points), usual[:1])
    others: dict[str, Any] = {p.strength.key: at for p, at in penalties_of(settings).items()}
    path = penalty_path(
        *(data.X, data.y, penalty.key, strengths),
        counts=data.counts,
        monitor=monitor,
        model=settings.model,
        degree=settings.degree,
        intercept=settings.intercept,
        standardise=settings.standardise,
        **others,
    )
    coefficients, spread = (
        path.parameters[:, : len(path.terms)],
        1 if data.classes else data.y_spread,
    )
    up = WeightAxis.suited_to(
        coefficients * path.scales, (spread * path.scales / data.deviations).min()
    )
    return Paths(axis, up, np.log10(strengths), coefficients, path.scales)


def _clearest(heights: Floats, own: Floats) -> tuple[int, bool]:
    """Where a path is farthest from the others and from 0, and whether it has more room above."""
    gaps = np.column_stack([heights, np.zeros(len(own))]) - own[:, None]
    above, below = (np.where(side > 0, side, np.inf).min(axis=1) for side in (gaps, -gaps))
    row = int(np.where(own != 0, np.minimum(above, below), 0.0).argmax())
    return row, bool(above[row] >= below[row])


class PathsView(View):
    key, title, group = "paths", "Coefficient paths", Group.COMPARE
    hint = "How each coefficient shrinks as the penalty's λ grows. Click or drag to set λ."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.present = self.add(Line(theme.pen(theme.faded(colours.accent, 0.22), 14)), -60)
        self.zero = self.add(Line(theme.pen(colours.line)), -40)
        self.others = self.add(Line(theme.pen(colours.line), jagged=True), 0)
        self.lines, self.dots, self.names = [], [], []
        for colour in colours.groups[:MOST_COLOURED]:
            self.lines.append(self.add(Line(theme.pen(colour, 2), jagged=True), 1))
            self.dots.append(self.add(Dots("o", theme.px(9), colour, theme.pen(colours.paper)), 4))
            self.names.append(self.add(Label(theme), 3))
            self.names[-1].setColor(colour)
        self.pointed = self.add(Line(theme.pen(colours.text, 3), jagged=True), 2)
        self.readout, self.prompt = self.add(Label(theme, boxed=True), 20), Prompt(theme, 0.93)
        self.scene().addItem(self.prompt)
        self.paths: Deferred[Paths] = Deferred(session, self)
        self.paths.arrived.connect(self.refresh)
        self.coloured = np.arange(0)
        self._task: object = None
        self._postponed = False

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        def items(board: Board) -> list[Item]:
            return [Item(key, key.capitalize(), p.strength.hint) for key, p in PENALTIES.items()]

        bind = Bind(lambda board: shown_penalty(board).key, _with_penalty)
        return [Pick(session, Spec(cls.key, "Penalty"), bind, items, in_a_row=True)]

    def draw(self, frame: Frame) -> None:
        board, penalty = frame.board, shown_penalty(frame.board)
        self._request(frame, penalty)
        paths = self.paths.result
        if self.memo.changed("paths", paths, frame.terms):
            self._plot(frame, paths)
        if paths:
            strength = float(board.settings.value(penalty.strength))
            self._mark(frame, paths, paths.axis.place(strength))
        self._caption(frame, penalty)

    def description(self, frame: Frame) -> str:
        return f"{super().description(frame)}. {self.prompt.text}".strip(". ")

    def press(self, at: Pointer) -> Gesture | None:
        if (paths := self.paths.result) is None:
            return None
        self.hover(None)
        self._set(paths.axis.strength(at.x))
        return Gesture(lambda to: self._set(paths.axis.strength(to.x)))

    def nudge(self, dx: int, dy: int) -> None:
        if (paths := self.paths.result) is None:
            return
        board, axis = self.session.board, paths.axis
        place = axis.place(board.settings.value(shown_penalty(board).strength))
        moved = max(place, axis.low - KEY_STEP) + KEY_STEP * (dx + dy)
        self._set(axis.strength(axis.zero if moved < axis.low - KEY_STEP / 2 else moved), self.key)

    def hover(self, at: Pointer | None) -> None:
        paths = self.paths.result
        if at is None or paths is None or at.x < (paths.axis.zero + paths.axis.low) / 2:
            self.pointed.set()
            self.readout.set()
            return
        row, heights = np.abs(paths.places - at.x).argmin(), paths.heights
        term = int(np.abs(heights[row] - at.y).argmin())
        lines = [shortened(self.session.frame.terms[term], 2 * LONGEST_NAME)]
        lines.append(f"λ = {number(10 ** paths.places[row])}")
        lines.append(f"coefficient {number(paths.coefficients[row, term])}")
        if self.session.board.settings.standardise:
            lines.append(f"standardised {number(paths.weights[row, term])}")
        self.pointed.set(paths.places, heights[:, term])
        self.readout.beside("\n".join(lines), at.x, at.y, self.theme.px(12))

    def _set(self, strength: float, merge: object = None) -> None:
        board = self.session.board
        penalty = shown_penalty(board)
        if board.offers((option := penalty.strength).key):
            board = _showing(board, penalty).with_settings(**{option.key: strength})
            self.session.apply(board, option.title, merge)

    def _request(self, frame: Frame, penalty: type[Penalty]) -> None:
        board, solution, fit = frame.board, frame.solution, frame.fit
        task = penalty, frame.terms, board.model, board.settings.standardise
        if task != self._task or (fit is None and not frame.updating):
            self._task = task
            self.paths.clear()
        self._postponed = frame.updating
        if solution is None or fit is None or not frame.terms:
            return
        solved = solution.board
        if solved.settings.standardise != board.settings.standardise or not solution.suits(board):
            return
        others = {each: at for each, at in penalties_of(solved.settings).items() if each != penalty}
        rows = solved.question.data, solved.split, solved.left_out
        inputs = rows, solved.settings.intercept, others
        # Many iterative fits would compete with a drag even from another thread.
        if self.session.gesture is None or (not board.classifies and is_quick(frame)):
            self.paths.request(inputs, partial(_paths, fit, penalty))
        self._postponed = inputs != self.paths.inputs

    def _plot(self, frame: Frame, paths: Paths | None) -> None:
        for part in (self.box, self.x_axis, self.y_axis):
            part.setVisible(paths is not None)
        self.hover(None)
        if paths is None:
            return
        board, heights = frame.board, paths.heights
        low, high = span_of(np.append(heights, 0.0), 0.08) or (-1.0, 1.0)
        up = low - 0.08 * (high - low), high + 0.08 * (high - low)  # room for a name
        self.x_axis.ticker, self.y_axis.ticker = paths.axis, paths.weight_axis
        settable = self.is_live and board.offers(shown_penalty(board).strength.key)
        self.set_axes(
            (paths.axis.span, up),
            "λ" + " (click to set)" * settable,
            "weight × sd" if board.settings.standardise else "weight",
        )
        self.zero.set(paths.axis.span, [0, 0])
        shares = np.abs(heights) / np.maximum(np.abs(heights).max(axis=1, keepdims=True), 1e-300)
        by_size = np.argsort(-shares.mean(axis=0), kind="stable")
        room = self.box.width() * self.box.height() / self.theme.px(NAME_ROOM) ** 2
        named = by_size[: max(4, int(room))]
        self.coloured, rest = np.sort(by_size[:MOST_COLOURED]), by_size[MOST_COLOURED:]
        lifted = np.vstack([heights[:, rest], np.full(len(rest), np.nan)])
        self.others.set(np.tile(np.append(paths.places, np.nan), len(rest)), lifted.T.ravel())
        for line, name in zip(self.lines, self.names, strict=True):
            line.set()
            name.set()
        for term, line, name in zip(self.coloured, self.lines, self.names, strict=False):
            line.set(paths.places, heights[:, term])
            text = shortened(frame.terms[term], LONGEST_NAME) * (term in named)
            row, is_above = _clearest(heights[:, self.coloured], heights[:, term])
            name.set(text, paths.places[row], heights[row, term], (0.5 * bool(row), is_above))

    def _mark(self, frame: Frame, paths: Paths, place: float) -> None:
        """The present λ, and on it the weights of the fit that is on show."""
        predictor, up = frame.predictor, self.ranges[1]
        self.present.set([place, place], up)
        heights = np.empty(0)
        if predictor is not None and len(predictor.coefficients) == len(paths.scales):
            heights = paths.weight_axis.place(predictor.coefficients * paths.scales)[self.coloured]
        for at, dots in enumerate(self.dots):
            dots.set(
                *((place, within_reach(heights[at : at + 1], up)) if at < len(heights) else ())
            )

    def _caption(self, frame: Frame, penalty: type[Penalty]) -> None:
        settings, paths, predictor = frame.board.settings, self.paths.result, frame.step_predictor
        strengths = {penalty: 0.0} | penalties_of(settings)
        named = [f"{each.strength.title} = {entered(at)}" for each, at in strengths.items()]
        self.heading.set(", ".join(named), shorter=named[0])
        busy, note = self._postponed or self.paths.busy, ""
        if busy:
            note = "updating…"
        elif (
            paths and predictor is not None and any(each.corner for each in penalties_of(settings))
        ):
            zeros, total = int(np.sum(predictor.coefficients == 0)), len(frame.terms)
            note = f"{zeros:,} of {count(total, 'weight')} at 0"
        self.subheading.set(note)
        text = self.paths.problem
        if not (text or paths or busy):
            text = "The paths appear once there is a fit."
            text = text if frame.terms else "This model has no weights to shrink. Add a feature."
        self.prompt.set(text, QRectF(self.rect()).adjusted(0, self.theme.px(TITLE_HEIGHT), 0, 0))
