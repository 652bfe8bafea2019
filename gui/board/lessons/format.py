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
from gui.board.lessons.changes import ALL, CHANGES
from gui.board.lessons.checks import Check, read_check
from gui.board.lessons.entries import Entries, within
from gui.board.lessons.lesson import Answer, Lesson, Stage, Task, WrongMove
from gui.board.lessons.measures import suggestion
from gui.board.lessons.names import validate_terms
from gui.board.lessons.prose import prose_at
from gui.board.lessons.questions import QUESTION_KEYS, read_question
from gui.board.notation import Notation

MAX_BYTES = 2 * 2**20
MAX_STAGES = 100
MAX_CELLS = 10_000_000  # in all the stages' tables together
MAX_TITLE = 120

LESSON_KEYS = ("title", "notation", "personal", "tables", "stage")
TASK_KEYS = ("task", "check", "hint", "answer", "wrong", "allow")
STAGE_KEYS = (
    *("title", "id", "text", "formula", "derivation", "after", "recap"),
    *("controls", "step", "hide_fit"),
    *(*boards.SOURCES, *boards.PERSONAL, *boards.CHANGES, *QUESTION_KEYS, *TASK_KEYS),
)
ANSWER_KEYS = (*boards.CHANGES, "step", "pointer")

_Title = Annotated[str, msgspec.Meta(max_length=MAX_TITLE)]
_Step = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
_BOOL = "true or false"
_TITLE = f"up to {MAX_TITLE} characters, in quotes"


def read_lesson(path: Path, student: str = "") -> Lesson:
    """Raises InputError, naming the stage and the key at fault.

    In a personal lesson the numbers are those of `student`.
    """
    return parse_lesson(lesson_text(path), path, student)


