"""The ways to get other samples for a board: from its generator, by the bootstrap, by shuffling."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from engine.data.differences import same_points
from engine.data.formula.coding import usable_rows
from engine.data.generators import MAX_SIZE, SHAPES, Recipe
from engine.data.population import Population
from engine.data.table import Sample, Table
from engine.models.penalties import PENALTIES
from engine.statistics.refits import Refits, Refitter
from engine.statistics.resampling import Resampler, shuffles
from engine.types import Floats, Indices, Mask
from gui.board.board import Board
from gui.board.presets import generated
from gui.board.solution import Solution

# A fit to a sample this many times as large is within a small part of a standard error of its aim.
_LARGER, _LEAST_LARGER = 1000, 20
_FEW_POINTS = 10  # for each parameter; with fewer, the data is a poor stand-in for the population
_MOST_CELLS = 20_000_000  # of that sample's design matrix


class Truth(NamedTuple):
    """What the fits of the samples aim at. NaN where that is not known."""

    parameters: Floats
    name: str
    unknown: str = ""  # why a parameter may be NaN
    errors: Floats | None = None  # their standard errors, if they are estimates themselves


class SampleRows(NamedTuple):
    """One sample, as rows of a table."""

    table: Table
    rows: Indices
    targets: Floats  # as they are fitted
    counts: Floats | None = None  # how often each was drawn


class Source(ABC):
    """Draws samples by their numbers, and fits them. Making one raises InputError if it cannot."""

    key: ClassVar[str]
    title: ClassVar[str]
    noun: ClassVar[str]
    hint: ClassVar[str]

    def __init__(self, solution: Solution, seed: int) -> None:
        self.solution, self.board, self.seed = solution, solution.board, seed
        self.data = data = self._data(solution.sample)
        settings = self.board.usable(self.board.settings)
        known = solution.fit if data is solution.sample else None
        self.refitter = Refitter(
            data.X, data.y, settings, data.counts, standard_errors=True, known=known
        )
        self.own, self.errors = self.refitter.own_parameters, self.refitter.own_errors
        self.truth = self._truth()

    @classmethod
    def applies(cls, board: Board) -> bool:
        return True

    @property
    def size(self) -> int:
        """How many rows a sample takes to hold."""
        return len(self.data.y)

    @abstractmethod
    def fit(self, first: int, count: int) -> Refits: ...

    @abstractmethod
    def rows(self, sample: int) -> SampleRows: ...

    def standard_error(self, fits: Refits, parameter: int) -> float:
        """The spread that the usual formula predicts for these fits, or NaN."""
        return float(self.errors[parameter])

    @property
    def caveat(self) -> str:
        """A few words on why the intervals may not hold the truth at their rate."""
        return ""

    def tested(self, parameter: int) -> float | None:
        """The data's own value, if the samples give a p-value for it."""
        return None

    def _data(self, sample: Sample) -> Sample:
        return sample

    @abstractmethod
    def _truth(self) -> Truth: ...


