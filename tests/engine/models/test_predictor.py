import numpy as np
import pytest

import engine
from engine import Predictor
from engine.models.logistic import LogLoss, SquaredSigmoid, sigmoid
from engine.models.terms import term_names
from engine.numerics.monomials import term_count


def test_terms_go_by_total_degree_then_by_feature():
    assert term_names(["x", "y"], 2) == ("x", "y", "x²", "x·y", "y²")
    assert term_names(["x"], 10)[-1] == "x¹⁰"
    assert len(term_names("abc", 4)) == term_count(3, 4) == 34
    predictor = Predictor.from_parameters("linear", [1, 10, 100, 1e3, 1e4, 0.5], 2, degree=2)
    assert predictor.predict([[2, 3]]) == [2 + 30 + 400 + 6e3 + 9e4 + 0.5]


def test_losses_hold_their_digits_at_any_score():
    assert LogLoss.curve(np.array([-2, 0, 2])) == pytest.approx([2.127, 0.693, 0.127], abs=5e-4)
    assert LogLoss.curve(np.array([-1e300, 100])) == pytest.approx(
        [1e300, np.exp(-100)], rel=1e-15, abs=0
    )
    assert sigmoid([-1e4, -100, 0, 1e4]) == pytest.approx(
        [0, np.exp(-100), 0.5, 1], rel=1e-15, abs=0
    )
    assert SquaredSigmoid.curve(np.array([-1e4, 0, 1e4])).tolist() == [1, 0.25, 0]


def test_assessing_a_classifier():
    predictor = Predictor.from_parameters("logistic", [2, -2], 1)
    x, y = [0, 1, 1, 2], [0, 0, 1, 0]
    points = predictor.assess(x, y)
    assert points.margin.tolist() == [2, 0, 0, -2]
    assert points.wrong.tolist() == [False, True, False, True]  # a tie goes to class 1
    np.testing.assert_allclose(points.loss, np.log1p(np.exp(-points.margin)))
    np.testing.assert_allclose(points.residual, y - points.prediction)
    assert predictor.assess(x, y, threshold=1).wrong.tolist() == [False, False, True, False]
    assert not Predictor.from_parameters("logistic", [0, 0], 1).assess(x, y).wrong.any()


def test_assessing_a_line():
    predictor = Predictor.from_parameters("linear", [2], 1, intercept=False)
    points = predictor.assess([1, 2], [5, 4])
    assert (points.residual.tolist(), points.loss.tolist()) == ([3, 0], [9, 0])
    assert (predictor.intercept, points.margin, points.wrong) == (None, None, None)
    with pytest.raises(engine.InputError, match="shape"):
        predictor.predict([[1, 2]])


def test_positions_between_steps_blend_them():
    fit = engine.fit([1, 2, 4], [1, 3, 2], solver="gd")
    second, third = (step.predictor for step in fit.steps[1:3])
    assert fit.at(-1).is_zero
    assert fit.at(1.0).parameters.tolist() == second.parameters.tolist()
    assert fit.at(1.25).predict([7]) == pytest.approx(
        0.75 * second.predict([7]) + 0.25 * third.predict([7])
    )
    assert fit.at(1e9).intercept == fit.intercept
    with pytest.raises(ValueError, match="read-only"):
        fit.coefficients[0] = 1
