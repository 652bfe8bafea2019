"""A board as plain values, and as a .fitboard file. The keys are the dataclasses' own fields."""

import base64
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from engine.data.formula.variables import AS_NUMBER
from engine.data.reading.limits import check_bytes
from engine.data.reading.progress import unwatched
from engine.data.reading.read import reading
from engine.data.table import Column, Kind, Table
from engine.errors import InputError
from engine.types import Floats, Indices, Monitor
from gui.board.board import CANVAS_COLUMNS, Board
from gui.board.formats.atomic import replacing
from gui.board.formats.board_checks import MAX_TEXT, REMEDY, check_board, naming, require

VERSION = 2
LISTED_ROWS = 1_000  # longer columns are packed
_SELDOM_USED = {"extra", "terms", "target_transform", "references", "where", "transform"}
_PACKED = np.dtype("<f8")
_PART = 3 * 4096  # a multiple of 3, so that base64 pads only the last
_Record = TypeVar("_Record")


class _Column(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    values: list[float | Literal[""] | None] | bytes
    kind: Kind = Kind.NUMBER
    labels: tuple[str, ...] = ("0", "1")


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    columns: list[_Column]
    ids: list[float] | bytes | None = None


class _Tabled(msgspec.Struct):
    table: _Table | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    fitboard: Literal[1, 2]
    board: dict[str, Any]
    step: int | None = None


def _packed(values: Floats) -> str:
    return base64.b64encode(np.ascontiguousarray(values, _PACKED).data).decode()


def board_to_dict(board: Board, pack: Callable[[Floats], object] = _packed) -> dict[str, Any]:
    """Values that JSON and TOML can both hold: whatever is None is left out."""
    data: dict[str, Any] = _plain(replace(board, table=Table(())), pack)
    del data["table"]  # it goes last, where it is out of a reader's way
    # The canvas's groups keep their places while they are empty.
    columns = [c if board.drawn else c.without_unused_labels() for c in board.table.columns]
    stored = [
        {
            "name": c.name,
            "values": _plain(c.values, pack),
            "kind": c.kind.value,
            "labels": [*c.labels],
        }
        for c in columns
    ]
    ids = {} if board.table.ids is None else {"ids": _plain(board.table.ids, pack)}
    return {**data, "table": {"columns": stored, **ids}}


def board_from_dict(data: Mapping[str, Any], version: int = VERSION) -> Board:
    """Keys that are left out take their defaults. Raises InputError, naming the key at fault."""
    stored = _converted(data, _Tabled).table
    rest = {key: value for key, value in data.items() if key != "table"}
    if isinstance(rest.get("roles"), dict):
        rest["roles"] = {"up": None, "label": None, **rest["roles"]}
    board = _converted(rest, Board)
    _check_values(rest, board, "")
    if stored is not None:
        columns = (_column(c, f"table.columns[{i}]") for i, c in enumerate(stored.columns))
        ids = None if stored.ids is None else _ids(stored.ids)
        board = replace(board, table=Table(tuple(columns), ids), drawn=rest.get("drawn", False))
    if version == 1:
        board = _from_version_1(board)
    check_board(board)
    return board


def _from_version_1(board: Board) -> Board:
    """Version 1 did not say whether the columns are the canvas's. A file's rows had a title."""
    made_here = board.recipe is not None or not board.title
    board = replace(board, drawn=made_here and board.table.names in CANVAS_COLUMNS)
    check_board(board)
    # It took two classes for the numbers 0 and 1, which is not a category without an intercept.
    roles, runs = board.roles, filter(None, (board.settings, board.pinned))
    if any(each.degree > 1 or not each.intercept for each in runs):
        for name in roles.categories(board.table):
            roles = roles.with_variables(name, AS_NUMBER)
    group = next((name for name in roles.categories(board.table) if name in roles.off_axis), None)
    return replace(board, roles=replace(roles, group=group))


def write_board(path: Path, board: Board, step: int | None, monitor: Monitor = unwatched) -> None:
    """`step` is the playhead; None is the last step."""
    content = {"fitboard": VERSION, "step": step, "board": board_to_dict(board, lambda long: long)}
    reached: list[Floats] = []  # a long column, for which the encoder is about to give null
    with replacing(path) as draft, draft.open("w", encoding="ascii", newline="\n") as file:
        for piece in json.JSONEncoder(indent=1, default=reached.append).iterencode(content):
            # In small parts, so that the window's thread never waits long for its turn.
            for part in _quoted_in_parts(reached.pop()) if reached else [piece]:
                monitor(0.0)
                file.write(part)
        file.write("\n")


def _quoted_in_parts(values: Floats) -> Iterator[str]:
    yield '"'
    yield from (_packed(values[at : at + _PART]) for at in range(0, len(values), _PART))
    yield '"'


def read_board(path: Path) -> tuple[Board, int | None]:
    with reading(path):
        check_bytes(path.stat().st_size, "The file")
        data = path.read_bytes()
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        what = f"{path.name} is damaged, or is not a board: {error}."
        raise InputError(what, REMEDY) from error
    version = content.get("fitboard") if isinstance(content, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{path.name} is not a Fitboard board.", "Choose another file.")
    if version > VERSION:
        raise InputError(
            f"{path.name} was saved by a newer Fitboard, in version {version} of the format. "
            f"This one reads up to version {VERSION}.",
            "Update Fitboard to open it.",
        )
    with naming(path.name):
        file = _converted(content, _File)
        require(0 <= (file.step or 0) < 2**31, "step", "must be the number of a step")
        return board_from_dict(file.board, file.fitboard), file.step


def _plain(value: Any, pack: Callable[[Floats], object]) -> Any:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
        value = {key: item for key, item in value.items() if key not in _SELDOM_USED or item}
    if isinstance(value, Mapping):
        return {key: _plain(item, pack) for key, item in value.items() if item is not None}
    if isinstance(value, np.ndarray):
        if len(value) > LISTED_ROWS:
            return pack(value)
        return ["" if math.isnan(cell) else cell for cell in value.tolist()]
    if isinstance(value, frozenset):
        return [_plain(item, pack) for item in sorted(value)]
    if isinstance(value, tuple | list):
        return [_plain(item, pack) for item in value]
    return value.item() if isinstance(value, np.generic) else msgspec.to_builtins(value)


def _converted(data: object, kind: type[_Record]) -> _Record:
    try:
        return msgspec.convert(data, kind)
    except (ValueError, OverflowError) as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        raise InputError(f"{error}.".replace("`$.", "`").replace(" - at", " at"), REMEDY) from error


def _column(stored: _Column, key: str) -> Column:
    is_text = stored.kind is Kind.TEXT
    _check_values([stored.name, *(() if is_text else stored.labels)], None, key)
    require(is_text or len(stored.labels) == 2, f"{key}.labels", "must be two names")
    return Column(stored.name, _numbers(stored.values, f"{key}.values"), stored.kind, stored.labels)


def _ids(stored: list[float] | bytes) -> Indices:
    ids = _numbers(stored, "table.ids")
    whole = ((ids >= 0) & (ids < 2**53) & (ids == np.floor(ids))).all()
    require(whole and (np.diff(ids) > 0).all(), "table.ids", "must be rising whole numbers, from 0")
    return ids.astype(np.intp)


def _numbers(stored: Sequence[float | str | None] | bytes, key: str) -> Floats:
    if not isinstance(stored, bytes):
        return np.array([None if cell == "" else cell for cell in stored], np.float64)
    require(len(stored) % 8 == 0, key, "is cut short")
    values = np.frombuffer(stored, _PACKED).astype(np.float64)
    values[np.isnan(values)] = np.nan  # a signalling NaN would make every sum complain
    return values


def _check_values(given: object, parsed: object, key: str) -> None:
    """What msgspec lets by: a dataclass's unknown keys, and values too large to use."""
    if isinstance(given, dict):
        known = [field.name for field in fields(parsed)] if is_dataclass(parsed) else given
        for name, value in given.items():
            inner = f"{key}.{name}".removeprefix(".")
            require(name in known, inner, "is not a key that Fitboard knows")
            _check_values(value, getattr(parsed, name, None), inner)
    elif isinstance(given, list | tuple):
        for value in given:
            _check_values(value, None, key)
    elif isinstance(given, float):
        require(math.isfinite(given), key, "must be finite")
    elif isinstance(given, int):
        require(abs(given) < 2**63, key, "is too large")
    elif isinstance(given, str):
        require(len(given) <= MAX_TEXT, key, f"is longer than {MAX_TEXT:,} characters")
