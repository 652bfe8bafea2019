"""Residuals against the fitted values or a column, with a smooth."""

from dataclasses import dataclass, replace

import numpy as np

from engine import InputError, Predictor
from engine.geometry.contours import NO_PATH, Path
from engine.geometry.curves import segments, within_reach
from engine.geometry.section import level_gap
from engine.numerals import number
from engine.statistics.smooth import level_means, smooth
from engine.types import Floats
from gui.board.board import Board
from gui.board.checked_rows import CheckedRows, Use, all_rows
from gui.board.edits import positions
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.solution import Solution
from gui.session.session import Session
from gui.text.readouts import axis_title, target_text
from gui.views.check.options import check_option
from gui.views.check.point_view import PointView, Task, predictor_of
from gui.views.check.scatter import Scatter, span_about_zero, steady_span
from gui.views.plotting.axis import Ticker, round_ticks, ticker_for
from gui.views.plotting.items import Line
from gui.views.plotting.label import Label
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec
from gui.widgets.theme import Theme

SMOOTH_PLACES, LEAST_TO_SMOOTH = 32, 10


@dataclass(frozen=True, eq=False)
class Residuals:
    scatter: Scatter
    smooth: Path
    smooth_name: str
    title: str  # of the horizontal axis
    ticker: Ticker
    rmse: dict[Use, float]


def _columns(board: Board) -> list[str]:
    """The features, then the columns of numbers that the fit does not use."""
    unused = (c for c in board.table.numeric if c.name not in board.roles.columns)
    return [*board.roles.features, *(c.name for c in unused if c.spread)]


def _against(board: Board) -> str | None:
    name = board.display.check.against
    return name if name is not None and name in _columns(board) else None


def _rmse(residual: Floats, counts: Floats) -> float:
    size = float(np.abs(residual).max()) or 1.0  # so that no square overflows
    return size * float(np.sqrt(np.average((residual / size) ** 2, weights=counts)))


def _smooth(board: Board, name: str | None, x: Floats, y: Floats, rows: CheckedRows) -> Path:
    if name is not None and name in board.coding.levels:
        levels, means = level_means(board.table[name].values[rows.rows], y, rows.counts)
        half = 0.4 * level_gap(board.coding.levels[name])
        across, up = segments(levels - half, means, levels + half, means)
        gaps = np.arange(2, len(across), 2)
        return np.insert(across, gaps, np.nan), np.insert(up, gaps, np.nan)
    if len(x) < LEAST_TO_SMOOTH or not np.ptp(x):
        return NO_PATH
    at = np.linspace(x.min(), x.max(), SMOOTH_PLACES)
    return at, smooth(x, y, rows.counts, at)


@np.errstate(all="ignore")
def _residuals(solution: Solution, board: Board, predictor: Predictor) -> Residuals:
    rows, name = all_rows(solution), _against(board)
    x = predictor.predict(rows.X)
    residual = rows.y - x
    if np.abs(residual).max() <= 1e-14 * np.abs(rows.y).max():
        residual[:] = 0.0  # rounding must not be blown up to fill the axis
    up = span_about_zero(residual, 0.0 if residual.any() else 1.0)
    parts = {use: rows.use == use for use in (Use.FITTED, Use.HELD_OUT)}
    rmse = {use: _rmse(residual[own], rows.counts[own]) for use, own in parts.items() if own.any()}
    title = "fitted probability" if board.classifies else f"fitted {target_text(board)}"
    ticker: Ticker = round_ticks
    if name is not None:
        x = positions(board.with_roles(across=name), rows.rows)[0]
        title, ticker, known = axis_title(board, name), ticker_for(board, name), ~np.isnan(x)
        rows, x, residual = rows[known], x[known], residual[known]
    if not (fitted := rows.use == Use.FITTED).any():
        raise InputError(f"No fitted point has a value of {title}.", "Choose another column.")
    curve = _smooth(board, name, x[fitted], residual[fitted], rows[fitted])
    across = steady_span(np.append(x, curve[0][~np.isnan(curve[0])]))
    scatter = Scatter.of(rows.rows, x, residual, rows.use, (across, up))
    smooth_name = "mean" if name in board.coding.levels else "smooth"
    return Residuals(scatter, curve, smooth_name, title, ticker, rmse)


class FittedView(PointView[Residuals]):
    key, title = "fitted", "Residual plot"
    hint = (
        "Residuals against the fitted values. A bend in the smooth shows a missed curve, and a "
        "funnel shows uneven spread."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.zero = self.add(Line(theme.pen(theme.palette.line, 1.2)))
        self.curve = self.add(Line(theme.pen(theme.palette.comparison[0], 3)), 10)
        self.curve_name = self.add(Label(theme, 0.86), 4)
        self.curve_name.setColor(theme.palette.comparison[0])

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        def items(board: Board) -> list[Item]:
            columns = (Item(name, board.name_of(name)) for name in _columns(board))
            return [Item(None, "Fitted values"), *columns]

        hint = "A pattern against a column that is not in the fit suggests adding it."
        bind = Bind(_against, check_option("against").set)
        return [DropDownList(session, Spec("", "Against", hint), bind, items)]

    def task(self, frame: Frame, solution: Solution) -> Task[Residuals]:
        predictor, board = predictor_of(frame), replace(solution.board, display=frame.board.display)
        axis = board.display.check.against, board.shows(Shown.ORIGINAL_AXES)
        inputs = frame.timeline, frame.position, axis
        return inputs, lambda: _residuals(solution, board, predictor)

    def plot(self, frame: Frame, result: Residuals) -> Scatter:
        (x, y), ranges = result.smooth, result.scatter.ranges
        self.x_axis.ticker = result.ticker
        self.set_axes(ranges, result.title, "residual")
        self.zero.set(ranges[0], [0, 0])
        self.curve.set(x, within_reach(y, ranges[1]))
        name = f"━ {result.smooth_name}" if len(x) else ""
        self.curve_name.set(name, ranges[0][1], ranges[1][1], (1, 0))
        return result.scatter

    def read_out(self, frame: Frame, result: Residuals) -> str:
        if frame.board.classifies:
            return f"residual = {'share' if frame.board.roles.trials else 'class'} − probability"
        held_out = result.rmse.get(Use.HELD_OUT)
        text = f"RMSE {number(result.rmse[Use.FITTED])}"
        return text if held_out is None else f"{text}; held out {number(held_out)}"

    def point_text(self, result: Residuals, entry: int) -> str:
        return f"residual {number(result.scatter.y[entry])}"
