"""One model, fitted to many samples.

The samples are solved together, as small changes to a reference fit. Whatever that cannot settle
goes to `solve`, one sample at a time, so each answer is the one that `solve` would give.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine import arrays
from engine.fitting import solve
from engine.models.model import MODELS
from engine.models.predictor import Predictor, PredictorPath
from engine.numerics.basis import Basis
from engine.numerics.factorisation import blocked_qr, column_norms, quiet
from engine.progress import checkpoint
from engine.result import Fit, Status
from engine.settings import Settings
from engine.solvers.setup import FitSetup
from engine.solvers.solver import default_solver, loss_of
from engine.statistics.batched_newton import Batch, Terms, inverse_roots, minimise
from engine.statistics.inference import uncertainty, withheld
from engine.types import Floats, Mask

SEPARATED = Status.SEPARABLE, Status.QUASI_SEPARABLE
BATCH_CELLS = 100_000  # samples × rows that are solved at once
_FEW = 8  # samples at a time, where each is solved alone
_MOST_TERMS = 40  # past this, one sample at a time is as quick
_LEAST_VARIANCE = 1e-6  # as a share of the reference's; less could be a constant term
_MOST_CANCELLED = 1e-10  # as a ratio of squares
_MOST_ERROR = 1e-8  # of the reference's factorisation


@dataclass(frozen=True, eq=False, slots=True)
class Refits(PredictorPath):
    """A row for each sample. It is NaN where the sample has no finite fit, or no unique one.

    For separable classes, `scores` still gives those of the step at which the solver stopped.
    """

    statuses: NDArray[np.object_]  # how each fit ended, as a `Status`
    standard_errors: Floats  # NaN unless they were asked for, and the usual theory applies
    freedom: Floats  # the degrees of freedom that go with them; infinite for a classifier

    def __len__(self) -> int:
        return len(self.parameters)

    @property
    def found(self) -> Mask:
        return np.asarray(~np.isnan(self.parameters[:, 0]))

    @property
    def separated(self) -> Mask:
        return np.asarray((self.statuses == SEPARATED[0]) | (self.statuses == SEPARATED[1]))

    def predictor(self, sample: int) -> Predictor | None:
        if np.isnan(self.parameters[sample, 0]):
            return None
        own = self.parameters[sample].copy(), self.basis_coefficients[sample].copy()
        return Predictor(self.model, own[0], self.basis, own[1])

    @quiet
    def scores(self, X: ArrayLike) -> Floats:
        """θᵀx, with a row for each sample and a column for each row of X."""
        rows = arrays.feature_rows(X, self.basis.features)
        return self.basis_coefficients @ self.basis.expand(rows)

    def intervals(self) -> tuple[Floats, Floats]:
        """The lower and the upper ends of each sample's own 95% intervals."""
        from scipy.special import stdtrit

        distinct, which = np.unique(self.freedom, return_inverse=True)
        reach = stdtrit(distinct, 0.975)[which, None] * self.standard_errors
        return self.parameters - reach, self.parameters + reach

    def only(self, samples: slice | Mask) -> "Refits":
        return replace(self, **{name: values[samples] for name, values in self._arrays().items()})

    @staticmethod
    def joined(parts: Sequence["Refits"]) -> "Refits":
        """The parts must come from one `Refitter`."""
        each = [part._arrays() for part in parts]
        whole: dict[str, Any] = {name: np.concatenate([e[name] for e in each]) for name in each[0]}
        return replace(parts[0], **whole)

    def _arrays(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: each for name, each in values.items() if isinstance(each, np.ndarray)}


