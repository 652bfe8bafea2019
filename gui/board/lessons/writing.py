"""Adding a board to a lesson's file as its next stage."""

import os
import re
from pathlib import Path
from typing import Any

import tomli_w

from gui.board.board import Board
from gui.board.formats.atomic import replacing
from gui.board.formats.board_format import VERSION, board_to_dict
from gui.board.lessons.format import lesson_text, parse_lesson
from gui.board.lessons.lesson import Lesson

_WHERE_TO_EDIT = "# A question or a task goes here, above the board.\n"
_NUMBER_LIST = re.compile(r"\[\n((?: +(?:[-+.e\d]+|\"\"),\n)+) *\]")


def with_stage(path: Path, board: Board, step: int | None, **words: str) -> tuple[str, Lesson]:
    """The file's new text, and the lesson that it makes. What it holds already is untouched."""
    old = lesson_text(path) if os.path.lexists(path) else ""
    stage: dict[str, Any] = {key: text for key, text in words.items() if text.strip()}
    stage["step"] = "last" if step is None else step
    saved = {"fitboard": VERSION, **board_to_dict(board.with_display(controls=None))}
    heading = {"title": path.stem, "notation": board.display.notation.value}
    text = "\n".join(
        (
            old.rstrip() + "\n" if old.strip() else tomli_w.dumps(heading),
            "[[stage]]\n" + tomli_w.dumps(stage, multiline_strings=True) + _WHERE_TO_EDIT,
            _NUMBER_LIST.sub(_on_one_line, tomli_w.dumps({"stage": {"board": saved}})),
        )
    )
    return text, parse_lesson(text, path)


def save(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text.replace("\r\n", "\n"), encoding="utf-8")


def _on_one_line(numbers: re.Match[str]) -> str:
    return f"[{' '.join(numbers[1].split()).rstrip(',')}]"
