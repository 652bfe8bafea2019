"""From bytes to rows of text: the encoding, the separator and the quoting."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from engine.data.reading.cells import Row
from engine.data.reading.options import SEPARATORS
from engine.data.reading.spacing import Spacing, mixes_tabs_and_spaces
from engine.errors import InputError
from engine.types import Monitor

# Each with a weight on the library's measure of garbling. Bytes that are valid Unicode are
# Unicode, and Western symbols such as £ and ¥ look less garbled when read as Cyrillic letters.
_ENCODINGS = {"utf_16": 0, "utf_8": 0, "cp1252": 1, "cp1251": 3}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SPACED_NUMBERS = re.compile(r"\s*(?:-?\d+(?:,\d+)? +)+-?\d+(?:,\d+)?\s*")
_OTHER_SEPARATOR = re.compile(r"[;\t|]")
_COMMA_OUTSIDE_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")
_PLAIN_TEXT = r'[^,;|\t"()\[\]]'
_ORDINARY_CELL = re.compile(
    rf"(?:{_PLAIN_TEXT}|[(\[][^()\[\]]*+[)\]]|(?<!\d), )*+"  # closed brackets, no other separator
    rf"|\W{{0,2}}\d[\d.]*(?:,\d+|(?:,\d{{3}})+\.\d*)(?:[eE][-+]?\d+)?[^\d,;|\t]*"  # 1,5 kg
)
_QUOTED_CELL = re.compile(r"""(?<![^,;|\t ])(?:"[^"]*+(?:""[^"]*+)*+"|'[^']*+')(?![^,;|\t ])""")
_LINE_END = re.compile(r"\r\n?|\n")
_SAMPLE_CHARACTERS = 20_000
_SAMPLE_LINES = 60
_PIECE = 200_000


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encoding = encoding or _detected_encoding(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(
            f"There is no encoding called {encoding}.", "Use a name such as utf-8 or cp1251."
        ) from None
    except ValueError:
        raise _not_text(encoding) from None
    if 4 * text.count("\0", 0, 1000) > min(len(text), 1000):
        raise _not_text(encoding)
    return text, encoding.replace("_", "-")


def _detected_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    names = list(_ENCODINGS)
    matches = from_bytes(data, cp_isolation=names, threshold=100, enable_fallback=False)
    if not matches:
        raise _not_text("UTF-8, UTF-16, Windows-1252 or Windows-1251")
    garbling = {n: _ENCODINGS[n] * m.chaos for m in matches for n in m.could_be_from_charset}
    return min(filter(garbling.__contains__, names), key=garbling.__getitem__)


def _not_text(encoding: str) -> InputError:
    return InputError(
        f"The file is not a workbook, and does not read as text in {encoding}.",
        "Save it as CSV in UTF-8 or as xlsx, or name its encoding.",
    )


def find_separator(text: str) -> str:
    if declared := _SEPARATOR_LINE.match(text.removeprefix("\ufeff")):
        return declared[1]
    lines = list(filter(str.strip, text[:_SAMPLE_CHARACTERS].splitlines()))
    if len(text) > _SAMPLE_CHARACTERS and len(lines) > 1:
        lines.pop()  # cut short
    lines = [line for line in lines if not line.startswith("#")][:_SAMPLE_LINES] or lines
    holding = {mark: [line for line in lines if mark in line] for mark in SEPARATORS.values()}
    del holding[" "]
    if 2 * sum(map(_has_decimal_commas, holding[","])) > len(holding[","]):
        del holding[","]
    most = max(map(len, holding.values()))
    if 4 * most < len(lines) and sum(map(bool, map(_SPACED_NUMBERS.match, lines))) > most:
        return " "
    if not most:
        return " " if any(" " in line.strip() for line in lines) else ","
    candidates = [mark for mark, found in holding.items() if len(found) >= 0.75 * most]
    if candidates == ["\t"] and mixes_tabs_and_spaces(lines):
        return " "
    if len(candidates) == 1:
        return candidates[0]
    sample = [
        _QUOTED_CELL.sub("text", line) for line in lines if any(mark in line for mark in candidates)
    ]
    # Of equals the last wins, since a comma is the likeliest to be part of the text.
    return max(reversed(candidates), key=lambda mark: _consistency(sample, mark))


def _consistency(lines: list[str], separator: str) -> float:
    """High if the rows have few different lengths, many cells, and cells that look ordinary.

    This is the data consistency measure of van den Burg, Nazábal and Sutton (2019).
    """
    rows = [line.split(separator) for line in lines]
    lengths = Counter(map(len, rows))
    pattern = sum(count * (1 - 1 / length) for length, count in lengths.items()) / len(lengths)
    ordinary = [bool(_ORDINARY_CELL.fullmatch(cell.strip())) for row in rows for cell in row]
    return pattern * max(sum(ordinary) / len(ordinary), 1e-10)


def _has_decimal_commas(line: str) -> bool:
    """Whether its commas are all inside numbers, with something else between those."""
    if _SPACED_NUMBERS.fullmatch(line):
        return True
    return bool(_OTHER_SEPARATOR.search(line)) and not _COMMA_OUTSIDE_NUMBER.search(line)


def split_rows(text: str, separator: str, monitor: Monitor) -> Iterator[Row]:
    text = text.removeprefix("\ufeff")
    lines = _lines(text, monitor)
    if separator == " ":
        spacing = Spacing(text[:_SAMPLE_CHARACTERS].splitlines())
        lines = (spacing.quoted(line) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                _check_quotes(cells, separator, line)
            if line > 1 or not _SEPARATOR_LINE.match(text):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Row {line} has a cell of more than {csv.field_size_limit():,} characters.",
            "Check that the file is a table, and that the row's quotation marks are closed.",
        ) from None


def _lines(text: str, monitor: Monitor) -> Iterator[str]:
    start = 0
    while start < len(text):
        monitor(start / len(text))
        line_end = _LINE_END.search(text, start + _PIECE)
        end = line_end.end() if line_end else len(text)
        yield from io.StringIO(text[start:end], newline=None)
        start = end


def _check_quotes(cells: list[str], separator: str, line: int) -> None:
    """A cell may hold line breaks, but one that holds further rows has a stray quotation mark."""
    for cell in cells:
        swallowed = [part for part in cell.split("\n")[1:] if part.strip()]
        rows = sum(separator in part and re.search(r"\d", part) is not None for part in swallowed)
        if separator != " " and 2 * rows > len(swallowed) and (rows > 1 or cell.endswith("\n")):
            raise InputError(
                f"A quotation mark in row {line} is not closed, so it swallows the rows below.",
                "Remove or close it.",
            )
