"""The rows of a sheet in an xlsx, xlsb, xls or ods workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.data.reading.cells import Cell, Row, as_cell
from engine.data.reading.extent import check_extent
from engine.data.reading.hidden import Hidden, find_hidden
from engine.data.reading.limits import check_shape
from engine.data.reading.words import UNSAVED_FORMULA, key, quoted
from engine.errors import Cancelled, InputError
from engine.numerals import listed
from engine.types import Monitor

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BETWEEN_REPORTS = 2_000
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # the name of its one large part
_MANIFEST_BYTES = 100_000


def is_workbook(start: bytes) -> bool:
    """By content, because many an ".xls" is really text."""
    return start.startswith((_ZIP, _COMPOUND_FILE))


@contextmanager
def _blaming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        if type(error).__name__ == "PasswordError" or _is_encrypted(path):
            raise InputError(
                "The workbook is protected by a password.", "Save a copy without one."
            ) from error
        raise InputError(
            "The file is damaged, or is not a workbook.",
            "Open it in a spreadsheet and save it again, as xlsx or CSV.",
        ) from error


def _is_encrypted(path: Path) -> bool:
    """calamine reports a password only where it opens the file itself, going by its suffix."""
    from python_calamine import CalamineWorkbook, PasswordError

    with (
        suppress(Exception),
        zipfile.ZipFile(path) as archive,
        archive.open("META-INF/manifest.xml") as manifest,
    ):
        return b"encryption-data" in manifest.read(_MANIFEST_BYTES)
    try:
        content = path.read_bytes()
        if content.startswith(_COMPOUND_FILE):
            if _ENCRYPTED_XLSX in content:
                return True
            CalamineWorkbook.from_path(path).close()
    except BaseException as error:
        return isinstance(error, PasswordError)
    return False


class Workbook:
    def __init__(self, path: Path, monitor: Monitor) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self._path = path
        with _blaming_the_file(path), path.open("rb") as file:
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

    def rows(self, name: str, monitor: Monitor) -> tuple[Iterator[Row], Hidden]:
        with (
            _blaming_the_file(self._path),
            warnings.catch_warnings(category=DeprecationWarning, action="ignore"),
        ):
            # It warns of a change to merged cells, which are not used here.
            sheet = self._book.get_sheet_by_name(name)
        hidden = Hidden()
        with suppress(Exception):  # a flaw that calamine passes over must not refuse the cells
            hidden = find_hidden(self._path, name)
        if sheet.start is None or sheet.end is None:
            return iter(()), hidden
        formulas = [place for places in hidden.unsaved.values() for place in places]
        first, last = min([sheet.start[1], *formulas]), max([sheet.end[1], *formulas])
        check_shape(sheet.height, last - first + 1)
        hidden.first_column, height = first, sheet.end[0] + 1
        before: list[Cell] = [""] * (sheet.start[1] - first)
        after: list[Cell] = [""] * (last - sheet.end[1])

        def read() -> Iterator[Row]:
            with _blaming_the_file(self._path):
                for line, values in enumerate(sheet.iter_rows(), 1):
                    if line % _BETWEEN_REPORTS == 1:
                        monitor(line / height)
                    cells = [*before, *map(as_cell, values), *after]
                    for place in hidden.unsaved.get(line, ()):
                        cells[place - first] = UNSAVED_FORMULA
                    yield Row(line, cells)

        return read(), hidden
