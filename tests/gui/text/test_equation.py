import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from gui.text.equation import Extents, equations
from tests.calculator import calculate


def written(predictor, X, y, names):
    extents = Extents(tuple(zip(X.min(axis=0), X.max(axis=0), strict=True)), np.ptp(y))
    return equations(predictor, names, extents, "y")


@settings(max_examples=200)
@given(
    model=st.sampled_from(["linear", "logistic"]),
    features=st.integers(1, 2),
    degree=st.integers(1, 6),
    intercept=st.booleans(),
    place=st.sampled_from([(0, 1), (2010, 10), (1.7e9, 3e6), (-5e4, 2), (1e-3, 1e-6)]),
    height=st.sampled_from([(0, 1), (1, 1e-4), (-1013, 0.3), (0, 1e12)]),
    seed=st.integers(0, 5),
)
def test_a_calculator_gives_the_curve(model, features, degree, intercept, place, height, seed):
    random = np.random.default_rng(seed)
    u = random.uniform(-1, 1, (80, features))
    X, wave = place[0] + place[1] * u, np.sin(3 * u).sum(axis=1) + random.normal(size=80)
    y = height[0] + height[1] * wave if model == "linear" else 1.0 * (wave > 0)
    fit = engine.fit(X, y, model=model, degree=degree, intercept=intercept)
    names = "ab"[:features]
    for text in written(fit.at(len(fit.steps)), X, y, names):
        typed = calculate(text, **dict(zip(names, X.T, strict=True)))
        assert np.abs(typed - fit.predict(X)).max() <= 0.01 * np.ptp(y), text


def test_a_centre_is_round_and_used_only_where_needed():
    u = np.linspace(-1, 1, 30)[:, None]
    y = 2 + u[:, 0] ** 3
    for X, expected in (
        (u, "ŷ = 0 t + 0 t² + 1 t³ + 2"),
        (1.7e9 + 1e3 * u, "1×10⁻⁹ (t − 1700000000)³ + 2"),
    ):
        assert written(engine.fit(X, y, degree=3).optimum, X, y, "t")[0].endswith(expected)


def test_rounding_noise_reads_as_zero_but_a_small_coefficient_does_not():
    X = np.array([[1.0, 3e15], [2, 1e15]])
    predictor = engine.Predictor.from_parameters("linear", [2e-16, 2e-15, 5.0], 2)
    assert written(predictor, X, [7, 11], "ab")[0] == "ŷ = 0 a + 2×10⁻¹⁵ b + 5"
