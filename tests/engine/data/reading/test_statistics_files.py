"""SPSS, Stata and ARFF files, with their labels and missing values."""

from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from engine.data.reading import ReadOptions, choose, limits, read_file, read_text
from engine.errors import InputError

NAN = np.nan
LABELS = {"level": {1: "low", 2: "mid", 3: "high", 4: "unused"}, "mood": {1: "sad", 5: "glad"}}
ARFF = """% A comment
@RELATION visits
@attribute\t'hours a week' integer
@attribute level {low, mid, 'très haut'}
@attribute remark string
@attribute seen date "yyyy-MM-dd"
@attribute passed {yes,no}

@data
1.5,'très haut','late, again',2025-04-13,yes
% Another
?,low,?,2025-04-14,no
3,mid,fine,?,no
"""


@pytest.fixture(params=["spss", "stata"])
def path(request, tmp_path):
    path, is_spss = tmp_path / "survey", request.param == "spss"
    frame = pd.DataFrame(
        {
            "hours": pd.Series(
                [1.5, 77 if is_spss else "a", 3, 4], dtype=float if is_spss else object
            ),
            "level": [3, 1, 2, 1],
            "mood": [1, 3, 5, 4],
            "seen": [date(2025, 4, day) for day in (13, 14, 15, 16)],
        }
    )
    shared = {"variable_value_labels": LABELS, "column_labels": {"hours": "Hours a week"}}
    if is_spss:
        pyreadstat.write_sav(frame, str(path), missing_ranges={"hours": [77]}, **shared)
    else:
        pyreadstat.write_dta(frame, str(path), missing_user_values={"hours": ["a"]}, **shared)
    return path


def test_labels_and_missing_values_are_the_files_own(path):
    sheet = read_file(path)
    choice = choose(sheet, x=["hours a week", "level"], y="mood")
    table = choice.dataset.table
    np.testing.assert_array_equal(table["hours"].values, [1.5, NAN, 3, 4])
    assert table["level"].labels == ("low", "mid", "high")
    assert table["level"].values.tolist() == [2, 0, 1, 0]
    assert table["mood"].values.tolist() == [1, 3, 5, 4]
    assert (table["seen"].kind, table["seen"].values[0]) == ("date", 20191)
    assert choice.dropped.tolist() == [2]


def test_the_numbers_behind_labels_can_be_used(path):
    def target(**arguments):
        return choose(read_file(path), x=["mood"], y="level", **arguments).dataset.table["level"]

    assert target(model="linear").values.tolist() == [3, 1, 2, 1]
    assert target(positive="3").labels == ("not high", "high")
    assert read_file(path, ReadOptions(missing=("level=2",))).column("level").words == (
        "low",
        "high",
    )


def test_a_file_that_is_cut_short_or_too_large_is_refused(path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="limit"):
        read_file(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="file is damaged"):
        read_file(path)


def test_a_password_is_named_as_the_cause(tmp_path):
    (tmp_path / "a.sav").write_bytes(b"\x1c" + bytes(7) + b"ENCRYPTEDSAV" + bytes(100))
    with pytest.raises(InputError, match="password"):
        read_file(tmp_path / "a.sav")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_arff(line_end):
    sheet = read_text(ARFF.replace("\n", line_end))
    assert sheet.lines.tolist() == [10, 12, 13]
    np.testing.assert_array_equal(sheet.column("hours a week").values, [1.5, NAN, 3])
    np.testing.assert_array_equal(sheet.column("seen").values, [20191, 20192, NAN])
    assert sheet.column("level").words == ("low", "mid", "très haut")
    assert choose(sheet).dataset.table["passed"].labels == ("no", "yes")


def test_sparse_arff():
    sheet = read_text("@relation r\n@attribute x real\n@attribute y real\n@data\n{0 2}\n{1 3}")
    assert [column.values.tolist() for column in sheet.columns] == [[2, 0], [0, 3]]


def test_a_sparse_row_leaves_out_the_first_word():
    head = "@relation r\n@attribute x real\n@attribute k {b,'a, c'}\n@data\n"
    column = read_text(head + "{}\n{0 2, 1 'a, c'}\n{ 1 ? }").column("k")
    assert column.words == ("b", "a, c")
    np.testing.assert_array_equal(column.values, [0, 1, NAN])


def test_arff_escapes():
    sheet = read_text(ARFF.replace("'late, again'", r"'it\'s 5\% \u00e9\101'"))
    assert sheet.grid.columns[2].text_at(0) == "it's 5% éA"


@pytest.mark.parametrize(
    ("old", "new", "row"),
    [
        ("3,mid", "3,odd", 13),
        ("3,mid", "three,mid", 13),
        ("3,mid,", "3,", 13),
        ("again'", "again", 10),
        ("3,mid,fine,?,no", "{5 1}", 13),
        ("string", "blob", 5),
        ("remark", "level", 5),
    ],
)
def test_a_faulty_arff_file_names_the_row(old, new, row):
    with pytest.raises(InputError, match=f"Row {row} of the ARFF file"):
        read_text(ARFF.replace(old, new))
