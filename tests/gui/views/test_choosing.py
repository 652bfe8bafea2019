import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from engine.data.generators import Recipe, true_function
from engine.numerals import number
from engine.progress import checkpoint
from engine.statistics.cross_validation import cross_validate
from gui.board import edits, judges, presets
from gui.board.formats.board_format import write_board
from gui.board.formula import with_formula
from gui.board.options.choose import ChooseOptions
from gui.session.worker import Job
from tests.gui.views.comparing import finish, fitted, legend, show

CV, BV = "cross-validation", "bias-variance"


def vary(user, title):
    user.pick("Vary", title)
    finish(user)


def heights(stack):
    return np.asarray(stack.opts["height"])


def test_the_curve_over_the_degree_and_an_undoable_click(user):
    show(user, "curve", CV)
    view, (X, y) = user.view(CV), fitted(user)
    expected = [cross_validate(X, y, 5, degree=degree) for degree in range(1, 7)]
    assert view.mean.yData[:6] == pytest.approx([each.mean for each in expected])
    cubic = expected[2]
    bar = cubic.mean - cubic.standard_error, cubic.mean + cubic.standard_error
    assert view.bars.yData[4:6] == pytest.approx(bar)
    assert view.subheading.text.startswith(f"lowest: degree {np.argmin(view.mean.yData) + 1}")
    user.click(3.2, 1, view=CV)
    finish(user)
    assert user.board.degree == view.present.xData[0] == 3
    assert view.heading.text.endswith(f"{number(cubic.mean)} ± {number(cubic.standard_error)}")
    user.keys("Ctrl+Z")
    assert user.board.degree == 1


@pytest.mark.parametrize(("title", "key"), [("Ridge λ", "ridge"), ("Lasso λ", "lasso")])
def test_the_curve_over_a_standardised_penalty(user, title, key):
    board = presets.from_recipe(Recipe("curve")).with_settings(degree=8, standardise=True)
    show(user, board, CV)
    vary(user, title)
    view, (X, y) = user.view(CV), fitted(user)
    at = view.values.index(0.03)
    expected = cross_validate(X, y, 5, degree=8, standardise=True, **{key: 0.03})
    assert view.mean.yData[at] == pytest.approx(expected.mean)
    before = view.sweep.result
    user.click(at + 1, 1, view=CV)
    finish(user)
    assert getattr(user.board.settings, key) == 0.03
    assert f"0.03: {number(expected.mean)} ±" in view.heading.text
    assert view.sweep.result is before
    user.keys("Shift+Left")
    assert getattr(user.board.settings, key) == 0.01


def test_the_curve_over_k_sets_and_shows_the_neighbours(user):
    show(user, "curve", CV)
    vary(user, "Neighbours k (KNN)")
    view, (X, y) = user.view(CV), fitted(user)
    errors = []
    for rows in map(cross_validate(X, y, 5).rows, range(5)):
        knn = KNeighborsRegressor(3).fit(np.delete(X, rows, 0), np.delete(y, rows))
        errors.append(np.mean((y[rows] - knn.predict(X[rows])) ** 2))
    assert view.mean.yData[2] == pytest.approx(np.mean(errors))
    assert view.missing.getData()[0].tolist() == [view.values.index(50) + 1]
    user.click(3, 1, view=CV)
    finish(user)
    assert "KNN, k = 3" in legend(user)
    assert "KNN fit without it" in legend(user)
    user.keys("Ctrl+Z")
    assert user.board.display.neighbours == 5


def test_the_transport_plays_fold_by_fold(user):
    show(user, "line", CV)
    view, (X, y) = user.view(CV), fitted(user)
    expected = cross_validate(X, y, 5)
    user.session.playback.go_to(2)
    finish(user)
    assert view.mean.yData[0] == pytest.approx(expected.fold_losses[:2].mean())
    assert view.fold.yData[0] == pytest.approx(expected.fold_losses[1])
    assert view.subheading.text == "after 2 of 5 folds"
    overlay, (slope, intercept) = user.overlay("folds"), expected.parameters[1]
    assert sorted(overlay.rings.getData()[0]) == sorted(X[expected.rows(1), 0])
    assert overlay.line.yData == pytest.approx(slope * overlay.line.xData + intercept)
    user.session.playback.go_to(0)
    finish(user)
    assert not len(view.mean.yData)
    assert not len(overlay.rings.xData)


