"""Presets: boards from datasets, and switching the model without losing points."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.data.differences import same_points, with_edits
from engine.data.examples import EXAMPLES
from engine.data.formula import Specification, parse_formula
from engine.data.generators import SHAPES, Recipe, generate
from engine.data.table import Column, Dataset, Kind
from engine.geometry.spans import span_of
from engine.models.model import MODELS, model_for
from engine.models.penalties import penalties_of
from engine.settings import Settings
from engine.types import Floats
from gui.board.board import ACROSS_SPAN, UP_SPAN, Board
from gui.board.columns import (
    across_and_group,
    fitted_to_data,
    is_zeros_and_ones,
    only_tells_rows_apart,
    with_columns,
)
from gui.board.display import UNZOOMED, Display
from gui.board.groups import CANVAS_GROUP, with_canvas_groups
from gui.board.keys import Shown
from gui.board.leaving_out import with_rows_changed
from gui.board.roles import Roles

# The last two are kept, since a change of recipe compares the points with those before.
generated = lru_cache(maxsize=2)(generate)


def from_dataset(
    dataset: Dataset, like: Board | None = None, specification: Specification | None = None
) -> Board:
    """A board on loaded data. It keeps the solver and the views of `like`."""
    table = dataset.table
    specification = specification or Specification(dataset.features, dataset.target)
    specification, degree = specification.as_polynomial(table)
    features, target = specification.features, specification.target
    classes = table[target].kind is Kind.CLASS or specification.trials is not None
    spare = (c for c in table.numeric if c.name not in specification.columns)
    unused = [c for c in spare if not only_tells_rows_apart(table, c)]
    categories = specification.categories(table)
    across, group = across_and_group(features, categories, features[0])
    up: str | None = target
    if not categories and (len(features) == 2 or (classes and len(features) > 2)):
        up = features[1]
    elif classes:
        is_simple = not (categories or specification.weights)  # else Linear keeps the target
        up = next((c.name for c in unused if is_simple and c.kind is not Kind.CLASS), None)
    label = next((c.name for c in (table[target], *unused[::-1]) if c.kind is Kind.CLASS), None)
    kept = like.settings if like else Settings()
    board = Board(
        table,
        Roles(**specification.as_fields, across=across, up=up, label=label, group=group),
        Settings(
            solver=kept.solver,
            degree=degree,
            loss_scale=kept.loss_scale,
            standardise=kept.standardise,
        ),
        ghosts=like.ghosts if like else (),
        drawn=False,
        title=dataset.title,
        credit=dataset.credit,
        display=replace(
            like.display,
            ranges={},
            held={},
            predict_at={},
            landscape_pair=None,
            landscape_zoom=UNZOOMED,
            camera=Display().camera,
        )
        if like
        else Display(),
    )
    board = board.with_settings(model=model_for(classes).key)
    return fitted_to_data(board.showing(Shown.SURFACE) if board.is_plane and not classes else board)


def started_in_window(board: Board) -> Board:
    """There a penalty is on standardised terms, unless the board already has one."""
    return board if penalties_of(board.settings) else board.with_settings(standardise=True)


def from_recipe(recipe: Recipe, like: Board | None = None) -> Board:
    """Generated points lie on the blank canvas's axes."""
    board = replace(from_dataset(generated(recipe), like), recipe=recipe, drawn=True)
    return _with_room(board.with_ranges({"x": ACROSS_SPAN, "y": UP_SPAN}))


def _with_room(board: Board) -> Board:
    """Some generators put points beyond the blank canvas."""
    low, high = board.table["y"].extent
    if not (low < UP_SPAN[0] or high > UP_SPAN[1]):
        return board
    low, high = span_of(board.table["y"].values, 0.04) or UP_SPAN
    return board.with_ranges({"y": (min(low, UP_SPAN[0]), max(high, UP_SPAN[1]))})


def started_from(board: Board, key: str) -> Board:
    """A generator's points or a real data set, by its key."""
    if key in SHAPES:
        return from_recipe(Recipe(key), board)
    dataset, formula = EXAMPLES[key].load(), EXAMPLES[key].formula
    return from_dataset(
        dataset, board, parse_formula(formula, dataset.table)[0] if formula else None
    )


def regenerated(board: Board, recipe: Recipe) -> Board:
    """New points from the same generator, under the same settings."""
    table = generated(recipe).table
    used = {*board.roles.columns, board.roles.group or board.roles.target}
    if used <= set(table.names) and table[board.roles.target].has_values:
        return _with_room(replace(board, table=table, recipe=recipe, left_out=frozenset()))
    return from_recipe(recipe, board)


def with_recipe(board: Board, recipe: Recipe) -> Board:
    """As `regenerated`, but the points that the user added, moved or deleted stay that way."""
    assert board.recipe is not None
    old = generated(board.recipe).table
    if same_points(board.table, old) and not board.left_out:
        return regenerated(board, recipe)
    board = with_rows_changed(board, lambda table: with_edits(table, old, generated(recipe).table))
    board = _with_room(replace(board, recipe=recipe))
    if board.roles.group == CANVAS_GROUP:  # further points join the first group
        return replace(board, table=with_canvas_groups(board, True).table)
    return board


