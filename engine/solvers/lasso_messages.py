"""The outcomes that only the lasso has, in plain sentences."""

from collections.abc import Sequence

from engine.models.terms import term_names
from engine.numerals import listed
from engine.solvers.setup import FitSetup
from engine.solvers.steps import Run


def handed_over(run: Run) -> str:
    return (
        f"Converged: after {run.step_text} of one weight at a time, a last step solved for all "
        "the weights together."
    )


def tied(setup: FitSetup, names: Sequence[str], tie: Sequence[int]) -> str:
    terms = term_names(names, setup.design.basis.degree)
    first, *others = (terms[term] for term in tie)
    return (
        f"{first} can be worked out from {listed(others, most=6)}, and the lasso can share the "
        "weight between them in many ways. This is one of many equal fits. Leave one of them out "
        "or add a ridge penalty."
    )
