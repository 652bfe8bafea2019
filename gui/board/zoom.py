"""Zooming, and other changes to the ranges that a plot shows."""

import math

from engine.geometry.spans import is_drawable
from engine.types import Span


def rounded_up(size: float) -> float:
    """The next power of √2, within the sizes whose squares can be drawn."""
    return float(2 ** (math.ceil(2 * math.log2(min(max(1e-100, size), 1e100))) / 2))


def stretched(span: Span, factor: float, about: float | None = None) -> Span:
    """Zoom a range, but never past what float64 can tell apart or hold."""
    centre = (span[0] + span[1]) / 2 if about is None else about
    low, high = centre + (span[0] - centre) * factor, centre + (span[1] - centre) * factor
    return (low, high) if max(1e-11 * abs(centre), 1e-150) < high - low < 1e150 else span


def part_of(view: tuple[Span, Span], shares: tuple[Span, Span]) -> tuple[Span, Span]:
    """The ranges that lie at these shares of a view, if float64 can tell their ends apart."""
    across, up = (
        (low + start * (high - low), high - (1 - end) * (high - low))
        for (low, high), (start, end) in zip(view, shares, strict=True)
    )
    return (across, up) if is_drawable(across) and is_drawable(up) else view


def zoomed_part(
    view: tuple[Span, Span], shares: tuple[Span, Span], factor: float, about: Span
) -> tuple[Span, Span]:
    """The shares of a view after a zoom about a place in it."""
    across, up = (
        stretched(part, factor, (at - low) / (high - low))
        for (low, high), part, at in zip(view, shares, about, strict=True)
    )
    return (across, up) if 1e-6 < across[1] - across[0] < 1e3 else shares


def to_one_scale(
    view: tuple[Span, Span], size: tuple[float, float], at_most: float
) -> tuple[Span, Span] | None:
    """Widen one axis until a unit is as long on both, unless that takes more than `at_most`×."""
    across, up = view
    ratio = ((across[1] - across[0]) / size[0]) / ((up[1] - up[0]) / size[1])
    if not 1 / at_most <= ratio <= at_most:
        return None
    return (across, stretched(up, ratio)) if ratio > 1 else (stretched(across, 1 / ratio), up)
