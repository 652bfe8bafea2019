import zipfile
from datetime import time, timedelta
from pathlib import Path

import openpyxl
import pytest

from engine.data.reading import ReadOptions, choose, limits, read_file
from engine.errors import Cancelled, InputError

TABLES = Path(__file__).parents[3] / "fixtures" / "tables"
WORKBOOKS = TABLES.with_name("workbooks")
every_format = pytest.mark.parametrize("name", ["marks.xlsx", "marks.xls", "marks.ods"])


def saved(tmp_path, cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


@every_format
def test_the_first_sheet_with_something_to_fit_is_read(name):
    sheet = read_file(TABLES / name)
    assert sheet.sheet_names == ("About", "Marks", "Line")
    assert (sheet.options.sheet, sheet.options.header_row) == ("Marks", 4)
    assert choose(sheet).dropped.tolist() == [8]


@every_format
def test_a_sheet_is_chosen_by_name(name):
    sheet = read_file(TABLES / name, ReadOptions(sheet="line"))
    assert sheet.column("y").values.tolist() == [3, 5, 9.5]
    with pytest.raises(InputError, match='"About", "Marks" and "Line"'):
        read_file(TABLES / name, ReadOptions(sheet="other"))


@every_format
def test_the_monitor_can_cancel(name):
    def cancel(_fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_file(TABLES / name, monitor=cancel)


def test_stored_numbers_are_never_in_doubt_and_text_is_read_too(tmp_path):
    cells = {"C5": "x", "D5": "y", "C6": 1.234, "D6": "1,5", "C7": 2.345, "D7": "#DIV/0!"}
    choice = choose(read_file(saved(tmp_path, {**cells, "C8": 0, "D8": 4})), model="linear")
    sample = choice.dataset.table.sample(["x"], "y")
    assert (sample.X[:, 0].tolist(), sample.y.tolist()) == ([1.234, 0], [1.5, 4])
    assert choice.dropped.tolist() == [7]


def test_text_with_a_workbook_suffix_is_text(tmp_path):
    path = tmp_path / "export.xls"
    path.write_text("x\ty\n1\t2\n")
    assert read_file(path).column("y").values.tolist() == [2]


def test_a_cell_in_the_far_corner_is_refused_before_memory_runs_out(tmp_path):
    with pytest.raises(InputError, match="cells, which is the limit"):
        read_file(saved(tmp_path, {"A1": 1, "XFD1048576": 2}))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    path = saved(tmp_path, {"A1": 1})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 2_000_000)
    with pytest.raises(InputError, match="Unpacked"):
        read_file(path)


@pytest.mark.parametrize("content", [b"", b' office:value-type="float" office:value="1"'])
def test_repeats_in_ods_count_only_if_they_hold_something(tmp_path, content):
    repeats = (
        b'<table:table-row table:number-rows-repeated="1000000">'
        b'<table:table-cell table:number-columns-repeated="90"%s/></table:table-row></table:table>'
    ) % content
    path = tmp_path / "book.ods"
    with zipfile.ZipFile(TABLES / "marks.ods") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", repeats))
    if content:
        with pytest.raises(InputError, match="cells, which is the limit"):
            read_file(path)
    else:
        assert len(read_file(path).lines) == 9


ROWS = [["x", "key", "y"], [1, 7, 2], [2, 3, 5], [4, 8, 4], [5, 1, 9]]


def hidden_xlsx(path):
    book = openpyxl.Workbook()
    book.active.column_dimensions["B"].hidden = True
    sheet = book.create_sheet("Data")
    for row in [[], *ROWS]:
        sheet.append([None, *row])
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[4].hidden = True
    book.save(path)


def hidden_ods(path):
    def cell(value):
        kind, name = ("string", "string-value") if isinstance(value, str) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}"/>'

    hide, blank = ' table:visibility="collapse"', "<table:table-cell/>"
    rows = "".join(
        f"<table:table-row{hide * (line == 4)}>{blank}{''.join(map(cell, row))}</table:table-row>"
        for line, row in enumerate([[], *ROWS], 1)
    )
    table = (
        '<table:table table:name="Data"><table:table-column table:number-columns-repeated="2"/>'
        f"<table:table-column{hide}/>{rows}</table:table>"
    )
    with zipfile.ZipFile(TABLES / "marks.ods") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"<table:table ", table.encode() + b"<table:table ", 1)
            )


@pytest.mark.parametrize("write", [hidden_xlsx, hidden_ods, None])
def test_hidden_columns_are_no_defaults_and_hidden_rows_are_named(tmp_path, write):
    path = tmp_path / "book" if write else WORKBOOKS / "hidden.xls"
    if write:
        write(path)
    sheet = read_file(path)
    choice = choose(sheet, y="y")
    assert choice.dataset.features == ("x",)
    assert choice.notes == (
        'Left out the column "key": hidden in the workbook.',
        "The fit includes hidden row 4.",
    )
    assert len(choice.notes_for(sheet.lines != 4)) == 1
    assert choose(sheet, x=["key"]).dataset.features == ("key",)


@pytest.mark.parametrize("as_zeros", [False, True])
def test_formulas_with_no_saved_values_are_named_as_the_cause(tmp_path, as_zeros):
    cells = {f"{c}{n}": v for n, row in enumerate(ROWS, 1) for c, v in zip("ABC", row, strict=True)}
    cells |= {"D1": "twice", **{f"D{n}": f"=A{n}*2" for n in range(2, 6)}}
    sheet = read_file(WORKBOOKS / "zero-formulas.xlsx" if as_zeros else saved(tmp_path, cells))
    with pytest.raises(InputError, match='"twice" holds formulas with no saved values'):
        choose(sheet)
    assert not len(choose(sheet, x=["x"], y="y").dropped)


@pytest.mark.parametrize("name", ["book.xlsx", "book.xls", "book"])
def test_a_password_is_named_as_the_cause(tmp_path, name):
    (tmp_path / name).write_bytes((WORKBOOKS / "password.xlsx").read_bytes())
    with pytest.raises(InputError, match="password"):
        read_file(tmp_path / name)


def test_a_password_on_an_ods_file_is_named_as_the_cause(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
        archive.writestr("content.xml", bytes(range(256)))
    with pytest.raises(InputError, match="password"):
        read_file(tmp_path / "book.ods")


def test_times_and_durations_are_seconds(tmp_path):
    cells = {"A1": "start", "A2": time(9, 30), "A3": time(14, 0, 5), "B1": "took"}
    sheet = read_file(
        saved(tmp_path, {**cells, "B2": timedelta(minutes=5), "B3": timedelta(1, 60)})
    )
    assert [column.values.tolist() for column in sheet.columns] == [[34200, 50405], [300, 86460]]
