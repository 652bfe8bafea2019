"""How much the reader takes on."""

from engine.errors import InputError

MAX_BYTES = 500_000_000  # of a file, and of a workbook once unpacked
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 30_000_000
_REMEDY = "Save just the rows and columns that you need in a new file."


def check_bytes(count: int, subject: str) -> None:
    if count > MAX_BYTES:
        raise InputError(
            f"{subject} is {count / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB.",
            _REMEDY,
        )


def check_shape(rows: int, columns: int) -> None:
    _check(rows, MAX_ROWS, "rows")
    _check(columns, MAX_COLUMNS, "columns")
    check_cells(rows * columns)


def may_be_too_long(rows: float, columns: int) -> bool:
    """Given a rough estimate of the rows."""
    return 2 * rows > min(MAX_ROWS, MAX_CELLS / columns)


def check_cells(count: int) -> None:
    _check(count, MAX_CELLS, "cells")


def _check(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(
            f"The table spans more than {limit:,} {unit}, which is the limit.", _REMEDY
        )
