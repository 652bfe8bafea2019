"""The loss at each step and how far it is from the best or, with no steps, against the slope."""

import math

import numpy as np

from engine import Fit, Settings
from engine.comparisons.race import needs_rows, same_loss, same_optimum, scored
from engine.geometry.contours import NO_PATH
from engine.geometry.run_path import some_steps
from engine.geometry.spans import span_of
from engine.models.loss_scale import scale_of
from engine.numerals import number, superscript
from engine.statistics.loss_value import beyond_rounding, loss_factor, loss_name
from engine.types import Floats, Span
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.session.session import Session
from gui.text import race
from gui.text.losses import loss_text, total_text
from gui.text.narration import capitalised
from gui.views.loss_by_slope import LossBySlope, loss_ticks
from gui.views.loss_scale import loss_scale_control
from gui.views.plotting.axis import Ticks, round_ticks
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.run_line import NO_RUN, RunLine
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.controls import CheckBox, Control, Spec, shown
from gui.widgets.feature import Group
from gui.widgets.theme import Theme

LONG_RUN = 150  # beyond this the step axis is logarithmic, or the early motion would be a sliver
BLOWN_UP = 1e4
MAX_VERTICES = 160
RESCORED_CELLS = 300_000  # rows × steps, for a rival that lowers another loss
ROOMY = 250  # a lower view gives up a line of heading and an axis title to a race's results
FLOOR_DECADES = 18


def _step_ticks(span: Span, room: float) -> Ticks:
    return [(x, f"{x:.0f}") for x, _ in round_ticks(span, room) if x == int(x) and x >= 0]


def _log_step_ticks(span: Span, room: float) -> Ticks:
    steps = [0, *(10**power for power in range(1 if room < 8 else 0, 8))]
    ticks = [(math.log10(1 + step), f"{step:,}") for step in steps]
    return [tick for tick in ticks if tick[0] <= span[1]][:: 1 if room > span[1] * 0.8 else 2]


def _decade_ticks(span: Span, room: float) -> Ticks:
    powers = [int(x) for x, _ in round_ticks(span, room) if x == int(x)]
    powers = powers if len(powers) > 1 else [*range(math.ceil(span[0]), math.floor(span[1]) + 1)]
    return [(power, f"10{superscript(power)}" if power else "1") for power in powers]