def test_the_options_change_the_folds_and_the_error(user):
    show(user, Recipe("blobs", 120), CV)
    user.type("Folds", "8")
    user.press("New folds")
    user.pick("Error", "Log loss")
    finish(user)
    expected = cross_validate(*fitted(user), 8, seed=1, model="logistic", degree=2)
    assert user.view(CV).mean.yData[1] == pytest.approx(expected.mean)
    user.type("Folds", "121")
    finish(user)
    assert "more folds (121) than points (120)" in user.view(CV).prompt.text


def test_separable_folds_are_marked_and_have_no_log_loss(user):
    show(user, "separable", CV)
    view = user.view(CV)
    assert 1 in view.separable.getData()[0]
    user.pick("Error", "Log loss")
    finish(user)
    assert "no finite log loss" in view.prompt.text


def test_terms_and_groups_are_cross_validated_at_each_degree(user):
    user.load("penguin-bills")
    show(user, user.board, CV)
    mean = user.view(CV).mean.yData[1]
    user.click(2, 1, view=CV)
    finish(user)
    assert user.board.degree == 2
    assert mean == pytest.approx(cross_validate(*fitted(user), 5).mean)


def test_it_follows_an_edit_and_leaves_out_a_splits_test_points(user):
    show(user, "line", CV, "holdout")
    user.use(edits.moved(user.board, np.arange(10), 0, 3))
    finish(user)
    X, y = fitted(user)
    assert len(y) == 28
    assert user.view(CV).mean.yData[0] == pytest.approx(cross_validate(X, y, 5).mean)


def test_hover_is_shared(user):
    show(user, "curve", CV, BV)
    user.hover(3, 1, view=CV)
    assert user.view(BV).label.text.startswith("degree 3\nbias² 0\n")
    user.view(CV).hover(None)
    X, y = fitted(user)
    expected = cross_validate(X, y, 5)
    row = expected.rows(1)[0]
    user.hover(X[row, 0], y[row])
    assert user.view(CV).label.text == "This point is in fold 2."
    assert user.view(CV).fold.yData[0] == pytest.approx(expected.fold_losses[1])


def test_bias_falls_and_variance_rises_with_the_degree(user):
    show(user, "curve", BV)
    view = user.view(BV)
    noise, bias, variance = map(heights, view.stacks)
    assert noise == pytest.approx(0.75**2)
    assert bias[0] > 2
    assert bias[2:] == pytest.approx(0)
    assert (np.diff(variance[2:7]) > 0).all()
    assert view.subheading.text == "lowest: degree 3; 200 samples"
    user.click(3, 1, view=BV)
    finish(user)
    assert view.heading.text.startswith(f"bias² 0 + variance {number(variance[2])} + noise 0.56")


@pytest.mark.parametrize("key", ["ridge", "lasso", "neighbours"])
def test_a_stronger_penalty_or_more_neighbours_trade_variance_for_bias(user, key):
    board = presets.from_recipe(Recipe("sigmoid")).with_settings(standardise=True, degree=3)
    show(user, board.with_display(choose=ChooseOptions(vary=key)), BV)
    _, bias, variance = map(heights, user.view(BV).stacks)
    assert bias[-1] > 3 * bias[0]
    assert variance[-1] < variance[0] / 2


def test_the_mean_fit_is_the_truth_only_where_the_model_can_be(user):
    show(user, "curve", "mean-fit")
    overlay, truth = user.overlay("mean-fit"), true_function(Recipe("curve"))
    assert np.abs(overlay.mean.yData - truth(overlay.mean.xData)).max() > 3
    assert len(set(overlay.fits.paths.fits)) == 30
    user.use(user.board.with_degree(4))
    finish(user)
    assert overlay.mean.yData == pytest.approx(truth(overlay.mean.xData))
    assert "mean of 200 fits" in legend(user)


