"""The fixed numbers and the claims in the built-in lessons' texts are true of their boards."""

import math

import numpy as np
import pytest

from gui.board.lessons.expressions import evaluate
from gui.board.lessons.format import read_lesson
from gui.board.lessons.moment import moment_of
from gui.board.lessons.quantities import knn_error
from gui.lessons.library import built_in


def moment(place, answered=False, **settings):
    """`place` is such as "4.2", for lesson 4, stage 2."""
    lesson, number = map(int, place.split("."))
    stage = read_lesson(built_in()[lesson - 1].path).stages[number - 1]
    if answered:
        answer = stage.task.answer
        return moment_of(answer.board, None if answer.plays else answer.step, answer.pointer)
    if settings:
        return moment_of(stage.board.with_settings(**settings))
    return moment_of(stage.board, stage.step)


@pytest.mark.parametrize(
    ("place", "measure", "quoted", "tolerance"),
    [
        ("2.2", "-2 * residual_sum / points", -2, 0),
        ("2.3", "residual_x_sum", 4, 0),
        ("4.2", "steps", 320, 0),
        ("4.5", "steps", 872, 0),
        ("4.6", "steps", 872, 0),
        ("5.5", "exp(-10 * slope)", 10, 0.5),
        ("6.4", "weight_size", 0.5, 0),
        ("8.6", "lda_angle", 0, 5),
        ("9.4", "steps", 6, 0),
        ("10.5", "slope", 0.59, 0.0005),
        ("10.5", "second_slope", 0.295, 0.0005),
        ("11.3", "coefficient[Species = Chinstrap]", -1.93, 0.005),
        ("11.3", "coefficient[Species = Gentoo]", -5.11, 0.005),
        ("11.6", "16 ^ slope", 8, 0.1),
        ("12.6", "slope", 0.49, 0.005),
        ("13.2", "slope", 0.54, 0.005),
        ("14.3", "cv_best_degree", 3, 0),
    ],
)
def test_a_quoted_number(place, measure, quoted, tolerance):
    assert evaluate(measure, moment(place)) == pytest.approx(quoted, abs=tolerance + 1e-9)


@pytest.mark.parametrize(("place", "residuals"), [("2.2", [0, 2, 0, 2]), ("2.3", [-1, 1, -1, 1])])
def test_the_listed_residuals(place, residuals):
    at = moment(place)
    assert at.rows().X[:, 0].tolist() == [-2, 0, 2, 4]
    assert at.rows().y - at.predictor.predict(at.rows().X) == pytest.approx(residuals)


def test_the_equations_to_solve_by_hand_are_those_of_the_points():
    rows = moment("2.6").rows()
    X = np.column_stack([rows.X, np.ones(rows.n)])
    assert (X.T @ X).tolist() == [[24, 4], [4, 4]] and (X.T @ rows.y).tolist() == [24, 7]


def test_no_k_beats_the_line_on_the_straight_pattern():
    at = moment("3.2")
    train, test = at.rows(), at.rows(test=True)
    assert all(knn_error(train, test, k) > evaluate("test_loss", at) for k in range(1, train.n + 1))


def test_degree_10_lowers_the_training_loss_and_raises_the_test_loss():
    low, high = moment("3.5"), moment("3.5", answered=True)
    assert evaluate("loss", high) < evaluate("loss", low)
    assert evaluate("test_loss", high) > evaluate("test_loss", low)


def test_twice_a_small_rate_takes_half_the_steps():
    assert moment("4.2", rate=0.04).fit.step_count == pytest.approx(160, rel=0.05)


def test_the_challenger_numbers():
    at = moment("5.5")
    X, y = at.rows().X, at.rows().y
    assert X.min() == 53
    assert math.exp(at.predictor.score(np.array([[31.0]]))[0]) > 1000
    assert round(at.predictor.predict(X[y == 1]).min(), 3) == 0.086


def test_newton_behaves_as_its_lesson_says():
    slopes = moment("9.2").fit.steps.parameters[:, 0]
    errors = [float(f"{error:.0e}") for error in abs(slopes[2:6] - slopes[-1])]
    assert errors == [0.06, 0.007, 0.0001, 0.00000003]
    assert moment("9.4").fit.step_count == moment("9.4", answered=True).fit.step_count
    first, *rest = (step.fraction for step in moment("9.6", answered=True).fit.steps)
    assert first < 1 and set(rest) == {1}


def test_the_groups_reverse_the_slope():
    assert evaluate("slope", moment("11.2")) < 0 < evaluate("slope", moment("11.2", answered=True))


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_degree_3_has_the_lowest(criterion):
    values = [evaluate(criterion, moment("14.4", degree=degree)) for degree in range(1, 11)]
    assert np.argmin(values) + 1 == 3


def test_the_lasso_keeps_flipper_length_last():
    for place in ("14.5", "14.7"):
        fit = moment(place, answered=True).fit
        kept = [term for term, weight in zip(fit.terms, fit.coefficients, strict=True) if weight]
        assert kept == ["Flipper length (mm)"]
