"""What the user chooses about a figure, in the dialog or on the command line."""

from dataclasses import dataclass

from gui.files.export.formats import PNG, Format
from gui.files.export.shapes import WIDE, Layout, Shape


@dataclass(frozen=True)
class ExportOptions:
    views: tuple[str, ...] = ()  # their keys; empty for all that are turned on
    kind: Format = PNG
    shape: Shape = WIDE
    width: int | None = None  # in pixels; None for the default
    trail: bool | None = None  # None: only in an animation of steps, if the board has it

    def width_for(self, views: int) -> int:
        """The default grows with the number of views, so that their text is never reduced."""
        natural = Layout.of(views, self.shape).natural_width(self.shape)
        return min(self.width or max(self.kind.width, natural), self.kind.widest)
