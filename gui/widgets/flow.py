"""Placing widgets in rows that wrap."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRect, QSize


def flowed(sizes: Sequence[QSize], width: int, gap: int) -> Iterator[QRect]:
    x = y = bottom = 0
    for size in sizes:
        if x and x + size.width() > width:
            x, y = 0, bottom + gap
        yield QRect(x, y, min(size.width(), width), size.height())
        x, bottom = x + size.width() + gap, max(bottom, y + size.height())


def flowed_height(sizes: Sequence[QSize], width: int, gap: int) -> int:
    return max((place.bottom() + 1 for place in flowed(sizes, width, gap)), default=0)
