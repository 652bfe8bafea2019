"""A stage's board: new data, or changes to the board before."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np

from engine.data.examples import EXAMPLES
from engine.data.generators import SHAPES, Recipe
from engine.data.reading.words import quoted
from engine.data.table import Column, Dataset, Kind, Table
from engine.errors import InputError
from engine.models.model import MODELS
from engine.models.penalties import PENALTIES
from engine.settings import Settings
from gui.board import edits, presets
from gui.board.board import ACROSS_SPAN, UP_SPAN, Board
from gui.board.display import Display
from gui.board.formats.board_format import VERSION, board_from_dict, board_to_dict
from gui.board.formula import with_formula
from gui.board.leaving_out import left_out, with_rows_changed
from gui.board.lessons import personal
from gui.board.lessons.entries import Entries, within
from gui.board.lessons.measures import suggestion
from gui.board.roles import Roles

SOURCES = ("data", "points", "board")
PERSONAL = ("subset", "jitter")
CHANGES = (
    "recipe",
    "move",
    "remove",
    "add",
    "leave_out",
    "roles",
    "fit",
    "settings",
    "race",
    "show",
    "display",
)
DEFAULT = "default"  # stands for None, which TOML lacks

Number = Annotated[float, msgspec.Meta(ge=-1e100, le=1e100)]
_Points = list[Annotated[list[Number], msgspec.Meta(min_length=2, max_length=3)]]
_POINTS = "a list of points, such as [[1, 2], [3, 4]]"
_TABLE = dict[str, Any]
_KEYS = "a table of keys and values"


class _Heading(msgspec.Struct):
    name: str
    kind: Kind = Kind.NUMBER


_Headings = list[_Heading]


class Shared(NamedTuple):
    """What all the stages of a lesson draw on."""

    tables: Mapping[str, Table]
    student: str | None  # None unless the lesson is personal


def stored_tables(entries: Entries) -> dict[str, Table]:
    """The tables at the top of a lesson's file, by name."""
    tables = {}
    for name, stored in entries.get("tables", dict[str, _TABLE], "[tables.NAME]", {}).items():
        with within(f"`tables.{name[:60]}`"):
            wanted = 'a list, each as { name = "x", values = [1, 2] }'
            x, y = _axes(Entries(stored, ("columns", "ids")).get("columns", _Headings, wanted, ()))
            roles = {"features": [x], "across": x, "target": y}
            tables[name] = board_from_dict({"table": stored, "roles": roles}).table
    return tables


def _axes(columns: Sequence[_Heading | Column]) -> tuple[str, str]:
    """The first and the last column of numbers. Words will do for the first, if they must."""
    numeric = [column.name for column in columns if column.kind is not Kind.TEXT]
    words = [column.name for column in columns if column.kind is Kind.TEXT]
    if len(columns) < 2 or not numeric:
        raise InputError("A table needs two columns, and numbers in one of them.", "Add them.")
    return [*numeric[:-1], *words][0], numeric[-1]


def stage_board(entries: Entries, previous: Board | None, shared: Shared) -> Board:
    """New data starts afresh; without any, the stage goes on from `previous`."""
    given = [key for key in SOURCES if key in entries]
    if len(given) > 1:
        raise InputError(f"`{given[0]}` and `{given[1]}` both give the data.", "Keep one of them.")
    board = _new_board(entries, given[0], shared.tables) if given else previous or Board()
    if given and shared.student is not None:
        board = personal.reseeded(board, shared.student)
    if given or previous is None:  # a stage's `step` counts the closed form's parts only if it asks
        asks = "all_parts" in entries.get("board", _TABLE, _KEYS, {}).get("display", {})
        board = board.with_display(all_parts=asks and board.display.all_parts)
    board = _made_personal(changed(board, entries, shared.student), entries, shared.student)
    wanted = 'a list such as ["points", "rate"], or "all"'
    controls = entries.get("controls", list[str] | Literal["all"], wanted, "all")
    return board.with_display(controls=None if controls == "all" else frozenset(controls))


def _made_personal(board: Board, entries: Entries, student: str | None) -> Board:
    if student is None:
        if key := next((key for key in PERSONAL if key in entries), None):
            remedy = "Write personal = true at the top of the file."
            raise InputError(f"`{key}` gives each student their own numbers.", remedy)
        return board
    if count := entries.get("subset", Annotated[int, msgspec.Meta(ge=2)], "a count, from 2"):
        with within("`subset`"):
            board = personal.subset(board, count, student)
    kind = Annotated[float, msgspec.Meta(ge=1e-6, le=1e12)]
    if reach := entries.get("jitter", kind, "a positive number, such as 0.5"):
        with within("`jitter`"):
            board = personal.jittered(board, reach, student)
    return board


