"""The optimum for each strength of one penalty. The strengths come largest first, and none is 0."""

from decimal import localcontext

import numpy as np

from engine.errors import InputError
from engine.fitting import optimum_of
from engine.models.model import MODELS
from engine.models.penalties import Penalty, Strengths, bounding_ridge, corner_slope, penalties_of
from engine.models.predictor import PredictorPath
from engine.numerals import number
from engine.numerics import exact
from engine.numerics.active_set import Unsettled, Values, is_well_conditioned
from engine.numerics.design import DesignMatrix
from engine.numerics.term_weights import TermWeights, unit_diagonal
from engine.progress import checkpoint
from engine.settings import Settings
from engine.solvers.proximal_newton import ProximalNewton
from engine.solvers.setup import FitSetup
from engine.types import Floats, Span

_BATCH_CELLS = 1_000_000


class PathFitter:
    """The other penalties in `settings` stay as they are."""

    def __init__(self, settings: Settings, penalty: type[Penalty], strengths: Floats) -> None:
        self.settings, self.penalty, self.strengths = settings, penalty, strengths
        self.model = MODELS[settings.model]
        self.others = {each: at for each, at in penalties_of(settings).items() if each != penalty}
        self.weakest = self._penalties(strengths[-1])
        # Whether the whole path comes from XᵀX and Xᵀy in one go.
        self.is_direct = (
            self.model.losses[0].is_quadratic
            and bool(penalty.is_quadratic or penalty.corner)
            and all(each.is_quadratic for each in self.others)
        )

    def _penalties(self, strength: float) -> Strengths:
        return {**self.others, self.penalty: float(strength)}

    def design(self, X: Floats, y: Floats, counts: Floats | None) -> DesignMatrix:
        ridge = bounding_ridge(self.weakest)
        return DesignMatrix(X, y, self.settings, self.model.classifies, ridge, True, counts)

    def from_sums(self, design: DesignMatrix, gram: Floats) -> PredictorPath | None:
        """For some of the design's rows, given their share of `design.gram`.

        None unless it is least squares, and the sums have digits enough.
        """
        basis, size, n = design.basis, design.size, gram[-2, -2]
        if not (self.is_direct and basis.intercept):
            return None
        terms = TermWeights(basis, np.ones(basis.terms))
        squares = terms.to_basis.T @ gram[:size, :size] @ terms.to_basis / n
        variances = (squares.diagonal() - squares[-1] ** 2)[:-1]
        if not (variances > 1e-4 * squares.diagonal()[:-1]).all():
            return None
        if self.settings.standardise:
            terms = TermWeights(basis, np.ldexp(np.sqrt(variances), basis.term_powers[:-1]))
        ridge = np.diag(2 * terms.sizes**2)
        H = 2 * squares + bounding_ridge(self.weakest) * ridge
        if not is_well_conditioned(unit_diagonal(H)[0]):
            return None
        b = np.ldexp(2 / n * gram[:size, -1], design.y_power) @ terms.to_basis
        if self.penalty.corner:
            slopes = self.strengths * self.penalty.corner
            weights = terms.lowest(H, b, np.zeros(size), slopes, is_definite=True)
        else:
            more = (self.strengths - self.strengths[-1]) * self.penalty.max_curvature / 2
            batches = np.array_split(more[:, None, None], len(more) * size**2 // _BATCH_CELLS + 1)
            weights = np.concatenate([_solved(H + batch * ridge, b) for batch in batches])
        return self._path(terms, weights, float(np.ldexp(design.y_centre, design.y_power)))

    def from_rows(self, design: DesignMatrix, done: Span) -> PredictorPath:
        """`done` is how much of the whole work is done before and after this."""
        setup = FitSetup.of(design, self.settings, self.model, {})
        search = ProximalNewton(setup)
        with localcontext(exact.PRECISION):
            if self.is_direct and self.penalty.corner:
                try:
                    weights = search.path(self.weakest, self.strengths * self.penalty.corner)
                    return self._path(search.terms, weights, search.origin)
                except Unsettled:
                    pass  # one strength at a time may do better
            found = []
            for at, strength in enumerate(self.strengths):
                checkpoint(done[0] + (done[1] - done[0]) * at / len(self.strengths))
                found.append(self._one(search, design, strength))
        parameters, coefficients = np.array(found).transpose(1, 0, 2)
        return PredictorPath(self.model, parameters, design.basis, coefficients)

    def _one(self, search: ProximalNewton, design: DesignMatrix, strength: float) -> Values:
        """The parameters and the basis coefficients."""
        penalties = self._penalties(strength)
        if corner_slope(penalties) or search.is_easy(penalties):
            try:
                search.minimise(penalties)
                path = self._path(search.terms, search.weights, search.origin)
                return np.array([path.parameters, path.basis_coefficients])
            except Unsettled:
                pass
        settings = self.settings.with_values(**{self.penalty.strength.key: float(strength)})
        if (best := optimum_of(design.X, design.y, settings, design.counts)) is None:
            raise InputError(
                f"At λ = {number(strength)}, rounding hides the optimum.",
                "Use fewer terms or stronger penalties.",
            )
        return np.array([best.parameters, best.basis_coefficients])

    def _path(self, terms: TermWeights, weights: Values, origin: float) -> PredictorPath:
        coefficients = terms.coefficients(weights)
        coefficients[..., -1] += origin
        parameters = np.ldexp(terms.uncentred(weights, origin), -terms.basis.term_powers)
        return PredictorPath(self.model, parameters, terms.basis, coefficients)


def _solved(matrices: Floats, right: Floats) -> Floats:
    checkpoint()
    norms = np.sqrt(matrices.diagonal(axis1=1, axis2=2))
    even = matrices / norms[:, None] / norms[:, :, None]
    return np.asarray(np.linalg.solve(even, (right / norms)[..., None])[..., 0] / norms)
