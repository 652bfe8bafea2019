"""Finding the k nearest rows quickly: with a k-d tree, or by comparing every pair."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from engine.numerics.basis import spans
from engine.progress import checkpoint
from engine.types import Floats, Indices

_TREE_FEATURES = 6  # with more, a tree rules out too few rows to pay
_SAMPLE_ROWS = 200
_BLOCK_SECONDS = 0.005
_BLOCK_CELLS = 100_000  # neighbours held at once
_PAIRS = 4_000_000  # distances held at once


def suits_a_tree(rows: Floats) -> bool:
    """Columns with only two values, such as those of a category, cost a tree little."""
    steps = np.diff(np.sort(rows[:: len(rows) // _SAMPLE_ROWS + 1], axis=0), axis=0)
    return int(np.sum(np.count_nonzero(steps, axis=0) > 1)) <= _TREE_FEATURES


def nearest_rows(rows: Floats, queries: Floats, k: int) -> Iterator[tuple[slice, Indices]]:
    """For each block of queries, the k nearest rows: by distance, and then by row number."""
    # One power of two for all features keeps the squared distances in range and the ties exact.
    _, power = np.frexp(max(max(a.max(initial=0.0), -a.min(initial=0.0)) for a in (rows, queries)))
    kind: type[_Search] = _Tree if suits_a_tree(rows) else _EveryPair
    kept, searches = _first_copies(rows, k), []
    for part in np.array_split(kept, min(len(kept) // kind.most_rows + 1, len(kept) // k)):
        checkpoint()
        searches.append((kind(np.ldexp(rows[part], -power), k), part))
    # A search takes from a microsecond to many milliseconds, so the clock sizes the blocks.
    start, block = 0, kind.fewest_queries
    while start < len(queries):
        checkpoint(start / len(queries))
        span, began = slice(start, start + block), time.perf_counter()
        yield span, _nearest_of_all(searches, np.ldexp(queries[span], -power), k)
        quick = time.perf_counter() - began < _BLOCK_SECONDS
        start += block
        block = min(2 * block, searches[0][0].most_queries) if quick else block // 2
        block = max(block, kind.fewest_queries)


class _Search(ABC):
    """Of a part of the rows. Preparing one cannot be cancelled, so a large table gets several."""

    most_rows: ClassVar[int]
    fewest_queries: ClassVar[int]

    def __init__(self, rows: Floats, k: int) -> None:
        self.rows, self.k, self.most_queries = rows, k, _BLOCK_CELLS // k + 1

    @abstractmethod
    def nearest(self, queries: Floats) -> tuple[Indices, Floats]:
        """Each query's k nearest rows, and their distances."""


class _Tree(_Search):
    most_rows, fewest_queries = 300_000, 2

    def __init__(self, rows: Floats, k: int) -> None:
        from scipy.spatial import KDTree

        super().__init__(rows, k)
        self.tree = KDTree(rows, balanced_tree=False, compact_nodes=False)

    def nearest(self, queries: Floats, reach: int = 0) -> tuple[Indices, Floats]:
        """Look at `reach` points, and further wherever a tie for the last place runs past them."""
        k, reach = self.k, reach or self.k + 1
        distances, found = self.tree.query(queries, reach)
        nearest: Indices = found[:, :k].copy()
        tied = (distances[:, 1 : k + 1] == distances[:, :k]).any(axis=1)
        open_ended = distances[:, -1] == distances[:, k - 1]
        settled = tied & ~open_ended
        order = np.lexsort((found[settled], distances[settled]))
        nearest[settled] = np.take_along_axis(found[settled], order[:, :k], axis=1)
        if open_ended.any():
            nearest[open_ended] = self.nearest(queries[open_ended], 2 * reach)[0]
        return nearest, distances[:, :k]


