"""Contours of the loss.

They are traced on rings and spokes round the lowest point, squeezed to the shape of the valley.
A square grid would need millions of cells to keep a narrow valley from breaking into beads.
"""

from dataclasses import dataclass

import numpy as np

from engine.geometry.contours import NO_PATH, Path, bands, contour_lines
from engine.geometry.loss_slice import LossSlice
from engine.numerics.factorisation import quiet
from engine.types import Floats, Span

BAND_COUNT = 9
NARROWEST = 1e-4  # a valley's width over its length, on screen
FINE, COARSE = (96, 20), (36, 8)  # spokes and rings
CREASED = (192, 48)  # for the lasso's corners, where the loss is quick to work out
FEW_ROWS = 60  # for these the fine grid is quick enough


@dataclass(frozen=True, eq=False)
class Contours:
    """In shares of the view: (0, 0) is its bottom left and (1, 1) its top right."""

    bands: list[Path]  # the lowest first
    lines: Path
    touching: Path = NO_PATH  # the contour through the fit, where the penalty is drawn apart


FLAT = Contours([], NO_PATH)


@quiet
def loss_contours(loss_slice: LossSlice, view: tuple[Span, Span], coarse: bool = False) -> Contours:
    corner, size = np.array(view)[:, 0], np.ptp(view, axis=1)
    is_bowl, setup = loss_slice.is_bowl, loss_slice.setup
    if setup.point_loss.is_quadratic:
        spokes, rings = FINE if is_bowl else CREASED
    else:
        spokes, rings = COARSE if coarse and setup.design.rows > FEW_ROWS else FINE
    # On a bowl the root of the rise is straight along each spoke, so few rings are exact.
    across, up = _polar_grid(
        loss_slice, corner, size, spokes, 3 if is_bowl and _hub_in(loss_slice, view) else rings
    )
    losses = loss_slice.losses(
        loss_slice.thetas(corner[0] + across * size[0], corner[1] + up * size[1])
    )
    rim = loss_slice.losses(loss_slice.thetas(np.repeat(view[0], 2), np.tile(view[1], 2)))
    floor, top = losses.min(), rim.max()
    if not (np.isfinite(losses).all() and 1e-13 * top < top - floor < np.inf):
        return FLAT
    heights = np.sqrt((losses - floor) / (top - floor)).reshape(across.shape)
    # Levels crowd towards the bottom of a bowl, whose walls would otherwise take them all.
    crowding = 1.6 if is_bowl or loss_slice.drawn.penalties else 1.15
    inner = ((np.arange(1, BAND_COUNT) / BAND_COUNT) ** crowding).tolist()
    touching = NO_PATH
    if loss_slice.is_split and (rise := loss_slice.losses(loss_slice.centre[None])[0] - floor) > 0:
        touching = contour_lines(across, up, heights, [np.sqrt(rise / (top - floor))])
    return Contours(
        bands(across, up, heights, [-1.0, *inner, float(heights.max()) + 2]),
        contour_lines(across, up, heights, inner),
        touching,
    )


def profile(loss_slice: LossSlice, span: Span) -> Path:
    """The loss along the only parameter."""
    return loss_slice.place(loss_slice.thetas(np.linspace(*span, 121), 0.0))


def _hub_in(loss_slice: LossSlice, view: tuple[Span, Span]) -> bool:
    if (places := loss_slice.lowest) is None:
        return False
    return all(low <= at <= high for at, (low, high) in zip(places, view, strict=True))


def _polar_grid(
    loss_slice: LossSlice, corner: Floats, size: Floats, spokes: int, rings: int
) -> tuple[Floats, Floats]:
    fitted = loss_slice.centre[list(loss_slice.axes)]
    hub = ((fitted if loss_slice.lowest is None else loss_slice.lowest) - corner) / size
    squeeze, root = np.eye(2), loss_slice.setup.local_root
    if loss_slice.is_split:  # ridge's rows come after the data's
        root = loss_slice.objective.bound_root[: loss_slice.fit.rank]
    root = root[:, loss_slice.axes] * size
    if np.isfinite(root).all() and root.any():
        curvatures, axes = np.linalg.eigh((unit := root / np.abs(root).max()).T @ unit)
        widths = np.maximum(curvatures / curvatures[1], NARROWEST**2) ** -0.5
        squeeze = axes * widths
    if not np.all((hub >= 0) & (hub <= 1)):
        # Slide along the valley's floor to the view.
        along = squeeze[:, 0] / np.hypot(*squeeze[:, 0])
        hub = np.clip(hub + along * (along @ (0.5 - hub)), 0, 1)
    corners = np.array([[0.0, 0, 1, 1], [0, 1, 0, 1]]) - hub[:, None]
    reach = 1.02 * np.hypot(*np.linalg.solve(squeeze, corners)).max()
    angles = np.linspace(0, 2 * np.pi, spokes + 1)
    radii = reach * np.linspace(0, 1, rings + 1) ** 2
    rays = squeeze @ np.array([np.cos(angles), np.sin(angles)])
    return hub[0] + np.outer(radii, rays[0]), hub[1] + np.outer(radii, rays[1])
