"""The rows of a sheet in an xlsx, xlsb, xls or ods workbook."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from engine.data.reading.cells import Cell, Row
from engine.data.reading.extent import check_extent
from engine.data.reading.limits import check_shape
from engine.data.reading.words import key, quoted
from engine.errors import Cancelled, InputError
from engine.numerals import listed
from engine.types import Monitor

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BETWEEN_REPORTS = 2_000


def is_workbook(start: bytes) -> bool:
    """By content, because many an ".xls" is really text."""
    return start.startswith((_ZIP, _COMPOUND_FILE))


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        if type(error).__name__ == "PasswordError":
            raise InputError(
                "The workbook is protected by a password.", "Save a copy without one."
            ) from error
        raise InputError(
            "The file is damaged, or is not a workbook.",
            "Open it in a spreadsheet and save it again, as xlsx or CSV.",
        ) from error


class Workbook:
    def __init__(self, path: Path, monitor: Monitor) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _blaming_the_file(), path.open("rb") as file:
            if file.read(len(_ZIP)) == _ZIP:
                check_extent(file, monitor)
            file.seek(0)
            self._book = CalamineWorkbook.from_filelike(file)
            sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheet_names = tuple(sheet.name for sheet in sheets)
        if not sheets:
            raise InputError("The workbook has no sheets of cells.", "Choose one with a table.")

    def find(self, name: str) -> str:
        for candidate in self.sheet_names:
            if key(candidate) == key(name):
                return candidate
        raise InputError(
            f"There is no sheet called {quoted(name)}.",
            f"The sheets are {listed(list(map(quoted, self.sheet_names)))}.",
        )

    def rows(self, name: str, monitor: Monitor) -> Iterator[Row]:
        with (
            _blaming_the_file(),
            warnings.catch_warnings(category=DeprecationWarning, action="ignore"),
        ):
            # It warns of a change to merged cells, which are not used here.
            sheet = self._book.get_sheet_by_name(name)
        if sheet.end is None:
            return
        check_shape(sheet.height, sheet.width)
        with _blaming_the_file():
            for index, cells in enumerate(sheet.iter_rows()):
                if index % _BETWEEN_REPORTS == 0:
                    monitor(index / (sheet.end[0] + 1))
                yield Row(index + 1, [_cell(cell) for cell in cells])


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and math.isfinite(value):
        return float(value)
    return value.isoformat() if isinstance(value, date) else str(value)
