"""CSV of the points and of the steps, in pieces, with every digit and with text kept as text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

import numpy as np

from engine import Fit, InputError, Predictor
from engine.data.dates import date_text
from engine.data.formula.sampling import meeting_conditions
from engine.data.table import Column, Kind, Sample
from engine.models.predictor import positive
from engine.statistics.loss_value import loss_factor, objective_name
from engine.types import Floats, Monitor
from gui.board.board import Board
from gui.board.leaving_out import is_left_out
from gui.board.solution import Solution

_PIECE_CELLS = 4000  # a few milliseconds' worth, so that other threads get their turn
_LEAST_ROWS = 200  # of a column that are converted at once
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel takes UTF-8 for a Windows code page
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_SIGNED_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def point_columns(board: Board, predictor: Predictor | None, test: Sample | None) -> list[Column]:
    """The table, and beside it how `predictor` does on each row that has the values it needs."""
    table, roles = board.table, board.roles
    columns = list(table.columns)
    if roles.where:
        meets = meeting_conditions(table, roles).astype(float)
        columns.append(Column("meets the conditions", meets, Kind.CLASS, ("no", "yes")))
    if test is not None:
        held = np.bincount(test.rows, test.counts, minlength=len(table)).astype(float)
        kind = Kind.CLASS if test.counts is None else Kind.NUMBER
        columns.append(Column("held out", held, kind, ("no", "yes")))
    if board.left_out:
        out = is_left_out(board, np.arange(len(table))).astype(float)
        columns.append(Column("left out", out, Kind.CLASS, ("no", "yes")))
    if predictor is None:
        return columns
    X = board.coding.encode({name: table[name].values for name in roles.features})
    placed, y = ~np.isnan(X).any(axis=1), roles.response.of(table)
    for name, levels in board.coding.levels.items():  # the fit says nothing of other levels
        placed &= np.isin(table[name].values, levels)
    known = ~np.isnan(y.values[placed]) & (roles.trials is None)
    points = predictor.assess(X[placed], np.where(known, y.values[placed], 0.0))

    def column(name: str, values: Floats, kind: Kind = Kind.NUMBER) -> Column:
        cells = np.full(len(table), np.nan)
        cells[placed] = values
        return Column(name, cells, kind, y.labels)

    if points.margin is None:
        kind = Kind.DATE if y.kind is Kind.DATE else Kind.NUMBER
        columns.append(column(f"predicted {y.meaning}", points.prediction, kind))
        if roles.target_transform:
            undone = roles.response.invert(points.prediction)
            columns.append(column(f"predicted {roles.target}", undone))
        against_target = {"residual": points.residual, "squared error": points.loss}
    elif roles.trials:
        expected = points.prediction * table[roles.trials].values[placed]
        columns.append(column("score", points.score))
        columns.append(column(f"P({roles.target})", points.prediction))
        return [*columns, column(f"predicted {roles.target}", expected)]
    else:
        classes = positive(points.score, board.threshold).astype(float)
        columns.append(column("score", points.score))
        columns.append(column(f"P({roles.target} = {y.labels[1]})", points.prediction))
        columns.append(column(f"predicted {roles.target}", classes, Kind.CLASS))
        against_target = {"margin": points.margin, "log loss": points.loss}
    return columns + [column(k, np.where(known, v, np.nan)) for k, v in against_target.items()]


def influence_columns(solution: Solution | None) -> list[Column]:
    """How much each fitted row sways the optimum. There are none if it cannot be measured."""
    if solution is None:
        return []
    try:
        found = solution.diagnostics
    except InputError:
        return []
    cells = np.full((3, len(solution.board.table)), np.nan)
    cells[:, found.rows] = found.leverage, found.studentised, found.cooks_distance
    return list(map(Column, ("leverage", "studentised residual", "Cook's distance"), cells))


def step_columns(fit: Fit) -> list[Column]:
    """A row for each step, with the parameters in the data's own units."""
    steps, settings = fit.steps, fit.settings
    loss, factor = objective_name(settings), loss_factor(fit)
    columns = [
        Column("step", np.arange(len(steps), dtype=float)),
        Column(loss, factor * steps.losses),
    ]
    if steps.gaps is not None:
        columns.append(Column("loss − best", factor * steps.gaps))
    names = [f"coefficient of {term}" for term in fit.terms] + ["intercept"] * settings.intercept
    columns += [Column(*each) for each in zip(names, steps.parameters.T, strict=True)]
    if steps.searches:
        shares = np.full(len(steps), np.nan)
        shares[1:] = [steps[index].fraction for index in range(len(steps) - 1)]
        columns.append(Column("share of the full Newton step", shares))
    return columns


def csv_pieces(columns: Sequence[Column], monitor: Monitor) -> Iterator[str]:
    """Text is always quoted, so that a spreadsheet which splits at semicolons cannot split it."""
    names: list[str] = []
    for column in columns:
        name = inert(column.name)
        while name in names:
            name += "′"
        names.append(name)
    yield _BYTE_ORDER_MARK + _lines([names])
    rows, length = len(columns[0].values), _PIECE_CELLS // len(columns) + 1
    step = max(length, _LEAST_ROWS)
    for first in range(0, rows, step):
        cells = (_cells(column, slice(first, first + step)) for column in columns)
        block = list(zip(*cells, strict=True))
        for at in range(0, len(block), length):
            monitor((first + at) / rows)
            yield _lines(block[at : at + length])


def _lines(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def _cells(column: Column, rows: slice) -> list[object]:
    values = column.values[rows]
    cells, filled = values.astype(object), np.isfinite(values)
    if column.kind in (Kind.CLASS, Kind.TEXT):
        cells[filled] = [inert(column.labels[at]) for at in values[filled].astype(int).tolist()]
    elif column.kind is Kind.DATE:
        cells[filled] = [date_text(days) for days in values[filled].tolist()]
    else:
        whole = (np.abs(values) < 1e15) & (values == np.floor(values))
        cells[whole] = values[whole].astype(np.int64)
    cells[np.isnan(values)] = ""
    return list(cells.tolist())


def inert(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text
