"""The fixed vocabulary that a lesson's text may quote and its checks may test."""

import math
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

import engine
from engine import InputError, Status
from engine.comparisons.least_squares_classifier import least_squares_classifier
from engine.comparisons.likelihood import Likelihood, likelihood
from engine.comparisons.neighbours import shared_targets
from engine.geometry.projection import along_boundary, view_angle
from engine.models.model import MODELS
from engine.solvers.solver import SOLVERS
from engine.statistics.loss_value import loss_factor, loss_value, mistakes
from engine.validation import loss_keys
from gui.board.lessons import quantities
from gui.board.lessons.moment import MAX_REFITTED_ROWS, Measure, Moment, Undefined, Value, needed
from gui.board.lessons.summary_measures import SUMMARY_MEASURES, TERM_MEASURES
from gui.board.lessons.topic_measures import TOPIC_MEASURES
from gui.board.parameter_ranges import steepness

__all__ = ["MEASURES", "TERM_MEASURES", "Moment", "likelihood_at", "measure", "suggestion"]

YES_NO = ("yes", "no")


def _setting(name: str, words: Collection[str] = ()) -> Measure:
    return Measure(lambda m: getattr(m.frame.board.settings, name), words)


def _test_error(m: Moment) -> float:
    return loss_value(m.predictor, m.rows(test=True), m.frame.board.settings).mean


def _knn_error(m: Moment, test: bool) -> float:
    train = m.rows(at_most=MAX_REFITTED_ROWS)
    if m.frame.board.has_ties:
        train = replace(train, y=shared_targets(train.X, train.y))
    return quantities.knn_error(train, m.rows(test), m.frame.board.display.neighbours)


def likelihood_at(m: Moment) -> Likelihood:
    return likelihood(m.predictor, m.rows().X, m.rows().y)


def _least_squares_mistakes(m: Moment) -> int:
    sample, settings = m.classes(MAX_REFITTED_ROWS), m.frame.board.settings
    line = least_squares_classifier(sample.X, sample.y, settings.degree, settings.intercept)
    return mistakes(line, sample, 0.5)


def _lda_angle(m: Moment) -> float | None:
    sample = m.classes(MAX_REFITTED_ROWS)
    return engine.lda(sample.X, sample.y).angle


def _view_angle(m: Moment) -> float:
    board = m.frame.board
    edge_on = along_boundary(m.predictor, m.frame.points.section, board.view)
    return view_angle(board.display.camera, needed(edge_on))


def _steps(fit: engine.Fit) -> float:
    """Infinite for a run that does not arrive, or a quick failure would pass for a quick run."""
    return math.inf if fit.status in (Status.DIVERGED, Status.STEP_LIMIT) else fit.step_count


def _probed(m: Moment) -> float:
    return float(m.predictor.predict(m.frame.points.section.features(*needed(m.pointer)))[0])


MEASURES: dict[str, Measure] = {
    "points": Measure(lambda m: len(m.frame.board.table)),
    "moved": Measure(lambda m: m.edits.moved),
    "added": Measure(lambda m: m.edits.added),
    "removed": Measure(lambda m: m.edits.removed),
    "left_out": Measure(lambda m: len(m.frame.board.left_out)),
    "mean": Measure(lambda m: quantities.mean_target(m.rows())),
    "slope": Measure(lambda m: quantities.weight(m.predictor, 0)),
    "second_slope": Measure(lambda m: quantities.weight(m.predictor, 1)),
    "intercept": Measure(lambda m: m.predictor.intercept),
    "weight_size": Measure(lambda m: steepness(m.predictor)),
    "boundary": Measure(lambda m: quantities.crossing(m.predictor)),
    "odds_ratio": Measure(lambda m: quantities.odds_ratio(m.predictor)),
    "probe_x": Measure(lambda m: needed(m.pointer)[0]),
    "probed": Measure(_probed),
    "loss": Measure(lambda m: m.loss_value.factor * m.loss_value.mean),
    "total_loss": Measure(lambda m: quantities.total(m.loss_value)),
    "best_loss": Measure(lambda m: loss_factor(m.fit) * needed(m.fit.best_loss)),
    "loss_ratio": Measure(lambda m: quantities.ratio(m.loss_value.objective, m.fit.best_loss)),
    "worst_loss": Measure(lambda m: quantities.worst_loss(m.predictor, m.rows())),
    "likelihood": Measure(lambda m: quantities.product(likelihood_at(m))),
    "missed": Measure(
        lambda m: quantities.missed(m.predictor, m.classes(), m.frame.board.threshold)
    ),
    "mistakes": Measure(lambda m: mistakes(m.predictor, m.classes(), m.frame.board.threshold)),
    "lowest_margin": Measure(lambda m: quantities.lowest_margin(m.predictor, m.rows())),
    "test_loss": Measure(_test_error),
    "knn_loss": Measure(lambda m: _knn_error(m, test=False)),
    "knn_test_loss": Measure(lambda m: _knn_error(m, test=True)),
    "least_squares_mistakes": Measure(_least_squares_mistakes),
    "lda_angle": Measure(_lda_angle),
    "view_angle": Measure(_view_angle),
    "step": Measure(lambda m: m.frame.step),
    "steps": Measure(lambda m: _steps(m.fit)),
    "steps_run": Measure(lambda m: m.fit.step_count),
    "rival_steps": Measure(lambda m: _steps(needed(m.frame.timeline.rival))),
    "rate": Measure(lambda m: m.fit.rate),
    "rate_limit": Measure(lambda m: m.fit.rate_limit),
    "condition": Measure(lambda m: m.fit.condition),
    "degree": Measure(lambda m: m.frame.board.degree),
    "ridge": _setting("ridge"),
    "lasso": _setting("lasso"),
    "momentum": _setting("momentum"),
    "neighbours": Measure(lambda m: m.frame.board.display.neighbours),
    "threshold": Measure(lambda m: m.frame.board.threshold),
    "status": Measure(
        lambda m: needed(needed(m.frame.solution).fit).status,
        tuple(Status),
    ),
    "model": _setting("model", MODELS.keys()),
    "solver": _setting("solver", SOLVERS.keys()),
    "objective": _setting("objective", loss_keys()),
    "scale": _setting("scale", YES_NO),
    "backtracking": _setting("backtracking", YES_NO),
    "own_start": Measure(lambda m: m.frame.board.settings.start is not None, YES_NO),
    "at_end": Measure(lambda m: m.frame.fit is not None and m.frame.at_end, YES_NO),
    **SUMMARY_MEASURES,
    **TOPIC_MEASURES,
}


def measure(name: str, moment: Moment, term: str | None = None) -> Value:
    try:
        with np.errstate(all="ignore"):
            value = (
                MEASURES[name].read(moment) if term is None else TERM_MEASURES[name](moment, term)
            )
    except (Undefined, InputError):
        return None
    if isinstance(value, bool):
        return YES_NO[not value]
    return None if isinstance(value, float) and math.isnan(value) else value


def suggestion(word: str, known: Collection[str]) -> str:
    """What to try in place of a word that is not one of `known`."""
    if close := get_close_matches(word[:40], known, 1):
        return f"Did you mean {close[0]}?"
    return f"Choose from {', '.join(known)}."
