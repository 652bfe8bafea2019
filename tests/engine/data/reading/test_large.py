"""Files large enough to be parsed in bulk read as the same text does row by row."""

import subprocess
import sys

import numpy as np
import pytest

from engine.data.reading import ReadOptions, bulk, large_text, limits, read, read_file, read_text
from engine.errors import Cancelled, InputError

ROWS = 900


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr(read, "BULK_BYTES", 0)
    monkeypatch.setattr(read, "_START_BYTES", 12_000)
    monkeypatch.setattr(bulk, "_BLOCK_BYTES", 5_000)


def lines():
    random = np.random.default_rng(1)
    x = random.normal(size=ROWS) * 10.0 ** random.integers(-8, 8, ROWS)
    days = np.datetime64("2020-01-01") + np.arange(ROWS).astype("timedelta64[D]")
    body = [f"{days[i]},{float(x[i])!r},{i % 7},{i % 3 == 0}" for i in range(ROWS)]
    return ["A title", "", "day,x,count,y", *body]


@pytest.mark.parametrize("form", ["plain", "german", "windows", "spaces", "utf-16"])
@pytest.mark.parametrize(
    "late_line",
    [
        "2025-01-01,1.5,2,true",
        "",
        "NA,NA,NA,NA",
        "2025-01-01,oops,inf,",
        "2025-01-01,1.5",
        "2025-01-01,1,234.5,2,False",
        '"two\nlines",1.5,99999999999999999999999,False',
        "Zoë,$1.5,2,maybe",
        "Total,5,5,",
    ],
)
def test_bulk_agrees_with_row_by_row(tmp_path, form, late_line):
    rows = lines()
    rows.insert(753, late_line)  # the first row of a block
    text = "\n".join(rows) + "\n"
    text = {
        "german": text.translate(str.maketrans(",.", ";,")),
        "windows": text.replace("\n", "\r\n"),
        "spaces": text.replace(",", "  "),
    }.get(form, text)
    path = tmp_path / "large.csv"
    path.write_bytes(text.encode({"windows": "cp1252", "utf-16": form}.get(form, "utf-8")))
    found, expected = read_file(path), read_text(text)
    assert (found.lines.tolist(), found.notes) == (expected.lines.tolist(), expected.notes)
    assert [column.content for column in found.columns] == ["date", "number", "number", "label"]
    for column, other in zip(found.columns, expected.columns, strict=True):
        np.testing.assert_array_equal(column.values, other.values)


@pytest.mark.parametrize(
    "late_cell", ["", "NA", "oops", "7", "1,5", "12,34", "0,125", "€7", "900 g", "1e3", "x" * 60]
)
@pytest.mark.parametrize(
    "form", ["{:,.2f}", "{:,.0f}", "${:,.2f}", "{:,.1f} kg", "german", "sorted"]
)
def test_grouped_digits_in_bulk_agree_with_row_by_row(tmp_path, form, late_cell):
    amounts = np.random.default_rng(2).lognormal(7, 3, ROWS)
    amounts = np.sort(amounts) if form == "sorted" else amounts
    cells = [(form if "{" in form else "{:,.2f}").format(amount) for amount in amounts]
    cells[700] = late_cell
    text = "x,y\n(a),(b)\n" + "".join(f'"{cell}",{i % 7}.5\n' for i, cell in enumerate(cells))
    if form == "german":
        text = text.replace('",', '";').translate(str.maketrans(",.", ".,"))
        text = text.replace("x.y\n(a).(b)", "x;y\n(a);(b)")
    path = tmp_path / "large.csv"
    path.write_text(text, encoding="utf-8")
    found, expected = read_file(path), read_text(text)
    assert (found.lines.tolist(), found.notes) == (expected.lines.tolist(), expected.notes)
    assert bool(found.columns[0].doubt) == bool(expected.columns[0].doubt)
    np.testing.assert_array_equal(found.columns[0].values, expected.columns[0].values)


def test_thousands_in_doubt_are_asked_about_in_bulk(tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("x,y\n" + "".join(f'"{1000 + i:,}",{i % 7}\n' for i in range(ROWS)))
    assert read_file(path).column("x").doubt.option == "decimal"
    values = read_file(path, ReadOptions(decimal=".")).column("x").values
    assert values.tolist() == list(range(1000, 1000 + ROWS))


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("\n".join(lines()))
    return path


def test_progress_rises_to_one(path):
    fractions = []
    read_file(path, monitor=fractions.append)
    assert fractions == sorted(fractions)
    assert len(fractions) > 4
    assert fractions[-1] == 1


def test_the_monitor_can_cancel(path):
    def cancel(_fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_file(path, monitor=cancel)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_limits(path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, ROWS - 1)
    with pytest.raises(InputError, match="limit"):
        read_file(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("columns", "cell"), [(3, "1.5"), (3, '"two\nlines"'), (400, "1.5")])
def test_too_many_rows_are_refused_unparsed(tmp_path, monkeypatch, encoding, columns, cell):
    header, path = "\t".join(f"c{at}" for at in range(columns)), tmp_path / "large.txt"
    rows = "".join(f"{at}\t{cell}" + "\t2.5" * (columns - 2) + "\r\n" for at in range(ROWS))
    path.write_bytes(f"\ufeff{header}\r\n{rows}".encode(encoding))
    monkeypatch.setattr(large_text, "_PIECE", 1_001)
    monkeypatch.setattr(limits, "MAX_ROWS", ROWS)
    sheet = read_file(path)
    assert sheet.column("c0").values.tolist() == list(range(ROWS))
    assert encoding.startswith(sheet.options.encoding)
    monkeypatch.setattr(limits, "MAX_ROWS", ROWS - 1)
    for parser in ("read_bulk", "gather"):
        monkeypatch.delattr(read, parser)
    with pytest.raises(InputError, match="899 rows"):
        read_file(path)


def test_large_utf_16_that_is_cut_short_is_explained(tmp_path):
    path = tmp_path / "large.txt"
    path.write_bytes("\n".join(lines()).encode("utf-16")[:-1])
    with pytest.raises(InputError, match="does not read as text"):
        read_file(path, ReadOptions(encoding="utf-16"))


def test_a_small_table_loads_no_pandas():
    script = (
        "import sys; from engine.data.reading import read_text; read_text('x,y\\n1,2');"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
