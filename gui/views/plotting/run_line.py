"""A solver's run as a line with a moving head."""

import numpy as np
from PySide6.QtCore import Qt

from engine.geometry.contours import NO_PATH, Path
from engine.types import Floats
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DASHED, Line, cached
from gui.views.plotting.view import View

MAX_DOTS = 45
NO_RUN = (NO_PATH[0], *NO_PATH)


class RunLine:
    """Faint ahead of the playhead, and bold behind it. A rival is dashed, with a diamond head."""

    def __init__(self, view: View, is_rival: bool = False) -> None:
        self.theme = theme = view.theme
        self.style = DASHED if is_rival else Qt.PenStyle.SolidLine
        symbol, size = ("d", 19) if is_rival else ("o", 14)
        rim, z = theme.pen(theme.palette.paper), 10 if is_rival else 10.5
        self.ahead = view.add(Line(theme.pen("black"), jagged=True), z)
        self.behind = view.add(Line(theme.pen("black"), jagged=True), z + 1)
        self.dots = view.add(Dots("o", theme.px(6), "black", None), z + 0.2)
        self.head = view.add(Dots(symbol, theme.px(size), "black", rim), z + 3)
        self.steps, self.x, self.y = NO_RUN
        self.colour = ""
        cached(self.ahead)

    def plot(self, path: tuple[Floats, Floats, Floats], colour: str) -> None:
        """`path` is some of the steps, with where each is across and up."""
        self.steps, self.x, self.y = path
        theme = self.theme
        if colour != self.colour:
            self.colour = colour
            self.ahead.setPen(theme.pen(theme.faded(colour, 0.5)))
            self.behind.setPen(theme.pen(colour, 2.5, self.style))
            self.dots.setBrush(theme.faded(colour, 0.65))
            self.head.setBrush(colour)
        # Dashes only show on one unbroken line, which is too slow to paint if it zigzags.
        if self.style == DASHED:
            turns = np.count_nonzero(np.diff(np.diff([self.x, self.y]) > 0))
            self.behind.jagged = bool(turns >= 8)
        self.ahead.set(self.x, self.y)
        self.dots.set(*((self.x, self.y) if len(self.x) <= MAX_DOTS else NO_PATH))

    def follow(self, position: float | None, head: Path | None = None) -> None:
        """`head` is where the run really is, if that may be off the thinned line."""
        x, y = NO_PATH
        if position is not None and len(self.steps):
            upto = np.append(self.steps[self.steps < position], position)
            x, y = np.interp(upto, self.steps, self.x), np.interp(upto, self.steps, self.y)
            if head is not None:
                x[-1:], y[-1:] = head
        self.behind.set(x, y)
        self.head.set(x[-1:], y[-1:])
