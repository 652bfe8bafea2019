"""What makes a fit fast and exact: bases, factorisation, sums and refinement.

Nothing here changes a formula, so a reader of `models` and `solvers` can skip it.
"""