class Fresh(Source):
    key, title, noun = "fresh", "Fresh samples", "fresh sample"
    hint = "Each sample is new points from the generator. Press Play to draw them one by one."

    @classmethod
    def applies(cls, board: Board) -> bool:
        if board.recipe is None or board.left_out or board.roles.weights:
            return False
        shape = SHAPES[board.recipe.shape]
        has_columns = set(board.roles.columns) <= {*shape.features, shape.target}
        return has_columns and _is_unedited(board.table, board.recipe)

    @property
    def recipe(self) -> Recipe:
        assert self.board.recipe is not None
        return self.board.recipe

    @property
    def size(self) -> int:
        return self.recipe.size

    def fit(self, first: int, count: int) -> Refits:
        X, y, used = self._design(self._table(self.recipe, first, count))
        used = used.reshape(count, -1) & ~self.board.held_out(np.arange(self.size))
        counts = None if used.all() else used.astype(np.float64)
        return self.refitter.refit(X.reshape(count, self.size, -1), y.reshape(count, -1), counts)

    def rows(self, sample: int) -> SampleRows:
        table = self._table(self.recipe, sample, 1)
        _, y, used = self._design(table)
        used &= ~self.board.held_out(np.arange(self.size))
        return SampleRows(table, np.flatnonzero(used), y[used])

    @property
    def caveat(self) -> str:
        return "" if self.truth.errors is None else "the model is not the generator's"

    def _table(self, recipe: Recipe, first: int, count: int, stream: int = 0) -> Table:
        """The samples, one after another."""
        X, y = Population(recipe).samples(count, first, 2 * self.seed + stream)
        return self._holding(X.reshape(y.size, -1), y.ravel())

    def _holding(self, X: Floats, y: Floats) -> Table:
        shape = SHAPES[self.recipe.shape]
        cells = zip((*shape.features, shape.target), (*X.T, y), strict=True)
        return Table(tuple(self.board.table[name].holding(values) for name, values in cells))

    def _design(self, table: Table) -> tuple[Floats, Floats, Mask]:
        """X, y and which rows can be fitted. The others hold zeros."""
        roles = self.board.roles
        X = self.board.coding.encode({name: table[name].values for name in roles.features})
        y, used = roles.response.of(table).values, usable_rows(table, roles.specification)
        if not used.all():
            X, y = np.where(used[:, None], X, 0.0), np.where(used, y, 0.0)
        return X, y, used

    def _truth(self) -> Truth:
        board, shape = self.board, SHAPES[self.recipe.shape]
        roles = board.roles
        is_own_task = (roles.target, board.classifies) == (shape.target, shape.has_classes)
        if is_own_task and not roles.response.changes_values:
            exact = Population(self.recipe).parameters(self._terms)
            if exact is not None:
                return Truth(exact, "true value")
        why = "This model cannot give the generator's function, so it has no true values."
        if (large := self._large_sample_fit()) is None:
            return Truth(np.full(len(self.own), np.nan), "true value", why)
        return Truth(large.own_parameters, "large-sample fit", why, large.own_errors)

    def _terms(self, features: Floats) -> Floats:
        X, _, used = self._design(self._holding(features, np.zeros(len(features))))
        basis = self.board.start.basis
        return basis.expand(X[used]).T if used.all() else np.empty((0, basis.size))

    def _large_sample_fit(self) -> Refitter | None:
        """Where the model is not the generator's, this is what its fits aim at."""
        size = min(_LARGER * self.size, MAX_SIZE, _MOST_CELLS // len(self.own))
        if size < _LEAST_LARGER * self.size:
            return None
        X, y, used = self._design(self._table(replace(self.recipe, size=size), 0, 1, stream=1))
        no_penalty = {penalty.strength.key: 0.0 for penalty in PENALTIES.values()}
        settings = self.refitter.settings.with_values(**no_penalty)
        return Refitter(X[used], y[used], settings)


class Bootstrap(Source):
    key, title, noun = "bootstrap", "Bootstrap", "bootstrap sample"
    hint = (
        "Each sample draws your points again, with replacement. Their fit stands in for the truth."
    )

    def fit(self, first: int, count: int) -> Refits:
        return self.refitter.refit(counts=self._draw(first, count))

    def rows(self, sample: int) -> SampleRows:
        data = replace(self.data, counts=(counts := self._draw(sample, 1)[0])).only(counts > 0)
        return SampleRows(self.board.table, data.rows, data.y, data.counts)

    @property
    def caveat(self) -> str:
        return "too few points to rely on" * (self.data.n < _FEW_POINTS * len(self.own))

    def _draw(self, first: int, count: int) -> Floats:
        return Resampler(self.size, self.seed, self.data.counts).draw(first, count)

    def _truth(self) -> Truth:
        why = "The data itself has no finite, unique fit to stand in for the truth."
        return Truth(self.own, "data's fit", why)


class Shuffle(Source):
    key, title, noun = "shuffle", "Shuffled target", "shuffle"
    hint = (
        "Each sample shuffles the target, so any pattern is chance. How often chance matches "
        "the data is the p-value."
    )

    def fit(self, first: int, count: int) -> Refits:
        return self.refitter.refit(y=self.data.y[shuffles(self.seed, first, count, self.size)])

    def rows(self, sample: int) -> SampleRows:
        (order,) = shuffles(self.seed, sample, 1, self.size)
        return SampleRows(self.board.table, self.data.rows, self.data.y[order])

    def standard_error(self, fits: Refits, parameter: int) -> float:
        """Shuffling turns the pattern into noise, so the data's own would be too small."""
        errors = fits.standard_errors[:, parameter]
        errors = errors[~np.isnan(errors)]
        return float(np.median(errors)) if len(errors) else np.nan

    def tested(self, parameter: int) -> float | None:
        known = not np.isnan(self.own[parameter] + self.truth.parameters[parameter])
        return float(self.own[parameter]) if known else None

    def _data(self, sample: Sample) -> Sample:
        return sample.written_out()

    def _truth(self) -> Truth:
        zeros = np.full(len(self.own), np.nan)
        if not self.board.settings.intercept:
            why = "Without an intercept, shuffling does not make the true weights 0. Turn it on."
            return Truth(zeros, "true value", why)
        zeros[:-1] = 0.0
        why = "Shuffling tests the weights, not the intercept. Choose another coefficient."
        return Truth(zeros, "true value", why)


SOURCES: dict[str, type[Source]] = {each.key: each for each in (Fresh, Bootstrap, Shuffle)}


def source_of(board: Board, chosen: str | None = None) -> type[Source]:
    """The one that the user chose, or the bootstrap where that does not apply."""
    source = SOURCES[chosen or board.display.sample.source]
    return source if source.applies(board) else Bootstrap


@lru_cache(maxsize=2)  # the table on show, and the one that was last solved
def _is_unedited(table: Table, recipe: Recipe) -> bool:
    return len(table) == recipe.size and same_points(table, generated(recipe).table)
