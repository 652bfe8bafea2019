"""A train/test split: which rows are kept back."""

import math
from functools import lru_cache

import numpy as np

from engine.errors import InputError
from engine.types import Indices, Mask

_BLOCK = 10  # every run of this many rows gives its share to the test set
_PERIOD = 2**23  # rows after which the split repeats, which is more than a table may hold
_FIRST_STREAM = 20  # chosen so that the default split of the default curve shows overfitting


def held_out(rows: int, share: float = 0.3, seed: int = 0) -> Mask:
    """Which of a table's rows are test points. Appending rows changes none of the earlier ones."""
    if not 0 < share < 1:
        raise InputError(f"The test share cannot be {share!r}.", "Choose one between 0 and 1.")
    if seed < 0:
        raise InputError(f"The seed cannot be {seed!r}.", "Choose a whole number from 0 up.")
    # Rounded up, so that the same split serves the table as it is edited.
    return _split(1 << math.ceil(rows / _BLOCK).bit_length(), share, seed)[:rows].copy()


def held_out_ids(ids: Indices, share: float, seed: int) -> Mask:
    """Which of these `Table.row_ids` are test points. A row keeps its side when others go."""
    places = ids % _PERIOD
    return held_out(int(places.max(initial=0)) + 1, share, seed)[places]


@lru_cache(maxsize=8)
def _split(blocks: int, share: float, seed: int) -> Mask:
    ranks = np.random.default_rng(_FIRST_STREAM + seed).random((blocks, _BLOCK)).argsort(axis=1)
    quotas = np.diff(np.floor(np.arange(blocks + 1) * (_BLOCK * share) + 0.5))
    return (ranks < quotas[:, None]).ravel()