def test_the_true_boundary_of_the_blobs(user):
    show(user, "blobs", "mean-fit")
    overlay = user.overlay("mean-fit")
    for line, tolerance in ((overlay.truth, 0.02), (overlay.mean, 1.0)):
        assert np.abs(1.5 * line.xData + 0.8 * line.yData).max() < tolerance


def test_without_a_true_function_it_says_so(user):
    user.load("galton")
    show(user, user.board, BV)
    assert "only generated points" in user.view(BV).prompt.text
    show(user, "line", BV)
    user.use(user.board.with_roles(terms=user.board.roles.with_variables("x", "log").terms))
    finish(user)
    assert "have no log(x)" in user.view(BV).prompt.text


def test_the_split_over_k_has_the_regression_as_a_level_line(user):
    show(user, "curve", "holdout")
    vary(user, "Neighbours k (KNN)")
    view, (X, y), test = user.view("holdout"), fitted(user), user.frame.solution.test
    knn = np.mean((test.y - KNeighborsRegressor(5).fit(X, y).predict(test.X)) ** 2)
    assert view.test.yData[4] == pytest.approx(knn)
    assert view.heading.text.endswith(f"test {number(knn)}")
    line = np.mean((test.y - user.frame.predictor.predict(test.X)) ** 2)
    assert view.rival.yData == pytest.approx(line)


def test_a_saved_board_keeps_its_options_and_exports_its_numbers(user, tmp_path):
    show(user, presets.from_recipe(Recipe("curve")).with_settings(degree=5, ridge=0.1), CV)
    vary(user, "Ridge λ")
    user.type("Folds", "4")
    path, figure = tmp_path / "saved.fitboard", tmp_path / "figure.svg"
    write_board(path, user.board, None)
    command = [sys.executable, "main.py", "export", path, "--view", CV, "-o", figure]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[3])
    expected = cross_validate(*fitted(user), 4, degree=5, ridge=0.1)
    assert f"ridge λ = 0.1: {number(expected.mean)}" in figure.read_text(encoding="utf-8")


@pytest.mark.parametrize("shape", ["line", "blobs"])
@pytest.mark.parametrize("title", ["Degree", "Lasso λ", "Neighbours k (KNN)"])
def test_too_few_points_give_a_curve_or_a_sentence(user, shape, title):
    show(user, Recipe(shape, 2), CV, BV, "holdout", "mean-fit")
    user.type("Folds", "2")
    vary(user, title)
    for view in map(user.view, (CV, BV, "holdout")):
        finish(user)
        assert bool(view.found) != view.prompt.text.endswith(".")
        assert "nan" not in view.description(user.frame).lower()


def test_a_slow_sweep_fills_in_and_stops_when_hidden(user, monkeypatch):
    def slow_from_degree_three(learner, *arguments):
        while learner.settings.degree > 2:
            checkpoint()
        return quick(learner, *arguments)

    quick = judges.fold_errors
    monkeypatch.setattr(judges, "fold_errors", slow_from_degree_three)
    user.load("line")
    user.choose(f"show-{CV}")
    view = user.view(CV)
    user.wait_until(lambda: view.found and len(view.mean.yData) == 2)
    assert view.subheading.text == "updating…"
    user.choose(f"show-{CV}")
    user.wait_until(lambda: not any(isinstance(thread, Job) for thread in threading.enumerate()))


def test_bars_that_run_off_the_top_are_marked(user):
    show(user, "plane", BV)
    view = user.view(BV)
    too_high = view.found.positions[view.found.errors.sum(axis=1) > view.ranges[1][1]]
    assert len(too_high) and list(view.higher.getData()[0]) == list(too_high)


def test_with_no_points_the_folds_are_not_blamed(user):
    show(user, "curve", CV)
    user.choose("clear")
    finish(user)
    assert user.view(CV).prompt.text.startswith("There is no fit to test yet.")


def test_the_degrees_stop_where_an_interaction_would_pass_the_limit_on_terms(user):
    user.load("iris")
    board = user.board
    *names, target = board.table.names
    a, b, c, d = (f"`{name}`" for name in names)
    for joined, highest in ((f"{a} + {b} + log({c})", 10), (f"{a}:{b}:{c}:{d}", 4)):
        assert with_formula(board, f"`{target}` ~ {joined}").highest_degree == highest
