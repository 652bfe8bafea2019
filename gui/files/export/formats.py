"""The kinds of figure that can be written, and how wide each may be."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError

NARROWEST = 320
FRAME_MS, FIRST_MS, LAST_MS = 50, 700, 2500  # how long an animation shows its frames


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    width: int = 1920  # the least default, in pixels
    widest: int = 8000

    def check_width(self, width: int | None) -> None:
        if width is not None and not NARROWEST <= width <= self.widest:
            raise InputError(
                f"A {self.suffix} figure cannot be {width:,} pixels wide.",
                f"Choose a width from {NARROWEST} to {self.widest:,}.",
            )


PNG = Format(".png", "PNG picture")
SVG = Format(".svg", "SVG drawing")
PDF = Format(".pdf", "PDF page")
GIF = Format(".gif", "GIF animation", width=960, widest=1920)
FORMATS = (PNG, SVG, PDF, GIF)


def format_of(path: Path) -> Format:
    for each in FORMATS:
        if path.suffix.lower() == each.suffix:
            return each
    raise InputError(
        f"“{path.name}” is not a kind of figure that Fitboard writes.",
        "End the name with .png, .svg, .pdf or .gif.",
    )
