"""What the user is pointing at and with. It is shared by the views, and never saved."""

from dataclasses import dataclass
from enum import StrEnum


class Tool(StrEnum):
    POINT = "point"
    SPRAY = "spray"
    ERASE = "erase"
    SELECT = "select"
    FLIP = "flip"
    PAN = "pan"


@dataclass(frozen=True)
class Interaction:
    hover: int | None = None  # a row of the table
    swept: int | None = None  # the place, from 1, of a degree, λ or k among those that are tried
    selection: tuple[int, ...] = ()
    pointer: tuple[float, float] | None = None  # on the data plot, in its units
    by_keys: bool = False  # the keyboard moved the pointer, so the plot must draw it
    tool: Tool = Tool.POINT
    new_class: int = 0
    new_group: int = 0
    new_height: float = 0.0  # the target of a point clicked into a regression plane
