"""What the fit says about the place under the pointer."""

from PySide6.QtCore import QPointF, QRectF

from engine import Predictor
from engine.comparisons.probe import probe
from engine.errors import InputError
from engine.geometry import within_reach
from engine.types import Floats
from gui.feature import Group
from gui.plots.captions import Key
from gui.plots.items import DOTTED, Dots, Label, Line
from gui.plots.layers.layer import Layer
from gui.plots.view import View
from gui.state.attention import Attention
from gui.state.edits import positions
from gui.state.frame import Frame
from gui.state.narration import cell_text, point_lines

GAP = 14


class Probe(Layer):
    key, title, group, z = "probe", "Probe under the pointer", Group.TRY, 100
    hint = (
        "Read the fit anywhere: its prediction, or its score (the log-odds) turned into odds, "
        "a probability and a class."
    )

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.guide = self.add(Line(theme.pen(colours.muted, 1.5, DOTTED)))
        self.dot = self.add(Dots("d", theme.px(15), colours.text, theme.pen(colours.paper)))
        self.label = self.add(Label(theme, 1.0, boxed=True))
        # An unseen twin of a hovered point's read-out, to learn where that will be.
        self._twin = self.add(Label(theme, boxed=True))

    def draw(self, frame: Frame) -> list[Key]:
        if frame.step_predictor is None:
            return [Key("Probe: there is no fit to read yet.")]
        return []

    def highlight(self, frame: Frame, attention: Attention) -> None:
        real, drawn, at = frame.step_predictor, frame.predictor, attention.pointer
        dragging = self.session.gesture is not None and not attention.by_keys
        if real is None or drawn is None or at is None or dragging:
            for item in (self.guide, self.dot, self.label):
                item.set()
            return
        place, (across, up) = frame.points.section.features(*at), self.view.ranges
        if frame.board.is_plane:
            self.guide.set()
            self.dot.set()
        else:
            height = within_reach(drawn.predict(place), up)[0]
            self.guide.set([at[0], at[0], across[0]], [up[0], height, height])
            self.dot.set(at[0], height)
        self._place("\n".join(_reading(frame, real, place)), at, self._taken(frame, attention))

    def _taken(self, frame: Frame, attention: Attention) -> QRectF:
        if attention.hover is None:
            return QRectF()
        x, y = positions(frame.board, slice(attention.hover, attention.hover + 1))
        text = "\n".join(point_lines(frame, attention.hover))
        self._twin.beside(text, x[0], y[0], self.theme.px(GAP))
        self._twin.hide()
        corner = self.view.to_screen(self._twin.x(), self._twin.y())
        return QRectF(corner, self._twin.textItem.boundingRect().size())

    def _place(self, text: str, at: tuple[float, float], taken: QRectF) -> None:
        """The first spot around the pointer that is inside the plot and covers nothing."""
        self.label.setText(text)
        size, room = self.label.textItem.boundingRect().size(), self.view.box.geometry()
        pointer, gap = self.view.to_screen(*at), self.theme.px(GAP)
        lefts = [pointer.x() + gap, pointer.x() - gap - size.width()]
        tops = [pointer.y() + gap, pointer.y() - gap - size.height()]
        if not taken.isNull():
            tops += [taken.bottom() + 4, taken.top() - 4 - size.height()]
        spots = [QRectF(QPointF(left, top), size) for top in tops for left in lefts]
        spot = min(spots, key=lambda each: (each.intersects(taken), not room.contains(each)))
        corner = self.view.box.mapSceneToView(spot.topLeft())
        self.label.set(text, corner.x(), corner.y(), (0, 0))


def _reading(frame: Frame, predictor: Predictor, place: Floats) -> list[str]:
    board, roles = frame.board, frame.board.roles
    names = (roles.across, roles.vertical) if board.is_plane else (roles.across,)
    cells = (
        f"{board.table[n].meaning} {cell_text(board, n, place[0, roles.features.index(n)])}"
        for n in names
    )
    where, score = f"at {', '.join(cells)}", float(predictor.score(place)[0])
    if not board.is_logistic:
        return [where, f"→ prediction {cell_text(board, roles.target, score)}"]
    try:
        reading = probe(score, board.threshold)
    except InputError as error:
        return [where, error.what]
    return [
        where,
        f"score {reading.score}",
        f"→ odds {reading.odds}",
        f"→ P({board.class_names[1]}) {reading.probability}",
        f"→ {board.class_titles[reading.label]}",
    ]
