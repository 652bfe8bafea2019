"""A large text file, read in pieces."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.data.reading.layout import Layout
from engine.data.reading.limits import check_shape
from engine.types import Monitor

_PIECE = 250_000


class LargeText:
    """UTF-16 is given as UTF-8, so that a line break or a quotation mark is always one byte."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size
        self.is_recoded = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        file.seek(0)
        self._text = io.TextIOWrapper(file, "utf-16", newline="\n") if self.is_recoded else None

    def read(self, count: int) -> bytes:
        return self._text.read(count).encode() if self._text else self._file.read(count)

    def readline(self, limit: int = -1) -> bytes:
        return self._text.readline(limit).encode() if self._text else self._file.readline(limit)

    @property
    def fraction(self) -> float:
        return self._file.tell() / self._size


@contextmanager
def large_text(path: Path) -> Iterator[LargeText]:
    with path.open("rb") as file:
        yield LargeText(file, path.stat().st_size)


def check_length(path: Path, layout: Layout, monitor: Monitor) -> None:
    """Refuse a table with too many rows by counting them, which is far quicker than parsing."""
    rows, quotes = 1 - layout.first_line, 0
    with large_text(path) as text:
        while piece := text.read(_PIECE):
            monitor(text.fraction)
            codes = np.frombuffer(piece, np.uint8)
            ends = codes == ord("\n")
            if quotes % 2 or b'"' in piece:  # a line break between quotation marks is in a cell
                marks = codes == ord('"')
                ends &= np.logical_xor.accumulate(marks) == quotes % 2
                quotes += int(np.count_nonzero(marks))
            rows += int(np.count_nonzero(ends))
            check_shape(rows, len(layout.names))
