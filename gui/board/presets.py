"""Presets: boards from datasets, and switching the model or the columns without losing points."""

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
from engine.settings import Settings
from engine.types import Floats
from gui.board.board import ACROSS_SPAN, UNZOOMED, UP_SPAN, Board, Display, Roles
from gui.board.groups import CANVAS_GROUP, with_canvas_groups
from gui.board.keys import Shown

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
    unused = [c for c in table.numeric if c.name not in specification.columns]
    categories = specification.categories(table)
    across, group = _across_and_group(features, categories, features[0])
    up: str | None = target
    if not categories and (len(features) == 2 or (classes and len(features) > 2)):
        up = features[1]
    elif classes:
        up = next((c.name for c in unused if c.kind is not Kind.CLASS), None)
    label = next((c.name for c in (table[target], *unused) if c.kind is Kind.CLASS), None)
    board = Board(
        table,
        Roles(**specification.as_fields, across=across, up=up, label=label, group=group),
        Settings(solver=like.settings.solver if like else Settings().solver, degree=degree),
        drawn=False,
        title=dataset.title,
        credit=dataset.credit,
        display=replace(
            like.display,
            ranges={},
            held={},
            landscape_pair=None,
            landscape_zoom=UNZOOMED,
            camera=Display().camera,
        )
        if like
        else Display(),
    )
    board = board.with_settings(model=model_for(classes).key)
    return fitted_to_data(board.showing(Shown.SURFACE) if board.is_plane and not classes else board)


def _across_and_group(
    features: tuple[str, ...], categories: tuple[str, ...], wanted: str
) -> tuple[str, str | None]:
    """Numbers go on the horizontal axis if there are any, and the first other category colours."""
    choices = [name for name in features if name not in categories] or features
    across = wanted if wanted in choices else choices[0]
    return across, next((name for name in categories if name != across), None)


def from_recipe(recipe: Recipe, like: Board | None = None) -> Board:
    """Generated points lie on the blank canvas's axes."""
    board = replace(from_dataset(generated(recipe), like), recipe=recipe, drawn=True)
    return board.with_ranges({"x": ACROSS_SPAN, "y": UP_SPAN})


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
        return replace(board, table=table, recipe=recipe)
    return from_recipe(recipe, board)


def with_recipe(board: Board, recipe: Recipe) -> Board:
    """As `regenerated`, but the points that the user added, moved or deleted stay that way."""
    assert board.recipe is not None
    old = generated(board.recipe).table
    if same_points(board.table, old):
        return regenerated(board, recipe)
    table = with_edits(board.table, old, generated(recipe).table)
    board = replace(board, table=table, recipe=recipe)
    if board.roles.group == CANVAS_GROUP:  # further points join the first group
        return replace(board, table=with_canvas_groups(board, True).table)
    return board


def fitted_to_data(board: Board) -> Board:
    """Set the axes to show every point."""
    table, roles = board.table, board.roles
    columns = [column for column in table.numeric if column.kind is not Kind.CLASS]
    columns += [table[name] for name in (roles.across, roles.up) if name in roles.features]
    scales = map(roles.scale_of, (*roles.features, roles.target))
    columns += [scale.of(table) for scale in scales if scale.changes_values]
    included = roles.included(table)
    spans = {c.name: span_of(c.values if included is None else c.values[included]) for c in columns}
    found = {name: span for name, span in spans.items() if span}
    return board.with_display(ranges={}).with_ranges(found)


def with_task(board: Board, model: str, plane: bool) -> Board:
    """Switch between the line, the sigmoid, two classes in a plane and the regression plane."""
    roles = board.roles
    plane = plane and roles.up is not None
    features: tuple[str, ...] = roles.features
    if plane != roles.is_plane or (plane and roles.target == roles.up):
        categories = [name for name in board.coding.levels if plane or name != roles.up]
        on_axes = (roles.across, roles.up) if plane and roles.up else (roles.across,)
        features = tuple(dict.fromkeys((*on_axes, *categories)))
    if not MODELS[model].classifies:
        board = board.with_roles(trials=None)
    if board.roles.trials:
        target = roles.target
    elif MODELS[model].classifies:
        board, target = _class_target(board, features)
        board = board.with_roles(label=target)
    elif plane:
        board, target = _height_target(board, features)
        board = board.showing(Shown.SURFACE)
    else:
        target = _line_target(board)
    return board.with_roles(features=features, target=target).with_settings(model=model)


