import numpy as np
import pytest

from engine.errors import InputError
from engine.statistics.folds import make_folds


def numbers(folds):
    return np.repeat(np.arange(len(folds)), np.diff(folds.bounds))[np.argsort(folds.rows)]


@pytest.mark.parametrize(("count", "rows"), [(2, 2), (10, 47), (300, 300)])
def test_every_row_is_held_out_once_in_folds_of_even_size(count, rows):
    folds = make_folds(count, rows)
    assert len(folds) == count
    assert np.ptp(folds.sizes) <= 1
    for fold in range(count):
        assert sorted([*folds.held_out(fold)[0], *folds.training(fold)[0]]) == list(range(rows))


def test_more_rows_move_no_earlier_one_and_a_seed_moves_many():
    first = numbers(make_folds(5, 23))
    assert np.array_equal(numbers(make_folds(5, 61))[:23], first)
    assert (numbers(make_folds(5, 23, seed=1)) != first).sum() > 10


def test_given_numbers_are_taken_in_rising_order():
    assert numbers(make_folds([7, -1, 7, 3], 4)).tolist() == [2, 0, 2, 1]
    folds = make_folds([1, 2, 3, 1], 4, counts=[2, 0, 5, 1])
    assert folds.sizes.tolist() == [3, 5]


@pytest.mark.parametrize("scale", [1, 10**10])
def test_counts_deal_out_individuals(scale):
    counts = np.array([30, 0, 12, 8]) * scale
    folds = make_folds(10, 4, counts)
    assert np.array_equal(np.bincount(folds.rows, folds.counts), counts)
    np.testing.assert_allclose(folds.sizes, 5 * scale, rtol=1e-4)


@pytest.mark.parametrize(
    ("folds", "words"),
    [
        (5, r"more folds \(5\) than points \(4\)"),
        *[(count, "cannot be") for count in (1, 2.5, "3", None, True)],
        ([1, 2], "one fold number for each row"),
        ([1, 1, 1, 1], "at least 2 folds"),
        ([1, 2, np.nan, 1], "NaN"),
    ],
)
def test_bad_folds_get_a_sentence(folds, words):
    with pytest.raises(InputError, match=words):
        make_folds(folds, 4)
