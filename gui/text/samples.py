"""What the views of other samples say."""

from collections import Counter

import numpy as np

from engine import Status
from engine.models.penalties import penalties_of
from engine.numerals import count, number, significant
from engine.statistics.refits import Refits
from engine.statistics.resampling import standard_deviation
from engine.statistics.sampling_distribution import Share
from engine.types import Floats
from gui.board.board import Board
from gui.board.sample_sources import Source, Truth

_FAILURES = {
    Status.SEPARABLE: "separable",
    Status.QUASI_SEPARABLE: "separable",
    Status.ONE_CLASS: "one class",
    Status.RANK_DEFICIENT: "not unique",
    Status.NO_DATA: "no points",
}
_REMEDIES = {
    "separable": "The classes are separable. Add points that overlap, or a ridge penalty.",
    "one class": "Each has only one class. Add more points.",
    "not unique": "The points do not pin down the coefficients. Add points, or use fewer terms.",
}
_LEAST_SHUFFLES = 10  # for a p-value


def failure(status: Status) -> str:
    return _FAILURES.get(status, "not converged")


def _failures(fits: Refits) -> Counter[str]:
    return Counter(map(failure, fits.statuses[~fits.found]))


def counted(source: Source, fits: Refits, brief: bool = False) -> str:
    """Such as "100 fresh samples; 4 have no fit (separable)"."""
    text = count(len(fits), "sample" if brief else source.noun)
    if not (failures := _failures(fits)):
        return text
    reasons = [f"{n:,} {why}" if len(failures) > 1 else why for why, n in failures.most_common()]
    total = failures.total()
    text += f"; {total:,} {'has' if total == 1 else 'have'} no fit"
    return text if brief and len(reasons) > 1 else f"{text} ({', '.join(reasons)})"


def no_fits(fits: Refits) -> str:
    """Why none of these samples has a fit."""
    ((why, _),) = _failures(fits).most_common(1)
    return f"No sample has a fit. {_REMEDIES.get(why, '')}".strip()


def alike(board: Board) -> str:
    remedy = "Lower the penalty." if penalties_of(board.settings) else "Add points, or more noise."
    return f"Every sample gives the same fit. {remedy}"


def truth_text(truth: Truth, parameter: int, spread: float) -> str:
    """`spread` is the range of the values that it is compared with."""
    value = float(truth.parameters[parameter])
    if truth.errors is None:
        return f"{truth.name} {number(value, 10 * spread)}"
    # Digits that are finer than this are noise from the large sample.
    step = 10.0 ** np.ceil(np.log10(np.fmax(2 * truth.errors[parameter], spread / 1000)))
    return f"{truth.name} ≈ {number(round(value / step) * step, spread)}"


def percent(share: Share) -> str:
    return f"{significant(100 * share.part / share.total, 3 + (share.total > 1000))}%"


def spread(values: Floats, error: float, has_curve: bool) -> tuple[str, str]:
    """The fits' standard deviation beside the standard error, in full and in brief."""
    own = f"Spread {number(float(standard_deviation(values)))}" if len(values) > 1 else ""
    if not error > 0:
        return own, own
    predicted = f"{own}; standard" if own else "Standard"
    predicted += f" error {number(error)}"
    return predicted + " (curve)" * has_curve, predicted


def p_value(extreme: Share) -> tuple[str, str]:
    """In full and in brief."""
    if not extreme.total:
        return "", ""
    counts, p = f"{extreme.part:,} of {extreme.total:,}", ""
    if extreme.total >= _LEAST_SHUFFLES:
        p = f": p {'≈' if extreme.part else '<'} "
        p += significant(max(extreme.part, 1) / extreme.total, 2)
    return f"{counts} as far from 0 as the data{p}", f"{counts} as far out{p}"


def covering(covered: Share, truth: Truth) -> tuple[str, str]:
    """In full and in brief."""
    if not covered.total:
        return "", ""
    counts = f"{covered.part:,} of {covered.total:,} ({percent(covered)})"
    return f"{counts} hold the {truth.name}", f"{counts} hold it"


def one_sample(fits: Refits, sample: int, parameter: int, name: str, spread: float) -> str:
    """Such as "sample 7: θ₁ = 0.5123"."""
    value = float(fits.parameters[sample, parameter])
    if np.isnan(value):
        return f"sample {sample + 1:,}: no fit ({failure(fits.statuses[sample])})"
    return f"sample {sample + 1:,}: {name} = {number(value, 10 * spread)}"
