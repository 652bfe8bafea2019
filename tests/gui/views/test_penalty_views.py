"""The lasso in the window: its slider, the coefficient paths, and the landscape's region."""

import numpy as np
import pytest
from PySide6.QtWidgets import QSlider

import engine
from engine.geometry.loss_slice import LossSlice
from gui.board.formats.board_format import read_board, write_board


def show_paths(user, shape="curve", **settings):
    user.load(shape)
    user.use(user.board.with_settings(**{"standardise": True, **settings}))
    user.choose("show-paths")
    return settled(user)


def settled(user):
    view = user.view("paths")
    user.wait_until(lambda: not view.paths.busy)
    return view


def height_at(line, x):
    return np.interp(x, line.xData, line.yData)


def test_the_lasso_moves_to_a_solver_that_applies_and_is_saved(user, tmp_path):
    user.load("curve")
    user.type("Degree", "5")
    user.type("Lasso λ", "0.5")
    user.keys("End")
    assert user.board.settings.solver == "coordinate" and user.message.startswith("Converged")
    assert not user.find("Solver: Newton").isEnabled()
    fit, loss = user.frame.fit, user.frame.loss_value
    assert loss.penalty == pytest.approx(0.5 * abs(fit.coefficients * fit.penalty_scales).sum())
    assert loss.objective == pytest.approx(fit.best_loss)
    write_board(path := tmp_path / "lasso.fitboard", user.board, None)
    assert read_board(path)[0].settings == user.board.settings


@pytest.mark.parametrize("title", ["Ridge λ", "Lasso λ"])
def test_the_top_of_each_slider_flattens_a_curve_of_degree_9(user, title):
    user.load("curve")
    user.use(user.board.with_settings(degree=9, standardise=True))
    slider = user.find(title, QSlider)
    slider.triggerAction(QSlider.SliderAction.SliderToMaximum)
    user.finish()
    user.keys("End")
    sample = user.frame.solution.sample
    assert user.frame.fit.predict(sample.X).std() < 0.01 * sample.y.std()


@pytest.mark.parametrize("shape", ["curve", "blobs"])
def test_a_click_on_the_paths_sets_lambda_and_the_fit_lies_on_them(user, shape):
    view = show_paths(user, shape, degree=3)
    assert view.heading.text == "Lasso λ = 0"
    assert user.frame.terms[0] in view.names[0].text and view.names[0].isVisible()
    paths = view.paths.result
    user.click(-1.5, 0, view="paths")
    user.keys("End")
    strength, sample = user.board.settings.lasso, user.frame.solution.sample
    assert strength == pytest.approx(10**-1.5, rel=0.1) and settled(user).paths.result is paths
    model = user.board.settings.model
    fit = engine.fit(sample.X, sample.y, model=model, degree=3, lasso=strength, standardise=True)
    heights = paths.weight_axis.place(fit.coefficients * fit.penalty_scales)
    for height, line, dots in zip(heights, view.lines, view.dots, strict=False):
        assert dots.yData == pytest.approx([height])
        assert height_at(line, np.log10(strength)) == pytest.approx(height, abs=0.02)
    assert view.subheading.text.startswith(f"{np.sum(fit.coefficients == 0)} of {len(heights)}")


def test_a_drag_undoes_as_one_and_the_slider_moves_the_mark(user):
    view = show_paths(user, degree=4)
    user.drag((-2, 0), (-1, 0), (0, 0), view="paths")
    assert user.board.settings.lasso == pytest.approx(1, rel=0.1)
    user.choose("undo")
    assert user.board.settings.lasso == 0
    user.type("Lasso λ", "0.01")
    assert view.present.xData == pytest.approx([-2, -2])
    user.click(view.paths.result.axis.zero, 0, view="paths")
    assert user.board.settings.lasso == 0
    user.keys("Shift+Right")
    assert user.board.settings.lasso == 10.0**view.paths.result.axis.low
    user.keys("Shift+Left")
    assert user.board.settings.lasso == 0


def test_choosing_ridge_takes_the_place_of_the_lasso(user):
    view = show_paths(user, degree=4, lasso=0.2)
    user.press("Penalty: Ridge")
    assert (user.board.settings.ridge, user.board.settings.lasso) == (0.2, 0)
    assert settled(user).heading.text == "Ridge λ = 0.2" and view.paths.result.coefficients.all()
    user.click(view.paths.result.axis.zero, 0, view="paths")
    assert view.heading.text == "Ridge λ = 0"


def test_the_paths_follow_the_points_and_name_the_one_under_the_pointer(user):
    view = show_paths(user, "blobs", degree=5)
    before = view.paths.result
    user.click(3, -3)
    assert settled(user).paths.result is not before and len(view.others.xData)
    line, x = view.lines[0], view.paths.result.places[20]
    user.hover(x, height_at(line, x), view="paths")
    assert "coefficient" in view.readout.text and len(view.pointed.xData)


def test_without_a_fit_the_paths_say_so(user):
    user.choose("show-paths")
    assert "once there is a fit" in settled(user).prompt.text
    user.click(1, 1)
    user.click(4, 2)
    assert not settled(user).prompt.text and user.view("paths").paths.result.weights.any()


@pytest.mark.parametrize("shape", ["curve", "blobs"])
@pytest.mark.parametrize(
    "penalties", [{"ridge": 0.1}, {"lasso": 0.05}, {"ridge": 0.1, "lasso": 0.02}]
)
@pytest.mark.parametrize("scale", [True, False])
def test_the_loss_touches_the_penalty_s_region_at_the_fit(user, shape, penalties, scale):
    user.load(shape)
    degree = 3 if shape == "curve" else 1
    user.use(user.board.with_settings(degree=degree, scale=scale, standardise=True, **penalties))
    user.choose("show-landscape")
    view, problem = user.view("landscape"), user.frame.fit.problem
    loss_slice = view.loss_slice
    assert loss_slice.axes == (0, 1) and view.heading.text.endswith("alone")

    def along(line):
        drawn = np.isfinite(line.xData)
        thetas = loss_slice.thetas(line.xData[drawn], line.yData[drawn])
        penalty = problem.penalty_at(thetas)
        return problem.losses(thetas) - penalty, penalty

    best = problem.penalty(loss_slice.centre)
    losses, sizes = along(view.region.outline)
    assert sizes == pytest.approx(best, rel=1e-4)
    assert losses.min() == pytest.approx(user.frame.fit.best_loss - best, rel=1e-5)
    assert along(view.region.contour)[0] == pytest.approx(losses.min(), rel=0.02)
    user.press("Add in the penalty")
    assert view.heading.text.endswith("+ penalty") and not len(view.region.outline.xData)


def test_a_sampled_landscape_is_lowest_at_the_lasso_s_optimum():
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 2))
    y = X @ [1.5, 0.05] + random.logistic(size=3000) > 0
    fit = engine.fit(X, y, model="logistic", lasso=0.03)
    loss_slice = LossSlice(fit, (0, 1), most_rows=200)
    x, y = loss_slice.centre[:2, None] + random.normal(0, 0.003, (2, 200))
    thetas = loss_slice.thetas(x, y)
    assert fit.coefficients[1] == 0 and loss_slice.losses(thetas).min() > fit.best_loss
    assert loss_slice.losses(thetas) == pytest.approx(fit.problem.losses(thetas), abs=1e-5)
