"""A fit that is frozen on the plot."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from engine.data.formula.variables import Variable

MOST_GHOSTS = 4
LONGEST_LABEL = 24
Stroke = Annotated[tuple[tuple[float, float], ...], Meta(min_length=1, max_length=20_000)]


@dataclass(frozen=True)
class Ghost:
    """It is kept as the lines that were drawn, so no later change can alter it."""

    label: Annotated[str, Meta(max_length=LONGEST_LABEL)]
    description: Annotated[str, Meta(max_length=200)]
    axes: tuple[Variable, Variable]  # across and up
    strokes: Annotated[tuple[Stroke, ...], Meta(max_length=2_000)]
