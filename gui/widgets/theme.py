"""Colours, type and line weights. Views read a theme once, and are rebuilt for a new one."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen
from PySide6.QtWidgets import QApplication

from engine.solvers.solver import SOLVERS

BASE_TEXT_PX = 14


@dataclass(frozen=True)
class Palette:
    """The class colours are from Okabe and Ito's colour-blind safe set."""

    is_dark: bool
    paper: str  # behind plots and fields
    panel: str
    text: str
    muted: str
    line: str  # the outlines of controls, and axes
    rule: str  # dividers
    grid: str  # #aarrggbb: it lies over the shading
    accent: str
    on_accent: str
    warning: str
    ink: str  # of the presenter's pen
    classes: tuple[str, str]
    point: str
    groups: tuple[str, ...]
    solvers: tuple[str, ...]  # in the order in which they are registered
    success: str
    rival: str  # a pinned run of the same solver
    comparison: tuple[str, str, str]  # overlays


_BRIGHT_GROUPS = (
    *("#56b4e9", "#f2954a", "#3fd6a5", "#ff8fd0", "#f0d442", "#b9a8ff"),
    *("#eef1f5", "#ff7b8a", "#5fd8e6", "#b8e060", "#ffc9a8", "#9aa4b2"),
)
PALETTES = {
    "light": Palette(
        is_dark=False,
        paper="#ffffff",
        panel="#f3f5f8",
        text="#1b2430",
        muted="#515c6b",
        line="#7d8796",
        rule="#d5dae1",
        grid="#181b2430",
        accent="#1f5fbf",
        on_accent="#ffffff",
        warning="#a8321a",
        ink="#e0112b",
        classes=("#0072b2", "#d55e00"),
        point="#35465e",
        groups=(
            *("#0072b2", "#d55e00", "#00855f", "#b0508c", "#8a6500", "#5b45c2"),
            *("#3b4656", "#c22a45", "#00808f", "#5f7a00", "#8c3b12", "#7a7f8a"),
        ),
        solvers=("#007a5a", "#a62a7c", "#4326b8", "#8c3b12", "#4d6b00"),
        success="#007a5a",
        rival="#8a6500",
        comparison=("#8a6500", "#00727f", "#515c6b"),
    ),
    "dark": Palette(
        is_dark=True,
        paper="#14181f",
        panel="#1e242e",
        text="#eef1f5",
        muted="#aab4c2",
        line="#788394",
        rule="#343d4b",
        grid="#1ceef1f5",
        accent="#7db4ff",
        on_accent="#0c1522",
        warning="#ff9e85",
        ink="#ff5c70",
        classes=("#56b4e9", "#f2954a"),
        point="#c3cfdf",
        groups=_BRIGHT_GROUPS,
        solvers=("#3fd6a5", "#ff8fd0", "#b9a8ff", "#ffc9a8", "#b8e060"),
        success="#3fd6a5",
        rival="#f0d442",
        comparison=("#f0d442", "#5fd8e6", "#aab4c2"),
    ),
    "high-contrast": Palette(
        is_dark=True,
        paper="#000000",
        panel="#000000",
        text="#ffffff",
        muted="#ffffff",
        line="#ffffff",
        rule="#ffffff",
        grid="#40ffffff",
        accent="#ffe600",
        on_accent="#000000",
        warning="#ffa08a",
        ink="#ff5c70",
        classes=("#4cc3ff", "#ff9a3c"),
        point="#ffffff",
        groups=_BRIGHT_GROUPS,
        solvers=("#3dffb8", "#ff9ee0", "#cfc2ff", "#ffd2b0", "#c8ff5c"),
        success="#3dffb8",
        rival="#ffe600",
        comparison=("#ffe600", "#5ff2ff", "#d0d0d0"),
    ),
}


@dataclass(frozen=True)
class Theme:
    palette: Palette = PALETTES["light"]
    scale: float = 1.0  # of text, and with it markers and spacing
    weight: float = 1.0  # of lines, beyond `scale`
    density: float = 1.0  # device pixels to a pixel: pens are measured in those
    least_text: float = 0.0  # the smallest size of `font`: a hall cannot read small print

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        font = QFont(QApplication.font())
        font.setPixelSize(self.px(BASE_TEXT_PX * max(size, self.least_text)))
        font.setBold(bold)
        return font

    def pen(
        self, colour: str | QColor, width: float = 0, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        """A pen in pixels. Width 0 is a hairline, which is far quicker to paint than any other."""
        pen = QPen(QColor(colour), max(1.0, width * self.scale * self.weight) * self.density, style)
        pen.setCosmetic(True)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen

    def solver_colour(self, key: str) -> str:
        return self.palette.solvers[list(SOLVERS).index(key) % len(self.palette.solvers)]

    def rival_colour(self, rival: str, own: str) -> str:
        return self.palette.rival if rival == own else self.solver_colour(rival)

    def faded(self, colour: str, strength: float) -> str:
        """The colour thinned with the paper's: opaque, so that strokes may overlap."""
        return mix(self.palette.paper, colour, strength)


@cache
def mix(base: str, colour: str, share: float) -> str:
    a, b = QColor(base), QColor(colour)
    channels = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    return "#" + "".join(f"{round(x + (y - x) * share):02x}" for x, y in channels)


def translucent(colour: str, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result
