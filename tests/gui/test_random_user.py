from collections import Counter

import pytest

from tests.gui.random_routes import ROUTES
from tests.gui.random_user import walk


@pytest.mark.parametrize(("seed", "goal"), list(enumerate(ROUTES)))
def test_a_random_user_breaks_nothing(qapp, seed, goal):
    done = Counter()
    walk(seed, 25, done)
    assert done["actions"] > 25
    assert done[goal] > 0