def changed(board: Board, entries: Entries, student: str | None = None) -> Board:
    """`board`, with whichever of CHANGES are in `entries`."""
    for key, record in (("roles", Roles), ("settings", Settings), ("display", Display)):
        if changes := entries.get(key, _TABLE, _KEYS):
            with within(f"`{key}`"):
                board = _merged(board, key, record, changes)
        if key == "roles" and (text := entries.get("fit", str, 'a formula such as "y ~ x"')):
            with within("`fit`"):
                board = with_formula(board, text)
    if "race" in entries:
        rival = entries.get("race", _TABLE | Literal["none"], 'the rival\'s settings, or "none"')
        board = replace(board, pinned=None)
        if rival != "none":
            with within("`race`"):
                pinned = _merged(board, "settings", Settings, rival).settings
                board = _checked(replace(board, pinned=pinned), {})
    if (shown := entries.get("show", list[str], 'a list such as ["loss"]')) is not None:
        board = board.with_display(shown=frozenset(shown))
    return _with_new_points(_with_classes_for_heights(board), entries, student)


def _with_classes_for_heights(board: Board) -> Board:
    """Points under a sigmoid have no y, so a line through them is a line through their classes."""
    table, roles = board.table, board.roles
    if not (board.drawn and roles.label and roles.target == roles.up):
        return board
    has_only_classes = table[roles.label].has_values and not table[roles.target].has_values
    return replace(board, roles=replace(roles, target=roles.label)) if has_only_classes else board


def _with_new_points(board: Board, entries: Entries, student: str | None) -> Board:
    if changes := entries.get("recipe", _TABLE, _KEYS):
        with within("`recipe`"):
            if board.recipe is None:
                raise InputError("These points were not generated.", "Give the stage `data`.")
            recipe = _recipe({**asdict(board.recipe), **changes})
            if student is not None and "seed" in changes:
                recipe = replace(recipe, seed=personal.own_seed(recipe.seed, student))
            board = presets.regenerated(board, recipe)
    moves = Annotated[list[tuple[int, Number, Number]], msgspec.Meta(max_length=100)]
    for number, x, y in entries.get(
        "move", moves, "a list of up to 100 [point's number, x, y]", ()
    ):
        with within("`move`"):
            board = _moved(board, _row(board, number), x, y)
    if numbers := entries.get("remove", list[int], "a list of points' numbers"):
        with within("`remove`"):
            board = edits.deleted(board, [_row(board, number) for number in numbers])
            board = with_rows_changed(board, lambda t: Table(t.columns))  # numbered from 1 again
    if added := entries.get("add", _Points, _POINTS):
        with within("`add`"):
            board = _added(board, added)
    if "leave_out" in entries:
        numbers = entries.get("leave_out", list[int], "a list of points' numbers")
        with within("`leave_out`"):
            rows = [_row(board, number) for number in numbers]
            board = left_out(replace(board, left_out=frozenset()), rows)
    return board


def _recipe(table: Mapping[str, Any]) -> Recipe:
    entries = Entries(table, [field.name for field in fields(Recipe)])
    entries.require("shape", f"Choose from {', '.join(SHAPES)}.")
    for key in table:
        entries.get(key, *((str, "a name") if key == "shape" else (float, "a number")))
    return Recipe(**table)


def _new_board(entries: Entries, key: str, tables: Mapping[str, Table]) -> Board:
    if key == "board":
        saved = entries.get(key, _TABLE, "a saved board")
        with within("`board`"):
            version = saved.pop("fitboard", 1)
            if version not in (1, VERSION):
                raise InputError(f"Its format is version {version}.", "Update Fitboard to open it.")
            name = saved.get("table")
            if not isinstance(name, str):
                return board_from_dict(saved, version)
            table = _stored_table(tables, name, saved.pop("columns", []))
            stored = board_to_dict(Board(table))["table"]
            return replace(board_from_dict({**saved, "table": stored}, version), table=table)
    if key == "points":
        points = entries.get(key, _Points, _POINTS)
        settings, roles = (entries.get(k, _TABLE, _KEYS, {}) for k in ("settings", "roles"))
        model = "logistic" if roles.get("target") == "class" else settings.get("model")
        with within("`points`"):
            return _from_points(points, model)
    source = entries.get(key, str | _TABLE, 'a name such as "line", or a recipe')
    with within("`data`"):
        if isinstance(source, dict):
            return presets.from_recipe(_recipe(source))
        if source in tables:
            return _from_table(tables[source], source)
        if source not in SHAPES and source not in EXAMPLES:
            remedy = suggestion(source, [*tables, *SHAPES, *EXAMPLES])
            raise InputError(f"There is no data called “{source[:60]}”.", remedy)
        return presets.started_from(Board(settings=Settings()), source)


