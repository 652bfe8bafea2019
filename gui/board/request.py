"""What the command line asked for, and the data and settings that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from engine.data.reading import Choice, ReadOptions, Sheet, choose
from engine.settings import Settings
from engine.solvers.solver import default_solver

BOARD_SUFFIX = ".fitboard"


@dataclass(frozen=True, slots=True)
class Request:
    path: Path | None = None  # a table, a board or a lesson
    reading: ReadOptions = field(default_factory=ReadOptions)
    x: tuple[str, ...] = ()
    y: str | None = None
    positive: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # only the fields that were given


def is_board(path: Path) -> bool:
    return path.suffix.lower() == BOARD_SUFFIX


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def resolve(request: Request, sheet: Sheet) -> tuple[Choice, Settings]:
    """What to fit in a table that was read for this request, and how."""
    choice = choose(sheet, request.x, request.y, request.settings.get("model"), request.positive)
    settings = Settings(model=choice.model).with_values(**request.settings)
    if "solver" not in request.settings:
        settings = replace(settings, solver=default_solver(settings).key)
    return choice, settings
