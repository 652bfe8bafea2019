"""Progress reports and cancellation. Long loops call `checkpoint`; the caller sets the monitor."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from engine.types import Monitor


@dataclass(slots=True)
class _Progress:
    monitor: Monitor
    fraction: float = 0.0


_current: ContextVar[_Progress | None] = ContextVar("progress", default=None)


@contextmanager
def monitored(monitor: Monitor | None) -> Iterator[None]:
    """Within this block, checkpoints call `monitor`. None keeps the monitor that is in place."""
    token = _current.set(_Progress(monitor) if monitor else _current.get())
    try:
        yield
    finally:
        _current.reset(token)


def checkpoint(fraction: float = 0.0) -> None:
    """Tell the monitor how much is done, if that is more than before. It may raise `Cancelled`."""
    if progress := _current.get():
        if fraction > progress.fraction:
            progress.fraction = min(fraction, 1.0)
        progress.monitor(progress.fraction)
