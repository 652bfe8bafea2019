"""The fit as maximum likelihood: how probable it makes each point, and all of them together."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from engine import Predictor
from engine.comparisons.likelihood import Likelihood, bell_height, bells, flat_line, likelihood
from engine.data.table import Sample
from engine.errors import InputError
from engine.geometry.curves import segments, within_reach
from engine.numerals import number
from engine.types import Monitor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.thinning import evenly
from gui.session.cost import is_quick
from gui.session.session import Session
from gui.text.probe import brief_probability
from gui.text.readouts import prediction_text
from gui.views.overlays.comparison import Comparison
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.tags import Tags
from gui.views.plotting.view import View
from gui.widgets.controls import CheckBox, Control, Spec, shown
from gui.widgets.theme import translucent

FLAT = "flat-line"
BELL_PIXELS = 52
SPACED_BELLS = 5
MOST_OWN_BELLS = 8  # up to this many points each get a bell of their own
ALL_TAGGED = 30  # beyond this many points, only the unlikeliest few show their numbers
FEW_TAGS = 10
MOST_BARS = 60


def _can_be_flat(board: Board) -> bool:
    return not (board.classifies or board.is_plane)


def _brief(margin: float) -> str:
    return brief_probability(float(np.nan_to_num(margin)))


@dataclass(frozen=True, eq=False)
class _Found:
    predictor: Predictor
    likelihood: Likelihood
    of_fit: Likelihood | None = None  # for comparison, where `predictor` is the flat line


def _totals(result: Likelihood) -> str:
    return (
        f"likelihood (product) {result.product}, minus its log (sum) {number(result.negative_log)}"
    )


def _mean_text(board: Board, flat: Predictor) -> str:
    return prediction_text(board, flat.parameters[-1])


class LikelihoodMarks(Comparison[_Found]):
    key, title, name, z = "likelihood", "Likelihood", "Likelihood", 53
    hint = (
        "The likelihood multiplies together how probable the fit makes each point; "
        "the best fit is the one that makes it greatest. Its log is the natural one."
    )

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, self.colour = self.theme, self.theme.palette.accent
        self.bases = self.add(Line(theme.pen(theme.palette.line), pairs=True))
        self.bells = self.add(Line(theme.pen(self.colour, 2), jagged=True))
        self.flat = self.add(Line(theme.pen(self.colour, 2.5, DASHED)))
        self.densities = self.add(Line(theme.pen(self.colour, 3), pairs=True))
        pens = [theme.pen(translucent(colour, 0.5), 2) for colour in theme.palette.classes]
        self.bars = [self.add(Line(pen, pairs=True)) for pen in pens]
        for bars in self.bars:
            bars.antialias = False
        self.tags = self.add(Tags(theme))
        self.label = self.add(Label(theme, boxed=True))

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        hint = "Centre the noise on the likeliest line with no slope, which lies at the mean."
        return [
            CheckBox(session, Spec(cls.key, "Compare a flat line", hint, _can_be_flat), shown(FLAT))
        ]

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board = frame.board
        flat = board.shows(FLAT) and _can_be_flat(board)
        own = frame.step_predictor
        if own is None and not flat:
            self.memo.forget()
            self._wipe()
            return [LegendEntry("Likelihood: there is no fit to judge yet.")]

        def work(sample: Sample, _: Monitor) -> _Found:
            if own and not flat:
                return _Found(own, likelihood(own, sample.X, sample.y))
            level, of_fit = flat_line(sample.X, sample.y), None
            with suppress(InputError):  # a perfect fit has no likelihood, but the flat line does
                of_fit = likelihood(own, sample.X, sample.y) if own else None
            return _Found(level, likelihood(level, sample.X, sample.y), of_fit)

        if self.memo.changed("flat", flat):
            self.work.clear()
        found = self.worked_out(frame, work, (frame.timeline, frame.step), is_quick(frame))
        drawn = found.predictor if found and flat else frame.predictor
        if self.memo.changed(
            "marks", found, drawn, frame.points, self.view.ranges, self.view.pixel
        ):
            self._wipe()
            if found and drawn:
                self._mark(frame, drawn, found, flat)
        return self._keys(frame, found, flat) if found else self.excuse()

    def _wipe(self) -> None:
        for item in self.items.childItems():
            item.set()

    def _keys(self, frame: Frame, found: _Found, flat: bool) -> list[LegendEntry]:
        board, result, keys = frame.board, found.likelihood, []
        if result.sigma is None:
            marks = "numbers" if board.is_plane else "bars and numbers"
            keys.append(LegendEntry(f"{marks}: probability of own label"))
        else:
            noise = f"Gaussian noise, s.d. {number(result.sigma)}" + ", about the flat line" * flat
            keys.append(LegendEntry(noise, "" if board.is_plane else self.colour))
        if self.work.busy:
            return [*keys, *self.excuse()]
        if not flat:
            return [*keys, LegendEntry(_totals(result))]
        keys.append(LegendEntry(f"flat line: {_totals(result)}", self.colour, DASHED))
        if found.of_fit:
            colour = self.theme.solver_colour(board.settings.solver)
            keys.append(LegendEntry(f"fit: {_totals(found.of_fit)}", colour))
        return keys

    def _mark(self, frame: Frame, drawn: Predictor, found: _Found, flat: bool) -> None:
        marks, (across, up) = frame.points.fitted, self.view.ranges
        real, sigma = frame.assess(found.predictor, marks), found.likelihood.sigma
        if real is None:
            return
        if flat:
            mean = float(frame.points.section.heights(drawn.parameters[-1:])[0])
            self.flat.set(across, within_reach(np.repeat(mean, 2), up))
            if up[0] < mean < up[1]:
                text = f"flat line: the mean, {_mean_text(frame.board, drawn)}"
                self.label.beside(text, across[1], mean, self.theme.px(4))
        if real.margin is not None and not frame.board.roles.trials:
            unlikeliest = np.argsort(real.margin)[: FEW_TAGS if len(marks) > ALL_TAGGED else None]
            texts = {i: _brief(float(real.margin[i])) for i in unlikeliest}
            self.tags.set([(text, marks.x[i], marks.y[i]) for i, text in texts.items()])
        if frame.board.is_plane:
            return
        if sigma is not None:
            self._draw_bells(frame, drawn, sigma)
            return
        # From the other class's rail to the curve is the probability of a point's own class.
        for label, bars in enumerate(self.bars):
            own = marks[marks.target == label]
            some = own[evenly(len(own), MOST_BARS)]
            x = within_reach(some.x, across)
            bars.set(*segments(x, 1 - label, x, np.nan_to_num(drawn.predict(some.X))))

    def _draw_bells(self, frame: Frame, drawn: Predictor, sigma: float) -> None:
        marks, section, (across, up) = frame.points.fitted, frame.points.section, self.view.ranges
        width = self.view.pixel[0] * self.theme.px(BELL_PIXELS)
        if len(marks) <= MOST_OWN_BELLS:
            base, places = marks.x, marks.X
            reach = width * bell_height(marks.target - drawn.predict(places), sigma)
            x, y = within_reach(marks.x, across), within_reach(marks.y, up)
            self.densities.set(*segments(x, y, x + np.nan_to_num(reach), y))
        else:
            low, high = np.clip([marks.x.min(), marks.x.max()], *across)
            base = np.linspace(low, high, 2 * SPACED_BELLS + 1)[1::2]
            base = np.array(section.on_levels[:MOST_OWN_BELLS]) if section.on_levels else base
            sections = frame.points.sections  # the groups take turns
            places = np.vstack([each.features(x) for x, each in zip(base, cycle(sections))])
        outlines = bells(base, drawn.predict(places), sigma, width)
        outlines[..., 1] = section.heights(outlines[..., 1])
        x, y = within_reach(outlines[..., 0], across), within_reach(outlines[..., 1], up)
        lift = np.full((len(x), 1), np.nan)
        self.bells.set(np.hstack([x, lift]).ravel(), np.hstack([y, lift]).ravel())
        base = within_reach(base, across)
        self.bases.set(*segments(base, y[:, 0], base, y[:, -1]))
