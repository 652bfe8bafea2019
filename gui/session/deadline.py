"""Giving up work that turns out to need more than a part of a frame."""

import time

from engine.errors import Cancelled
from engine.types import Monitor

INLINE_SECONDS = 0.005


def cancel_after(seconds: float) -> Monitor:
    """It counts this thread's own time, so a busy machine does not change the outcome."""
    deadline = time.thread_time() + seconds

    def watch_the_clock(_: float) -> None:
        if time.thread_time() > deadline:
            raise Cancelled

    return watch_the_clock
