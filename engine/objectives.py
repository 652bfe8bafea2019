"""The three losses: squared error, log loss, and squared error on a sigmoid."""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from engine.basis import spans
from engine.design import Design
from engine.factor import Factor
from engine.frames import Frame
from engine.losses import log_loss, sigmoid, squared_sigmoid_loss
from engine.predictor import Predictor
from engine.problem import Problem, Quadratic, quiet
from engine.progress import checkpoint
from engine.sums import CrossProducts
from engine.types import Floats

_GRID_CELLS = 32768


class SquaredError(Problem):
    """Exactly a quadratic bowl, so once its lowest point is known the rows are not needed."""

    curvature = 2.0

    @quiet
    def __init__(self, data: Design, frame: Frame, lowest: Predictor, best_loss: float) -> None:
        super().__init__(data, frame)
        self._best_loss = best_loss
        # R θ*, found without θ*, whose entries may be huge and cancel in this frame.
        fitted = (2 / data.rows) ** 0.5 * data.factor.root @ lowest.weights
        shrunk = (2 * data.ridge) ** 0.5 * lowest.parameters[: len(self.penalty_root)]
        self._lowest = np.concatenate([fitted, shrunk])
        self._moments = self._lowest @ self.bound_root
        self._hessian = self.bound_root.T @ self.bound_root
        self._hessian.setflags(write=False)

    @quiet
    def losses(self, thetas: ArrayLike) -> Floats:
        away = np.asarray(thetas) @ self.bound_root.T - self._lowest
        losses: Floats = self._best_loss + np.einsum("...i,...i", away, away) / 2
        return losses

    @quiet
    def gradient(self, theta: ArrayLike) -> Floats:
        """(2/n) (XᵀXθ − Xᵀy)."""
        gradient: Floats = self._hessian.dot(theta) - self._moments
        return gradient

    def quadratic(self, theta: Floats) -> Quadratic:
        return Quadratic(self.loss(theta), self.gradient(theta), self._hessian)

    def hessian_rows(self, theta: Floats) -> Iterator[Floats]:
        yield self.bound_root.T

    def _slopes(self, score: Floats, y: Floats) -> Floats:
        return 2 * (score - y)


