"""Weka's ARFF format: a line that declares each attribute, then rows that are dense or sparse."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.data.reading.cells import Cell, Row, as_cell
from engine.errors import InputError

Lines = Iterator[tuple[int, str]]  # each with its number in the file

_START = re.compile(r"\ufeff?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = rf"""{_QUOTED}|[^\s,'"{{}}]*+"""
_DENSE_ITEM = re.compile(rf"\s*+({_VALUE})\s*+,")
_SPARSE_ITEM = re.compile(rf"\s*+(\d++)\s++({_VALUE})\s*+,")
_NEEDS_PARSING = re.compile(r"""[\s'"{}]""")
_ATTRIBUTE = re.compile(rf"""@attribute\s++({_QUOTED}|'.*'|".*"|[^\s{{]++)\s*+(.+)""", re.I)
_ESCAPE = re.compile(r"\\([0-7]{1,3}|u[0-9a-fA-F]{4}|.)")
_CONTROLS = dict(zip("tnrbf", "\t\n\r\b\f", strict=True))


class Attribute(NamedTuple):
    name: str
    is_number: bool = False
    words: dict[str, None] | None = None  # of a nominal attribute, in their declared order

    def cell(self, value: str | None) -> Cell:
        if value is None:
            return ""
        if self.is_number:
            return as_cell(float(value))
        if self.words is not None and value not in self.words:
            raise ValueError(f"{value} is not declared")
        return value

    @property
    def left_out(self) -> str:
        """What a sparse row means when it gives no value."""
        return next(iter(self.words or "0"))


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def without_comments(lines: Iterable[str]) -> Lines:
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("%"):
            yield number, line


def read_attributes(lines: Lines) -> tuple[list[Attribute], int]:
    """Read up to @data. Gives the attributes, and the number of the line after it."""
    attributes: dict[str, Attribute] = {}
    number = 1
    for number, line in lines:
        if line.lower().startswith("@data"):
            if attributes:
                return list(attributes.values()), number + 1
            break
        if line.lower().startswith("@attribute"):
            try:
                attribute = _attribute(line)
            except ValueError:
                break
            if attribute.name in attributes:
                break
            attributes[attribute.name] = attribute
    raise _unreadable(number)


def read_rows(lines: Lines, attributes: list[Attribute]) -> Iterator[Row]:
    for number, line in lines:
        try:
            values = _sparse(line, attributes) if _is_braced(line) else _dense(line)
            cells = [each.cell(value) for each, value in zip(attributes, values, strict=True)]
        except (ValueError, IndexError) as error:
            raise _unreadable(number) from error
        yield Row(number, cells)


def _attribute(line: str) -> Attribute:
    if declared := _ATTRIBUTE.fullmatch(line):
        name, kind = declared[1].strip("'\""), declared[2]
        if _is_braced(kind):
            words = dict.fromkeys(word or "" for word in _dense(kind[1:-1]))
            return Attribute(name, words=words)
        kind = kind.split()[0].lower()  # a date's format or an integer's range may follow
        if kind in ("numeric", "real", "integer"):
            return Attribute(name, is_number=True)
        if kind in ("string", "date"):
            return Attribute(name)
    raise ValueError("no known type")


def _is_braced(text: str) -> bool:
    return text.startswith("{") and text.endswith("}")


def _dense(line: str) -> list[str | None]:
    if _NEEDS_PARSING.search(line):
        return [_value(item[1]) for item in _items(_DENSE_ITEM, line)]
    return list(map(_value, line.split(",")))


def _sparse(line: str, attributes: list[Attribute]) -> list[str | None]:
    values: list[str | None] = [each.left_out for each in attributes]
    if inside := line[1:-1].strip():
        for item in _items(_SPARSE_ITEM, inside):
            values[int(item[1])] = _value(item[2])
    return values


def _items(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    text, start = text + ",", 0
    while start < len(text):
        if not (item := pattern.match(text, start)):
            raise ValueError("a value is not quoted as it should be")
        yield item
        start = item.end()


def _value(written: str) -> str | None:
    if written.startswith(("'", '"')):
        return _ESCAPE.sub(_unescaped, written[1:-1])
    return None if written in ("", "?") else written


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)


def _unreadable(number: int) -> InputError:
    return InputError(
        f"Row {number} of the ARFF file cannot be read.",
        "Check that each attribute has a known type, and that each row of data has one value "
        "of that type for each attribute.",
    )
