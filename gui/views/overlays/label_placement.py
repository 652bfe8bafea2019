"""Finding room for a label beside a line on which the score is constant."""

import numpy as np

from engine.geometry.contours import Path
from engine.geometry.section import Section
from engine.models.predictor import Predictor
from engine.types import Floats, Span

_STOPS = 20
# The eight neighbours of a square, which are also the corners and mid-sides of a label.
_AROUND = np.array([[1, -1, 0, 0, 1, 1, -1, -1], [0, 0, 1, -1, 1, -1, 1, -1]], dtype=float)


@np.errstate(all="ignore")
def spot_outside(
    predictor: Predictor,
    section: Section,
    view: tuple[Span, Span],
    line: Path,
    levels: tuple[float, float],
    half: Floats,
    points: Path,
) -> tuple[float, float] | None:
    """The centre of a label beside `line`, wholly on its side that faces away from score 0.

    `levels` are the scores on the line and on the boundary, and `half` is half the label's width
    and height. It stays in view and covers neither the boundary nor `points`, or is None.
    """
    level, boundary = levels
    low, high = np.array(view).T[:, :, None]
    reach = half[:, None] * _AROUND
    centres = (_stops(line)[:, :, None] + 1.02 * reach[:, None, :]).reshape(2, -1)
    in_view = (centres - half[:, None] >= low) & (centres + half[:, None] <= high)
    centres = centres[:, in_view.all(axis=0)]
    if not centres.size:
        return None
    scores = predictor.score(section.features(*(centres[:, :, None] + reach[:, None, :])))
    scores = scores.reshape(-1, 8)
    crossed = (scores.min(axis=1) < boundary) & (boundary < scores.max(axis=1))
    x, y = centres[:, (scores / level >= 1).all(axis=1) & ~crossed]
    # Low for a positive score and high for a negative one, which is clear of a sigmoid.
    for at in np.argsort(level * y, kind="stable"):
        if not ((abs(points[0] - x[at]) < half[0]) & (abs(points[1] - y[at]) < half[1])).any():
            return float(x[at]), float(y[at])
    return None


def _stops(line: Path) -> Floats:
    """Places spread along a line, as rows of x and y."""
    count = len(line[0])
    if not count:
        return np.empty((2, 0))
    along = np.linspace(0, count - 1, _STOPS)
    return np.array([np.interp(along, np.arange(count), values) for values in line])
