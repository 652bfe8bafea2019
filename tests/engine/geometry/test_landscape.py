import numpy as np
import pytest

import engine
from engine.data.generators import Recipe, generate
from engine.geometry.local_view import downhill, jump
from engine.geometry.loss_contours import loss_contours
from engine.geometry.loss_slice import LossSlice, chosen_axes
from engine.geometry.run_path import FARTHEST, framing, route, some_steps


def fitted(shape, size=40, shift=0.0, **settings):
    data = generate(Recipe(shape, size))
    sample = data.table.sample(data.features, data.target)
    model = "logistic" if data.target == "class" else "linear"
    return engine.fit(sample.X + shift, sample.y, model=model, **settings)


def slice_of(fit):
    loss_slice = LossSlice(fit, chosen_axes(None, len(fit.at(0).parameters)))
    return loss_slice, framing(loss_slice, loss_slice.objective.coordinates(fit.at(0)), None)


def visible_rings(loss_slice, view):
    """The true loss at the vertices in view, for each contour."""
    across, up = loss_contours(loss_slice, view).lines
    for piece in np.split(np.c_[across, up], np.flatnonzero(np.isnan(across))):
        piece = piece[((piece >= 0) & (piece <= 1)).all(axis=1)]
        if len(piece):
            x, y = (np.array(view)[:, 0] + piece * np.ptp(view, axis=1)).T
            yield loss_slice.objective.losses(loss_slice.thetas(x, y))


@pytest.mark.parametrize(
    ("shape", "options", "tolerance"),
    [
        ("line", {"scale": False}, 1e-9),
        ("line", {"scale": False, "shift": 2000}, 1e-6),
        ("plane", {"ridge": 0.5}, 1e-9),
        ("sigmoid", {"scale": False}, 0.01),
        ("sigmoid", {"scale": False, "shift": 2000}, 0.05),
        ("blobs", {"size": 30_000}, 0.03),
    ],
)
def test_the_loss_is_level_along_each_contour(shape, options, tolerance):
    rings = list(visible_rings(*slice_of(fitted(shape, **options))))
    assert len(rings) >= 6
    for losses in rings:
        assert losses == pytest.approx(losses.mean(), rel=tolerance)


def test_a_sampled_loss_is_still_lowest_at_the_optimum():
    fit = fitted("sigmoid", 20_000, ridge=0.01)
    loss_slice = LossSlice(fit, (0, 1), most_rows=200)
    around = loss_slice.centre + 1e-3 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
    losses = loss_slice.losses(around)
    assert losses.argmin() == 0
    assert losses[0] == pytest.approx(fit.best_loss)


def test_the_arrow_points_where_descent_goes():
    fit = fitted("sigmoid", solver="gd", scale=False)
    loss_slice, _ = slice_of(fit)
    here, there = loss_slice.path(fit, np.array([3, 4]))
    assert np.multiply(downhill(loss_slice, fit.at(3)), fit.rate) == pytest.approx(there - here)
    assert downhill(loss_slice, fit.optimum) == pytest.approx([0, 0], abs=1e-12)


def test_newton_jumps_to_the_bottom_of_its_quadratic_and_then_backtracks():
    fit = fitted("sigmoid", start=(-1.5, 3.0))
    loss_slice, view = slice_of(fit)
    here = loss_slice.objective.coordinates(fit.at(0))
    local, found = loss_slice.objective.quadratic(here), jump(loss_slice, 0, view[0])
    bottom = here - np.linalg.solve(local.hessian.matrix, local.gradient)
    assert np.array(found.leap)[:, 1] == pytest.approx(bottom, rel=1e-6)
    moves = np.array(found.outlines[0]).T - here
    rise = moves @ local.gradient + np.vecdot(moves @ local.hessian.matrix, moves) / 2
    assert rise == pytest.approx(0, abs=1e-3)
    trials = np.array(found.rejected).T
    assert len(trials) > 1
    assert trials == pytest.approx(here + np.outer(0.5 ** np.arange(len(trials)), bottom - here))
    assert jump(loss_slice, len(fit.steps) - 1, view[0]) is None


def test_a_place_becomes_a_start_in_the_data_s_units():
    loss_slice, _ = slice_of(fitted("line", shift=100))
    again = fitted("line", shift=100, solver="gd", start=loss_slice.start_at(3.0, -2.0))
    assert again.problem.coordinates(again.at(0)) == pytest.approx([3, -2])


def test_a_diverging_run_leaves_the_valley_in_view():
    fit = fitted("line", solver="gd", scale=False, rate=0.5)
    loss_slice, view = slice_of(fit)
    assert np.ptp(view, axis=1).max() < 30
    _, x, _ = route(loss_slice, fit, view)
    assert np.abs(x - np.mean(view[0])).max() <= FARTHEST * np.ptp(view[0]) * 1.001


def test_thinned_steps_keep_both_ends():
    steps = some_steps(200_001)
    assert (steps[0], steps[-1]) == (0, 200_000)
    assert len(steps) <= 180
    assert (np.diff(steps) > 0).all()


@pytest.mark.parametrize("pair", [None, (1, 1), (0, 7), (-1, 0)])
def test_a_pair_that_the_model_lacks_falls_back(pair):
    assert chosen_axes(pair, 3) == (0, 2)
