from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from scipy import stats
from sklearn.linear_model import LogisticRegression

from engine.data.generators import MAX_SEED, MAX_SIZE, SHAPES, Recipe, generate, true_function
from engine.data.table import Kind
from engine.errors import InputError

every_shape = pytest.mark.parametrize("shape", SHAPES)


def cells(recipe):
    return np.transpose([column.values for column in generate(recipe).table.columns])


def sample_of(recipe):
    dataset = generate(recipe)
    return dataset.table.sample(dataset.features, dataset.target)


def accuracy(recipe):
    sample = sample_of(recipe)
    return LogisticRegression(C=1e6).fit(sample.X, sample.y).score(sample.X, sample.y)


@every_shape
def test_columns_and_roles(shape):
    dataset = generate(Recipe(shape))
    assert dataset.table.names == ("x", "y", "class", "z")[: 4 if dataset.target == "z" else 3]
    assert len(sample_of(Recipe(shape)).y) == 40
    classes = dataset.table["class"]
    assert classes.kind is Kind.CLASS
    if SHAPES[shape].has_classes:
        assert set(classes.values) == {0, 1}
    else:
        assert np.isnan(classes.values).all()


@every_shape
def test_a_seed_fixes_the_points_and_size_only_adds_more(shape):
    first = cells(Recipe(shape, seed=3))
    np.testing.assert_allclose(cells(Recipe(shape, size=100, seed=3))[:40], first, atol=1e-12)
    assert not np.allclose(cells(Recipe(shape, seed=4))[:, 0], first[:, 0])


@pytest.mark.parametrize("shape", sorted(set(SHAPES) - {"sigmoid"}))
def test_noise_moves_the_same_points_a_little(shape):
    moved = cells(Recipe(shape, noise=0.31)) - cells(Recipe(shape, noise=0.3))
    assert 0 < np.nanmax(np.abs(moved)) < (0.1 if SHAPES[shape].eased else 0.2)


@pytest.mark.parametrize("shape", [key for key, shape in SHAPES.items() if shape.eased])
def test_points_stay_on_the_canvas(shape):
    points = cells(Recipe(shape, size=20_000, noise=1, tilt=70, stretch=10))[:, :2]
    assert not (np.abs(points) > (10, 6)).any()


@every_shape
def test_tilt_and_stretch_apply_only_where_stated(shape):
    plain, tilted = cells(Recipe(shape)), cells(Recipe(shape, tilt=30, stretch=2))
    assert np.array_equal(plain, tilted, equal_nan=True) != SHAPES[shape].tilts


@pytest.mark.parametrize("label", [0, 1])
def test_blobs_share_their_tilt_and_stretch(label):
    sample = sample_of(Recipe("blobs", size=40_000, noise=0, tilt=30, stretch=3))
    variances, axes = np.linalg.eigh(np.cov(sample.X[sample.y == label].T))
    assert np.sqrt(variances[1] / variances[0]) == pytest.approx(3, rel=0.03)
    assert np.degrees(np.arctan(axes[1, 1] / axes[0, 1])) == pytest.approx(30, abs=1)


@given(st.integers(2, 5000), st.floats(0, 1), st.integers(0, MAX_SEED))
def test_separable_blobs_never_meet(size, noise, seed):
    sample = sample_of(Recipe("separable", size, noise, seed))
    assert sample.X[sample.y == 0, 0].max() < sample.X[sample.y == 1, 0].min()


@pytest.mark.parametrize("shape", ["sigmoid", "blobs"])
@pytest.mark.parametrize("size", [12, 20, 40])
def test_overlapping_shapes_overlap(shape, size):
    assert 0.6 < accuracy(Recipe(shape, size)) < 0.95


@pytest.mark.parametrize("shape", ["xor", "rings"])
def test_no_line_parts_xor_or_rings(shape):
    assert accuracy(Recipe(shape)) < 0.7


def test_a_line_underfits_the_curve_and_degree_ten_overfits():
    recipe = Recipe("curve", size=20)
    sample = sample_of(recipe)
    x = sample.X[:, 0]
    grid = np.linspace(x.min(), x.max())
    truth = true_function(recipe)(grid)
    line, cubic, wiggly = (np.std(Polynomial.fit(x, sample.y, k)(grid) - truth) for k in (1, 3, 10))
    assert min(line, wiggly) > 3 * cubic


@pytest.mark.parametrize("shape", ["line", "curve", "outlier"])
def test_without_noise_all_but_the_outlier_lie_on_the_true_function(shape):
    recipe = Recipe(shape, noise=0)
    sample = sample_of(recipe)
    off = ~np.isclose(true_function(recipe)(sample.X[:, 0]), sample.y)
    assert off.sum() == (shape == "outlier")


def test_sigmoid_classes_follow_the_true_probability():
    recipe = Recipe("sigmoid", size=50_000, noise=0.6)
    sample = sample_of(recipe)
    fitted = LogisticRegression(C=1e6).fit(sample.X, sample.y).predict_proba(sample.X)[:, 1]
    np.testing.assert_allclose(fitted, true_function(recipe)(sample.X[:, 0]), atol=0.015)
    assert not generate(recipe).table["y"].has_values


def residuals(recipe):
    sample = sample_of(recipe)
    return sample.X[:, 0], sample.y - true_function(recipe)(sample.X[:, 0])


def test_uneven_spread_grows_with_x_and_is_not_eased():
    x, errors = residuals(Recipe("uneven", 5000, noise=1))
    assert stats.kstest(errors / (0.5 * (x + 9.5)), "norm").pvalue > 0.01


def test_heavy_tails_are_students_and_show_in_the_default_points():
    _, errors = residuals(Recipe("heavy-tails", 5000, noise=1))
    assert stats.kstest(errors * np.sqrt(3) / 2.5, stats.t(3).cdf).pvalue > 0.01
    assert stats.shapiro(residuals(Recipe("heavy-tails"))[1]).pvalue < 0.01


def test_the_two_features_are_nearly_equal():
    assert 0.995 < np.corrcoef(sample_of(Recipe("collinear")).X.T)[0, 1] < 0.999


def test_two_features_have_no_true_curve():
    assert true_function(Recipe("blobs")) is None


def test_the_largest_size():
    assert len(generate(Recipe("line", MAX_SIZE)).table) == MAX_SIZE


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("shape", "spiral"),
        *[("size", size) for size in (1, MAX_SIZE + 1, 2.5, "40", 10**400)],
        *[("noise", noise) for noise in (-0.1, 1.1, np.nan, None)],
        ("seed", -1),
        ("tilt", np.inf),
        ("stretch", 0),
    ],
    ids=lambda value: str(value)[:8],
)
def test_bad_values_are_named(name, value):
    with pytest.raises(InputError, match=name):
        replace(Recipe("blobs"), **{name: value})
