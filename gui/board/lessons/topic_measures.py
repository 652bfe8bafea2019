"""The numbers of the views that check a fit, draw other samples and choose a model."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.statistics.resampling import standard_deviation
from engine.statistics.sampling_distribution import coverage
from engine.types import Floats
from gui.board.board import Board
from gui.board.hyperparameters import hyperparameters, varied
from gui.board.judges import fold_judge, truth_judge
from gui.board.keys import Offer, Shown
from gui.board.lessons.moment import MAX_REFITTED_ROWS, Measure, Moment, Undefined, needed
from gui.board.options.choose import ChooseOptions
from gui.board.sample_sources import SOURCES, Source, source_of
from gui.board.samples import Samples, drawn, shown_parameter
from gui.board.series import FOLDS, SAMPLES
from gui.board.solution import Solution
from gui.board.sweep import judged, swept

MAX_SAMPLED_ROWS = 2_000_000  # in all the samples together
MAX_SWEPT_ROWS = 2_000  # for measures that fit many models, since the text waits for them


def _residual_sum(m: Moment, times_x: bool) -> float:
    """Exactly 0 where only rounding is left."""
    rows = m.rows()
    x = rows.X[:, 0] if times_x else 1.0
    total = float(np.sum(x * (rows.y - m.predictor.predict(rows.X))))
    return 0.0 if abs(total) < 1e-9 * np.abs(x * rows.y).sum() else total


def _highest(m: Moment, name: str) -> float:
    m.rows(at_most=MAX_REFITTED_ROWS)
    return float(np.fmax.reduce(getattr(m.solution.diagnostics, name)))


@lru_cache(maxsize=2)
def _drawn(solution: Solution, source: type[Source], seed: int, count: int) -> Samples:
    return drawn(source(solution, seed), None, count, math.inf)


def _samples(m: Moment) -> tuple[Samples, slice, int]:
    """All the samples, those that the playhead has reached, and the parameter on show."""
    board, options = m.frame.board, m.frame.board.display.sample
    if m.fit.rows * options.count > MAX_SAMPLED_ROWS:
        raise Undefined
    samples = _drawn(m.solution, source_of(board), options.seed, options.count)
    return samples, slice(m.frame.reached(SAMPLES)), shown_parameter(board)


def _estimates(m: Moment, at_least: int) -> Floats:
    samples, reached, at = _samples(m)
    values = samples.fits.parameters[reached, at][samples.fits.found[reached]]
    if len(values) < at_least:
        raise Undefined
    return values


def _coverage(m: Moment) -> float | None:
    samples, reached, at = _samples(m)
    truth = float(samples.source.truth.parameters[at])
    part, total = coverage(samples.low[reached, at], samples.high[reached, at], truth)
    return part / total if total and not math.isnan(truth) else None


class _Choice(NamedTuple):
    """All that the errors of the Choose views depend on. It can be a cache's key."""

    solution: Solution
    options: ChooseOptions
    threshold: float
    neighbours: int

    @classmethod
    def of(cls, m: Moment, at_most: int) -> "_Choice":
        m.rows(at_most=at_most)
        board = m.frame.board
        return cls(m.solution, board.display.choose, board.threshold, board.display.neighbours)

    @property
    def board(self) -> Board:
        return self.solution.board.showing(Shown.THRESHOLD).with_display(
            choose=self.options, threshold=self.threshold, neighbours=self.neighbours
        )


@lru_cache(maxsize=4)
def _own_errors(choice: _Choice, of_folds: bool) -> Floats | None:
    """The present model's error in each fold, or else its noise, bias² and variance."""
    board = choice.board
    judge = fold_judge(board, choice.solution) if of_folds else truth_judge(board)
    return judged(varied(board).present(board), judge)[0].errors


@lru_cache(maxsize=4)
def _lowest(choice: _Choice, key: str) -> tuple[float, float] | None:
    """The value of one hyperparameter that has the lowest cross-validated error, and that error."""
    board = choice.board
    along = needed(next((each for each in hyperparameters(board) if each.key == key), None))
    *_, sweep = swept(along.candidates(board), fold_judge(board, choice.solution))
    if not sweep.found:
        return None
    means = sweep.errors.mean(axis=1)
    tied = np.flatnonzero(means <= means.min() * (1 + 1e-9))
    best = tied[-1 if along.rises_to_simple else 0]
    return along.values(board)[int(sweep.positions[best]) - 1], float(means[best])


def _cv_loss(m: Moment) -> float:
    return float(needed(_own_errors(_Choice.of(m, MAX_REFITTED_ROWS), True)).mean())


def _cv_best(m: Moment, key: str | None = None) -> tuple[float, float]:
    return needed(_lowest(_Choice.of(m, MAX_SWEPT_ROWS), key or varied(m.frame.board).key))


def _error_part(m: Moment, part: int) -> float:
    needed(m.frame.board.recipe)
    return float(needed(_own_errors(_Choice.of(m, MAX_SWEPT_ROWS), False))[part])


TOPIC_MEASURES: dict[str, Measure] = {
    "residual_sum": Measure(lambda m: _residual_sum(m, times_x=False)),
    "residual_x_sum": Measure(lambda m: _residual_sum(m, times_x=True)),
    "highest_leverage": Measure(lambda m: _highest(m, "leverage")),
    "highest_cooks_distance": Measure(lambda m: _highest(m, "cooks_distance")),
    "towards_fit": Measure(lambda m: m.frame.board.display.check.towards_fit),
    "samples": Measure(lambda m: m.frame.reached(SAMPLES)),
    "sample_source": Measure(lambda m: source_of(m.frame.board).key, SOURCES.keys()),
    "sample_mean": Measure(lambda m: float(_estimates(m, 1).mean())),
    "sample_spread": Measure(lambda m: float(standard_deviation(_estimates(m, 2)))),
    "coverage": Measure(_coverage),
    "folds": Measure(lambda m: m.frame.reached(FOLDS)),
    "cv_loss": Measure(_cv_loss),
    "cv_best_loss": Measure(lambda m: _cv_best(m)[1]),
    "cv_best_value": Measure(lambda m: _cv_best(m)[0]),
    "cv_best_degree": Measure(lambda m: _cv_best(m, Offer.DEGREE)[0]),
    "bias_squared": Measure(lambda m: _error_part(m, 1)),
    "variance": Measure(lambda m: _error_part(m, 2)),
    "parameters": Measure(lambda m: m.frame.board.parameter_count),
    "zero_weights": Measure(lambda m: int(np.count_nonzero(m.predictor.coefficients == 0))),
    "noise": Measure(lambda m: needed(m.frame.board.recipe).noise),
    "stretch": Measure(lambda m: needed(m.frame.board.recipe).stretch),
}
