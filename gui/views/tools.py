"""What a press on the data plot does, for each tool."""

import itertools
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt, QTimer

from engine.geometry.spans import inside
from engine.types import Indices
from gui.board import edits
from gui.board.board import Board
from gui.board.groups import groups
from gui.board.keys import Shown
from gui.session.interaction import Tool
from gui.views.overlays.snap import grid_decimals
from gui.views.plotting.brushes import BRUSH_RADIUS, near_stroke, spray
from gui.views.plotting.dots import marker_size
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.view import Gesture, Pointer, View

SPRAY_MS = 45
DRAG_PIXELS = 3


class Tools:
    def __init__(self, view: View) -> None:
        self.view, self.session = view, view.session
        self.lasso = view.add(Line(view.theme.pen(view.theme.palette.accent, 1.5, DASHED)), 85)
        self._nozzle = Pointer(0, 0)
        self._puffs = itertools.count()
        self._spraying = QTimer(view, interval=SPRAY_MS)
        self._spraying.timeout.connect(self._puff)

    def press(self, at: Pointer) -> Gesture | None:
        tool = self.session.interaction.tool
        if at.button is Qt.MouseButton.MiddleButton:
            tool = Tool.PAN
        return {
            Tool.POINT: self._point,
            Tool.SPRAY: self._spray,
            Tool.ERASE: self._erase,
            Tool.SELECT: self._select,
            Tool.FLIP: self._flip,
            Tool.PAN: self._pan,
        }[tool](at)

    def row_under(self, at: Pointer | None) -> int | None:
        marks = self.session.frame.points.drawn
        reach = marker_size(self.view.theme, len(marks)) / self.view.theme.scale / 2 + 2
        index = self.view.nearest(at, marks.x, marks.y, reach)
        return None if index is None else int(marks.rows[index])

    def _value(self, at: Pointer) -> float:
        """The target of a new point, where the plot has no axis for it."""
        interaction = self.session.interaction
        if not self.session.board.has_classes:
            return interaction.new_height
        return float(interaction.new_class != (at.button is Qt.MouseButton.RightButton))

    def _group(self, at: Pointer) -> int:
        """The right button places the next group."""
        return self.session.interaction.new_group + (at.button is Qt.MouseButton.RightButton)

    def on_grid(self, board: Board, rows: Indices) -> Board:
        if not board.shows(Shown.SNAP):
            return board
        return edits.snapped(board, rows, grid_decimals(self.view))

    def _add(self, x: ArrayLike, y: ArrayLike, at: Pointer, label: str) -> None:
        old = self.session.board
        new = edits.added(old, x, y, self._value(at), self._group(at))
        self.session.apply(self.on_grid(new, np.arange(len(old.table), len(new.table))), label)

    def _point(self, at: Pointer) -> Gesture:
        session = self.session
        row = self.row_under(at) if at.button is Qt.MouseButton.LeftButton else None
        if row is not None:
            return self._pick_up(row, at)
        self._add(at.x, at.y, at, "Add point")
        session.interact(pointer=None)  # or the next point's ghost would hide this one
        return self._drag((len(session.board.table) - 1,), at)

    def _pick_up(self, row: int, at: Pointer) -> Gesture:
        selection = self.session.interaction.selection
        if at.shift:
            self.session.interact(selection=tuple(sorted({*selection} ^ {row})))
            return Gesture()
        selection = selection if row in selection else (row,)
        self.session.interact(selection=selection, hover=row)
        return self._drag(selection, at)

    def _drag(self, chosen: tuple[int, ...], start: Pointer) -> Gesture:
        session, rows = self.session, np.array(chosen)
        origin = latest = session.board

        def move(at: Pointer) -> None:
            nonlocal latest
            board = session.board
            if board.table is not latest.table or board.roles != origin.roles:
                return
            # A hand that shakes during a click must not move a measured point.
            apart = self.view.distances(at, np.array([start.x]), np.array([start.y]))[0]
            if latest is origin and apart < DRAG_PIXELS:
                return
            table = self.on_grid(
                edits.moved(origin, rows, at.x - start.x, at.y - start.y), rows
            ).table
            latest = replace(board, table=table)
            session.interact(pointer=None)
            session.apply(latest, "Move points" if len(rows) > 1 else "Move point")

        return Gesture(move)

    def _spray(self, at: Pointer) -> Gesture:
        def move(to: Pointer) -> None:
            self._nozzle = replace(to, button=at.button)
            self.session.interact(pointer=(to.x, to.y))

        move(at)
        self._puff()
        self._spraying.start()
        return Gesture(move, self._spraying.stop)

    def _puff(self) -> None:
        if self.session.gesture is None:
            return
        board, at = self.session.board, self._nozzle
        radius = self.view.theme.px(BRUSH_RADIUS[Tool.SPRAY])
        dx, dy = spray(3, seed=next(self._puffs)) * radius * np.array(self.view.pixel)[:, None]
        y = at.y + dy * (board.is_plane or not board.has_classes)
        self._add(at.x + dx, y, at, "Spray")

    def _erase(self, at: Pointer) -> Gesture:
        last, radius = at, self.view.theme.px(BRUSH_RADIUS[Tool.ERASE])

        def move(to: Pointer) -> None:
            nonlocal last
            board = self.session.board
            ends = (last.x, last.y), (to.x, to.y)
            rows = near_stroke(*edits.positions(board), *ends, self.view.pixel, radius)
            last = to
            self.session.interact(pointer=(to.x, to.y))
            if len(rows):
                self.session.apply(edits.deleted(board, rows), "Erase")

        move(at)
        return Gesture(move)

    def _select(self, start: Pointer) -> Gesture:
        if (row := self.row_under(start)) is not None:
            return self._pick_up(row, start)
        corner = start

        def move(at: Pointer) -> None:
            nonlocal corner
            corner = at
            self.lasso.set(
                [start.x, at.x, at.x, start.x, start.x], [start.y, start.y, at.y, at.y, start.y]
            )

        def finish() -> None:
            self.lasso.set()
            rows = _boxed(self.session.board, start, corner)
            if start.shift:
                rows = np.union1d(rows, np.array(self.session.interaction.selection, dtype=np.intp))
            self.session.interact(selection=tuple(rows.tolist()))

        return Gesture(move, finish)

    def _flip(self, at: Pointer) -> Gesture:
        done: set[int] = set()

        def move(to: Pointer) -> None:
            board, row = self.session.board, self.row_under(to)
            if row is None or row in done:
                return
            done.add(row)
            if board.has_classes or board.is_plane:
                self.session.apply(edits.flipped(board, np.array([row]), self._value(at)), "Flip")
            elif groups(board):
                self.session.apply(
                    edits.regrouped(board, np.array([row]), self._group(at)), "Group"
                )

        move(at)
        return Gesture(move)

    def _pan(self, start: Pointer) -> Gesture:
        def move(at: Pointer) -> None:
            self.session.apply(edits.panned(self.session.board, start.x - at.x, start.y - at.y))
            self.session.flush()  # the next move is measured on the axes that this one leaves

        return Gesture(move)


def _boxed(board: Board, a: Pointer, b: Pointer) -> Indices:
    view = (min(a.x, b.x), max(a.x, b.x)), (min(a.y, b.y), max(a.y, b.y))
    return np.flatnonzero(inside(*edits.positions(board), view))
