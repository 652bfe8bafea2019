"""Giving up work that turns out to need more than a part of a frame."""

import time

from engine.errors import Cancelled
from engine.types import Monitor

INLINE_SECONDS = 0.005


def cancel_after(seconds: float) -> Monitor:
    """By the wall clock, since a thread's own clock ticks too slowly on Windows."""
    deadline = time.perf_counter() + seconds

    def watch_the_clock(_: float) -> None:
        if time.perf_counter() > deadline:
            raise Cancelled

    return watch_the_clock
