"""A lesson's file in sections, whose keys can be changed while all other lines stay as typed.

A stage is kept as text, so it takes the comments above it wherever it is moved, and an edit costs
nothing for the size of the tables.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import tomlkit

Values = Mapping[str, Any]
STAGE, TABLES = "stage", "tables"

_TOKEN = re.compile(
    r"""'{3}.*?'{3,5}|"{3}(?:[^\\]|\\.)*?"{3,5}|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|#[^\n]*|[][\n]""",
    re.DOTALL,
)


class _Statement(NamedTuple):
    """A header, a key with its value, a comment or a blank line."""

    text: str
    comments: tuple[str, ...]

    @property
    def is_header(self) -> bool:
        return self.text.lstrip().startswith("[")

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith("#")

    @property
    def is_empty(self) -> bool:
        return self.is_comment or not self.text.strip()

    @property
    def keys(self) -> tuple[str, ...]:
        """The parts of a header's name."""
        keys, inner = [], tomllib.loads(self.text)
        while isinstance(inner, dict) and inner:
            keys.append(key := next(iter(inner)))
            inner = inner[key]
        return tuple(keys)


@dataclass(frozen=True)
class Section:
    """The top of the file, a stored table or a stage."""

    path: tuple[str, ...]  # the name in its header
    text: str

    @classmethod
    def new(cls, path: tuple[str, ...], values: Values) -> Self:
        name = ".".join(map(_key, path))
        header = "[[stage]]\n" if path == (STAGE,) else f"[{name}]\n" * bool(path)
        return cls(path, header).with_values(values)

    @cached_property
    def values(self) -> Values:
        values = tomllib.loads(self.text)
        for key in self.path:
            values = values[key][0] if self.path == (STAGE,) else values[key]
        return values

    def with_values(self, changes: Values) -> Self:
        """None deletes a key. The comments on a key stay, whatever becomes of it."""
        section = self
        for key, value in changes.items():
            if value != self.values.get(key):
                section = type(self)(self.path, section._text_with(key, value))
        return section

    def _text_with(self, key: str, value: object) -> str:
        kept: list[str] = []
        comments: list[str] = []
        place, end, inside = None, 0, None  # `inside` is the key of a header such as [stage.board]
        for statement in _statements(self.text):
            if statement.is_header:
                inside = next(iter(statement.keys[len(self.path) :]), None)
            if statement.is_empty:
                kept.append(statement.text)
            elif key == (inside or (None if statement.is_header else statement.keys[0])):
                comments += statement.comments
                place = len(kept) if place is None and not inside else place
            else:
                kept.append(statement.text)
                end = end if inside else len(kept)
        lines = [] if value is None else [*_lines(key, value)]
        if lines and comments and place is not None:
            lines[-1] += f"  {comments.pop()}"
        kept.insert(end if place is None else place, "".join(f"{x}\n" for x in comments + lines))
        return "".join(kept)


def split(text: str) -> tuple[Section, list[Section], list[Section]]:
    """The top of a valid file, its stored tables and its stages."""
    top: list[_Statement] = []
    tables: dict[tuple[str, ...], list[_Statement]] = {}
    stages: list[list[_Statement]] = []
    current = top
    for statement in _statements(text.replace("\r\n", "\n").rstrip() + "\n"):
        if statement.is_header:
            start = len(current)
            while start and current[start - 1].is_comment:
                start -= 1
            above, current[start:] = current[start:], []
            if (keys := statement.keys) == (STAGE,):
                stages.append([])
            current = stages[-1] if keys[0] == STAGE else tables.setdefault(keys[:2], [])
            current += above
        current.append(statement)

    def section(path: tuple[str, ...], statements: list[_Statement]) -> Section:
        return Section(path, "".join(each.text for each in statements))

    # Stages and tables that have no header of their own are given one.
    head, bare = section((), top), section((TABLES,), tables.pop((TABLES,), []))
    unheaded = {**head.values.get(TABLES, {}), **(bare.values if bare.text else {})}
    notes = "".join(f"{note}\n" for each in _statements(bare.text) for note in each.comments)
    return (
        Section((), head.with_values({STAGE: None, TABLES: None}).text + notes),
        [section(path, statements) for path, statements in tables.items()]
        + [Section.new((TABLES, name), values) for name, values in unheaded.items()],
        [section((STAGE,), statements) for statements in stages]
        + [Section.new((STAGE,), values) for values in head.values.get(STAGE, ())],
    )


def joined(sections: list[Section]) -> str:
    """With at least one blank line between them."""
    texts = [section.text for section in sections if section.text]
    spaced = (text + "\n" * (not text.endswith("\n\n")) for text in texts)
    return "".join(spaced).rstrip() + "\n"


def _statements(text: str) -> Iterator[_Statement]:
    start, depth, comments = 0, 0, []
    for match in _TOKEN.finditer(text):
        first = text[match.start()]
        depth += (first == "[") - (first == "]")
        if first == "#":
            comments.append(match[0])
        elif first == "\n" and not depth:
            yield _Statement(text[start : match.end()], tuple(comments))
            start, comments = match.end(), []


def _lines(key: str, value: object) -> Iterator[str]:
    if isinstance(value, Mapping) and value:
        yield from (f"{_key(key)}.{_key(k)} = {_value(v)}" for k, v in value.items())
    elif isinstance(value, list) and value and isinstance(value[0], Mapping):
        yield "".join((f"{_key(key)} = [\n", *(f"    {_value(v)},\n" for v in value), "]"))
    else:
        yield f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return tomlkit.key(key).as_string() if re.fullmatch(r"[\w-]+", key, re.ASCII) else _string(key)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if not isinstance(value, str):
        return str(tomlkit.item(value).as_string())
    if "\\" in value or "\n" in value:  # LaTeX and paragraphs read best as they are
        with suppress(ValueError):
            literal = tomlkit.string(value, literal=True, multiline="\n" in value).as_string()
            if tomllib.loads(f"text = {literal}")["text"] == value:
                return literal
    return _string(value)


def _string(text: str) -> str:
    # tomlkit writes the escape character as \e, which tomllib does not read.
    whole = text.encode(errors="replace").decode()
    parts = (tomlkit.string(part).as_string()[1:-1] for part in whole.split("\x1b"))
    return '"' + r"\u001b".join(parts) + '"'
