"""The steps of a run at which a clicker stops."""

import numpy as np

from engine import Fit
from gui.board.timeline import Timeline

MOST_PRESSES = 6  # in one stage, with the press that leaves it
SETTLED = 1e-3  # of the first distance from the last loss: later steps barely move the picture
BLOWN_UP = 100.0  # times the first loss: later steps are off the plot


def stops(timeline: Timeline, first: int = 0, presses: int = MOST_PRESSES - 1) -> list[int]:
    """`first`, and at most `presses` later steps. The last is the end of the run.

    The first step shows what a step is, and the others are spread on a log scale over the part
    of the run in which there is something to see.
    """
    last = timeline.played.last
    first, presses = min(first, last), max(presses, 1)
    if last - first <= presses:
        return list(range(first, last + 1))
    if timeline.parts and not timeline.series:
        chosen = sorted({timeline.solved_at, last} - set(range(first + 1)))[-presses:]
        others = [part for part in range(first + 1, last) if part not in chosen]
        return sorted([first, *chosen, *others[: presses - len(chosen)]])
    runs = () if timeline.series else filter(None, (timeline.fit, timeline.rival))
    span = max(map(_last_visible_step, runs), default=last) - first
    if span <= presses:
        return [*range(first, first + max(span, 1)), last]
    found = [first]
    for distance in np.geomspace(1, span, presses)[:-1]:
        found.append(max(found[-1] + 1, first + round(distance)))
    return [*found, last]


def _last_visible_step(fit: Fit) -> int:
    losses = fit.steps.losses
    if len(beyond := np.flatnonzero(~(losses / BLOWN_UP <= losses[0]))):
        return int(beyond[0]) + 1
    distances = np.abs(losses - losses[-1])
    return int(np.flatnonzero(distances > SETTLED * distances.max()).max(initial=-1)) + 1
