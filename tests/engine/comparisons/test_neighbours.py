import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsRegressor

from engine.comparisons.neighbours import knn_predict, winning_share, with_held_features_merged
from engine.errors import InputError


@pytest.mark.parametrize("features", [1, 2, 6, 20])
@pytest.mark.parametrize("k", [1, 5, 80])
def test_matches_scikit_learn(features, k):
    random = np.random.default_rng(0)
    X, new = random.normal(size=(2, 80, features)) * np.arange(1, features + 1)
    y = random.normal(size=80)
    expected = KNeighborsRegressor(k).fit(X, y).predict(new)
    assert knn_predict(X, y, new, k) == pytest.approx(expected)


@given(st.integers(0, 1000), st.sampled_from([1, 2, 3, 9]), st.integers(1, 60), st.integers(1, 6))
def test_of_points_equally_far_the_earlier_rows_count(seed, features, k, levels):
    random = np.random.default_rng(seed)
    X, y = random.integers(levels, size=(60, features)), random.normal(size=60)
    new = random.integers(2 * levels, size=(20, features)) / 2
    nearest = np.argsort(((new[:, None] - X) ** 2).sum(axis=2), kind="stable")[:, :k]
    assert knn_predict(X, y, new, k) == pytest.approx(y[nearest].mean(axis=1))


def test_more_neighbours_than_fit_in_one_block():
    x = np.arange(3000.0)
    assert knn_predict(x, x, x[500:-500], 1001) == pytest.approx(x[500:-500])


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units(unit):
    assert knn_predict(np.array([0, 1, 5]) * unit, [1, 2, 4], [4 * unit], 2) == [3]


def test_nothing_to_predict():
    assert knn_predict([1, 2], [1, 2], [], 1).shape == (0,)


@pytest.mark.parametrize(
    ("new", "k", "complaint"),
    [
        ([0], 4, "only 3"),
        ([0], 0, "k cannot be"),
        ([0], 1.5, "k cannot be"),
        ([np.inf], 1, "X_new"),
        ([[0, 1]], 1, "shape"),
    ],
)
def test_bad_requests_are_explained(new, k, complaint):
    with pytest.raises(InputError, match=complaint):
        knn_predict([1, 2, 3], [1, 2, 3], new, k)


@pytest.mark.parametrize(("k", "threshold", "least"), [(5, 0.5, 3), (4, 0.5, 2), (25, 0.28, 7)])
def test_a_vote_that_ties_with_the_threshold_wins(k, threshold, least):
    assert (least - 1) / k < winning_share(k, threshold) < least / k


@pytest.mark.parametrize(("search", "features"), [("_Tree", 2), ("_EveryPair", 9)])
def test_a_search_in_parts_gives_the_same_answer_ties_included(monkeypatch, search, features):
    random = np.random.default_rng(1)
    X, y = random.integers(0, 4, (500, features)), random.normal(size=500)
    whole = knn_predict(X, y, X[:80], 7)
    monkeypatch.setattr(f"engine.comparisons.neighbour_search.{search}.most_rows", 100)
    np.testing.assert_allclose(knn_predict(X, y, X[:80], 7), whole)


@pytest.mark.parametrize("k", [1, 7, 301])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda X: X + 1e9,
        lambda X: X * 10.0 ** np.arange(-5, 5),
        lambda X: X + 1e7 * (X[:, :1] > 0),
        lambda X: np.where(X > 3.3, 1e40, X),
        lambda X: X * 1e-100,
    ],
    ids=["far from zero", "mixed units", "two distant clusters", "outliers", "tiny"],
)
def test_many_features_lose_no_neighbour_to_rounding(spoil, k):
    random = np.random.default_rng(2)
    X, y = spoil(random.normal(size=(401, 10))), random.normal(size=301)
    X, new = X[:301], X[301:]
    distances = np.sqrt(((new[:, None] - X) ** 2).sum(axis=2))
    nearest = np.argsort(distances, kind="stable")[:, :k]
    assert knn_predict(X, y, new, k) == pytest.approx(y[nearest].mean(axis=1))


def test_merging_the_held_features_changes_no_prediction():
    random = np.random.default_rng(3)
    X, y = random.normal(size=(400, 12)), random.normal(size=400)
    new = np.tile(X.mean(axis=0), (60, 1))
    new[:, [2, 7]] = random.normal(size=(60, 2))
    narrow, places = with_held_features_merged(X, new)
    assert narrow.shape == (400, 3)
    assert knn_predict(narrow, y, places) == pytest.approx(knn_predict(X, y, new))
