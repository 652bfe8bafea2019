"""Read a file or pasted text into a Sheet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, dropwhile, islice, zip_longest
from pathlib import Path

from engine.data.reading.arff import is_arff
from engine.data.reading.assemble import Source, assemble
from engine.data.reading.bulk import read_bulk
from engine.data.reading.cells import Row, gather
from engine.data.reading.dialect import decode, find_separator, split_rows
from engine.data.reading.formatted import formatted_columns
from engine.data.reading.hidden import Hidden
from engine.data.reading.large_text import check_length, large_text
from engine.data.reading.layout import HEAD_ROWS, find_layout
from engine.data.reading.limits import MAX_BYTES, check_bytes, may_be_too_long
from engine.data.reading.numbers import under_both_marks
from engine.data.reading.options import DECIMAL_MARKS, ReadOptions
from engine.data.reading.progress import stage, unwatched
from engine.data.reading.sheet import Content, Sheet
from engine.data.reading.statistics_files import program_of, read_arff, read_binary
from engine.data.reading.words import spell
from engine.data.reading.workbook import Workbook, is_workbook
from engine.errors import InputError
from engine.types import Monitor

# Below this size, loading pandas takes longer than it saves.
BULK_BYTES = 1_000_000
_START_BYTES, _START_LINES = 65_536, 10
_PARSED = 0.8  # how much of the work is done once the cells are parsed
_DETECT = ReadOptions()


def read_file(path: Path, options: ReadOptions = _DETECT, monitor: Monitor | None = None) -> Sheet:
    """Read a table in any known format. Raises InputError, or what the monitor raises."""
    _check(options)
    return _checked(_read_file(path, options, monitor or unwatched))


def _read_file(path: Path, options: ReadOptions, monitor: Monitor) -> Sheet:
    with reading(path):
        size = path.stat().st_size
        check_bytes(size, "The file")
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
            if is_workbook(start):
                return _read_workbook(path, options, monitor)
            if program_of(start):
                return read_binary(path, start, options, monitor)
            if size > BULK_BYTES and (sheet := _read_large(path, options, monitor)):
                return sheet
            # Windows sets aside all that is asked for. A pipe has no size to go by.
            data = start + file.read(size if size and path.is_file() else MAX_BYTES)
    check_bytes(len(data), "The file")
    text, encoding = decode(data, options.encoding)
    return _read_delimited(path.stem, text, replace(options, encoding=encoding), monitor)


def read_text(text: str, options: ReadOptions = _DETECT, monitor: Monitor | None = None) -> Sheet:
    """Read cells pasted from a spreadsheet, or any other delimited text."""
    _check(options)
    check_bytes(len(text), "The text")
    options = replace(options, encoding=None)
    return _checked(_read_delimited("Pasted cells", text, options, monitor or unwatched))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read this file into an InputError."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder.", "Choose a file in it.")
        yield
    except OSError as error:
        raise InputError(
            f"Cannot open {path}: {(error.strerror or str(error)).lower()}.",
            "Check its name, and that you may read it.",
        ) from error


def _check(options: ReadOptions) -> None:
    separator = options.separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(
            f"{separator!r} cannot be the separator.",
            "Use one character, other than a quotation mark or a line break.",
        )
    if options.decimal not in (None, *DECIMAL_MARKS.values()):
        raise InputError(f"{options.decimal!r} cannot be the decimal mark.", "Use . or a comma.")
    if both := sorted({*options.keep_rows} & {*options.drop_rows}):
        raise InputError(f"Row {both[0]} cannot be both kept and dropped.", "Choose one.")


def _checked(sheet: Sheet) -> Sheet:
    """The sheet, if it has the rows and the columns that the options name."""
    options = sheet.options
    for code in options.missing or ():
        if name := code.rpartition("=")[0]:
            sheet.column(name)
    if named := [*options.keep_rows, *options.drop_rows]:
        lines = sheet.grid.lines[sheet.grid.filled]
        if unknown := [line for line in named if line not in lines]:
            extent = f": its rows run from {lines[0]} to {lines[-1]}" if len(lines) else ""
            raise InputError(
                f"Row {unknown[0]} is empty, or is not in the table{extent}.",
                "Give the row's number as an editor or a spreadsheet shows it.",
            )
    return sheet


def _read_delimited(title: str, text: str, options: ReadOptions, monitor: Monitor) -> Sheet:
    if is_arff(text):
        return read_arff(title, text, options, monitor)
    separator = options.separator or find_separator(text)
    rows = split_rows(text, separator, stage(monitor, 0, _PARSED))
    options = replace(options, separator=separator, sheet=None)
    return _read_rows(title, rows, Hidden(), options, monitor)


def _read_rows(
    title: str, rows: Iterator[Row], hidden: Hidden, options: ReadOptions, monitor: Monitor
) -> Sheet:
    head = list(islice(dropwhile(lambda row: not any(map(spell, row.cells)), rows), HEAD_ROWS))
    source = replace(_survey(title, head, options), hidden=hidden)
    body = (row for row in chain(head, rows) if row.line >= source.layout.first_line)
    grid = gather(
        chain(source.layout.lower_rows, body), len(source.layout.names), _plain_mark(source) == "."
    )
    return assemble(source, grid, stage(monitor, _PARSED, 1))


def _survey(title: str, head: Sequence[Row], options: ReadOptions) -> Source:
    layout = find_layout(head, options.header_row, split_at_commas=options.separator == ",")
    body = (row.cells for row in head if row.line >= layout.first_line)
    columns = [
        under_both_marks(cell for cell in cells if isinstance(cell, str))
        for cells in zip_longest(*body)
    ]
    marks = {mark for column in columns for mark in column.proven_marks}
    return Source(title, options, layout, marks, any(c.hints_at_thousands for c in columns))


def _plain_mark(source: Source) -> str | None:
    """The decimal mark, if the first rows leave no doubt of it."""
    if source.options.decimal:
        return source.options.decimal
    if len(source.proven_marks) == 1:
        return next(iter(source.proven_marks))
    in_doubt = source.proven_marks or source.hints_at_thousands
    return "." if not in_doubt and source.options.separator in (",", " ") else None


def _read_large(path: Path, options: ReadOptions, monitor: Monitor) -> Sheet | None:
    """None unless the file is regular enough to parse in bulk."""
    try:
        with large_text(path) as file:
            start = file.read(_START_BYTES)
            is_wide = start.count(b"\n") < _START_LINES
            start += b"".join(file.readline(_START_BYTES) for _ in range(_START_LINES * is_wide))
            start, fraction = start[: start.rfind(b"\n") + 1], file.fraction
    except UnicodeError:
        return None
    lines = start.count(b"\n")
    if b"\0" in start or lines < _START_LINES or start.count(b"\r") != start.count(b"\r\n"):
        return None
    if not file.is_recoded:
        text, encoding = decode(start, options.encoding)
    elif options.encoding in (None, "utf-16"):
        text, encoding = start.decode(), "utf-16"
    else:
        return None
    if is_arff(text):
        return None
    separator = options.separator or find_separator(text)
    options = replace(options, encoding=encoding, separator=separator, sheet=None)
    try:
        head = list(islice(split_rows(text, separator, unwatched), HEAD_ROWS))
        source = _survey(path.stem, head, options)
    except InputError:
        return None  # the whole file may make better sense than its start
    if may_be_too_long(lines / fraction, len(source.layout.names)):
        with suppress(UnicodeError):  # which is reported where the text is read
            check_length(path, source.layout, stage(monitor, 0, 0))
    plain = replace(options, decimal=_plain_mark(source))
    # pandas spends more on each column of a block than it saves on a wide table.
    if is_wide or not separator.isascii() or plain.decimal == separator:
        return None
    is_proven = options.decimal or len(source.proven_marks) == 1
    formats = formatted_columns(head, source.layout, plain.decimal if is_proven else None)
    grid = read_bulk(path, plain, source.layout, formats, stage(monitor, 0, _PARSED))
    return None if grid is None else assemble(source, grid, stage(monitor, _PARSED, 1))


def _read_workbook(path: Path, options: ReadOptions, monitor: Monitor) -> Sheet:
    """Unless a sheet is named, take the first that has something to fit."""
    book = Workbook(path, stage(monitor, 0, 0.2))
    monitor = stage(monitor, 0.2, 1)
    names = book.sheet_names if options.sheet is None else (book.find(options.sheet),)
    sheets: list[Sheet] = []
    errors: list[InputError] = []
    for name in names:
        rows, hidden = book.rows(name, stage(monitor, 0, _PARSED))
        chosen = replace(options, sheet=name, encoding=None, separator=None)
        try:
            sheet = _read_rows(path.stem, rows, hidden, chosen, monitor)
        except InputError as error:
            errors.append(error)
            continue
        sheets.append(replace(sheet, sheet_names=book.sheet_names))
        if _has_something_to_fit(sheet):
            return sheets[-1]
    if not sheets:
        raise errors[0]
    return sheets[0]


def _has_something_to_fit(sheet: Sheet) -> bool:
    values = Content.NUMBER, Content.DATE, Content.TIME
    valued = sum(column.content in values for column in sheet.columns)
    classes = sum(0 < 2 * len(column.words) <= len(sheet.lines) for column in sheet.columns)
    return len(sheet.lines) > 1 and valued > 0 and valued + classes > 1
