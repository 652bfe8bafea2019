"""SPSS, Stata and ARFF files, which declare their columns, labels and missing values."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.data.reading import arff
from engine.data.reading.assemble import Source, assemble
from engine.data.reading.cells import Cells, CellsBuilder, Grid, as_cell, gather
from engine.data.reading.columns import ValueLabels
from engine.data.reading.layout import Layout
from engine.data.reading.limits import check_shape
from engine.data.reading.options import ReadOptions
from engine.data.reading.progress import in_blocks, stage
from engine.data.reading.sheet import Sheet
from engine.data.reading.words import tidy
from engine.errors import Cancelled, InputError
from engine.types import Monitor

_SIGNATURES = {
    "SPSS": re.compile(rb"\$FL[23]@|.{8}ENCRYPTED", re.DOTALL),
    "Stata": re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
}
_PARSED = 0.8
_BUFFER_BYTES = 2**22  # frequent small reads keep other threads from their turn


class _ThreadSwitchingReader(io.BufferedReader):
    """pyreadstat lets other threads run, such as the window's, only while it calls Python code."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(size)


def program_of(start: bytes) -> str | None:
    """SPSS or Stata, if a file that starts so is theirs."""
    return next((name for name, signature in _SIGNATURES.items() if signature.match(start)), None)


def read_binary(path: Path, start: bytes, options: ReadOptions, monitor: Monitor) -> Sheet:
    """Read an SPSS or Stata file. Its rows are numbered from 1, as those programs number them."""
    import pyreadstat

    if start[8:].startswith(b"ENCRYPTED"):
        raise InputError("The SPSS file is protected by a password.", "Save a copy without one.")
    program = program_of(start)
    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    remedy = f"Save it again in {program}, or name the encoding of its text with --encoding."
    with _blaming_the_file(f"{program} file", remedy):
        _, about = read(
            str(path), metadataonly=True, encoding=options.encoding, output_format="dict"
        )
        check_shape(about.number_rows or 0, about.number_columns)
        with _ThreadSwitchingReader(io.FileIO(path), _BUFFER_BYTES) as file:
            data, about = read(file, encoding=options.encoding, output_format="dict")
    names, count = about.column_names, max(map(len, data.values()), default=0)
    check_shape(count, len(names))
    columns = [
        _column(
            data.pop(name), stage(monitor, _PARSED * i / len(names), _PARSED * (i + 1) / len(names))
        )
        for i, name in enumerate(names)
    ]
    labels = {
        place: {as_cell(code): word for code, word in sorted(own.items(), key=_numbers_first)}
        for place, name in enumerate(names)
        if (own := about.variable_value_labels.get(name))
    }
    aliases = {place: (tidy(text),) for place, text in enumerate(about.column_labels) if text}
    layout = Layout(tuple(tidy(name or "") for name in names), None, 1, aliases=aliases)
    grid = Grid(columns, np.arange(1, count + 1), np.empty(0, np.intp))
    return _sheet(path.stem, options, layout, labels, grid, monitor)


def read_arff(title: str, text: str, options: ReadOptions, monitor: Monitor) -> Sheet:
    lines = arff.without_comments(_lines(text.removeprefix("\ufeff"), stage(monitor, 0, _PARSED)))
    attributes, first = arff.read_attributes(lines)
    grid = gather(arff.read_rows(lines, attributes), len(attributes), point_is_decimal=False)
    labels: dict[int, ValueLabels] = {
        place: {word.strip(): word for word in each.words if word}
        for place, each in enumerate(attributes)
        if each.words is not None
    }
    layout = Layout(tuple(tidy(each.name) for each in attributes), None, first)
    return _sheet(title, options, layout, labels, grid, monitor)


def _lines(text: str, monitor: Monitor) -> Iterator[str]:
    for line in re.finditer(r"[^\r\n]*+(?:\r\n?|\n|\Z)", text):
        monitor(line.start() / len(text))
        yield line[0]


def _sheet(
    title: str,
    options: ReadOptions,
    layout: Layout,
    labels: Mapping[int, ValueLabels],
    grid: Grid,
    monitor: Monitor,
) -> Sheet:
    source = Source(
        title, replace(options, sheet=None, separator=None), layout, value_labels=labels
    )
    return assemble(source, grid, stage(monitor, _PARSED, 1))


def _column(values: Sequence[object], monitor: Monitor) -> Cells:
    builder = CellsBuilder()
    for block in in_blocks(values, monitor):
        builder.add_cells(list(map(as_cell, block)))
    return builder.build()


def _numbers_first(label: tuple[float | str, str]) -> tuple[bool, float | str]:
    return isinstance(label[0], str), label[0]


@contextmanager
def _blaming_the_file(kind: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled):
        raise
    except Exception as error:
        raise InputError(f"The {kind} is damaged, or its text cannot be read.", remedy) from error
