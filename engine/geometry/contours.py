"""Contour lines, and the regions between them."""

from collections.abc import Iterable, Sequence

import numpy as np
from contourpy import contour_generator

from engine.types import Floats

Path = tuple[Floats, Floats]  # NaN lifts the pen
NO_PATH: Path = (np.empty(0), np.empty(0))


def contour_lines(xs: Floats, ys: Floats, heights: Floats, levels: Sequence[float]) -> Path:
    generator = contour_generator(xs, ys, heights, line_type="ChunkCombinedNan")
    found = [generator.lines(level)[0][0] for level in levels]
    return joined((line[:, 0], line[:, 1]) for line in map(np.asarray, found) if line.ndim)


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


def joined(paths: Iterable[Path]) -> Path:
    """One path, with the pen lifted between the parts."""
    parts = [path for path in paths if len(path[0])]
    if len(parts) < 2:
        return parts[0] if parts else NO_PATH
    x, y = (np.concatenate([np.append(path[at], np.nan) for path in parts])[:-1] for at in (0, 1))
    return x, y
