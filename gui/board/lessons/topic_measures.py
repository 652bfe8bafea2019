"""The numbers of the views that check a fit, draw other samples and choose a model."""

import math
from functools import lru_cache

import numpy as np

from engine.statistics.resampling import standard_deviation
from engine.statistics.sampling_distribution import coverage
from engine.types import Floats
from gui.board.lessons.moment import MAX_REFITTED_ROWS, Measure, Moment, Undefined, needed
from gui.board.sample_sources import SOURCES, Source, source_of
from gui.board.samples import Samples, drawn, shown_parameter
from gui.board.series import FOLDS, SAMPLES
from gui.board.solution import Solution

MAX_SAMPLED_ROWS = 2_000_000  # in all the samples together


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
    "parameters": Measure(lambda m: m.frame.board.parameter_count),
    "zero_weights": Measure(lambda m: int(np.count_nonzero(m.predictor.coefficients == 0))),
    "noise": Measure(lambda m: needed(m.frame.board.recipe).noise),
    "stretch": Measure(lambda m: needed(m.frame.board.recipe).stretch),
}
