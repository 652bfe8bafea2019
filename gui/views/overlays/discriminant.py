"""Linear discriminant analysis: a Gaussian for each class, and the boundary between them."""

import numpy as np

from engine.comparisons.discriminant import Discriminant, lda
from engine.data.table import Sample
from engine.geometry.contours import Path
from engine.geometry.curves import segments, within_reach
from engine.numerals import number
from engine.types import Floats, Monitor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.cost import is_quick
from gui.views.overlays.comparison import Comparison, mistakes_text
from gui.views.overlays.fit import boundary, outline
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import View

MEAN_NAMES = ("μ₀", "μ₁"), ("μ₋", "μ₊")  # for labels 0 and 1, and for signed labels
BELL_HEIGHT = 0.4  # on the axis of probabilities
WEIGHTS_PIXELS = 105
BARB_PIXELS = 12


class DiscriminantAnalysis(Comparison[tuple[Discriminant, str]]):
    key, title, name, z = "lda", "Discriminant (LDA)", "LDA", 55
    hint = (
        "Linear discriminant analysis models the classes as Gaussians with one covariance: "
        "the same form as logistic regression, but other numbers."
    )

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.shapes = [self.add(Line(theme.pen(colour, 1.6))) for colour in colours.classes]
        self.line, self.divide = (
            self.add(Line(theme.pen(colours.text, width, DASHED))) for width in (2.5, 1.5)
        )
        self.between = self.add(Line(theme.pen(colours.muted, 2), pairs=True))
        self.weights = self.add(Line(theme.pen(colours.text, 3), pairs=True))
        self.means = self.add(Dots("+", theme.px(20), colours.text, theme.pen(colours.paper)))
        self.labels = [self.add(Label(theme, 1.05)) for _ in range(3)]

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, colours = frame.board, self.theme.palette
        threshold, names = board.threshold, MEAN_NAMES[board.display.notation.signed]

        def work(sample: Sample, _: Monitor) -> tuple[Discriminant, str]:
            model = lda(sample.X, sample.y)
            return model, mistakes_text(model.predictor, sample, threshold)

        found = self.worked_out(frame, work, threshold, is_quick(frame))
        looks = frame.points.sections, self.view.ranges, self.view.pixel, names, threshold
        if self.memo.changed("marks", found, looks):
            for item in self.items.childItems():
                item.set()
            if found:
                self._draw_model(frame, found[0], names)
        if found is None:
            return self.excuse()
        keys = [LegendEntry(f"LDA: {found[1]}", colours.text, DASHED)]
        if frame.points.section.columns is None:
            return keys
        if not board.is_plane:
            return [*keys, LegendEntry("class means and their Gaussians", colours.text, symbol="+")]
        keys.append(LegendEntry("means, with ellipses at 1 and 2 s.d.", colours.text, symbol="+"))
        if (angle := found[0].angle) is None:
            return [*keys, LegendEntry("The means coincide, so LDA's weights are zero.")]
        return [
            *keys,
            LegendEntry(f"LDA's weights w are {number(angle)}° from {names[1]} − {names[0]}"),
        ]

    def _draw_model(self, frame: Frame, model: Discriminant, names: tuple[str, str]) -> None:
        section, ranges = frame.points.section, self.view.ranges
        self.line.set(*outline(frame, model.predictor, ranges))
        if section.up is None:
            self.divide.set(*boundary(frame, model.predictor, ranges))
        if section.columns is None:  # its Gaussians are of terms that the axes do not show
            return
        if section.up is None:
            outlines = model.bells(section.columns[0]) * (1, BELL_HEIGHT)
            means = np.stack(
                [model.means[:, section.columns[0]], outlines[..., 1].max(axis=1)], axis=1
            )
            away = np.array([[0.0, 1.0], [0.0, 1.0]])
        else:
            pair = section.columns[0], section.columns[1]
            lift = np.full((2, 1, 2), np.nan)
            outlines = np.hstack([model.ellipses(1, pair), lift, model.ellipses(2, pair)])
            means = model.means[:, pair]
            along = self._draw_directions(means, model.coefficients[list(pair)])
            away = np.array([-along, along])
        for shape, vertices in zip(self.shapes, outlines, strict=True):
            shape.set(*self._reachable(*vertices.T))
        self.means.set(*self._reachable(*means.T))
        for label, name, mean, direction in zip(self.labels, names, means, away, strict=False):
            self._name(label, name, mean, direction)

    def _draw_directions(self, means: Floats, weights: Floats) -> Floats:
        """Arrows for μ₁ − μ₀ and for the weights. Returns the first's direction on the screen."""
        along, towards = self._on_screen(means[1] - means[0]), self._on_screen(weights)
        if not (along.any() and towards.any()):
            return np.array([1.0, 0.0])
        middle, step = means.mean(axis=0), np.array(self.view.pixel) * self.theme.scale
        tip = middle + towards * step * WEIGHTS_PIXELS
        self.between.set(*self._arrow(means[0], means[1] - along * step * 9, along))
        self.weights.set(*self._arrow(middle, tip, towards))
        # Its name goes on the side that is away from the other arrow.
        left = np.array([-towards[1], towards[0]])
        self._name(self.labels[2], "w", tip, -left if left @ along > 0 else left)
        return along

    def _on_screen(self, vector: Floats) -> Floats:
        if not vector.any():
            return vector
        pixels = vector / np.abs(vector).max() / self.view.pixel
        return np.asarray(pixels / np.hypot(*pixels))

    def _arrow(self, tail: Floats, tip: Floats, direction: Floats) -> Path:
        side = 0.45 * np.array([-direction[1], direction[0]])
        size = np.array(self.view.pixel) * self.theme.px(BARB_PIXELS)
        starts = np.array([tail, tip - (direction + side) * size, tip - (direction - side) * size])
        return self._reachable(*segments(starts[:, 0], starts[:, 1], tip[0], tip[1]))

    def _name(self, label: Label, text: str, at: Floats, direction: Floats) -> None:
        x, y = self._reachable(*(at + direction * self.view.pixel * self.theme.px(24))[:, None])
        label.set(text, x[0], y[0], (0.5, 0.5))

    def _reachable(self, x: Floats, y: Floats) -> Path:
        across, up = self.view.ranges
        return np.where(np.isnan(x), np.nan, within_reach(x, across)), within_reach(y, up)
