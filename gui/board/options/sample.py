"""The options of the views that draw other samples."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

SAMPLE_VIEWS = frozenset({"histogram", "intervals", "sample-fits"})


@dataclass(frozen=True)
class SampleOptions:
    count: Annotated[int, Meta(ge=1, le=10_000)] = 100
