import numpy as np
import pytest
from scipy import stats

from engine.data.generators import SHAPES, Recipe
from engine.data.population import Population


@pytest.mark.parametrize("shape", SHAPES)
def test_a_sample_depends_on_its_number_alone(shape):
    population = Population(Recipe(shape, size=7))
    X, y = population.samples(5)
    assert X.shape == (5, 7, len(SHAPES[shape].features))
    later = population.samples(2, first=3)
    np.testing.assert_allclose(later[0], X[3:], atol=1e-12)
    np.testing.assert_allclose(later[1], y[3:], atol=1e-12)
    assert not np.allclose(population.samples(5, seed=1)[0], X)


@pytest.mark.parametrize("shape", sorted(set(SHAPES) - {"outlier"}))
def test_samples_scatter_about_the_true_function_by_the_stated_noise(shape):
    population = Population(Recipe(shape, size=200_000, noise=1, tilt=40, stretch=3))
    (X,), (y,) = population.samples(1)
    mean, noise = population.mean(X), population.noise(X)
    for part in np.array_split(np.argsort(mean), 5):
        residuals = (y - mean)[part]
        assert abs(residuals.sum()) <= 4 * np.sqrt(noise[part].sum()) + 1
        assert (residuals**2).mean() == pytest.approx(noise[part].mean(), rel=0.12, abs=1e-3)


def test_intervals_cover_the_true_slope_at_the_highest_noise():
    population = Population(Recipe("line", noise=1))
    X, y = population.samples(4000)
    slope, *_, stderr = np.transpose(list(map(stats.linregress, X[..., 0], y)))
    covered = np.abs(slope - 0.5) < stats.t.ppf(0.975, 38) * stderr
    assert covered.mean() == pytest.approx(0.95, abs=0.012)


def test_true_parameters_exist_only_where_the_model_is_true():
    def of(shape, terms=None):
        return Population(Recipe(shape, noise=0.3)).parameters(terms)

    np.testing.assert_allclose(of("line"), [0.5, 1.5])
    np.testing.assert_allclose(of("sigmoid"), [0.5, -0.5])
    np.testing.assert_allclose(of("blobs"), np.array([3, 1.6, 0]) / 1.66**2)
    powers = np.array([1, 2, 3, 4, 0])
    np.testing.assert_allclose(of("curve", lambda X: X**powers), [-0.9, 0, 1 / 64, 0, 0.5])
    assert of("line", lambda X: X) is None
    assert of("line", lambda X: X ** np.array([1, 1, 0])) is None
    assert all(of(shape) is None for shape in ("curve", "separable", "xor", "rings"))
