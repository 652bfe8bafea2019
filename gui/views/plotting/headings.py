"""The lines of text above a plot, and the room that they take."""

from PySide6.QtCore import QRectF

from gui.views.plotting.captions import Heading, wrapped

SHARE = 0.21  # of a view's height, at most, if that is more than the least number of lines
LEAST_LINES = 2


class Headings:
    """They share a line where both fit. Their room only grows, so that the plot holds still."""

    def __init__(self, first: Heading, second: Heading) -> None:
        self.first, self.second = first, second
        self.lines = (1, 0)  # of each; with none of its own, the second is beside the first
        self._measured: object = None
        self._placed = self.lines

    @property
    def is_placed(self) -> bool:
        return self._placed == self.lines

    def reset(self) -> None:
        self.lines, self._measured = (1, 0), None

    def grow(self, width: float, height: float) -> None:
        """Take the lines that the texts now need in a view of this size."""
        first, second = self.first, self.second
        # "updating…" alone is a text like any other, or it would lie over the first.
        texts = first.outline, second.outline or second.text
        if self._measured == (texts, width):
            return
        self._measured = texts, width
        most = max(LEAST_LINES, int(SHARE * height / first.line_height))
        widths = (
            first.metrics.horizontalAdvance(texts[0]),
            second.metrics.horizontalAdvance(texts[1]),
        )
        if not self.lines[1] and all(texts) and sum(widths) + first.line_height <= width:
            return
        own = len(wrapped(texts[0], first.metrics, width, most - bool(texts[1] or self.lines[1])))
        own = max(own, self.lines[0])
        other = len(wrapped(texts[1], second.metrics, width, most - own)) if texts[1] else 0
        self.lines = own, max(other, self.lines[1])

    def place(self, room: QRectF) -> float:
        """From the top of `room`. Returns where they end."""
        first, second, self._placed = self.first, self.second, self.lines
        first.place(QRectF(room.x(), room.y(), room.width(), self.lines[0] * first.line_height))
        second.flush_right = not self.lines[1]
        if second.flush_right:
            second.place(first.rect)
        else:
            height = self.lines[1] * second.line_height
            second.place(QRectF(room.x(), first.rect.bottom(), room.width(), height))
        return second.rect.bottom()
