"""Fits that are frozen, to compare with the fit after any change."""

from dataclasses import replace
from itertools import count, pairwise, product

import numpy as np
from PySide6.QtCore import Qt

from engine.geometry.contours import NO_PATH, Path, joined
from engine.geometry.curves import within_reach
from engine.geometry.spans import inside
from engine.types import Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.ghost import MOST_GHOSTS, Ghost, Stroke
from gui.session.session import Session
from gui.text.narration import equation_texts
from gui.views.overlays.fit import outline
from gui.views.overlays.ghost_controls import GhostControl
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import View
from gui.widgets.controls import Control

REACH = 3  # how many plots' widths a ghost runs on, to each side
LONGEST_EQUATION = 48
VERTICES = 600  # along a stroke, where other axes bend it
STYLES = (Qt.PenStyle.DashLine, Qt.PenStyle.DashDotLine, Qt.PenStyle.DotLine, Qt.PenStyle.SolidLine)


def with_ghost(frame: Frame) -> Board:
    """The board with its present fit frozen. If there are too many, the oldest goes."""
    board, (across, up) = frame.board, frame.board.view
    tiles = product(_around(across), _around(up) if board.is_plane else [up])
    x, y = joined(outline(frame, frame.step_predictor, tile) for tile in tiles)
    pieces = np.split(np.column_stack([x, y]), np.flatnonzero(~np.isfinite(x + y)))
    strokes = [piece[np.isfinite(piece).all(axis=1)].tolist() for piece in pieces]
    labels = (f"Frozen {number}" for number in count(1))
    label = next(each for each in labels if all(each != ghost.label for ghost in board.ghosts))
    equation = equation_texts(frame)[-1]
    ghost = Ghost(
        label,
        equation if len(equation) <= LONGEST_EQUATION else f"{board.parameter_count} parameters",
        (board.scale(board.roles.across), board.scale(board.roles.vertical)),
        tuple(tuple(map(tuple, stroke)) for stroke in strokes if len(stroke) > 1),
    )
    return replace(board, ghosts=(*board.ghosts, ghost)[-MOST_GHOSTS:])


def _around(span: Span) -> list[Span]:
    """The span itself keeps all its detail."""
    more = REACH * (span[1] - span[0])
    return list(pairwise((span[0] - more, *span, span[1] + more)))


def path_of(ghost: Ghost, board: Board) -> Path | None:
    """On the board's axes; None if those show other columns."""
    axes = board.scale(board.roles.across), board.scale(board.roles.vertical)
    if [each.column for each in axes] != [each.column for each in ghost.axes]:
        return None
    if axes == ghost.axes:
        return joined(_path(stroke) for stroke in ghost.strokes)
    x, y = (
        new.apply(old.invert(values))
        for old, new, values in zip(
            ghost.axes, axes, joined(_path(each, VERTICES) for each in ghost.strokes), strict=True
        )
    )
    return x, y


def _path(stroke: Stroke, vertices: int = 0) -> Path:
    own = np.arange(len(stroke))
    along = np.union1d(own, np.linspace(0, len(stroke) - 1, vertices))
    x, y = (np.interp(along, own, values) for values in np.array(stroke).T)
    return x, y


class Ghosts(Overlay):
    key, title, z = "ghosts", "Frozen fits", 48

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme = self.theme
        self.lines = [self.add(Line(theme.pen(theme.palette.muted, 2, each))) for each in STYLES]
        self.labels = [self.add(Label(theme)) for _ in STYLES]
        self._keys: list[LegendEntry] = []

    @classmethod
    def applies(cls, board: Board) -> bool:
        return bool(board.ghosts)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        return [GhostControl(session, index) for index in range(MOST_GHOSTS)]

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, ranges = frame.board, self.view.ranges
        axes = board.scale(board.roles.across), board.scale(board.roles.vertical)
        if not self.memo.changed("ghosts", board.ghosts, axes, ranges):
            return self._keys
        self._keys = []
        for line, label in zip(self.lines, self.labels, strict=True):
            line.set()
            label.set()
        for index, ghost in enumerate(board.ghosts):
            path = path_of(ghost, board)
            x, y = _clipped(path or NO_PATH, ranges)
            self.lines[index].set(x, y)
            if len(seen := np.flatnonzero(inside(x, y, ranges))):
                at = seen[round((0.9 - 0.15 * index) * (len(seen) - 1))]
                self.labels[index].set(ghost.label, x[at], y[at], (0.5, 0.5))
            what = ghost.description if path else "on other axes"
            entry = LegendEntry(f"{ghost.label}: {what}", self.theme.palette.muted, STYLES[index])
            self._keys.append(entry)
        return self._keys


def _clipped(path: Path, ranges: tuple[Span, Span]) -> Path:
    """The part near the plot, in short pieces: a long dashed line is slow to paint."""
    if not len(path[0]):
        return path
    own = np.arange(len(path[0]))
    along = np.linspace(0, own[-1], own[-1] * max(1, VERTICES // len(own)) + 1)
    x, y = (np.interp(along, own, values) for values in path)
    sides = np.array([x < ranges[0][0], x > ranges[0][1], y < ranges[1][0], y > ranges[1][1]])
    is_off = (sides[:, 1:] & sides[:, :-1]).any(axis=0)  # each piece that is wholly to one side
    gone = (np.append(is_off, True) & np.append(True, is_off)) | np.isnan(x + y)
    x, y = within_reach(x, ranges[0]), within_reach(y, ranges[1])
    return np.where(gone, np.nan, x), np.where(gone, np.nan, y)
