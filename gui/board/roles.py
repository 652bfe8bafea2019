"""What each column of a board is for."""

from dataclasses import dataclass
from functools import cached_property

from engine.data.formula import Specification


@dataclass(frozen=True)
class Roles(Specification):
    """What each column is for. `up` and `label` are remembered while a task leaves them out."""

    across: str = "x"  # the feature on the horizontal axis
    up: str | None = "y"  # the second coordinate: a feature in a plane, else a numeric target
    label: str | None = "class"
    group: str | None = None  # the category that colours the points, whether or not it is fitted

    @cached_property
    def specification(self) -> Specification:
        """The part that changes numbers."""
        return Specification(**self.as_fields)

    @property
    def is_plane(self) -> bool:
        return self.up in self.features

    @property
    def vertical(self) -> str:
        return self.up if self.up in self.features else self.target

    @property
    def off_axis(self) -> tuple[str, ...]:
        return tuple(name for name in self.features if name not in (self.across, self.up))
