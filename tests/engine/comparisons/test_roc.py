from dataclasses import astuple

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from engine.comparisons.roc import roc_curve
from engine.errors import InputError
from engine.models.predictor import threshold_score

random = np.random.default_rng(0)
Y = random.integers(2, size=300)
SCORE = random.normal(size=300) + Y


@pytest.mark.parametrize("score", [SCORE, SCORE.round(), 0 * SCORE, 1e4 * SCORE])
def test_matches_scikit_learn_with_and_without_ties(score):
    roc = roc_curve(score, Y)
    false, true, _ = metrics.roc_curve(Y, score, drop_intermediate=False)
    assert roc.false_positive_rates == pytest.approx(false)
    assert roc.true_positive_rates == pytest.approx(true)
    assert roc.area == pytest.approx(metrics.roc_auc_score(Y, score))


@pytest.mark.parametrize("threshold", [0, 0.2, 0.5, 0.9, 1])
def test_a_threshold_gives_its_counts_and_its_dot(threshold):
    score = SCORE.round()
    roc = roc_curve(score, Y)
    counts = metrics.confusion_matrix(Y, expit(score) >= threshold)
    assert astuple(roc.confusion(threshold)) == tuple(counts.ravel())
    assert roc.point(threshold) == pytest.approx(counts[:, 1] / counts.sum(axis=1))
    assert expit(threshold_score(threshold)) == pytest.approx(threshold)


def test_one_class_has_no_curve():
    with pytest.raises(InputError, match="both classes"):
        roc_curve([1, 2], [1, 1])


def test_every_vertex_has_a_threshold_that_gives_it():
    generator = np.random.default_rng(1)
    roc = roc_curve(generator.normal(scale=4, size=200).round(1), np.arange(200) % 2)
    for vertex, rates in enumerate(
        zip(roc.false_positive_rates, roc.true_positive_rates, strict=True)
    ):
        assert roc.point(roc.threshold_at(vertex)) == rates