def lesson_text(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    with within(path.name):
        _check_size(len(data))
        try:
            return decode(data, None)[0].removeprefix("\ufeff")
        except InputError as error:
            raise InputError("It does not read as text.", "Save it in UTF-8.") from error


def parse_lesson(text: str, path: Path, student: str = "") -> Lesson:
    with within(path.name):
        _check_size(len(text.encode()))
        entries = Entries(_toml(text), LESSON_KEYS)
        title = _title(entries) or path.stem
        notation = entries.get("notation", Notation, " or ".join(f'"{each}"' for each in Notation))
        entries.require("stage", "Begin each stage with a line that reads [[stage]].")
        tables = entries.get("stage", list[dict[str, Any]], "[[stage]] above each stage")
        if len(tables) > MAX_STAGES:
            raise InputError(f"It has more than {MAX_STAGES} stages.", "Split it in two.")
        personal = entries.get("personal", bool, _BOOL, False)
        shared = boards.Shared(boards.stored_tables(entries), student if personal else None)
        stages: list[Stage] = []
        for number, table in enumerate(tables, start=1):
            with within(f"stage {number}"):
                stages.append(read_stage(table, stages, shared))
                _check_cells(stages)
                validate_terms(stages[-1])
        return Lesson(path, title, notation, tuple(stages), personal, shared.student or "", text)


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


def _key(title: str, before: list[Stage]) -> str:
    """Stages can then be reordered, and a student's record still finds them."""
    key, taken = title or f"Stage {len(before) + 1}", {stage.key for stage in before}
    while key in taken:
        key += " (again)"
    return key


def read_stage(table: dict[str, Any], before: list[Stage], shared: boards.Shared) -> Stage:
    entries = Entries(table, STAGE_KEYS)
    _check_nothing_trails(table)
    board = boards.stage_board(entries, before[-1].board if before else None, shared)
    step = entries.get("step", _Step | Literal["last"], 'a step\'s number, or "last"')
    if "step" not in entries and board.shows(Shown.BY_HAND):
        step = 0
    step = None if step == "last" else step
    question = read_question(entries)
    has_task = any(key in entries for key in TASK_KEYS)
    task = _task(entries, board, step, shared.student) if has_task else None
    hides_fit = entries.get("hide_fit", bool, _BOOL, False)
    if "after" in entries and not (question or task or hides_fit):
        raise InputError("`after` follows a task or a question.", "Add one, or use `text`.")
    title = _title(entries)
    name = str(entries.get("id", _Title | _Step, "a name in quotes, or a whole number", ""))
    if name and name in (stage.key for stage in before):
        raise InputError(f"An earlier stage has the `id` “{name}”.", "Give each its own.")
    return Stage(
        title=title,
        board=board,
        step=step,
        text=prose_at(entries, "text"),
        formula=prose_at(entries, "formula", is_formula=True),
        question=question,
        task=task,
        after=prose_at(entries, "after"),
        recap=prose_at(entries, "recap"),
        derivation=prose_at(entries, "derivation", is_formula=True),
        hides_fit=hides_fit,
        id=name,
        key=name or _key(title, before),
    )


def _check_nothing_trails(stage: dict[str, Any]) -> None:
    """TOML gives a key typed at the end of an added stage to its board's last column."""
    match stage:
        case {"board": {"table": {"columns": [*_, dict(last)]}}}:
            if key := next((key for key in last if key in STAGE_KEYS), None):
                raise InputError(
                    f"`{key}` comes after the board, so it reads as part of it.",
                    "Move it up, above this stage's line [stage.board].",
                )


def _task(entries: Entries, board: Board, step: int | None, student: str | None) -> Task:
    for key in ("task", "check", "answer"):
        entries.require(key, "A `task` needs a `check`, and an `answer` for “Show me”.")
    checks = _checks(entries, "check")
    table = entries.get("answer", dict[str, Any], "a table of changes to the board")
    with within("`answer`"):
        answer = _answer(Entries(table, ANSWER_KEYS), board, step, student)
    few = Annotated[list[dict[str, Any]], msgspec.Meta(max_length=10)]
    wanted = 'a list of up to 10, each as { when = "degree > 2", say = "…" }'
    tables = entries.get("wrong", few, wanted, ())
    with within("`wrong`"):
        wrong = tuple(_wrong_move(Entries(table, ("when", "say"))) for table in tables)
    text, hint = prose_at(entries, "task"), prose_at(entries, "hint")
    return Task(text, hint, checks, answer, wrong, _allow(entries))


def _checks(entries: Entries, key: str) -> tuple[Check, ...]:
    few = Annotated[list[str], msgspec.Meta(max_length=10)]
    texts = entries.get(key, str | few, 'a check such as "slope < 0", or a list of up to 10')
    with within(f"`{key}`"):
        return tuple(map(read_check, [texts] if isinstance(texts, str) else texts))


def _wrong_move(entries: Entries) -> WrongMove:
    for key in ("when", "say"):
        entries.require(key, "A wrong move needs `when` it is made, and what to `say`.")
    return WrongMove(_checks(entries, "when"), prose_at(entries, "say"))


def _allow(entries: Entries) -> frozenset[str]:
    wanted = 'a list such as ["add", "degree"], or "all"'
    names = entries.get("allow", list[str] | Literal["all"], wanted, ())
    if names == ALL:
        return frozenset(CHANGES)
    for name in (name for name in names if name not in CHANGES):
        with within("`allow`"):
            raise InputError(f"There is no change called “{name[:60]}”.", suggestion(name, CHANGES))
    return frozenset(names)


def _answer(entries: Entries, board: Board, step: int | None, student: str | None) -> Answer:
    kind = _Step | Literal["last", "play"]
    wanted = entries.get("step", kind, 'a step\'s number, "last" or "play"', step)
    pointer = entries.get("pointer", tuple[boards.Number, boards.Number], "a place, as [x, y]")
    step = wanted if isinstance(wanted, int) else None
    return Answer(boards.changed(board, entries, student), step, wanted == "play", pointer)
