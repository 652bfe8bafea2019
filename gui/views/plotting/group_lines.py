"""A line on the data plot that becomes one for each group, where groups have their own fits."""

from collections.abc import Mapping

from PySide6.QtGui import QColor, QPen

from engine.geometry.contours import NO_PATH, Path
from gui.views.plotting.items import Line
from gui.widgets.theme import Theme


class GroupLines(Line):
    """The groups' lines take this one's pen, in their own colours."""

    def __init__(self, theme: Theme, pen: QPen, jagged: bool = False) -> None:
        super().__init__(pen, jagged=jagged)
        self.theme = theme
        self.by_group: dict[int, Line] = {}

    def set_each(self, paths: Mapping[int | None, Path]) -> None:
        """By group. The key None is the line of a fit without groups."""
        self.set(*paths.get(None, NO_PATH))
        for index in paths:
            if index is not None and index not in self.by_group:
                pen = QPen(self.pen)
                pen.setColor(QColor(self.theme.palette.groups[index]))
                self.by_group[index] = Line(pen, jagged=self.jagged)
                self.by_group[index].setParentItem(self)
        for index, line in self.by_group.items():
            line.set(*paths.get(index, NO_PATH))
