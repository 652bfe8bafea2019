"""The Q–Q plot: sorted residuals against those that Gaussian noise would give."""

from dataclasses import dataclass

import numpy as np

from engine import Fit, InputError
from engine.geometry.contours import Path, joined
from engine.numerals import number
from engine.statistics.diagnostics import PERFECT, is_perfect
from engine.statistics.quantiles import gaussian_quantiles, quantile_band, quantile_residuals
from engine.types import Floats, Indices
from gui.board.checked_rows import CheckedRows, Use, rows_of
from gui.board.frame import Frame
from gui.board.solution import Solution
from gui.session.cost import is_quick_to_test
from gui.session.session import Session
from gui.views.check.point_view import PointView, Task, optimum_prefix
from gui.views.check.scatter import Scatter, span_about_zero, steady_span
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import DASHED, Line
from gui.widgets.theme import Theme

MOST_WRITTEN_OUT = 10_000
SEED = (1996, 5)  # not a single number, which a generator's points may have come from


@dataclass(frozen=True, eq=False)
class Quantiles:
    scatter: Scatter
    band: Path
    name: str  # of the residuals
    note: str


def _written_out(counts: Floats) -> Indices:
    """The row of each point or, if they are too many, of an even share of them."""
    ends = np.cumsum(counts)
    wanted = min(int(ends[-1]), max(MOST_WRITTEN_OUT, len(counts)))
    return np.asarray(np.searchsorted(ends, (np.arange(wanted) + 0.5) * (ends[-1] / wanted)))


def _linear_residuals(solution: Solution, fit: Fit, rows: CheckedRows) -> tuple[Floats, str]:
    """For one point of each row. Under a penalty there is no leverage to allow for."""
    if is_perfect(fit):
        raise InputError(PERFECT, "Add a point, or move one.")
    if fit.setup and not fit.setup.penalties:
        found = solution.diagnostics
        one_point = np.sqrt((1 - found.leverage) / (rows.counts - found.leverage))
        return found.studentised * one_point, "studentised residual"
    residual = rows.y - (fit.optimum or fit.at(len(fit.steps))).predict(rows.X)
    if np.abs(residual).max() <= 1e-14 * np.abs(rows.y).max():
        raise InputError(PERFECT, "Add a point, or move one.")
    residual /= np.abs(residual).max()
    return residual / np.sqrt(np.average(residual**2, weights=rows.counts)), "residual / RMSE"


@np.errstate(all="ignore")
def _quantiles(solution: Solution, fit: Fit) -> Quantiles:
    rows, roles, random = (
        rows_of(solution.sample),
        solution.board.roles,
        np.random.default_rng(SEED),
    )
    each = _written_out(rows.counts) if roles.counts else np.arange(len(rows.y))
    if not solution.board.classifies:
        residual, name = _linear_residuals(solution, fit, rows)
        residual = residual[each]
    elif fit.optimum is None:
        raise InputError("There is no finite fit to check.", "Add points that overlap.")
    else:
        # A row keeps its random number while others are moved, added or left out.
        slots = np.arange(len(each)) if roles.counts else rows.rows
        uniform, trials = random.random(slots[-1] + 1)[slots], rows.counts if roles.trials else None
        successes = rows.y[each] if trials is None else np.round(rows.y * trials)
        probability, name = fit.optimum.predict(rows.X)[each], "quantile residual"
        residual = quantile_residuals(probability, successes, trials, uniform)
    known = np.isfinite(residual)
    if not known.any():
        raise InputError("Every row has leverage 1, and so no residual.", "Use fewer terms.")
    order = np.flatnonzero(known)[np.argsort(residual[known])]
    x, y = gaussian_quantiles(len(order)), residual[order]
    reach = max(2.5, x[-1])
    ranges = span_about_zero(x, 1.0), steady_span(np.append(y, [-reach, reach]))
    scatter = Scatter.of(rows.rows[each[order]], x, y, np.full(len(x), Use.FITTED), ranges)
    at, low, high = quantile_band(len(order))
    note = "" if known.all() else "Rows with leverage 1 are not drawn."
    return Quantiles(scatter, joined([(at, low), (at, high)]), name, note)


class QQView(PointView[Quantiles]):
    key, title = "qq", "Q–Q plot"
    hint = (
        "Sorted residuals against those of Gaussian noise. Ends that bend away from the line "
        "show heavy tails or outliers."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.diagonal = self.add(Line(theme.pen(theme.palette.line, 1.5)))
        self.band = self.add(Line(theme.pen(theme.palette.line, 0, DASHED)))

    def is_quick(self, frame: Frame) -> bool:
        return is_quick_to_test(frame)

    def task(self, frame: Frame, solution: Solution) -> Task[Quantiles]:
        fit = frame.fit
        assert fit is not None
        return solution, lambda: _quantiles(solution, fit)

    def plot(self, frame: Frame, result: Quantiles) -> Scatter:
        ranges = result.scatter.ranges
        self.set_keys([LegendEntry(result.note)] if result.note else [])
        self.set_axes(ranges, "Gaussian quantile", result.name)
        self.diagonal.set(ranges[0], ranges[0])
        self.band.set(*result.band)
        return result.scatter

    def read_out(self, frame: Frame, result: Quantiles) -> str:
        return optimum_prefix(frame, "95% should be in the band")

    def point_text(self, result: Quantiles, entry: int) -> str:
        x, y = result.scatter.x[entry], result.scatter.y[entry]
        return f"{result.name} {number(y)}\nexpected {number(x)}"
