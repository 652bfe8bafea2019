"""How a board is looked at."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from engine.types import Span
from gui.board.notation import Notation
from gui.board.options.check import CheckOptions
from gui.board.options.choose import ChooseOptions
from gui.board.options.sample import SampleOptions

UNZOOMED: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))


@dataclass(frozen=True)
class Display:
    """How the board is looked at. Changing it makes no undo entry, but see `Board.seen_as`."""

    shown: frozenset[str] = frozenset({"loss", "margins", "residuals", "mistakes", "trail"})
    tab: str | None = None
    working_page: str = "arithmetic"
    maximised: str | None = None
    subject: str = ""  # the key of the overlay that stands out on the data plot
    ranges: Mapping[str, Span] = field(default_factory=dict)  # by column name
    held: Mapping[str, float] = field(default_factory=dict)  # off-axis features; default: mean
    predict_at: Mapping[str, float] = field(default_factory=dict)  # by column name
    notation: Notation = Notation.THETA
    threshold: float = 0.5
    neighbours: int = 5
    landscape_pair: tuple[int, int] | None = None  # parameter indices; None: first and last
    landscape_zoom: tuple[Span, Span] = UNZOOMED  # as shares of the ranges that it chooses
    camera: tuple[float, float] = (-55.0, 25.0)  # azimuth and elevation, in degrees
    order: tuple[str, ...] = ()  # of the views beside the data; any others follow these
    all_parts: bool = True  # whether the closed form has parts to play with the Working shut
    plays: str = ""  # what the playhead counts; see `series.played`
    check: CheckOptions = field(default_factory=CheckOptions)
    sample: SampleOptions = field(default_factory=SampleOptions)
    choose: ChooseOptions = field(default_factory=ChooseOptions)
    # Read-outs that a lesson leaves off the plots until it has explained them.
    omitted: frozenset[Literal["loss", "gradient", "condition", "odds"]] = frozenset()
    controls: frozenset[str] | None = None  # a lesson offers only these; None offers all
