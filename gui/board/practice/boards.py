"""The boards that show a problem's points and its fit."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.data.table import Column, Kind, Table
from engine.settings import Settings
from engine.types import Floats, Span
from gui.board.board import Board
from gui.board.display import Display
from gui.board.roles import Roles


def board_of(
    X: Floats, y: Floats, model: str, also_x: ArrayLike = (), also_y: ArrayLike = ()
) -> Board:
    """With no controls and no other views. The axes also cover `also_x` and `also_y`."""
    first, *others = np.reshape(X, (len(y), -1)).T.copy()
    settings = Settings(scale=False)
    board = Board(settings=settings).with_settings(model=model)
    blank = np.full(len(y), np.nan)
    heights, classes = (others[0] if others else blank, y) if board.classifies else (y, blank)
    columns = (
        Column("x", first),
        Column("y", heights.copy()),
        Column("class", classes.copy(), Kind.CLASS),
    )
    roles = Roles(
        features=("x", "y") if others else ("x",), target="class" if board.classifies else "y"
    )
    ranges = {"x": _span(np.append(first, also_x))}
    if not np.isnan(heights).any():
        ranges["y"] = _span(np.append(heights, also_y))
    display = Display(shown=frozenset(), ranges=ranges, all_parts=False, controls=frozenset())
    return replace(board, table=Table(columns), roles=roles, display=display)


def held_at(board: Board, parameters: Floats) -> Board:
    """The fit is these parameters, and no solver moves it."""
    return board.with_settings(solver="gd", start=tuple(parameters.tolist()), max_steps=0)


def _span(values: Floats) -> Span:
    """It takes in 0, so that the intercept can be seen."""
    low, high = min(float(values.min()), 0.0), max(float(values.max()), 0.0)
    room = max(1.0, 0.15 * (high - low))
    return low - room, high + room
