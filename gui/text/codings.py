"""Sentences on how a board's columns and rows became the numbers that are fitted."""

from collections.abc import Iterator

import numpy as np

from engine.data.formula.sampling import conditions_text, meeting_conditions
from engine.data.table import Column, Kind
from engine.numerals import count
from gui.board.board import Board


def feature_codings(board: Board) -> Iterator[str]:
    """What a coefficient is per, where its column does not hold plain numbers."""
    coding = board.coding
    used = {(each.variable.column, each.level) for column in coding.columns for each in column}
    for name in board.roles.features:
        column, levels = board.table[name], coding.levels.get(name)
        shown = board.name_of(name)
        if levels is None:
            yield from _coding(column)
        elif len(levels) == 1:
            yield f'"{shown}" has only one level in these rows, so it tells the fit nothing.'
        elif (name, levels[0]) not in used:
            yield f'The levels of "{shown}" are compared with "{column.level_name(levels[0])}".'


def target_coding(board: Board) -> Iterator[str]:
    target = board.table[board.roles.target]
    if target.kind is Kind.CLASS:
        yield f'The positive class is "{target.labels[1]}", against "{target.labels[0]}".'
    else:
        yield from _coding(target)


def row_codings(board: Board, points: int) -> Iterator[str]:
    table, roles = board.table, board.roles
    if roles.counts:
        yield f'Each row stands for as many points as "{roles.counts}" says: {points:,} in all.'
    if roles.trials:
        yield f'"{roles.target}" counts successes out of "{roles.trials}": {points:,} in all.'
    if roles.where:
        others = count(int(np.count_nonzero(~meeting_conditions(table, roles))), "other row")
        yield f"Kept the rows with {conditions_text(table, roles)}, and left out {others}."


def _coding(column: Column) -> Iterator[str]:
    if column.kind is Kind.DATE:
        yield f'"{column.name}" is counted in days since 1970-01-01.'
    elif column.kind is Kind.CLASS:
        yield f'"{column.name}" is 1 for "{column.labels[1]}" and 0 for "{column.labels[0]}".'