class _EveryPair(_Search):
    """‖q − r‖² = ‖q‖² + ‖r‖² − 2q·r, so one matrix product estimates every distance.

    That form loses digits, so it only rules rows out. The few that are left are measured exactly.
    """

    most_rows, fewest_queries = 60_000, 48

    def __init__(self, rows: Floats, k: int) -> None:
        super().__init__(rows, k)
        self.most_queries = min(self.most_queries, _PAIRS // len(rows))
        self.centre = np.median(rows[:: len(rows) // _SAMPLE_ROWS + 1], axis=0)
        # A bound on the product's rounding error, as a share of ‖q‖² + ‖r‖².
        self.rounding = 2 * (rows.shape[1] + 8) * float(np.finfo(np.float32).eps)
        # Rows are dealt into groups, so that one comparison can rule out a whole group.
        self.depth = max(1, int((len(rows) / k) ** 0.5 / 2))
        self.groups = -(-len(rows) // self.depth)
        self.factors = np.zeros((rows.shape[1] + 1, self.depth * self.groups), np.float32)
        moved = rows - self.centre
        self.factors[:-1, : len(rows)] = -2 * moved.T
        self.factors[-1] = np.finfo(np.float32).max / 2  # for the places that hold no row
        self.factors[-1, : len(rows)] = np.vecdot(moved, moved) * (1 - self.rounding)

    @np.errstate(under="ignore")
    def nearest(self, queries: Floats) -> tuple[Indices, Floats]:
        k, each, moved = self.k, np.arange(len(queries)), queries - self.centre
        product = np.column_stack([moved, np.ones(len(moved))]).astype(np.float32) @ self.factors
        # With `offset` added, these are lower bounds on the squared distances.
        bounds = product.reshape(len(queries), self.depth, self.groups)
        offset = np.vecdot(moved, moved) * (1 - self.rounding) - 1e-30
        least = bounds.min(axis=1)
        # The farthest of any k rows is at least as far as the kth nearest.
        query, group = each.repeat(k), np.argpartition(least, k - 1)[:, :k].ravel()
        row = bounds[query, :, group].argmin(axis=1) * self.groups + group
        limit = self._squares(queries, query, row).reshape(-1, k).max(axis=1) - offset
        query, group = np.nonzero(least <= limit[:, None])
        pair, level = np.nonzero(bounds[query, :, group] <= limit[query, None])
        query, row = query[pair], level * self.groups + group[pair]
        distances = np.sqrt(self._squares(queries, query, row))
        order = np.lexsort((row, distances, query))
        chosen = order[np.searchsorted(query, each)[:, None] + np.arange(k)]
        return row[chosen], distances[chosen]

    def _squares(self, queries: Floats, query: Indices, row: Indices) -> Floats:
        """The squared distance of each pair."""
        squares = np.empty(len(row))
        for span in spans(len(row), queries.shape[1]):
            squares[span] = np.square(self.rows[row[span]] - queries[query[span]]).sum(axis=1)
        return squares


def _first_copies(rows: Floats, k: int) -> Indices:
    """Leave out all but the first k copies of a point: they can never be chosen, only tie."""
    # Copies have the same weighted sum, and other rows seldom do.
    weights = np.random.default_rng(0).uniform(0.5, 1, rows.shape[1]) / rows.shape[1]
    sums = np.sort(sum(map(np.multiply, rows.T, weights), np.zeros(len(rows))))
    if not (sums[k:] == sums[:-k]).any():
        return np.arange(len(rows))
    order = np.lexsort(rows.T)
    ordered = rows[order]
    surplus = (ordered[k:] == ordered[:-k]).all(axis=1)
    return np.delete(np.arange(len(rows)), order[k:][surplus])


def _nearest_of_all(searches: list[tuple[_Search, Indices]], queries: Floats, k: int) -> Indices:
    """Each search comes with the rows that it holds."""
    answers = [(search.nearest(queries), rows) for search, rows in searches]
    found = np.hstack([rows[places] for (places, _), rows in answers])
    if len(searches) == 1:
        return found
    order = np.lexsort((found, np.hstack([distances for (_, distances), _ in answers])))
    return np.take_along_axis(found, order[:, :k], axis=1)
