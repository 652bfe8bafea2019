"""Changing which columns and terms a board fits, and choosing axes that suit them."""

from dataclasses import replace

from engine.data.formula import Specification
from engine.data.reading import Content, SheetColumn
from engine.data.reading.identifiers import is_identifier
from engine.data.table import MAX_LEVELS, Column, Kind, Table
from engine.geometry.spans import span_of
from engine.models.model import model_for
from gui.board.board import Board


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


def across_and_group(
    features: tuple[str, ...], categories: tuple[str, ...], wanted: str
) -> tuple[str, str | None]:
    """Numbers go on the horizontal axis if there are any, and the first other category colours."""
    choices = [name for name in features if name not in categories] or features
    across = wanted if wanted in choices else choices[0]
    return across, next((name for name in categories if name != across), None)


def _arranged(board: Board, old: Board) -> Board:
    """Choose the axes and the groups for a board whose columns have changed from those of `old`."""
    roles = board.roles
    features, target, categories = roles.features, roles.target, roles.categories(board.table)
    column = board.table[target]
    is_bare = not (roles.trials or roles.target_transform) and column.kind is Kind.NUMBER
    if target != old.roles.target and is_bare and is_zeros_and_ones(column):
        board = replace(board, table=board.table.with_column(replace(column, kind=Kind.CLASS)))
    across, group = across_and_group(features, categories, roles.across)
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


def is_zeros_and_ones(column: Column) -> bool:
    return column.extent == (0, 1) and not ((column.values > 0) & (column.values < 1)).any()


def _with_axis_ranges(board: Board) -> Board:
    ranges = fitted_to_data(board).display.ranges
    if not board.settings.scale:  # the canvas keeps its own axes
        ranges = {name: span for name, span in ranges.items() if name not in board.table.names}
    ranges = {**ranges, **board.display.ranges}
    return board.with_display(ranges=ranges)


def only_tells_rows_apart(table: Table, column: Column) -> bool:
    """Whether a file's column holds names or row numbers, which nobody means to fit."""
    if column.kind is Kind.TEXT:
        return len(column.labels) >= min(len(column.values), MAX_LEVELS + 1)
    read = SheetColumn(
        column.name, Content.NUMBER, column.values, is_named=column.name != "column 1"
    )
    return is_identifier(read, column is table.columns[0], has_header=True)
