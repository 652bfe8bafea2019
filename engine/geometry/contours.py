"""Contour lines, and the regions between them."""

from collections.abc import Sequence

import numpy as np
from contourpy import contour_generator

from engine.types import Floats

Path = tuple[Floats, Floats]  # NaN lifts the pen
NO_PATH: Path = (np.empty(0), np.empty(0))


def contour_lines(xs: Floats, ys: Floats, heights: Floats, levels: Sequence[float]) -> Path:
    generator = contour_generator(xs, ys, heights, line_type="ChunkCombinedNan")
    found = [generator.lines(level)[0][0] for level in levels]
    lift = np.full((1, 2), np.nan)
    pieces = [part for line in found if line is not None for part in (np.asarray(line), lift)]
    if not pieces:
        return NO_PATH
    joined = np.concatenate(pieces)[:-1]
    return joined[:, 0], joined[:, 1]


def bands(xs: Floats, ys: Floats, heights: Floats, levels: Sequence[float]) -> list[Path]:
    """The closed outlines of the area between each level and the next. It may be masked."""
    generator = contour_generator(
        xs, ys, heights, corner_mask=False, fill_type="ChunkCombinedOffset"
    )
    outlines = []
    for (points,), (starts,), *_ in generator.multi_filled(list(levels)):
        if points is None or starts is None:
            outlines.append(NO_PATH)
        else:
            lifted = np.insert(points, starts[1:-1].astype(int), np.nan, axis=0)
            outlines.append((lifted[:, 0], lifted[:, 1]))
    return outlines
