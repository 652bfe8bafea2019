"""The ring and the read-out that mark one point in every view."""

from gui.views.plotting.dots import Dots
from gui.views.plotting.label import Label
from gui.views.plotting.view import View


class Highlight:
    def __init__(self, view: View) -> None:
        theme = self.theme = view.theme
        self.ring = view.add(Dots("o", theme.px(28), None, theme.pen(theme.palette.accent, 3)), 90)
        self.label = view.add(Label(theme, boxed=True), 110)
        self._view = view

    def show(self, x: float, y: float, text: str) -> None:
        (left, right), (bottom, top) = self._view.ranges
        if not (left <= x <= right and bottom <= y <= top):
            self.hide()
            return
        self.ring.set(x, y)
        self.label.beside(text, x, y, self.theme.px(14))

    def hide(self) -> None:
        self.ring.set()
        self.label.set()
