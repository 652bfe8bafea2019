import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.comparisons.holdout import held_out


@given(st.integers(0, 300), st.floats(0.01, 0.99), st.integers(0, 1000))
def test_appending_rows_keeps_the_split_and_the_share(rows, share, seed):
    longer = held_out(400, share, seed)
    assert np.array_equal(held_out(rows, share, seed), longer[:rows])
    assert longer.sum() == pytest.approx(400 * share, abs=0.51)


def test_another_seed_is_another_split():
    assert not np.array_equal(held_out(40, seed=0), held_out(40, seed=1))


@pytest.mark.parametrize("options", [{"share": 0}, {"share": 1}, {"seed": -1}])
def test_a_bad_split_is_explained(options):
    with pytest.raises(InputError, match=next(iter(options))):
        held_out(10, **options)