def with_task(board: Board, model: str, plane: bool) -> Board:
    """Switch between the line, the sigmoid, two classes in a plane and the regression plane."""
    roles = board.roles
    plane = plane and roles.up is not None
    features: tuple[str, ...] = roles.features
    if plane != roles.is_plane or (plane and roles.target == roles.up):
        categories = [name for name in board.coding.levels if plane or name != roles.up]
        on_axes = (roles.across, roles.up) if plane and roles.up else (roles.across,)
        features = tuple(dict.fromkeys((*on_axes, *categories)))
    if roles.trials:
        if not MODELS[model].classifies:  # successes out of trials have no linear fit here
            return board
        target = roles.target
    elif MODELS[model].classifies and (outcome := _outcome_among_features(board)):
        return with_columns(board, roles.features, outcome).with_settings(model=model)
    elif MODELS[model].classifies:
        board, target = _class_target(board, features)
        board = board.with_roles(label=target)
    elif plane:
        board, target = _height_target(board, features)
        board = board.showing(Shown.SURFACE)
    else:
        target = _line_target(board)
    return board.with_roles(features=features, target=target).with_settings(model=model)


def unlabelled_count(board: Board) -> int:
    """Points that a class, read from their height, would bring into the fit."""
    roles = board.roles
    if not board.has_classes or roles.up is None or roles.trials:
        return 0
    if not board.drawn and board.table[roles.target].has_values:
        return 0  # a measured outcome that is missing must not be made up
    unlabelled = np.isnan(board.table[roles.target].values)
    return int((unlabelled & ~np.isnan(board.table[roles.up].values)).sum())


def labelled_by_height(board: Board) -> Board:
    """Give the points without a class one: high against low."""
    if board.roles.up is None or not unlabelled_count(board):
        return board
    classes = board.table[board.roles.target]
    unlabelled = np.isnan(classes.values)
    heights = np.where(unlabelled, board.table[board.roles.up].values, np.nan)
    values = np.where(unlabelled, high_against_low(heights), classes.values)
    return replace(board, table=board.table.with_column(classes.holding(values)))


def _with_empty_column(board: Board, stem: str, kind: Kind) -> tuple[Board, str]:
    name = stem
    while name in board.table.names:
        name += "′"
    column = Column(name, np.full(len(board.table), np.nan), kind)
    return replace(board, table=board.table.with_column(column)), name


def _outcome_among_features(board: Board) -> str | None:
    """The last feature of 0s and 1s, in a loaded table that has no classes otherwise."""
    roles, table = board.roles, board.table
    others = (column for column in table.columns if column.name not in roles.features)
    if board.drawn or len(roles.features) < 2 or any(c.kind is Kind.CLASS for c in others):
        return None
    numbers = (name for name in roles.features[::-1] if name not in board.coding.levels)
    return next((name for name in numbers if is_zeros_and_ones(table[name])), None)


def _class_target(board: Board, features: tuple[str, ...]) -> tuple[Board, str]:
    """As an import does, it takes the last column of classes where none has been chosen."""
    roles = board.roles
    classes = (c.name for c in board.table.columns[::-1] if c.kind is Kind.CLASS and c.has_values)
    for name in (roles.label, *(name for name in classes if name != roles.group)):
        if name is not None and name not in features:
            return board, name
    return _with_empty_column(board, "class", Kind.CLASS)


def fittable_columns(board: Board, used: Collection[str]) -> list[Column]:
    """The other columns of numbers that could be fitted, those with values first."""
    spare = (c for c in board.table.numeric if c.name not in (*used, board.roles.weights))
    fittable = (column for column in spare if not only_tells_rows_apart(board.table, column))
    return sorted(fittable, key=lambda column: (not column.has_values, column.kind is Kind.CLASS))


def _height_target(board: Board, features: tuple[str, ...]) -> tuple[Board, str]:
    """A third numeric column if there is one, else the classes as heights, else a new column."""
    spare = [
        c for c in fittable_columns(board, features) if c.has_values or c.kind is not Kind.CLASS
    ]
    return (board, spare[0].name) if spare else _with_empty_column(board, "z", Kind.NUMBER)


def _line_target(board: Board) -> str:
    """The second coordinate, unless the points were only ever placed at 0 and 1."""
    roles = board.roles
    if roles.up is None:
        return roles.target
    heights = board.table[roles.up].values
    on_rails = len(heights) > 0 and bool(
        ((heights == 0) | (heights == 1) | np.isnan(heights)).all()
    )
    return roles.target if board.has_classes and on_rails else roles.up


def example_key(board: Board) -> str | None:
    """The real data set that the board was started from, if any."""
    named = board.title, board.credit
    return next((key for key, each in EXAMPLES.items() if (each.title, each.credit) == named), None)


def high_against_low(values: Floats) -> Floats:
    """1 above the median and 0 below; ties go to whichever side keeps both classes."""
    filled = values[~np.isnan(values)]
    if not len(filled):
        return values.copy()
    middle = np.median(filled)
    high = values > middle if filled.max() > middle else values >= middle
    return np.where(np.isnan(values), np.nan, high.astype(float))
