"""An overlay is one thing drawn on the data plot."""

from typing import Any, ClassVar

import pyqtgraph as pg

from gui.board.frame import Frame
from gui.session.deferred import Deferred
from gui.session.interaction import Interaction
from gui.session.memo import Memo
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.plot import Item
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.feature import Feature


class Overlay(Feature):
    """Made when it is first turned on, so an overlay that is off costs nothing."""

    z: ClassVar[float] = 10  # the grid is at −50, the points at 30 and the fit at 50

    def __init__(self, view: View) -> None:
        self.view, self.theme, self.session, self.memo = view, view.theme, view.session, Memo()
        self.items = view.add(pg.ItemGroup(), self.z)
        self._works: list[Deferred[Any]] = []

    def add(self, item: Item) -> Item:
        return self.view.add(item, item.zValue(), self.items)

    def deferred(self) -> Deferred[Any]:
        """For slow work, which stops when the overlay is turned off."""
        work: Deferred[Any] = Deferred(self.session, self.view)
        work.arrived.connect(self.view.refresh)
        self._works.append(work)
        return work

    def switch(self, on: bool) -> None:
        self.items.setVisible(on)
        for work in () if on else self._works:
            work.stop()

    def draw(self, frame: Frame) -> list[LegendEntry]:
        """Update the items, and return what the legend should say about them."""
        return []

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        """Follow the pointer, the hover and the selection."""

    def press(self, frame: Frame, at: Pointer) -> Gesture | None:
        """Return a gesture to take the press away from the tool in hand."""
        return None
