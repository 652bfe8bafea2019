"""Keeping the texts on a plot apart, whichever overlays they belong to."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF

from gui.views.plotting.label import Label
from gui.views.plotting.tags import Tags

_SHIFTS = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (0, 2), (0, -2))  # in a label's own size


def space_labels(items: Iterable[Label | Tags], plot: QRectF) -> None:
    """Earlier items have the first choice. A label that finds no room nearby is not shown."""
    shown = [item for item in items if item.isVisible()]
    taken: list[QRectF] = []
    for label in (item for item in shown if isinstance(item, Label) and not item.is_boxed):
        wanted = label.wanted_rect()
        spots = (
            _inside(wanted.translated(dx * wanted.width(), dy * wanted.height()), plot)
            for dx, dy in _SHIFTS
        )
        free = (spot for spot in spots if not any(map(_trimmed(spot).intersects, taken)))
        spot = next(free, None) if plot.intersects(wanted) else None
        label.shift(None if spot is None else spot.topLeft() - wanted.topLeft())
        if spot is not None:
            taken.append(spot)
    for tags in (item for item in shown if isinstance(item, Tags)):
        taken += tags.avoid(taken)


def _trimmed(rect: QRectF) -> QRectF:
    return rect.adjusted(0.5, 0.5, -0.5, -0.5)


def _inside(rect: QRectF, plot: QRectF) -> QRectF:
    rect.moveLeft(max(plot.left(), min(rect.left(), plot.right() - rect.width())))
    rect.moveTop(max(plot.top(), min(rect.top(), plot.bottom() - rect.height())))
    return rect
