"""What a summary gains from knowing the table: tests of whole categories, and binomial rows."""

import math
from dataclasses import replace

import numpy as np

from engine.data.formula.coding import Coding
from engine.data.table import Sample
from engine.statistics.inference import JointTest
from engine.statistics.summary import Summary


def category_tests(summary: Summary, coding: Coding) -> list[tuple[str, JointTest]]:
    """For each term with a category in it, a test of leaving it out.

    The interactions that hold a term go with it, so that no test depends on a reference level.
    """
    if len(summary.coefficients) != len(coding.columns):  # the engine took powers of the columns
        return []
    owners, tests = [frozenset(term) for term in coding.terms], []
    with_levels = (any(each.level is not None for each in column) for column in coding.columns)
    for term in dict.fromkeys(t for t, has in zip(coding.terms, with_levels, strict=True) if has):
        columns = [at for at, owner in enumerate(owners) if owner >= set(term)]
        name = "·".join(variable.name for variable in term)
        if any(owners[at] != set(term) for at in columns):
            name += ", with its interactions"
        if test := summary.joint_test(columns):
            tests.append((name, test))
    return tests


def as_binomial(summary: Summary, sample: Sample) -> Summary:
    """The summary of rows that each count successes out of trials, from that of single points.

    The likelihood gains the number of orders in which each row's successes can come. The perfect
    fit gives each row its own share, and the degrees of freedom count rows and not points.
    """
    from scipy.special import gammaln, xlogy

    assert sample.counts is not None
    if summary.log_likelihood is None or summary.deviance is None:
        return summary
    _, row = np.unique(sample.rows, return_inverse=True)
    trials = np.bincount(row, sample.counts)
    orders = float(gammaln(trials + 1).sum() - gammaln(sample.counts + 1).sum())
    perfect = float(xlogy(sample.counts, sample.counts / trials[row]).sum())
    likelihood, k = summary.log_likelihood + orders, summary.rows - summary.degrees_of_freedom
    is_tested = summary.withheld is None
    return replace(
        summary,
        degrees_of_freedom=len(trials) - k,
        log_likelihood=likelihood,
        deviance=max(summary.deviance + 2 * perfect, 0.0),
        null_deviance=summary.null_deviance and max(summary.null_deviance + 2 * perfect, 0.0),
        aic=2 * k - 2 * likelihood if is_tested else None,
        bic=k * math.log(len(trials)) - 2 * likelihood if is_tested else None,
    )
