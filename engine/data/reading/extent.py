"""Measure a zipped workbook before it is opened.

calamine fills the whole rectangle that a sheet spans, and aborts the program if memory runs out.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import BinaryIO
from xml.parsers import expat

from engine.data.reading.limits import check_bytes, check_cells
from engine.types import Monitor

_CELL_COLUMN = re.compile(rb""" r=["']([A-Za-z]+)\d""")
_CELL_ROW = re.compile(rb""" r=["'][A-Za-z]*(\d{1,20})""")
_PIECE = 250_000


def check_extent(workbook: BinaryIO, monitor: Monitor) -> None:
    with zipfile.ZipFile(workbook) as archive:
        total = sum(part.file_size for part in archive.infolist())
        check_bytes(total, "Unpacked, the workbook")
        done = 0

        def pieces(part: zipfile.ZipInfo) -> Iterator[bytes]:
            nonlocal done
            with archive.open(part) as file:
                while piece := file.read(_PIECE):
                    done += len(piece)
                    monitor(done / total)
                    yield piece

        for part in archive.infolist():
            if part.filename == "content.xml":
                _OdsExtent().check(pieces(part))
            elif "worksheets/" in part.filename.lower() and part.filename.endswith(".xml"):
                _check_xlsx_sheet(pieces(part))
            else:
                # Reading to the end proves that the part is no larger than it claims.
                sum(map(len, pieces(part)))


def _check_xlsx_sheet(pieces: Iterable[bytes]) -> None:
    rows = columns = 0
    tail = b""
    for piece in pieces:
        piece, tail = tail + piece, piece[-40:]
        rows = max(rows, 0, *map(int, set(_CELL_ROW.findall(piece))))
        columns = max(columns, 0, *map(column_number, set(_CELL_COLUMN.findall(piece))))
        check_cells(rows * columns)


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


class _OdsExtent:
    """An ods file says "repeat this" of rows, cells and spaces. All its sheets load together."""

    def __init__(self) -> None:
        self._earlier_cells = self._spaces = 0
        self._row = self._column = self._last_row = self._last_column = 0

    def check(self, pieces: Iterable[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._note
        for piece in pieces:
            parser.Parse(piece)
            check_cells(self._earlier_cells + self._last_row * self._last_column)
            check_bytes(self._spaces, "Unpacked, the workbook")

    def _note(self, element: str, attributes: dict[str, str]) -> None:
        if element.endswith("table-cell"):
            self._column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                self._last_row = self._row
                self._last_column = max(self._last_column, self._column)
        elif element == "table:table-row":
            self._row += abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._column = 0
        elif element == "table:table":
            self._earlier_cells += self._last_row * self._last_column
            self._row = self._last_row = self._last_column = 0
        elif element == "text:s":
            self._spaces += abs(int(attributes.get("text:c", 1)))
