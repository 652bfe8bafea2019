"""What must hold of a board from outside, before the window is trusted with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from engine.data.formula.variables import AS_CATEGORY, AS_NUMBER, TRANSFORMS
from engine.data.reading.limits import check_shape
from engine.data.table import Kind, Table
from engine.errors import InputError
from engine.geometry.spans import is_drawable
from engine.models.model import Model
from engine.models.terms import MAX_DEGREE
from engine.settings import Settings
from engine.validation import check_settings
from gui.board.board import Board
from gui.board.leaving_out import left_out_rows
from gui.board.roles import Roles

MAX_TEXT = 10_000
ADDED_COLUMNS = 3  # to a file's: a class, a height, and the classes of "one against the rest"
MAX_NEIGHBOURS = 10_000
# The solver refuses far fewer, in the window's own words; past this they cannot even be listed.
MAX_PARAMETERS = 200_000
REMEDY = "Correct it, or use another copy of the file."


def require(holds: object, key: str, rule: str) -> None:
    if not holds:
        raise InputError(f"`{key}` {rule}.", REMEDY)


def check_board(board: Board) -> None:
    """Raises InputError, naming the key that is wrong."""
    _check_table(board.table)
    are_rows = len(left_out_rows(board)) == len(board.left_out)
    require(are_rows, "left_out", "must hold only the ids of rows of the table")
    with naming("settings"):
        model = board.model
    _check_roles(board, model)
    _check_settings(board, board.settings, "settings")
    if board.pinned:
        _check_settings(board, board.pinned, "pinned")
        require(board.pinned.model == board.settings.model, "pinned.model", "must be the board's")
    require(0 < board.test_share < 1, "test_share", "must be between 0 and 1")
    require(board.split_seed >= 0, "split_seed", "must not be negative")
    _check_display(board)


def _check_table(table: Table) -> None:
    key = "table.columns"
    require(len(table.columns) >= 2, key, "must hold at least two columns")
    check_shape(len(table), len(table.columns) - ADDED_COLUMNS)
    has_ids = table.ids is None or 0 < len(table.ids) == len(table)
    require(has_ids, "table.ids", "must hold one number for each row")
    require(all(table.names), key, "has a column with no name")
    require(len(set(table.names)) == len(table.names), key, "has two columns with one name")
    for index, column in enumerate(table.columns):
        values, key = column.values, f"table.columns[{index}].values"
        require(len(values) == len(table), key, f"must be {len(table):,} long, as the first is")
        require(not np.isinf(values).any(), key, "holds an infinity")
        if column.kind is Kind.CLASS:
            classes = (values == 0) | (values == 1) | np.isnan(values)
            require(classes.all(), key, "may hold only 0, 1 and empty cells")
        if column.kind is Kind.TEXT:
            known = (values >= 0) & (values < len(column.labels)) & (values == np.floor(values))
            require((known | np.isnan(values)).all(), key, "must be positions among the labels")


def _check_roles(board: Board, model: type[Model]) -> None:
    roles, table = board.roles, board.table
    numeric = {*(column.name for column in table.numeric), None}
    named = [("features", name) for name in roles.features] + [
        ("up", roles.up),
        ("group", roles.group),
    ]
    for role, name in (*named, *(("where", each.column) for each in roles.where)):
        require(
            name in (*table.names, None), f"roles.{role}", f"names “{name}”, which is not a column"
        )
    for role in ("target", "label", "counts", "trials"):
        name = getattr(roles, role)
        require(
            name in numeric, f"roles.{role}", f"names “{name}”, which is not a column of numbers"
        )
    used = (*roles.features, roles.target)
    require(len(set(used)) == len(used), "roles.features", "repeats a column, or holds the target")
    require(roles.across in roles.features, "roles.across", "must be one of the features")
    require(roles.up != roles.across, "roles.up", "must differ from `roles.across`")
    is_class = roles.label is None or table[roles.label].kind is Kind.CLASS
    require(is_class, "roles.label", "must be a column of classes")
    suits = board.has_classes or not model.classifies
    require(suits, "roles.target", f"must be a column of classes under the {model.key} model")
    require(roles.up in numeric or roles.is_plane, "roles.up", "must be a column of numbers")
    require(not (roles.counts and roles.trials), "roles.counts", "cannot go with `roles.trials`")
    is_binomial = model.classifies and roles.trials != roles.target
    require(is_binomial or not roles.trials, "roles.trials", "needs successes and a classifier")
    _check_terms(roles, table)


def _check_terms(roles: Roles, table: Table) -> None:
    used = {variable.column for variable in roles.variables}
    matches = all(roles.all_terms) and used == set(roles.features)
    require(matches, "roles.terms", "must use every feature, and no other column")
    for variable in roles.variables:
        known = variable.transform in ("", AS_CATEGORY, AS_NUMBER, *TRANSFORMS)
        require(known, "roles.terms", f"has an unknown transform of “{variable.column}”")
        is_text, power = table[variable.column].kind is Kind.TEXT, variable.power
        suits = not (is_text and variable.transform) and 0 < abs(power) <= MAX_DEGREE**2
        require(
            suits, "roles.terms", f"has a transform or a power that “{variable.column}” cannot take"
        )
    can_transform = table[roles.target].kind is Kind.NUMBER and not roles.trials
    known = roles.target_transform in ("", *(TRANSFORMS if can_transform else ()))
    require(known, "roles.target_transform", "is not a transform that the target can take")
    for condition in roles.where:
        has_labels = table[condition.column].kind in (Kind.TEXT, Kind.CLASS)
        suits = isinstance(condition.value, str) == has_labels
        require(suits, "roles.where", f"has a value that does not suit “{condition.column}”")


def _check_settings(board: Board, settings: Settings, key: str) -> None:
    require(1 <= settings.degree <= MAX_DEGREE, f"{key}.degree", f"must be 1 to {MAX_DEGREE}")
    size = replace(board, settings=settings).parameter_count
    require(size <= MAX_PARAMETERS, f"{key}.degree", "is too high for so many features")
    start = board.usable(settings).start
    fits = start is None or len(start) == size
    require(fits, f"{key}.start", f"must hold one number for each parameter, {size} in all")
    with naming(key):
        check_settings(replace(settings, degree=1, start=None), 0, 1)


def _check_display(board: Board) -> None:
    display = board.display
    for name, span in display.ranges.items():
        rule = "must run from low to high, and be between 1e-300 and 1e303 wide"
        require(is_drawable(span), f"display.ranges.{name}", rule)
    require(0 <= display.threshold <= 1, "display.threshold", "must be from 0 to 1")
    near = 1 <= display.neighbours <= MAX_NEIGHBOURS
    require(near, "display.neighbours", f"must be 1 to {MAX_NEIGHBOURS:,}")
    zoom = all(is_drawable(span) and max(map(abs, span)) < 1e9 for span in display.landscape_zoom)
    require(zoom, "display.landscape_zoom", "must be two ranges, each from low to high")
    if pair := display.landscape_pair:
        distinct = min(pair) >= 0 and pair[0] != pair[1]
        require(distinct, "display.landscape_pair", "must be two different indices, from 0")
    require(abs(display.camera[1]) <= 90, "display.camera", "must have an elevation within 90°")


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Say where an InputError comes from."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {subject}: {error.what}", error.remedy) from error
