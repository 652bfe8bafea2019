"""A play button and a slider along the foot of a plot whose units are pixels."""

from engine.types import Span
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import Pointer, View


class Track:
    """It is part of the picture, so an exported figure shows where the slider stood."""

    def __init__(self, view: View) -> None:
        theme, colours = view.theme, view.theme.palette
        self.view, self.height, self.button_width = view, theme.px(22), theme.px(26)
        self.button = view.add(Dots("t2", theme.px(16), colours.accent, None), 20)
        self.rail = view.add(Line(theme.pen(colours.line, 3)), 20)
        self.knob = view.add(Dots("o", theme.px(16), colours.accent, theme.pen(colours.paper)), 21)
        self.names = [view.add(Label(theme), 20) for _ in range(2)]
        self.ends: Span = (0.0, 1.0)

    def set(self, width: float, share: float, names: tuple[str, str]) -> None:
        px, middle = self.view.theme.px, self.height / 2
        start = self.button_width + px(52)
        self.ends = start, max(start + 1, width - px(34))
        self.button.set(*((px(11), middle) if self.view.is_live else ()))
        self.rail.set(self.ends, [middle, middle])
        self.knob.set(start + share * (self.ends[1] - start), middle)
        self.names[0].set(names[0], start - px(9), middle, (1, 0.5))
        self.names[1].set(names[1], self.ends[1] + px(9), middle, (0, 0.5))

    def is_on_button(self, at: Pointer) -> bool:
        return at.x < self.button_width

    def share(self, at: Pointer) -> float:
        return round((at.x - self.ends[0]) / (self.ends[1] - self.ends[0]), 3)
