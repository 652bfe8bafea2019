"""What the fit says about the place under the pointer."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine import Predictor
from engine.errors import InputError
from engine.geometry.curves import within_reach
from engine.geometry.section import Section
from gui.board.edits import positions
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.session.interaction import Interaction
from gui.text.probe import probe
from gui.text.readouts import cell_text, point_lines, prediction_text
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import View
from gui.widgets.feature import Group

GAP = 14


class Probe(Overlay):
    key, title, group, z = Shown.PROBE, "Probe under the pointer", Group.TRY, 100
    hint = (
        "Read the fit anywhere: its prediction, or its score (the natural log of the odds) turned "
        "into odds, a probability and a class."
    )

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.guide = self.add(Line(theme.pen(colours.muted, 1.5, DOTTED)))
        self.dot = self.add(Dots("d", theme.px(15), colours.text, theme.pen(colours.paper)))
        self.label = self.add(Label(theme, 1.0, boxed=True))
        # An unseen twin of a hovered point's read-out, to learn where that will be.
        self._twin = self.add(Label(theme, boxed=True))

    def draw(self, frame: Frame) -> list[LegendEntry]:
        if frame.step_predictor is None:
            return [LegendEntry("Probe: there is no fit to read yet.")]
        return []

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        real, drawn, at = frame.step_predictor, frame.predictor, interaction.pointer
        dragging = self.session.gesture is not None and not interaction.by_keys
        if real is None or drawn is None or at is None or dragging:
            for item in (self.guide, self.dot, self.label):
                item.set()
            return
        sections, (across, up) = frame.points.sections, self.view.ranges
        heights = np.array(
            [each.heights(drawn.predict(each.features(*at)))[0] for each in sections]
        )
        nearest = int(np.abs(heights - at[1]).argmin())  # of the groups' lines
        if frame.board.is_plane or np.isnan(heights[nearest]):
            self.guide.set()
            self.dot.set()
        else:
            height = within_reach(heights, up)[nearest]
            self.guide.set([at[0], at[0], across[0]], [up[0], height, height])
            self.dot.set(at[0], height)
        reading = _reading(frame, real, sections[nearest], at)
        self._place("\n".join(reading), at, self._taken(frame, interaction))

    def _taken(self, frame: Frame, interaction: Interaction) -> QRectF:
        if interaction.hover is None:
            return QRectF()
        x, y = positions(frame.board, slice(interaction.hover, interaction.hover + 1))
        text = "\n".join(point_lines(frame, interaction.hover))
        return self._twin.rect_beside(self._twin.size_for(text), x[0], y[0], self.theme.px(GAP))

    def _place(self, text: str, at: tuple[float, float], taken: QRectF) -> None:
        """The first spot around the pointer that is inside the plot and covers nothing."""
        size, room = self.label.size_for(text), self.view.box.geometry()
        pointer, gap = self.view.to_screen(*at), self.theme.px(GAP)
        lefts = [pointer.x() + gap, pointer.x() - gap - size.width()]
        tops = [pointer.y() + gap, pointer.y() - gap - size.height()]
        if not taken.isNull():
            tops += [taken.bottom() + 4, taken.top() - 4 - size.height()]
        spots = [QRectF(QPointF(left, top), size) for top in tops for left in lefts]
        spot = min(spots, key=lambda each: (each.intersects(taken), not room.contains(each)))
        spot.moveLeft(max(room.left(), min(spot.left(), room.right() - size.width())))
        corner = self.view.box.mapSceneToView(spot.topLeft())
        self.label.set(text, corner.x(), corner.y(), (0, 0))


def _reading(
    frame: Frame, predictor: Predictor, section: Section, at: tuple[float, float]
) -> list[str]:
    board, roles = frame.board, frame.board.roles
    names = [roles.across, roles.vertical] if board.is_plane else [roles.across]
    names += [roles.group] if frame.points.lines and roles.group else []
    values = dict(zip(roles.features, section.values(*at)[:, 0], strict=True))
    where = "at " + ", ".join(f"{board.name_of(n)} {cell_text(board, n, values[n])}" for n in names)
    if np.isnan(place := section.features(*at)).any():
        return [where, "A term has no value here."]
    score = float(predictor.score(place)[0])
    if not board.classifies:
        return [where, f"→ prediction {prediction_text(board, score)}"]
    try:
        reading = probe(score, board.threshold)
    except InputError as error:
        return [where, error.what]
    return [
        where,
        f"score {reading.score}",
        *[f"→ odds {reading.odds}"] * ("odds" not in board.display.omitted),
        f"→ P({board.class_names[1]}) {reading.probability}",
        f"→ {board.class_titles[reading.label]}",
    ]