def _stored_table(tables: Mapping[str, Table], name: str, columns: object) -> Table:
    """With only these columns, if any are listed."""
    if name not in tables:
        remedy = suggestion(name, tables) if tables else "Store it as [tables.NAME]."
        raise InputError(f"There is no table called “{name[:60]}”.", remedy)
    table, entries = tables[name], Entries({"columns": columns}, ["columns"])
    names = entries.get("columns", list[str], "a list of the table's columns")
    for missing in (each for each in names if each not in table.names):
        what = f"The table has no column called “{missing[:60]}”."
        raise InputError(what, suggestion(missing, table.names))
    return replace(table, columns=tuple(table[n] for n in dict.fromkeys(names))) if names else table


def _from_table(table: Table, name: str) -> Board:
    x, y = _axes(table.columns)
    return _checked(replace(presets.from_dataset(Dataset(table, (x,), y)), title=name), {})


def _from_points(points: list[list[float]], model: object) -> Board:
    """A pair is (x, y), or (x, class) if logistic. A triple ends in a class, or z if linear."""
    width = _width(points) if points else 2
    x, y, *third = np.array(points, dtype=np.float64).reshape(-1, width).T.copy()
    has_classes = model == "logistic" or (width == 3 and model != "linear")
    classes = _classes([y, *third][-1]) if has_classes else np.full(len(x), np.nan)
    heights = [Column("z", third[0])] if third and not has_classes else []
    y = np.full(len(x), np.nan) if has_classes and not third else y
    table = Table((Column("x", x), Column("y", y), Column("class", classes, Kind.CLASS), *heights))
    target = "class" if has_classes else "z" if third else "y"
    board = presets.from_dataset(Dataset(table, ("x", "y") if third else ("x",), target))
    board = replace(board, drawn=True)
    on_canvas = not ((np.abs(x) >= ACROSS_SPAN[1]).any() or (np.abs(y) >= UP_SPAN[1]).any())
    return board.with_ranges({"x": ACROSS_SPAN, "y": UP_SPAN}) if on_canvas else board


def _width(points: list[list[float]]) -> int:
    if len({len(point) for point in points}) > 1:
        raise InputError("Some points have two numbers and some three.", "Give them all the same.")
    return len(points[0])


def _classes(labels: Any) -> Any:
    if not ({*labels} <= {0, 1} or {*labels} <= {-1, 1}):
        raise InputError("A point's class is not one of two.", "Use 0 and 1, or -1 and 1.")
    return (labels > 0).astype(np.float64)


def _added(board: Board, points: list[list[float]]) -> Board:
    if _width(points) != 2 + board.is_plane:
        form = "[x, y, class or height]" if board.is_plane else "[x, y]"
        raise InputError("These points do not suit the plot.", f"Write each as {form}.")
    *place, target = np.array(points).T
    target = _classes(target) if board.has_classes else target
    return edits.added(board, place[0], [*place, target][1], target)


def _row(board: Board, number: int) -> int:
    if not 1 <= number <= len(board.table):
        raise InputError(f"There is no point {number}.", f"Count from 1 to {len(board.table):,}.")
    return number - 1


def _moved(board: Board, row: int, x: float, y: float) -> Board:
    cells = {board.roles.across: x, board.roles.vertical: y}
    for name, value in cells.items():
        if board.table[name].kind is Kind.CLASS:
            cells[name] = float(_classes(np.array([value]))[0])
        elif (column := board.table[name]).kind is Kind.TEXT and value not in column.levels:
            raise InputError(
                f"{quoted(name)} has no level {value:g}.",
                f"Count its levels from 0 to {len(column.levels) - 1}.",
            )
    return replace(board, table=board.table.with_cells([row], cells))


def _merged(board: Board, key: str, record: type, changes: Mapping[str, Any]) -> Board:
    Entries(changes, [field.name for field in fields(record)])
    if key == "roles" or (key == "settings" and {"model", "degree", "intercept"} & {*changes}):
        board = replace(board.with_settings(start=None), pinned=None)
    if changes.get("model") in list(MODELS):  # which gives up a solver that does not apply
        board = board.with_settings(model=changes["model"])
    for penalty in (name for name in PENALTIES if isinstance(changes.get(name), int | float)):
        board = board.with_settings(**{penalty: float(changes[penalty] > 0)})  # likewise
    return _checked(board, {key: changes})


def _checked(board: Board, changes: Mapping[str, Mapping[str, Any]]) -> Board:
    """Pass the changes through the board format's checks. The rows need not make the trip."""
    headings = Table(tuple(column.holding([]) for column in board.table.columns))
    data = board_to_dict(replace(board, table=headings, left_out=frozenset()))
    for key, values in changes.items():
        merged = {**data[key], **values}
        if isinstance(values.get("ranges"), dict):
            merged["ranges"] = {**data[key]["ranges"], **values["ranges"]}
        data[key] = {name: v for name, v in merged.items() if v != DEFAULT or name not in values}
    return replace(board_from_dict(data), table=board.table, left_out=board.left_out)