class LossView(View):
    key, title, group = "loss", "Loss curve", Group.MAIN
    hint = "The loss is one number for how badly the fit misses the points. Lower is better."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.best = self.add(Line(theme.pen(colours.muted, 1.5, DASHED)))
        self.best_label = self.add(Label(theme), 5)
        self.runs = [RunLine(self, is_rival=True), RunLine(self)]
        self.by_slope = LossBySlope(self, self.runs[0])
        self._log_steps = self._log_scale = self._log_gaps = self._tight = False

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        hint = "Plot how far the loss is above its minimum, in powers of ten."
        spec = Spec(Shown.LOG_SCALE, "Log scale", hint, lambda board: board.has_steps)
        return [loss_scale_control(session), CheckBox(session, spec, shown(Shown.LOG_SCALE))]

    def draw(self, frame: Frame) -> None:
        if self.memo.changed("chart", frame.board.has_steps):
            self._clear()
        if self.memo.changed("results", frame.timeline):
            self._list_results(frame)
        if frame.board.has_steps:
            self._draw_steps(frame)
        else:
            self.by_slope.draw(frame, self._rival_colour(frame), explained=not self._tight)

    def _clear(self) -> None:
        self.by_slope.clear()
        self.runs[1].plot(NO_RUN, "black")
        self.runs[1].follow(None)
        self.best.set(*NO_PATH)
        self.best_label.set()

    def _draw_steps(self, frame: Frame) -> None:
        board, fit, rival = frame.board, frame.fit, frame.timeline.rival
        if self.memo.changed("runs", frame.timeline, board.shows(Shown.LOG_SCALE)):
            self._plot(frame)
        self.runs[0].follow(frame.position if rival else None)
        self.runs[1].follow(frame.position if frame.fit_step is not None else None)
        if (loss_value := frame.loss_value) is None:
            self.heading.set(loss_name(board.settings, scale_of(board.settings)).capitalize())
            self.subheading.set("")
            return
        named = capitalised(loss_text(loss_value))
        total = total_text(loss_value, board)
        endless = "; the loss has no minimum" if fit and fit.best_loss is None else ""
        both = number(loss_value.factor * loss_value.objective)
        shorter = f"Loss + penalty {both}" if loss_value.penalty else named
        self.heading.set(f"{named}; {total}" if self._tight else named, shorter=shorter)
        self.subheading.set("" if self._tight else total + endless, shorter=total)

    def hover(self, at: Pointer | None) -> None:
        self.by_slope.hover(at)

    def press(self, at: Pointer) -> Gesture | None:
        if not self.session.board.has_steps:
            return self.by_slope.press(at)

        def move(to: Pointer) -> None:
            x = min(to.x, self.ranges[0][1])
            self.session.playback.go_to(round(10**x - 1 if self._log_steps else x))

        move(at)
        return Gesture(move)

    def _plot(self, frame: Frame) -> None:
        board, fit, rival, theme = frame.board, frame.fit, frame.timeline.rival, self.theme
        fits = [each for each in (fit, rival) if each]
        last = max((len(each.steps) - 1 for each in fits), default=0)
        self._log_steps = last > LONG_RUN
        # On a plain scale, all but the last steps of a run that blows up would lie along zero.
        blows_up = any(each.steps.losses[-1] / BLOWN_UP > each.steps.losses[0] for each in fits)
        self._log_scale = (board.shows(Shown.LOG_SCALE) or blows_up) and last > 0
        # Runs with different optima have no one "best" to be measured from.
        self._log_gaps = self._log_scale and all(
            each.steps.gaps is not None and same_optimum(each.settings, fits[0].settings)
            for each in fits
        )
        judge = fit.settings if fit else board.settings
        solver = board.settings.solver
        self.runs[1].plot(self._path(fit, judge), theme.solver_colour(solver))
        self.runs[0].plot(self._path(rival, judge), self._rival_colour(frame))
        best = None
        if fit and fit.best_loss is not None and not self._log_scale:
            best = loss_factor(fit) * fit.best_loss
        heights = np.concatenate([run.y for run in self.runs])
        if best is not None and frame.solution and not board.classifies:
            best = beyond_rounding(best, frame.solution.sample.y)
            heights *= beyond_rounding(heights.max(), frame.solution.sample.y) > 0
        if not self._log_scale:
            heights = np.append(heights, [0.0, 1.0] if heights.max(initial=0) == 0 else [0.0])
        low, high = span_of(heights, 0.1) or (0, 1)
        if self._log_scale and high - low < 2:
            low, high = math.floor(low) - 0.1, math.ceil(high) + 0.1
        if best is not None:
            # No curve goes below the best loss, so that is where its label is safe.
            label_share = min(0.5, theme.px(22) / max(self.height() - theme.px(100), 1))
            low = min(low, (best - label_share * high) / (1 - label_share))
        end = float(self._across(np.array(max(last, 1))))
        across = -0.04 * end, 1.04 * end
        self.x_axis.ticker = _log_step_ticks if self._log_steps else _step_ticks
        self.y_axis.ticker = _decade_ticks if self._log_scale else loss_ticks
        x_title = "step (log scale)" if self._log_steps else "step"
        y_title = "loss − best" if self._log_gaps else "loss"
        self.set_axes((across, (low, high)), "" if self._tight else x_title, y_title)
        self.best.set(*(NO_PATH if best is None else (across, (best, best))))
        label = "" if best is None else f"best {number(best)}"
        self.best_label.set(label, across[0], (best or 0) - self.pixel[1], (-0.1, 0))

    def _rival_colour(self, frame: Frame) -> str:
        rival, own = frame.timeline.rival, frame.board.settings.solver
        return self.theme.rival_colour(rival.settings.solver, own) if rival else "black"

    def _across(self, steps: Floats) -> Floats:
        return np.log10(1 + steps) if self._log_steps else steps

    def _list_results(self, frame: Frame) -> None:
        """A race's table is the legend, so that exports and a bare window have it too."""
        fit, rival = frame.fit, frame.timeline.rival
        colours = self.theme.solver_colour(frame.board.settings.solver), self._rival_colour(frame)
        rows = zip(race.results(frame), colours, reversed(self.runs), strict=False)
        keys = [LegendEntry(result.text, colour, run.style) for result, colour, run in rows]
        if fit and rival and not same_loss(fit.settings, rival.settings):
            keys.append(LegendEntry("Both are scored by the solid run's loss."))
        self._tight = bool(keys) and self.height() < self.theme.px(ROOMY)
        self.set_keys(keys)

    def _path(self, fit: Fit | None, judge: Settings) -> tuple[Floats, Floats, Floats]:
        """Some of the steps, with where each is across and up."""
        if fit is None:
            return NO_RUN
        most = MAX_VERTICES
        if needs_rows(fit, judge):
            most = min(most, max(4, RESCORED_CELLS // fit.rows))
        steps = some_steps(len(fit.steps), most // 4, most - most // 4)
        gaps = fit.steps.gaps if self._log_gaps else None
        values = scored(fit, steps, judge) if gaps is None else gaps[steps]
        values = np.minimum(values, 1e290) * scale_of(judge).factor(fit.rows)
        if self._log_scale:
            floor = max(float(values[0]), 1e-280) * 10.0**-FLOOR_DECADES
            values = np.log10(np.maximum(values, floor))
        return steps.astype(float), self._across(steps.astype(float)), values