class Refitter:
    """Finds the optimum for samples that are like the reference data, X and y.

    The solver in the settings plays no part, unless it is what chooses the loss.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        settings: Settings,
        counts: ArrayLike | None = None,
        standard_errors: bool = False,
        known: Fit | None = None,
    ) -> None:
        """`known` is a fit of the same data, which may save making one."""
        self.model, self.with_errors = MODELS[settings.model], standard_errors
        self.settings = for_the_optimum(settings)
        if known is None or known.settings != self.settings:
            known = solve(X, y, self.settings, counts=counts)
        self.reference = known
        self.X = arrays.feature_rows(X)
        self.y = arrays.targets(y, len(self.X), self.model.classifies)
        self.counts, self.basis = self.reference.counts, self.reference.steps.basis
        setup = self.reference.setup
        self._batched = _Batched(setup, self.X) if setup and _Batched.suits(setup) else None

    @property
    def own_parameters(self) -> Floats:
        """Those of the reference data, or NaN."""
        best = _unique_optimum(self.reference)
        return np.full(self.basis.size, np.nan) if best is None else best.parameters

    @property
    def own_errors(self) -> Floats:
        """The standard errors of the reference data's fit, or NaN."""
        if withheld(self.reference, at_last_step=True):
            return np.full(self.basis.size, np.nan)
        return uncertainty(self.reference).standard_errors

    def batch_size(self, rows: int) -> int:
        """How many samples to hand over at a time, for speed and for little memory."""
        if self._batched is None:
            return max(1, min(_FEW, BATCH_CELLS // max(rows, 1)))
        return max(1, BATCH_CELLS // max(rows, self.basis.size**2 // 4, 1))

    def refit(
        self, X: Floats | None = None, y: Floats | None = None, counts: Floats | None = None
    ) -> Refits:
        """Each argument has the samples along its first axis. One that is left out is the
        reference's, though with a new X the counts are all 1. Classes are 0 and 1.
        """
        given = X, y, counts
        total, rows = next(each.shape[:2] for each in given if each is not None)
        shape, size = (total, self.basis.size), self.batch_size(rows)
        parameters, coefficients, errors = (np.full(shape, np.nan) for _ in range(3))
        statuses, freedom = np.empty(total, dtype=object), np.full(total, np.nan)
        refits = Refits(self.model, parameters, self.basis, coefficients, statuses, errors, freedom)
        for some in (slice(at, at + size) for at in range(0, total, size)):
            self._fill(refits.only(some), *(None if each is None else each[some] for each in given))
        return refits

    def _fill(self, out: Refits, X: Floats | None, y: Floats | None, counts: Floats | None) -> None:
        is_resample = X is None and y is None
        y = self.y[None] if y is None else y
        if counts is None and X is None and self.counts is not None:
            counts = self.counts[None]
        counts = np.ones((1, y.shape[1])) if counts is None else counts
        left = np.ones(len(out), dtype=np.bool_)
        if self._batched:
            left = self._batched.fill(out, X, y, counts, is_resample, self.with_errors)
        for at in np.flatnonzero(left).tolist():
            checkpoint()
            rows, own = self.X if X is None else X[at], counts[at % len(counts)]
            is_plain = bool((own == 1).all())
            fit = solve(rows, y[at % len(y)], self.settings, counts=None if is_plain else own)
            self._keep(out, at, fit)

    @quiet
    def _keep(self, out: Refits, at: int, fit: Fit) -> None:
        best, out.statuses[at] = _unique_optimum(fit), fit.status
        if best is None:
            if fit.status in SEPARATED:
                out.basis_coefficients[at] = _in_basis(fit.at(len(fit.steps)), self.basis)
            return
        out.statuses[at], out.parameters[at] = Status.CONVERGED, best.parameters
        out.basis_coefficients[at] = _in_basis(best, self.basis)
        if self.with_errors and not withheld(fit, at_last_step=True):
            spread = uncertainty(fit)
            out.standard_errors[at], out.freedom[at] = spread.standard_errors, spread.freedom


def for_the_optimum(settings: Settings) -> Settings:
    """The settings that find the same optimum with the least work."""
    if loss_of(settings) is not MODELS[settings.model].losses[0]:
        return settings
    solver = default_solver(settings)
    # Where no solver is exact, the optimum is known before the first step.
    steps = None if solver.is_exact else 0
    return replace(settings, solver=solver.key, start=None, backtracking=True, max_steps=steps)


def _unique_optimum(fit: Fit) -> Predictor | None:
    return None if fit.status is Status.RANK_DEFICIENT else fit.optimum


def _in_basis(predictor: Predictor, basis: Basis) -> Floats:
    if not basis.intercept or not any(abs(centre) > 4 for centre in basis.centres):
        return basis.from_parameters(predictor.parameters)
    # Far from zero, the parameters of a polynomial cancel each other.
    centres = tuple(np.ldexp(basis.centres, basis.powers).tolist())
    return np.ldexp(predictor.coefficients_about(centres), basis.term_powers)


@cache
def _keep_freed_memory() -> None:
    """Linux's allocator keeps about twice the largest block that was ever freed, and hands the
    rest back. Asking for it again in every batch would take as long as the arithmetic."""
    np.empty(16 * BATCH_CELLS)


class _Batched:
    """θ is the move from the reference fit, in coordinates that make its Hessian about I."""

    @quiet
    def __init__(self, setup: FitSetup, X: Floats) -> None:
        _keep_freed_memory()
        self.setup, self.basis, system = setup, setup.design.basis, setup.system
        objective = setup.conditioned
        root = blocked_qr([objective.bound_root.T], self.basis.size)
        inverse = np.linalg.inv(root)
        self.to_basis, self.to_parameters = (
            system.to_basis @ inverse,
            system.to_parameters @ inverse,
        )
        self.best = setup.optimum.predictor if setup.optimum else setup.start
        self.zero = -root @ objective.coordinates(self.best)  # the θ that gives all the same score
        # Targets and scores are measured from the middle of y, which keeps their digits.
        self.coefficients = self.best.basis_coefficients.copy()
        self.coefficients[-1] -= system.origin
        self.X = X
        self.terms, self.offset = self._design(X)

    @staticmethod
    def suits(setup: FitSetup) -> bool:
        factor = setup.design.factor
        is_sound = not factor.redundant and factor.error < _MOST_ERROR
        is_smooth = all(penalty.is_quadratic for penalty in setup.penalties)
        is_smooth &= setup.point_loss is setup.model.losses[0]
        return is_sound and is_smooth and setup.design.size <= _MOST_TERMS

    def _columns(self, X: Floats) -> Floats:
        return self.basis.expand(X.reshape(math.prod(X.shape[:-1]), X.shape[-1]))

    def _design(self, X: Floats) -> tuple[Terms, Floats]:
        """For one X or a stack of them: the terms, and the reference fit's scores."""
        columns = self._columns(X)
        Z = (self.to_basis.T @ columns).T.reshape(*X.shape[:-1], self.basis.size)
        return Terms(Z), (self.coefficients @ columns).reshape(-1, X.shape[-2])

    def _penalty(self, X: Floats | None, shares: Floats) -> tuple[Floats, Floats] | None:
        design, strengths = self.setup.design, self.setup.penalties.items()
        if not strengths:
            return None
        scales = design.penalty_scales[None]
        if design.standardises:  # each sample has its own standard deviations
            first, second = self._own_powers if X is None else self._powers(X)
            variances = second.sums(shares) - first.sums(shares) ** 2
            scales = scales * np.sqrt(np.where(variances > _LEAST_VARIANCE, variances, np.nan))
        W = scales[:, :, None] * self.to_parameters[: self.basis.terms]
        w = scales * self.best.coefficients
        slopes = sum(strength * each.derivative(w) for each, strength in strengths)
        curvatures = sum(strength * each.curvature(w) for each, strength in strengths)
        return Terms(W).sums(np.asarray(slopes)), Terms(W).grams(np.asarray(curvatures))

    def _powers(self, X: Floats) -> tuple[Terms, Terms]:
        """The terms as the reference data standardises them, and their squares."""
        design, basis, count = self.setup.design, self.basis, self.basis.terms
        units = np.ldexp(design.deviations, -basis.term_powers[:count])
        to_terms = basis.centred(np.eye(basis.size))[:, :count] / units
        means = design.gram[: basis.size, -2] / design.n
        terms = (self._columns(X).T - means) @ to_terms
        terms = terms.reshape(*X.shape[:-1], count)
        return Terms(terms), Terms(terms**2)

    @cached_property
    def _own_powers(self) -> tuple[Terms, Terms]:
        return self._powers(self.X)

    @quiet
    def fill(
        self,
        out: Refits,
        X: Floats | None,
        y: Floats,
        counts: Floats,
        is_resample: bool,
        with_errors: bool,
    ) -> Mask:
        """Write the fits that can be settled here, and return which samples are left."""
        setup, count, classifies = self.setup, len(out), self.setup.model.classifies
        terms, offset = (self.terms, self.offset) if X is None else self._design(X)
        n = counts @ np.ones(counts.shape[1])
        targets = 2 * y - 1 if classifies else y - setup.system.origin
        shares = counts * (1 / n)[:, None]
        batch = Batch(setup.point_loss, terms, offset, targets, shares, self._penalty(X, shares))
        left, theta = np.ones(count, dtype=np.bool_), np.full(out.parameters.shape, np.nan)
        if classifies:
            left &= np.abs(np.vecdot(counts, targets)) < n
            out.statuses[~left & (n > 0)] = Status.ONE_CLASS
            out.statuses[~left & (n == 0)] = Status.NO_DATA
        separated = np.zeros(count, dtype=np.bool_)
        # The reference fit is the quicker start, and zero the safer one.
        starts = [0 * self.zero] * (is_resample or not classifies) + [self.zero] * classifies
        for start in starts:
            if len(which := np.flatnonzero(left)):
                rest = batch if len(which) == count else batch.only(left)
                theta[which], split = minimise(rest, len(which), start, setup.may_separate)
                separated[which] = split
                left &= np.isnan(theta[:, 0])
        if not classifies:
            left |= self._cancels(theta)
            theta[left] = np.nan
        out.basis_coefficients[:] = self.best.basis_coefficients + theta @ self.to_basis.T
        theta[separated], out.statuses[separated] = np.nan, Status.SEPARABLE
        out.parameters[:] = self.best.parameters + theta @ self.to_parameters.T
        out.statuses[out.found] = Status.CONVERGED
        if with_errors and not setup.penalties:
            self._measure(out, batch, theta, n)
        return left

    def _cancels(self, theta: Floats) -> Mask:
        """Where the move takes away nearly all of a reference fit that a huge outlier made."""
        rest = theta - self.zero
        return np.asarray(
            np.einsum("ij,ij->i", rest, rest) < _MOST_CANCELLED * self.zero @ self.zero
        )

    def _measure(self, out: Refits, batch: Batch, theta: Floats, n: Floats) -> None:
        """The covariance is H⁻¹/n for a classifier, and 2s²H⁻¹/n for squared error."""
        scores = batch.scores(theta)
        roots = inverse_roots(batch.derivatives(theta, scores)[1])
        lengths = column_norms(self.to_parameters.T)
        directions = self.to_parameters / lengths[:, None]
        variances = np.square(roots @ directions.T).sum(axis=1) / n[:, None]
        out.freedom[:] = np.inf
        if not self.setup.model.classifies:
            out.freedom[:] = np.where(n > self.basis.size, n - self.basis.size, np.nan)
            squares = n * np.vecdot(batch.shares, batch.loss(scores, batch.y).value())
            variances *= (2 * squares / out.freedom)[:, None]
        out.standard_errors[:] = np.sqrt(variances) * lengths
