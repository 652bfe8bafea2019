import numpy as np
import pytest

import engine
from engine.data.generators import Recipe, generate
from engine.landscape.ground import Ground, chosen_axes
from engine.landscape.local import downhill, jump
from engine.landscape.relief import relief
from engine.landscape.route import FARTHEST, framing, route, some_steps


def fitted(shape, size=40, shift=0.0, **settings):
    data = generate(Recipe(shape, size))
    sample = data.table.sample(data.features, data.target)
    model = "logistic" if data.target == "class" else "linear"
    return engine.fit(sample.X + shift, sample.y, model=model, **settings)


def ground_of(fit):
    ground = Ground(fit, chosen_axes(None, len(fit.at(0).parameters)))
    return ground, framing(ground, ground.problem.coordinates(fit.at(0)), None)


def visible_rings(ground, view):
    """The true loss at the vertices in view, for each contour."""
    across, up = relief(ground, view).lines
    for piece in np.split(np.c_[across, up], np.flatnonzero(np.isnan(across))):
        piece = piece[((piece >= 0) & (piece <= 1)).all(axis=1)]
        if len(piece):
            x, y = (np.array(view)[:, 0] + piece * np.ptp(view, axis=1)).T
            yield ground.problem.losses(ground.thetas(x, y))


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
    rings = list(visible_rings(*ground_of(fitted(shape, **options))))
    assert len(rings) >= 6
    for losses in rings:
        assert losses == pytest.approx(losses.mean(), rel=tolerance)


def test_a_sampled_loss_is_still_lowest_at_the_optimum():
    fit = fitted("sigmoid", 20_000, ridge=0.01)
    ground = Ground(fit, (0, 1), most_rows=200)
    around = ground.centre + 1e-3 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
    losses = ground.losses(around)
    assert losses.argmin() == 0
    assert losses[0] == pytest.approx(fit.best_loss)


def test_the_arrow_points_where_descent_goes():
    fit = fitted("sigmoid", solver="gd", scale=False)
    ground, _ = ground_of(fit)
    here, there = ground.path(fit, np.array([3, 4]))
    assert np.multiply(downhill(ground, fit.at(3)), fit.rate) == pytest.approx(there - here)
    assert downhill(ground, fit.optimum) == pytest.approx([0, 0], abs=1e-12)


def test_newton_jumps_to_the_bottom_of_its_quadratic_and_then_backtracks():
    fit = fitted("sigmoid", start=(-1.5, 3.0))
    ground, view = ground_of(fit)
    here = ground.problem.coordinates(fit.at(0))
    local, found = ground.problem.quadratic(here), jump(ground, 0, view[0])
    bottom = here - np.linalg.solve(local.hessian, local.gradient)
    assert np.array(found.leap)[:, 1] == pytest.approx(bottom, rel=1e-6)
    moves = np.array(found.outlines[0]).T - here
    rise = moves @ local.gradient + np.vecdot(moves @ local.hessian, moves) / 2
    assert rise == pytest.approx(0, abs=1e-3)
    trials = np.array(found.rejected).T
    assert len(trials) > 1
    assert trials == pytest.approx(here + np.outer(0.5 ** np.arange(len(trials)), bottom - here))
    assert jump(ground, len(fit.steps) - 1, view[0]) is None


def test_a_place_becomes_a_start_in_the_data_s_units():
    ground, _ = ground_of(fitted("line", shift=100))
    again = fitted("line", shift=100, solver="gd", start=ground.start_at(3.0, -2.0))
    assert again.problem.coordinates(again.at(0)) == pytest.approx([3, -2])


def test_a_diverging_run_leaves_the_valley_in_view():
    fit = fitted("line", solver="gd", scale=False, rate=0.5)
    ground, view = ground_of(fit)
    assert np.ptp(view, axis=1).max() < 30
    _, x, _ = route(ground, fit, view)
    assert np.abs(x - np.mean(view[0])).max() <= FARTHEST * np.ptp(view[0]) * 1.001


def test_thinned_steps_keep_both_ends():
    steps = some_steps(200_001)
    assert (steps[0], steps[-1]) == (0, 200_000)
    assert len(steps) <= 180
    assert (np.diff(steps) > 0).all()


@pytest.mark.parametrize("pair", [None, (1, 1), (0, 7), (-1, 0)])
def test_a_pair_that_the_model_lacks_falls_back(pair):
    assert chosen_axes(pair, 3) == (0, 2)
