"""The options of the views that draw other samples."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

SAMPLE_VIEWS = frozenset({"histogram", "intervals", "sample-fits"})
MOST_SAMPLES, MOST_SEED = 10_000, 2**32 - 1


@dataclass(frozen=True)
class SampleOptions:
    count: Annotated[int, Meta(ge=1, le=MOST_SAMPLES)] = 100
    # Where no generator can give fresh samples, the bootstrap stands in.
    source: Literal["fresh", "bootstrap", "shuffle"] = "fresh"
    seed: Annotated[int, Meta(ge=0, le=MOST_SEED)] = 0
    parameter: Annotated[int, Meta(ge=-1, le=100_000)] = 0  # the one on show; −1 is the intercept
