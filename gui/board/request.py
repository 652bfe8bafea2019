"""What the command line, or the preview of a table, asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.data.reading import ReadOptions

BOARD_SUFFIX = ".fitboard"


@dataclass(frozen=True, slots=True)
class Request:
    path: Path | None = None  # a table, a board or a lesson
    reading: ReadOptions = field(default_factory=ReadOptions)
    x: tuple[str, ...] = ()
    y: str | None = None
    positive: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # only the fields that were given
    formula: str | None = None  # in place of x and y
    references: tuple[str, ...] = ()  # each as COLUMN=LEVEL
    where: tuple[str, ...] = ()
    counts: str | None = None
    trials: str | None = None


def is_board(path: Path) -> bool:
    return path.suffix.lower() == BOARD_SUFFIX


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"