def with_columns(board: Board, features: tuple[str, ...], target: str) -> Board:
    """Fit other columns, keeping the axes where they still apply."""
    features = tuple(name for name in features if name != target)
    if not features:
        features = (next(c.name for c in board.table.columns if c.name != target),)
    return _arranged(board.with_roles(features=features, target=target), board)


def with_specification(board: Board, specification: Specification) -> Board:
    """Fit these terms, which hold any powers themselves."""
    changes, degree = specification.as_fields, board.settings.degree
    if specification.all_terms == board.roles.written_out(degree).all_terms:
        changes |= {"features": board.roles.features, "terms": board.roles.terms}
    else:
        specification, degree = specification.as_polynomial(board.table)
        changes = specification.as_fields
    new = _arranged(board.with_roles(**changes).with_settings(degree=degree), board)
    if specification.trials:
        new = new.with_settings(model=model_for(classes=True).key)
    return (
        fitted_to_data(new) if specification.where != board.roles.where and not new.drawn else new
    )


def _arranged(board: Board, old: Board) -> Board:
    """Choose the axes and the groups for a board whose columns have changed from those of `old`."""
    roles = board.roles
    features, target, categories = roles.features, roles.target, roles.categories(board.table)
    column = board.table[target]
    is_bare = not (roles.trials or roles.target_transform) and column.kind is Kind.NUMBER
    if target != old.roles.target and is_bare and _is_zeros_and_ones(column):
        board = replace(board, table=board.table.with_column(replace(column, kind=Kind.CLASS)))
    across, group = _across_and_group(features, categories, roles.across)
    # A new category is shown at once, as groups.
    is_new = bool(set(categories) - set(old.coding.levels))
    if not is_new:
        across = roles.across if roles.across in features else across
        group = roles.group
    elif roles.group in categories:
        group = roles.group
    others = [name for name in features if name != across]
    up: str | None
    if others and not is_new and (old.is_plane or (board.has_classes and not categories)):
        up = roles.up if roles.up in others else others[0]
    elif board.has_classes:
        up = roles.up if roles.up not in (*features, target) else None
    else:
        up = target
    label = roles.label if roles.label not in features else None
    label = target if board.table[target].kind is Kind.CLASS else label
    board = board.with_roles(across=across, up=up, label=label, group=group)
    if not board.has_classes:
        board = board.with_settings(model=model_for(classes=False).key)
    return _with_axis_ranges(board)


def _is_zeros_and_ones(column: Column) -> bool:
    return column.extent == (0, 1) and not ((column.values > 0) & (column.values < 1)).any()


def with_axes(board: Board, across: str, vertical: str) -> Board:
    """`vertical` is a feature or the target. Picking one feature for both swaps the axes."""
    roles = board.roles
    if across == vertical:
        across, vertical = (roles.vertical, roles.across) if roles.is_plane else (across, "")
    up = vertical if vertical in roles.features else None if board.has_classes else roles.target
    others = (name for name in board.coding.levels if name != across)
    group = next(others, None) if roles.group in (None, across) else roles.group
    group = roles.group if across == roles.across else group
    return _with_axis_ranges(board.with_roles(across=across, up=up, group=group))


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


def _with_axis_ranges(board: Board) -> Board:
    ranges = fitted_to_data(board).display.ranges
    if not board.settings.scale:  # the canvas keeps its own axes
        ranges = {name: span for name, span in ranges.items() if name not in board.table.names}
    ranges = {**ranges, **board.display.ranges}
    return board.with_display(ranges=ranges)


def _with_empty_column(board: Board, stem: str, kind: Kind) -> tuple[Board, str]:
    name = stem
    while name in board.table.names:
        name += "′"
    column = Column(name, np.full(len(board.table), np.nan), kind)
    return replace(board, table=board.table.with_column(column)), name


def _class_target(board: Board, features: tuple[str, ...]) -> tuple[Board, str]:
    label = board.roles.label
    if label is not None and label not in features:
        return board, label
    return _with_empty_column(board, "class", Kind.CLASS)


def _height_target(board: Board, features: tuple[str, ...]) -> tuple[Board, str]:
    """A third numeric column if there is one, else the classes as heights, else a new column."""
    spare = [column for column in board.table.numeric if column.name not in features]
    filled = [column for column in spare if column.has_values]
    ranked = [
        *(column for column in filled if column.kind is not Kind.CLASS),
        *filled,
        *(column for column in spare if column.kind is not Kind.CLASS),
    ]
    return (board, ranked[0].name) if ranked else _with_empty_column(board, "z", Kind.NUMBER)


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
