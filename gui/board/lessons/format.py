"""Reading a lesson from its TOML file. Nothing in it is executed, and no widget is loaded."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from engine.data.reading.dialect import decode
from engine.data.reading.read import reading
from engine.errors import InputError
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.lessons import boards
from gui.board.lessons.checks import read_check
from gui.board.lessons.entries import Entries, within
from gui.board.lessons.lesson import Answer, Guess, Lesson, Stage, Task
from gui.board.lessons.prose import Prose, read_prose
from gui.board.notation import Notation, completed

MAX_BYTES = 2 * 2**20
MAX_STAGES = 100
MAX_CELLS = 10_000_000  # in all the stages' tables together
MAX_TITLE = 120

LESSON_KEYS = ("title", "notation", "stage")
GUESS_KEYS = ("question", "choices", "correct")
TASK_KEYS = ("task", "check", "hint", "answer")
STAGE_KEYS = (
    *("title", "text", "formula", "after", "controls", "step"),
    *(*boards.SOURCES, *boards.CHANGES, *GUESS_KEYS, *TASK_KEYS),
)
ANSWER_KEYS = (*boards.CHANGES, "step", "pointer")

_Title = Annotated[str, msgspec.Meta(max_length=MAX_TITLE)]
_Step = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
_Choice = Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
_TITLE = f"up to {MAX_TITLE} characters, in quotes"


def read_lesson(path: Path) -> Lesson:
    """Raises InputError, naming the stage and the key at fault."""
    return parse_lesson(lesson_text(path), path)


def lesson_text(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    with within(path.name):
        _check_size(len(data))
        try:
            return decode(data, None)[0].removeprefix("\ufeff")
        except InputError as error:
            raise InputError("It does not read as text.", "Save it in UTF-8.") from error


def parse_lesson(text: str, path: Path) -> Lesson:
    with within(path.name):
        _check_size(len(text.encode()))
        entries = Entries(_toml(text), LESSON_KEYS)
        title = _title(entries) or path.stem
        notation = entries.get("notation", Notation, " or ".join(f'"{each}"' for each in Notation))
        entries.require("stage", "Begin each stage with a line that reads [[stage]].")
        tables = entries.get("stage", list[dict[str, Any]], "[[stage]] above each stage")
        if len(tables) > MAX_STAGES:
            raise InputError(f"It has more than {MAX_STAGES} stages.", "Split it in two.")
        stages: list[Stage] = []
        for number, table in enumerate(tables, start=1):
            with within(f"stage {number}"):
                stages.append(_stage(table, stages[-1].board if stages else None))
                _check_cells(stages)
        return Lesson(path, title, notation, tuple(stages))


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"A lesson may hold {MAX_BYTES // 2**20} MiB, and this one is larger.",
            "Use fewer points, or generate them from a recipe.",
        )


def _check_cells(stages: list[Stage]) -> None:
    every = [s.board for s in stages] + [s.task.answer.board for s in stages if s.task]
    sizes = {id(c.values): len(c.values) for board in every for c in board.table.columns}
    if sum(sizes.values()) > MAX_CELLS:
        raise InputError(
            f"The stages so far hold more than {MAX_CELLS:,} numbers.", "Use fewer points."
        )


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = (
            "Correct that line. Quotes must be straight and closed, and each key may appear once."
        )
        if "Unescaped" in str(error) or "hex value" in str(error):
            remedy = "Put text with LaTeX in single quotes: '…' or '''…'''."
        raise InputError(f"It is not valid TOML: {error}.", remedy) from error


def _title(entries: Entries) -> str:
    return " ".join(entries.get("title", _Title, _TITLE, "").split())


def _stage(table: dict[str, Any], previous: Board | None) -> Stage:
    entries = Entries(table, STAGE_KEYS)
    _check_nothing_trails(table)
    board = boards.stage_board(entries, previous)
    step = entries.get("step", _Step | Literal["last"], 'a step\'s number, or "last"')
    if "step" not in entries and board.shows(Shown.BY_HAND):
        step = 0
    step = None if step == "last" else step
    guess = _guess(entries) if any(key in entries for key in GUESS_KEYS) else None
    task = _task(entries, board, step) if any(key in entries for key in TASK_KEYS) else None
    if "after" in entries and not (guess or task):
        raise InputError("`after` follows a task or a question.", "Add one, or use `text`.")
    text, formula, after = (_prose(entries, key) for key in ("text", "formula", "after"))
    return Stage(_title(entries), board, step, text, formula, guess, task, after)


def _check_nothing_trails(stage: dict[str, Any]) -> None:
    """TOML gives a key typed at the end of an added stage to its board's last column."""
    match stage:
        case {"board": {"table": {"columns": [*_, dict(last)]}}}:
            if key := next((key for key in last if key in STAGE_KEYS), None):
                raise InputError(
                    f"`{key}` comes after the board, so it reads as part of it.",
                    "Move it up, above this stage's line [stage.board].",
                )


def _prose(entries: Entries, key: str) -> Prose:
    wanted = "text in quotes, or a table with one for each of theta and beta"
    texts = entries.get(key, str | dict[Notation, str], wanted, "")
    with within(f"`{key}`"):
        versions = dict.fromkeys(Notation, texts) if isinstance(texts, str) else completed(texts)
        return read_prose(versions, is_formula=key == "formula")


def _guess(entries: Entries) -> Guess:
    for key in GUESS_KEYS:
        entries.require(key, "A guess needs a `question`, its `choices` and the `correct` one.")
    kind = Annotated[list[_Choice], msgspec.Meta(min_length=2, max_length=5)]
    choices = entries.get("choices", kind, "a list of 2 to 5 texts of up to 40 characters")
    correct = entries.get("correct", str, "one of the choices, in quotes")
    if correct not in choices:
        raise InputError("`correct` is not one of the `choices`.", "Copy it from the list.")
    return Guess(_prose(entries, "question"), tuple(choices), choices.index(correct))


def _task(entries: Entries, board: Board, step: int | None) -> Task:
    for key in ("task", "check", "answer"):
        entries.require(key, "A `task` needs a `check`, and an `answer` for “Show me”.")
    few = Annotated[list[str], msgspec.Meta(max_length=10)]
    texts = entries.get("check", str | few, 'a check such as "slope < 0", or a list of up to 10')
    with within("`check`"):
        checks = tuple(map(read_check, [texts] if isinstance(texts, str) else texts))
    table = entries.get("answer", dict[str, Any], "a table of changes to the board")
    with within("`answer`"):
        answer = _answer(Entries(table, ANSWER_KEYS), board, step)
    return Task(_prose(entries, "task"), _prose(entries, "hint"), checks, answer)


def _answer(entries: Entries, board: Board, step: int | None) -> Answer:
    kind = _Step | Literal["last", "play"]
    wanted = entries.get("step", kind, 'a step\'s number, "last" or "play"', step)
    pointer = entries.get("pointer", tuple[boards.Number, boards.Number], "a place, as [x, y]")
    step = wanted if isinstance(wanted, int) else None
    return Answer(boards.changed(board, entries), step, wanted == "play", pointer)
