"""Variance inflation: how much a term's likeness to the others adds to its variance.

    VIFⱼ = 1 / (1 − Rⱼ²) = [(XᵀX)⁻¹]ⱼⱼ × Σ(xⱼ − x̄ⱼ)²

Rⱼ² is that of fitting term j to the other terms. Without an intercept, x̄ⱼ is taken as 0.
"""

import numpy as np

from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import column_norms
from engine.types import Floats


@np.errstate(all="ignore")
def variance_inflation(design: DesignMatrix) -> Floats:
    """For each term. It depends only on X, and is infinite where the other terms determine it."""
    basis, factor, terms = design.basis, design.factor, design.basis.terms
    columns = basis.centred(np.eye(design.size))[:, :terms]  # each term, written in the basis
    if basis.intercept:
        means = design.gram[:terms, -2] / design.n
        columns[-1] = -means @ columns[:terms]
    spreads = column_norms(factor.root @ columns)  # √Σ(xⱼ − x̄ⱼ)²
    errors = column_norms(basis.uncentred(factor.inverse).T)[:terms]  # √[(XᵀX)⁻¹]ⱼⱼ
    vif: Floats = np.maximum((spreads * errors) ** 2, 1.0)
    for combination in factor.redundant.values():
        vif[basis.uncentred(combination)[:terms] != 0] = np.inf
    return vif
