"""Bias and variance as a picture: many samples' fits, their mean, and the true function."""

from dataclasses import dataclass

import numpy as np

from engine.comparisons.estimates import paired_samples, sample_count
from engine.comparisons.learners import Learner
from engine.errors import InputError
from engine.geometry.contours import joined
from engine.geometry.many_curves import NO_PATHS, ManyPaths
from engine.types import Floats, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.hyperparameters import varied
from gui.board.truth import population_of, terms_of
from gui.session.deferred import Deferred
from gui.views.overlays.choose.scored import paths_of, shown_levels
from gui.views.overlays.grid import Grid, Paths, contour_levels
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.sample.faint_lines import FaintLines
from gui.views.overlays.truth import TrueFunction
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.group_lines import GroupLines
from gui.views.plotting.items import DOTTED, cached
from gui.views.plotting.view import View
from gui.widgets.feature import Group

MOST_DRAWN = 30


@dataclass(frozen=True, eq=False)
class _Picture:
    fits: ManyPaths
    mean: Paths
    truth: Paths
    count: int  # of the samples that have a fit
    total: int


@np.errstate(all="ignore")
def _picture(frame: Frame, view: tuple[Span, Span], learner: Learner) -> _Picture:
    board, grid = frame.board, Grid(frame, view, along=240, cells=(60, 44))
    population = population_of(board)
    total, count, drawn = np.zeros(len(grid.X)), 0, list[Floats]()
    samples = paired_samples(population, terms_of(population, board.coding))
    for batch in learner.sample_scores(samples, grid.X) if len(grid.X) else ():
        (scores,) = batch.values
        has_fit = ~np.isnan(scores[:, 0])
        total += learner.model.predict(scores[has_fit]).sum(axis=0)
        count += int(has_fit.sum())
        # The second of a pair would only mirror the first.
        drawn += list(scores[::2][has_fit[::2]][: MOST_DRAWN - len(drawn)])
    if not count:
        raise InputError("No sample has a fit.", "Use more points, or fewer terms.")
    own = shown_levels(frame, learner)
    middle = own[len(own) // 2 :][:1]
    paths = [joined(paths_of(grid, learner, each, middle).values()) for each in drawn]
    lifted = [np.append(path, [[np.nan]] * 2, axis=1) for path in paths]
    fits = np.repeat(np.arange(len(paths)), [path.shape[1] for path in lifted])
    x, y = np.hstack([NO_PATHS.path, *lifted])
    levels = contour_levels(frame, board.threshold)
    cells = dict(zip(board.roles.features, grid.features, strict=True))
    truth: Paths = {}
    if set(cells) == set(names := population.shape.features):
        truth = grid.paths(population.mean(np.column_stack([cells[n] for n in names])), levels)
    mean = grid.paths(total / count, levels)
    return _Picture(ManyPaths(x, y, fits), mean, truth, count, sample_count(population))


class MeanFit(Overlay):
    key, title, group, z = "mean-fit", "Mean of many fits", Group.COMPARE, 25
    hint = (
        "Fits to fresh samples of the generator. Their spread is the variance, "
        "and the gap from their mean to the true function is the bias."
    )

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.fits = self.add(FaintLines(theme))
        self.mean = self.add(GroupLines(theme, theme.pen(colours.comparison[0], 4)))
        self.truth = self.add(GroupLines(theme, theme.pen(colours.text, 2.5, DOTTED)))
        self.work: Deferred[_Picture] = self.deferred()
        for item in (self.fits, self.mean):
            cached(item)

    @classmethod
    def applies(cls, board: Board) -> bool:
        try:
            population_of(board)
        except InputError:
            return False
        return True

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, view, colours = frame.board, self.view.ranges, self.theme.palette
        if self.memo.changed("task", board.roles, board.model, board.recipe and board.recipe.shape):
            self.work.clear()
        learner, levels = (
            varied(board).present(board).learner,
            contour_levels(frame, board.threshold),
        )
        inputs = board.recipe, learner, board.coding, frame.points.section, view, levels
        self.work.request(inputs, lambda _: _picture(frame, view, learner))
        found, has_own_truth = self.work.result, not TrueFunction.is_on(board)
        if self.memo.changed("lines", found, has_own_truth, view):
            self.fits.set(found.fits if found else NO_PATHS, colours.comparison[0], view)
            self.mean.set_each(found.mean if found else {})
            self.truth.set_each(found.truth if found and has_own_truth else {})
        if found is None:
            return [LegendEntry(self.work.problem or "mean of many fits: working…")]
        text = f"mean of {found.count:,} {learner.noun}s"
        if found.count < found.total:
            text += f" ({found.total - found.count:,} samples have none)"
        keys = [LegendEntry(text, colours.comparison[0])]
        if found.truth and has_own_truth:
            keys.append(LegendEntry("truth", colours.text, DOTTED))
        return keys
