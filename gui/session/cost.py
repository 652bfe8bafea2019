"""Which work on a fit can be done between two frames."""

import sys

from gui.board.frame import Frame

QUICK_CELLS = 60_000  # rows times parameters
QUICK_TERMS = 70


def is_quick(frame: Frame) -> bool:
    """Whether a pass or two over the fitted rows, or over a matrix of parameters, fits a frame."""
    rows, size = frame.solution.sample.n if frame.solution else 0, frame.board.parameter_count
    return rows * size <= QUICK_CELLS and size <= QUICK_TERMS


def is_quick_to_test(frame: Frame) -> bool:
    """Inference also needs SciPy's distributions, which are slow to load the first time."""
    return is_quick(frame) and hasattr(sys.modules.get("scipy.special"), "stdtrit")