class MarginLoss(Problem):
    """A loss that depends on each point's margin z alone."""

    def __init__(self, data: Design, frame: Frame) -> None:
        super().__init__(data, frame)
        self._spans = list(spans(data.rows, data.size))
        self._blocks: list[Floats] = []
        self._in_basis = frame.is_basis

    @staticmethod
    @abstractmethod
    def _total(margins: Floats) -> Floats:
        """The sum of the losses along the last axis."""

    @staticmethod
    @abstractmethod
    def _pull(margins: Floats) -> Floats:
        """Minus the derivative of each loss. It may overwrite the margins."""

    @staticmethod
    @abstractmethod
    def _expansion(margins: Floats) -> tuple[float, Floats, Floats]:
        """The total, the pulls and the second derivatives, sharing their work."""

    def blocks(self) -> Iterator[Floats]:
        """The design in this frame, transposed and times the labels: θ @ block is the margins."""
        if not self._blocks:
            self._blocks = [self._block(span) for span in self._spans]
        for block in self._blocks:
            checkpoint()
            yield block

    def separates(self, theta: Floats) -> bool:
        return all((theta @ block).min() > 0 for block in self.blocks())

    def _block(self, span: slice) -> Floats:
        if self._in_basis:
            return self.data.signed[:, span]
        checkpoint()
        return self.frame.to_scores.T @ self.data.signed[:, span]

    @quiet
    def losses(self, thetas: ArrayLike) -> Floats:
        thetas = np.asarray(thetas, dtype=np.float64)
        totals = np.zeros(len(thetas))
        for block in self.blocks():
            count = max(1, _GRID_CELLS // block.shape[1])
            for first in range(0, len(thetas), count):
                some = slice(first, first + count)
                totals[some] += self._total(thetas[some] @ block)
        shrunk = thetas @ self.penalty_root.T
        losses: Floats = totals / self.data.rows + np.vecdot(shrunk, shrunk)
        return losses

    @quiet
    def gradient(self, theta: ArrayLike) -> Floats:
        if len(self._blocks) == 1:  # descent on a small table spends its time here
            block = self._blocks[0]
            pull = block.dot(self._pull(np.dot(theta, block)))
        else:
            pull = sum(block @ self._pull(np.asarray(theta) @ block) for block in self.blocks())
        gradient: Floats = pull / -self.data.rows
        if self.data.ridge:
            gradient += 2 * self.penalty_root.dot(theta).dot(self.penalty_root)
        return gradient

    @quiet
    def quadratic(self, theta: Floats) -> Quadratic:
        total, pull, bend = self._sums(theta)
        rows = self.data.rows
        loss, gradient, hessian = total / rows, pull / -rows, bend / rows
        if self.data.ridge:
            shrunk = self.penalty_root @ theta
            loss += float(shrunk @ shrunk)
            gradient += 2 * shrunk @ self.penalty_root
            hessian += self.penalty_hessian
        return Quadratic(loss, gradient, hessian)

    def _sums(self, theta: Floats) -> tuple[float, Floats, Floats]:
        data, size = self.data, len(theta)
        if self._at_zero(theta):
            total, pulls, bends = self._expansion(np.zeros(1))
            return total * data.rows, pulls * data.gram[:size, -1], bends * data.gram[:size, :size]
        total, pull, bend = 0.0, np.zeros(size), CrossProducts(size)
        weighted = np.empty((size, self._spans[0].stop))
        for block in self.blocks():
            loss, pulls, bends = self._expansion(theta @ block)
            total += loss
            pull += block @ pulls
            bend.add(np.multiply(block, bends, out=weighted[:, : len(bends)]), block)
        return total, pull, bend.total()

    def hessian_factor(self, theta: Floats, hessian: Floats, damping: float = 0.0) -> Factor:
        data = self.data
        if data.ridge or not self._at_zero(theta):
            return super().hessian_factor(theta, hessian, damping)
        scale = math.sqrt(hessian[0, 0] / data.gram[0, 0])
        return Factor(data.factor.root * scale, data.factor.inverse / scale, data.factor.error, {})

    def _at_zero(self, theta: Floats) -> bool:
        """Whether every margin is 0 in the basis, so that the design's own sums will serve."""
        return self._in_basis and not np.count_nonzero(theta)

    def hessian_rows(self, theta: Floats) -> Iterator[Floats]:
        """Negative curvature, which only the squared error has, is left out."""
        for block in self.blocks():
            bends = np.maximum(self._expansion(theta @ block)[2], 0.0)
            yield block * np.sqrt(bends / self.data.rows)
        yield 2**0.5 * self.penalty_root.T

    def _slopes(self, score: Floats, y: Floats) -> Floats:
        sign = 2 * y - 1
        return -sign * self._pull(sign * score)


class LogLoss(MarginLoss):
    """log(1 + e^−z). Its gradient is Xᵀ(p − y) / n and its Hessian Xᵀ diag(p(1 − p)) X / n."""

    curvature = 0.25

    @staticmethod
    def _total(margins: Floats) -> Floats:
        odds = np.negative(margins)
        totals: Floats = np.log1p(np.exp(odds, out=odds), out=odds).sum(axis=-1)
        return totals if math.isfinite(totals.sum()) else log_loss(margins).sum(axis=-1)

    @staticmethod
    def _pull(margins: Floats) -> Floats:
        np.exp(margins, out=margins)  # an overflow gives 1/∞ = 0, which is right
        margins += 1.0
        return np.reciprocal(margins, out=margins)

    @staticmethod
    def _expansion(margins: Floats) -> tuple[float, Floats, Floats]:
        odds = np.negative(margins)
        np.exp(odds, out=odds)  # against the point's own label
        right = np.log1p(odds)
        total = float(right.sum())
        if not math.isfinite(total):
            wrong = sigmoid(-margins)
            return float(log_loss(margins).sum()), wrong, wrong * sigmoid(margins)
        np.reciprocal(np.add(odds, 1.0, out=right), out=right)
        wrong = np.multiply(odds, right, out=odds)
        return total, wrong, np.multiply(wrong, right, out=right)


class SquaredSigmoid(MarginLoss):
    """(y − p)², which is not convex and is flat where a point is confidently wrong."""

    curvature = 0.15406  # the maximum of 2q²(1 − q)(2 − 3q), rounded up

    @staticmethod
    def _total(margins: Floats) -> Floats:
        totals: Floats = squared_sigmoid_loss(margins).sum(axis=-1)
        return totals

    @staticmethod
    def _pull(margins: Floats) -> Floats:
        odds = np.exp(np.minimum(margins, 200.0, out=margins), out=margins)
        total = odds + 1.0
        pulls: Floats = 2 * odds / (total * total * total)
        return pulls

    @staticmethod
    def _expansion(margins: Floats) -> tuple[float, Floats, Floats]:
        wrong = sigmoid(-margins)
        pulls = 2 * wrong**2 * sigmoid(margins)
        return float(wrong @ wrong), pulls, pulls * (2 - 3 * wrong)
