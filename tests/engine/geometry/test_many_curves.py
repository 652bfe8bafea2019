import numpy as np
import pytest

import engine
from engine.data.generators import Recipe
from engine.data.population import Population
from engine.geometry.curves import level_lines
from engine.geometry.many_curves import fitted_curves, level_curves
from engine.geometry.section import Section

VIEW = (-10.0, 10.0), (-6.0, 6.0)
LINE, PLANE = Section((0.0,), 0, None), Section((0.0, 0.0), 0, 1)


def fits_of(shape, **settings):
    (X,), (y,) = Population(Recipe(shape, 80, noise=0.8)).samples(1)
    return engine.bootstrap(X, y, 130, **settings).fits


@pytest.mark.parametrize(
    ("shape", "settings", "up"),
    [
        ("line", {}, VIEW[1]),
        ("curve", {"degree": 3}, VIEW[1]),
        ("curve", {"degree": 9}, VIEW[1]),
        ("sigmoid", {"model": "logistic"}, (-0.2, 1.2)),
    ],
)
def test_each_curve_is_within_a_pixel_of_its_fit(shape, settings, up):
    fits = fits_of(shape, **settings)
    paths, xs = fitted_curves(fits, LINE, (VIEW[0], up)), np.linspace(*VIEW[0], 61)
    pixel = 20 / 600, (up[1] - up[0]) / 400
    for at in range(0, 130, 16):
        own = paths.between(at, at + 1)
        places = zip(xs, fits.predictor(at).predict(xs), strict=True)
        assert max(own.nearest(x, y, pixel)[0] for x, y in places if up[0] < y < up[1]) < 1


@pytest.mark.parametrize(("shape", "degree", "error"), [("blobs", 1, 1e-9), ("rings", 2, 0.04)])
def test_each_boundary_is_that_of_its_fit(shape, degree, error):
    fits = fits_of(shape, model="logistic", degree=degree, ridge=0.01)
    paths = level_curves(fits, PLANE, VIEW, 0.4)
    for at in (0, 99, 100, 129):
        x, y = level_lines(fits.predictor(at), PLANE, VIEW, [0.4])
        own = paths.between(at, at + 1)
        assert max(own.nearest(*place, (1, 1))[0] for place in zip(x, y, strict=True)) < error
        drawn = np.column_stack(own.path)[~np.isnan(own.x)]
        np.testing.assert_allclose(fits.predictor(at).score(drawn), 0.4, atol=3 * error)
        assert paths.nearest(*drawn[1], (1, 1)) == (pytest.approx(0, abs=1e-9), at)


def test_a_separable_sample_has_no_boundary():
    fits = fits_of("separable", model="logistic")
    assert fits.separated.all()
    assert not len(level_curves(fits, PLANE, VIEW, 0.0).x)
