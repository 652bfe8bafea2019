"""Giving each student their own numbers, from their name."""

import math
import unicodedata
from dataclasses import replace

import numpy as np

from engine.data.table import Kind, Table
from engine.errors import InputError
from engine.types import Floats
from gui.board import presets
from gui.board.board import Board
from gui.board.leaving_out import with_rows_changed

MAX_NAME = 100


def name_key(name: str) -> str:
    """The same for every way of typing a name that differs only in case or in spaces."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(c for c in folded if not c.isspace() and unicodedata.category(c) != "Cf")


def uniform(student: str, purpose: str, count: int) -> Floats:
    """Numbers in [0, 1). They come from a hash, so that no library's version can change them."""
    import hashlib  # it loads OpenSSL, which start-up need not wait for

    text = f"{purpose}\n{name_key(student)}".encode(errors="replace")
    whole = np.frombuffer(hashlib.shake_256(text).digest(4 * count), "<u4")
    return whole.astype(np.float64) / 2**32


def own_seed(seed: int, student: str) -> int:
    return int(uniform(student, f"seed {seed}", 1)[0] * 2**31)


def reseeded(board: Board, student: str) -> Board:
    """Generated points, drawn again for this student."""
    if board.recipe is None:
        return board
    seed = own_seed(board.recipe.seed, student)
    return presets.with_recipe(board, replace(board.recipe, seed=seed))


def subset(board: Board, count: int, student: str) -> Board:
    """Some of the rows, in their order."""
    rows = len(board.table)
    if count > rows:
        raise InputError(f"There are only {rows:,} points.", "Ask for fewer.")
    kept = np.sort(np.argsort(uniform(student, "subset", rows), kind="stable")[:count])
    return with_rows_changed(
        replace(board, recipe=None),
        lambda table: Table(tuple(c.holding(c.values[kept]) for c in table.columns)),
    )


def jittered(board: Board, reach: float, student: str) -> Board:
    """Move each point by up to `reach`, in round steps, so that sums can be done by hand."""
    roles = board.roles
    column = board.table[roles.across if board.has_classes else roles.target]
    if column.kind is not Kind.NUMBER:
        raise InputError(f"“{column.name}” does not hold numbers.", "Use `subset` instead.")
    unit = 10.0 ** math.floor(math.log10(reach) + 1e-9)
    most = math.floor(reach / unit + 1e-9)
    steps = np.floor(uniform(student, "jitter", len(board.table)) * (2 * most + 1)) - most
    values = np.round(column.values + steps * unit, 10)  # so that 0.1 + 0.2 is 0.3
    column, ranges = column.holding(values), board.display.ranges
    board = replace(board, table=board.table.with_column(column), recipe=None)
    (low, high), (first, last) = ranges.get(column.name, (-math.inf, math.inf)), column.extent
    if low < first and last < high:
        return board
    return board.with_ranges({column.name: (min(low, first - reach), max(high, last + reach))})
