"""The coordinates that a solver can work in, each a linear map to the basis and to the data."""

from dataclasses import dataclass

import numpy as np

from engine.numerics.design import DesignMatrix
from engine.types import Floats, Mask


@dataclass(frozen=True, eq=False, slots=True)
class Coordinates:
    to_basis: Floats
    to_parameters: Floats
    # Each coordinate comes back from the basis or from the parameters, whichever does not cancel.
    from_basis: Floats
    from_parameters: Floats
    seen: Mask | None = None  # false for a coordinate that changes no score on the data
    is_basis: bool = False  # whether θ is simply the basis coefficients
    origin: float = 0.0  # the intercept at θ = 0

    @property
    def to_scores(self) -> Floats:
        """`to_basis`, for use on the data only, where it leaves no rounding for a true zero."""
        return self.to_basis if self.seen is None else np.where(self.seen, self.to_basis, 0.0)

    def convert(self, theta: Floats) -> tuple[Floats, Floats]:
        """The parameters and the basis coefficients for one θ, or for one in each row."""
        parameters, coefficients = theta @ self.to_parameters.T, theta @ self.to_basis.T
        if self.origin:
            parameters[..., -1] += self.origin
            coefficients[..., -1] += self.origin
        return parameters, coefficients

    def locate(self, parameters: Floats, coefficients: Floats) -> Floats:
        """The inverse of `convert`."""
        if self.origin:
            origin = self.origin * np.eye(len(self.to_basis))[-1]
            parameters, coefficients = parameters - origin, coefficients - origin
        return self.displacement(parameters, coefficients)

    def displacement(self, parameters: Floats, coefficients: Floats) -> Floats:
        """The change in θ for a change in the parameters and the basis coefficients."""
        return coefficients @ self.from_basis.T + parameters @ self.from_parameters.T

    def map_from(self, other: "Coordinates") -> Floats:
        """The matrix that turns a change of θ in the other coordinates into one in these."""
        if other is self:
            return np.eye(len(self.from_basis))
        return self.displacement(other.to_parameters.T, other.to_basis.T).T


def raw_coordinates(design: DesignMatrix) -> Coordinates:
    """The parameters themselves."""
    identity = np.eye(design.size)
    return Coordinates(design.basis.from_parameters(identity), identity, 0 * identity, identity)


def standard_coordinates(design: DesignMatrix, curvature: float) -> Coordinates:
    """Coefficients of the terms once each has mean 0 and standard deviation 1.

    Without an intercept a term is only scaled, by its root mean square. Ridge adds curvature of
    its own, so the divisor is √(variance + 2λ / curvature), where `curvature` is the most that one
    point's loss can have: the Hessian then still has an even diagonal. For a penalty on
    standardised terms, λ is multiplied by the variance.
    """
    basis, size, terms = design.basis, design.size, design.basis.terms
    to_basis, term_means, spread = design.centred_terms()
    from_basis, to_terms = np.zeros((size, size)), np.eye(size)
    if basis.intercept:
        to_terms[-1, :terms] = -term_means[:terms]
        from_basis[-1] = design.gram[:size, -2] / design.n
    if design.ridge:
        added = (2 * design.ridge / curvature) ** 0.5 * design.penalty_scales
        spread[:terms] = np.hypot(spread[:terms], np.ldexp(added, -basis.term_powers[:terms]))
    spread[spread == 0] = 1.0
    spread[terms:] = 1.0
    to_parameters = np.ldexp(to_terms / spread, -basis.term_powers[:, None])
    from_parameters = np.diag(np.ldexp(spread, basis.term_powers))
    from_parameters[terms:] = 0.0
    return Coordinates(to_basis / spread, to_parameters, from_basis, from_parameters)


def basis_coordinates(design: DesignMatrix) -> Coordinates:
    """The basis coefficients of the terms that are not redundant."""
    factor = design.factor
    from_basis = to_basis = np.eye(design.size)
    if factor.redundant:
        to_basis = np.delete(to_basis, list(factor.redundant), axis=1)
        from_basis = to_basis.T @ factor.inverse @ factor.root
    to_parameters = design.basis.parameters(to_basis)
    nothing = np.zeros(from_basis.shape)
    return Coordinates(to_basis, to_parameters, from_basis, nothing, is_basis=not factor.redundant)


def full_basis_coordinates(design: DesignMatrix) -> Coordinates:
    """The basis coefficients of every term."""
    identity = np.eye(design.size)
    to_parameters = design.basis.parameters(identity)
    return Coordinates(identity, to_parameters, identity, 0 * identity, is_basis=True)


def orthonormal_coordinates(design: DesignMatrix) -> Coordinates:
    """Coordinates in which XᵀX is the identity. Redundant terms stay at zero."""
    root, inverse = design.factor.root, design.factor.inverse
    return Coordinates(inverse, design.basis.parameters(inverse), root, np.zeros(root.shape))
