"""The loss along one parameter or over two, in the solver's coordinates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.geometry.contours import Path
from engine.models.loss_scale import scale_of
from engine.models.objective import Objective
from engine.models.penalties import corner_slope
from engine.models.predictor import Predictor
from engine.numerics.factorisation import quiet
from engine.result import Fit
from engine.solvers.setup import FitSetup
from engine.types import Floats, Indices

MOST_ROWS = 2_000  # a logistic loss costs rows × places, so a larger table is sampled
_MOST_JUMPS = 12


def chosen_axes(pair: tuple[int, int] | None, count: int) -> tuple[int, ...]:
    """The pair if the model has it, else the first parameter and the last."""
    if count == 1:
        return (0,)
    valid = pair is not None and pair[0] != pair[1] and min(pair) >= 0 and max(pair) < count
    return pair if pair and valid else (0, count - 1)


@dataclass(frozen=True, eq=False)
class LossSlice:
    """Parameters off the axes are held at `centre`. With one axis, the loss is the other."""

    fit: Fit
    axes: tuple[int, ...]
    most_rows: int = MOST_ROWS
    splits: bool = False  # whether to draw a penalty apart from the loss, where that can be done

    @property
    def setup(self) -> FitSetup:
        assert self.fit.setup is not None, "a fit with steps has rows"
        return self.fit.setup

    @property
    def objective(self) -> Objective:
        return self.setup.objective

    @property
    def is_curve(self) -> bool:
        return len(self.axes) == 1

    @property
    def is_slice(self) -> bool:
        return len(self.centre) > 2

    @property
    def is_sampled(self) -> bool:
        return self.setup.model.classifies and self.setup.design.rows > self.most_rows

    @property
    def is_split(self) -> bool:
        """Whether `losses` leave out the penalty, which is drawn as a region over two weights."""
        has_weights = len(self.axes) == 2 and max(self.axes) < self.setup.design.basis.terms
        return bool(self.splits and has_weights and self.setup.penalties and self.setup.optimum)

    @property
    def is_bowl(self) -> bool:
        return self.drawn.is_quadratic

    @property
    def factor(self) -> float:
        """From the mean, which `losses` gives, to the loss as it is shown."""
        return scale_of(self.fit.settings).factor(self.fit.rows)

    @cached_property
    def drawn(self) -> Objective:
        return self.objective.with_penalties({}) if self.is_split else self.objective

    @cached_property
    def centre(self) -> Floats:
        """The optimum or, where there is none, the run's lowest step."""
        fit = self.fit
        return self.objective.coordinates(fit.optimum or fit.at(int(fit.steps.losses.argmin())))

    @cached_property
    @quiet
    def lowest(self) -> Floats | None:
        """The place with the least of `losses`. Without its penalty a loss may have none."""
        place = self.centre[list(self.axes)]
        if not self.is_split:
            return place
        for _ in range(_MOST_JUMPS):  # Newton's method, in the plane of the slice
            loss, slopes, curvatures = self._near(place)
            if not np.linalg.det(curvatures) > 1e-9 * curvatures.diagonal().prod() > 0:
                return None
            move = np.linalg.solve(curvatures, slopes)
            if self.is_bowl or np.abs(move * self.steepness).max() < 1e-3:
                return np.asarray(place - move)
            trials = place - np.outer(0.5 ** np.arange(8), move)
            place = trials[np.argmax(self.losses(self.thetas(*trials.T)) < loss)]
        return None

    def _near(self, place: Floats) -> tuple[float, Floats, Floats]:
        """`losses` at a place, with their slopes and curvatures from differences."""
        size = np.sqrt(self.fit.best_loss or 1.0) if self.is_bowl else 1e-2
        dx, dy = size / self.steepness
        across, up = np.meshgrid([-dx, 0, dx], [-dy, 0, dy], indexing="ij")
        grid = self.losses(self.thetas(place[0] + across, place[1] + up)).reshape(3, 3)
        first, second, middle = np.array([[-0.5, 0, 0.5], [1, -2, 1], [0, 1, 0]])
        slopes = np.array([first @ grid @ middle / dx, middle @ grid @ first / dy])
        mixed = first @ grid @ first / dx / dy
        xx, yy = second @ grid @ middle / dx**2, middle @ grid @ second / dy**2
        return grid[1, 1], slopes, np.array([[xx, mixed], [mixed, yy]])

    def thetas(self, x: Floats | float, y: Floats | float) -> Floats:
        """θ at each of these places, one to a row."""
        thetas = np.tile(self.centre, (np.size(x), 1))
        for axis, values in zip(self.axes, (x, y), strict=False):
            thetas[:, axis] = np.ravel(values)
        return thetas

    def place(self, thetas: Floats) -> Path:
        """Where each θ is drawn."""
        thetas = np.atleast_2d(thetas)
        up = self.factor * self.losses(thetas) if self.is_curve else thetas[:, self.axes[1]]
        return thetas[:, self.axes[0]], up

    def path(self, run: Fit, steps: Indices) -> Floats:
        """θ at some steps of any run with the same terms."""
        return self.objective.path(run.steps.some(steps))

    def shares_terms(self, run: Fit) -> bool:
        own, other = self.fit.settings, run.settings
        return (own.degree, own.intercept) == (other.degree, other.intercept)

    def start_at(self, x: float, y: float) -> tuple[float, ...] | None:
        """The parameters at a place, in the data's units; None if they are too large to hold."""
        return self._parameters(self.thetas(x, y)[0])

    def moved(self, start: Predictor, dx: float, dy: float) -> tuple[float, ...] | None:
        theta = self.objective.coordinates(start).copy()
        theta[list(self.axes)] += (dx, dy)[: len(self.axes)]
        return self._parameters(theta)

    def _parameters(self, theta: Floats) -> tuple[float, ...] | None:
        parameters = self.objective.predictor(theta).parameters
        return tuple(parameters.tolist()) if np.isfinite(parameters).all() else None

    @quiet
    def losses(self, thetas: Floats) -> Floats:
        """On the slice: exact unless `is_sampled`, and then still lowest at the optimum."""
        if not self.is_sampled:
            return self.drawn.losses(thetas)
        losses = self._estimate(thetas)
        if self.fit.best_loss is not None:
            level, slopes = self._error
            losses -= level + (thetas - self.centre)[:, self.axes] @ slopes
        return np.asarray(losses + self.drawn.penalty_at(thetas))

    @cached_property
    def _sample(self) -> tuple[Floats, Floats]:
        """For rows from both classes, how the margin follows each axis and a constant; and the
        share that each row stands for."""
        data, random = self.setup.design, np.random.default_rng(0)
        classes = [np.flatnonzero(data.y == label) for label in (0, 1)]
        picked = [
            random.choice(rows, min(len(rows), self.most_rows // 2), replace=False)
            for rows in classes
        ]
        counts = np.ones(data.rows) if data.counts is None else data.counts
        shares = np.concatenate(
            [
                counts[some] * (counts[every].sum() / counts[some].sum() / data.n)
                for some, every in zip(picked, classes, strict=True)
            ]
        )
        rows = np.concatenate(picked)
        held = self.thetas(0.0, 0.0)
        moves = np.vstack([np.eye(held.size)[list(self.axes)], held])
        scores = moves @ self.objective.system.to_basis.T @ data.basis.expand(data.X[rows])
        return scores * (2 * data.y[rows] - 1), shares

    def _estimate(self, thetas: Floats) -> Floats:
        signed, shares = self._sample
        places = np.column_stack([thetas[:, self.axes], np.ones(len(thetas))])
        blocks = np.array_split(places, len(thetas) * len(shares) // 16_384 + 1)
        return np.concatenate(
            [self.setup.point_loss.curve(block @ signed) @ shares for block in blocks]
        )

    @cached_property
    def _error(self) -> tuple[float, Floats]:
        """Of the sample's loss and slopes at the optimum, where they balance the penalty's."""
        objective, best = self.objective, self.setup.optimum
        assert best is not None
        balance = objective.smooth.penalty_gradient(self.centre)
        if best.subgradient is not None:
            balance += corner_slope(self.setup.penalties) * best.subgradient @ objective.W
        lengths = 1e-4 / self.steepness
        moves = np.eye(len(self.centre))[list(self.axes)] * lengths[:, None]
        ahead, behind = (self._estimate(self.centre + sign * moves) for sign in (1, -1))
        level = self._estimate(self.centre[None])[0] + objective.penalty(self.centre) - best.loss
        return float(level), (ahead - behind) / (2 * lengths) + balance[list(self.axes)]

    @cached_property
    @quiet
    def steepness(self) -> Floats:
        """The root of the greatest curvature along each axis, or 1 where the loss is level."""
        lengths = np.hypot.reduce(
            np.abs(self.objective.bound_root[:, self.axes]), axis=0, initial=0
        )
        return np.where((lengths > 0) & np.isfinite(lengths), lengths, 1.0)
