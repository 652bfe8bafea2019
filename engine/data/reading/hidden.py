"""What calamine does not tell of a sheet: hidden rows and columns, and formulas with no value."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from engine.data.reading.extent import column_number
from engine.types import Indices

_PIECE = 250_000
_IS_HIDDEN = re.compile(rb"""\shidden=["'](?:1|true)""")
_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)(\s[^>]*)>")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_ANY_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_FORMULA = re.compile(
    rb"<(?:\w+:)?c(\s[^>]*)>\s*<(?:\w+:)?f(?:\s[^>]*/>|/>|(?:\s[^>]*)?>[^<]*<[^>]*>)"
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_PLACE = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)""")


@dataclass(slots=True)
class Hidden:
    """Rows are numbered from 1, and columns from 0."""

    rows: list[range] = field(default_factory=list)
    columns: list[range] = field(default_factory=list)
    unsaved: dict[int, list[int]] = field(
        default_factory=dict
    )  # in each row, the formulas' columns
    first_column: int = 0  # the one that the rows of cells start with

    def has_column(self, place: int) -> bool:
        return any(place + self.first_column in span for span in self.columns)

    def among(self, lines: Indices) -> Indices:
        """Those of these ascending rows that are hidden."""
        ends = np.searchsorted(lines, [(span.start, span.stop) for span in self.rows])
        return np.unique(np.concatenate([lines[:0], *(lines[start:stop] for start, stop in ends)]))


def find_hidden(path: Path, sheet: str) -> Hidden:
    with path.open("rb") as file:
        is_zipped = file.read(2) == b"PK"
    if not is_zipped:
        return _in_xls(path, sheet)
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _in_ods(archive.read("content.xml"), sheet)
        if "xl/workbook.xml" in archive.namelist():
            return _in_xlsx(archive, sheet)
    return Hidden()


def _in_xls(path: Path, name: str) -> Hidden:
    import xlrd

    with xlrd.open_workbook(
        file_contents=path.read_bytes(),
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    ) as book:
        sheet = book.sheet_by_name(name)
        return Hidden(
            [range(row + 1, row + 2) for row, info in sheet.rowinfo_map.items() if info.hidden],
            [range(place, place + 1) for place, info in sheet.colinfo_map.items() if info.hidden],
        )


def _in_ods(content: bytes, sheet: str) -> Hidden:
    hidden, is_wanted = Hidden(), False
    spans = {"table:table-row": hidden.rows, "table:table-column": hidden.columns}
    following = {"table:table-row": 1, "table:table-column": 0}

    def note(element: str, attributes: dict[str, str]) -> None:
        nonlocal is_wanted
        if element == "table:table":
            is_wanted = attributes.get("table:name") == sheet
        elif is_wanted and element in spans:
            start, repeats = (
                following[element],
                f"table:number-{element.rpartition('-')[2]}s-repeated",
            )
            following[element] += int(attributes.get(repeats, 1))
            if attributes.get("table:visibility", "visible") != "visible":
                spans[element].append(range(start, following[element]))

    if b"table:visibility" in content:
        parser = expat.ParserCreate()
        parser.StartElementHandler = note
        parser.Parse(content)
    return hidden


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Hidden:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    hidden = Hidden()
    empty: list[bytes] = []
    zeros: list[bytes] = []
    # A program that cannot calculate may save every formula as 0, and ask for a recalculation.
    are_placeholders = any(
        c.get("fullCalcOnLoad") in ("1", "true") for c in book.iterfind("{*}calcPr")
    )
    with archive.open(str(PurePosixPath("/xl", target)).removeprefix("/")) as part:
        for piece in _whole_rows(part):
            if _IS_HIDDEN.search(piece):
                _note_hidden(piece, hidden)
            for cell, value in _FORMULA.findall(piece) if _ANY_FORMULA.search(piece) else ():
                if not value and b'"str"' not in cell:  # a formula may give an empty text
                    empty.append(cell)
                elif are_placeholders := are_placeholders and value == b"0":
                    zeros.append(cell)
    for place in filter(None, map(_PLACE.search, empty + zeros * are_placeholders)):
        hidden.unsaved.setdefault(int(place[2]), []).append(column_number(place[1]) - 1)
    return hidden


def _whole_rows(part: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while piece := part.read(max(_PIECE, len(rest))):
        rows, end, rest = (rest + piece).rpartition(b"row>")
        yield rows + end
    yield rest


def _note_hidden(piece: bytes, hidden: Hidden) -> None:
    for element, text in _ROW_OR_COLUMN.findall(piece):
        attributes = dict(_ATTRIBUTE.findall(text)) if _IS_HIDDEN.search(text) else {}
        if element == b"col" and attributes:
            hidden.columns.append(range(int(attributes[b"min"]) - 1, int(attributes[b"max"])))
        elif b"r" in attributes:
            hidden.rows.append(range(int(attributes[b"r"]), int(attributes[b"r"]) + 1))
