"""How a run is spread over time: the first steps slowly, the long tail ever faster."""

import math
from dataclasses import dataclass
from functools import cached_property

RUN_SECONDS = 10.0
SLOWEST_STEP_SECONDS = 0.9
READING_SECONDS = 3.0  # for a stage that has a sentence of its own
EARLY_STEPS_PER_SECOND = 2.2
BEATS = 24


@dataclass(frozen=True)
class Pace:
    """Maps the share of playing time that has passed to a position among the steps."""

    last: int
    step_seconds: float = SLOWEST_STEP_SECONDS

    @property
    def seconds(self) -> float:
        return min(RUN_SECONDS, self.last * self.step_seconds)

    @cached_property
    def _growth(self) -> float:
        """The g for which positions proportional to e^(g·share) − 1 start at the early speed."""
        excess = self.last / (EARLY_STEPS_PER_SECOND * RUN_SECONDS)
        if excess < 1.05:
            return 0.0
        growth = 1.0
        for _ in range(60):
            growth = math.log1p(excess * growth)
        return growth

    def position(self, share: float) -> float:
        if share >= 1 or not self._growth:
            return min(share, 1.0) * self.last
        return self.last * math.expm1(self._growth * share) / math.expm1(self._growth)

    def share(self, position: float) -> float:
        fraction = position / self.last if self.last else 1.0
        if not self._growth:
            return fraction
        return math.log1p(fraction * math.expm1(self._growth)) / self._growth

    @cached_property
    def beats(self) -> tuple[int, ...]:
        """Steps that are evenly spread over the playing time."""
        if self.last <= BEATS:
            return tuple(range(self.last + 1))
        return tuple(sorted({round(self.position(beat / BEATS)) for beat in range(BEATS + 1)}))
