"""Parse the body of a large, regular text file with pandas, once its format is known."""

import io
import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.data.reading.cells import CellsBuilder, Grid
from engine.data.reading.formatted import Format, Numbered, Unexpected
from engine.data.reading.large_text import LargeText, large_text
from engine.data.reading.layout import Layout
from engine.data.reading.limits import check_shape
from engine.data.reading.options import ReadOptions
from engine.data.reading.words import MISSING_MARKERS
from engine.types import Monitor

_BLOCK_BYTES = 1_500_000
_THREADS = min(4, os.cpu_count() or 1)
_SAMPLE = 2_000
# With this as its decimal mark pandas reads whole numbers, and leaves the rest as text.
_NO_MARK = "\x01"


class _Irregular(Exception):
    """The rows of the file and of the frame do not match one to one."""


def read_bulk(
    path: Path,
    options: ReadOptions,
    layout: Layout,
    formats: Mapping[int, Format],
    monitor: Monitor,
) -> Grid | None:
    """None if the file must be read row by row."""
    try:
        grid = _read(path, options, layout, formats, MISSING_MARKERS, monitor)
        if options.separator == " " and not grid.columns[-1].filled[:-1].all():
            return None  # only its place in the line tells which cell a short row lacks
        if not grid.columns[0].filled.all() and not grid.filled.all():
            # A row of "NA" counts as dropped, and a blank one does not.
            return _read(path, options, layout, formats, [""], monitor)
    except Unexpected:
        return read_bulk(path, options, layout, {}, monitor)
    except _Irregular:
        return None
    return grid


def _read(
    path: Path,
    options: ReadOptions,
    layout: Layout,
    formats: Mapping[int, Format],
    missing: Sequence[str],
    monitor: Monitor,
) -> Grid:
    import pandas as pd

    builders = [CellsBuilder() for _ in layout.names]
    width, count = len(builders), 0
    for place, builder in enumerate(builders if layout.lower_rows else ()):
        builder.add_cells([[*row.cells, *[""] * width][place] for row in layout.lower_rows])
    # Columns that pandas has failed to read as numbers. Sharing this among blocks only saves time.
    as_bytes = {place for place, own in formats.items() if not own.is_plain}
    with large_text(path) as file:
        options = replace(options, encoding="utf-8") if file.is_recoded else options
        parse = partial(_parse, options, layout, formats, as_bytes, missing)
        try:
            for _ in range(layout.first_line - 1):
                file.readline()
            for columns in _blocks(file, parse):
                count += len(columns[0])
                check_shape(count, width)
                for builder, series in zip(builders, columns, strict=False):
                    _add(builder, series)
                monitor(file.fraction)
        except (pd.errors.ParserError, pd.errors.EmptyDataError, UnicodeError, OverflowError):
            raise _Irregular from None
    lines = np.arange(layout.first_line - len(layout.lower_rows), layout.first_line + count)
    lines[: len(layout.lower_rows)] = [row.line for row in layout.lower_rows]
    return Grid([builder.build() for builder in builders], lines, np.empty(0, np.intp))


def _blocks(file: LargeText, parse: Callable[[bytes, int], list[Any]]) -> Iterator[list[Any]]:
    """Blocks of whole lines, in order. pandas parses them side by side, outside Python's lock."""
    first = file.readline()
    ahead: deque[Future[list[Any]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        # The first line leads every block, so that each is split into as many columns.
        blocks = iter(lambda: first + file.read(_BLOCK_BYTES) + file.readline(), first)
        yield parse(first, 0)
        for block in blocks:
            ahead.append(pool.submit(parse, block, 1))
            if len(ahead) > _THREADS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _parse(
    options: ReadOptions,
    layout: Layout,
    formats: Mapping[int, Format],
    as_bytes: set[int],
    missing: Sequence[str],
    block: bytes,
    first_row: int,
) -> list[Any]:
    """A series or a `Numbered` for each column."""
    import pandas as pd

    types = dict.fromkeys(layout.labelled, "category")
    types |= {place: formats[place].dtype for place in as_bytes.copy()}
    frame = _frame(options, types, missing, block)
    if failed := [p for p in formats if p not in types and p in frame and frame[p].dtype == "str"]:
        as_bytes.update(failed)
        return _parse(options, layout, formats, as_bytes, missing, block, first_row)
    columns, width = [series.iloc[first_row:] for _, series in frame.items()], len(layout.names)
    surplus = any(series.count() for series in columns[width:])
    if surplus or len(columns) < width or not isinstance(frame.index, pd.RangeIndex):
        raise _Irregular
    for place in formats.keys() & types.keys():
        columns[place] = formats[place].read(columns[place].to_numpy(), missing)
    return columns


def _frame(
    options: ReadOptions, types: Mapping[int, str], missing: Sequence[str], block: bytes
) -> Any:
    import pandas as pd

    return pd.read_csv(
        io.BytesIO(block),
        sep=r"\s+" if options.separator == " " else options.separator,
        decimal=options.decimal or _NO_MARK,
        encoding=options.encoding,
        header=None,
        dtype=types,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=missing,
        low_memory=False,
    )


def _add(builder: CellsBuilder, series: Any) -> None:
    if isinstance(series, Numbered):
        _check_single_lines(series.texts)
        builder.add_mixed(series.numbers, series.rows, series.texts)
        return
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy()
        infinite = np.isinf(numbers)
        builder.add_numbers(np.where(infinite, np.nan, numbers) if infinite.any() else numbers)
        return
    if series.dtype == "str" and series.iloc[:_SAMPLE].is_unique:
        # Such as times: looking for repeats would cost more than it saves.
        pattern, texts = np.arange(len(series)), series.to_numpy(na_value="").tolist()
    else:
        pattern, distinct = series.factorize()
        texts = list(map(str, distinct.tolist()))
    _check_single_lines(texts)
    builder.add_texts(texts, pattern)


def _check_single_lines(texts: Sequence[str]) -> None:
    joined = "".join(texts)
    if "\n" in joined or "\r" in joined:
        raise _Irregular
