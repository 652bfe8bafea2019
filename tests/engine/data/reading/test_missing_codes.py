"""Codes for no value: when they are asked about, and what an answer does."""

from pathlib import Path

import numpy as np
import pytest
import statsmodels.datasets

import resources
from engine.data.reading import Ambiguous, ReadOptions, choose, read_file, read_text
from engine.errors import InputError

PUBLISHED = [
    *sorted(Path(resources.__file__).parent.glob("datasets/*.csv")),
    *sorted(Path(statsmodels.datasets.__file__).parent.glob("*/*.csv")),
]


def column(cells, *missing):
    text = "x;y\n" + "".join(f"{10 + row};{cell}\n" for row, cell in enumerate(cells.split()))
    return read_text(text, ReadOptions(missing=missing or None)).column("y")


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ("3 8 999 5", "999"),
        ("3 8 −99 5", "-99"),
        ("3,5 8 999,9 5", "999.9"),
        ("3 -999 8 999 5", "-999"),
        ("3 99 8 999 5", "99"),
        ("1 2 3 1 2 9 3 1 2 2", "9"),
    ],
)
def test_a_distant_number_of_nines_is_asked_about(cells, code):
    assert list(column(cells).doubt.answers) == [code, "none"]
    assert column(cells, "none").doubt is None


@pytest.mark.parametrize("cells", ["40 75 99", "3 8 998", "1 2 3 9", "0 99 0 99", "0,1 0,2 0,99"])
def test_other_numbers_are_data(cells):
    assert column(cells).doubt is None


def test_a_code_matches_as_a_number_or_as_a_word():
    read = column("3,5 -1,0 -1 Refused refused n.d. 4", "-1", "refused", "n.d.")
    np.testing.assert_array_equal(read.values, [3.5, *[np.nan] * 5, 4])
    assert column("a b unknown a", "Unknown").words == ("a", "b")


def test_one_code_does_not_settle_another():
    assert list(column("3 -99 8 999 5", "999").doubt.answers) == ["-99", "none"]
    assert column("3 -99 8 999 5", "999", "none").values[1] == -99


def test_a_code_that_is_data_in_another_column_is_for_its_own_column():
    text = "age,mark\n19,40\n99,70\n21,99\n20,65"
    with pytest.raises(Ambiguous, match="--missing age=99") as caught:
        choose(read_text(text))
    options = caught.value.settle(ReadOptions(), "age=99")
    assert choose(read_text(text, options)).dropped.tolist() == [3]
    with pytest.raises(InputError, match='no column called "aeg"'):
        read_text(text, ReadOptions(missing=("aeg=99",)))


def test_a_column_that_is_not_in_use_is_not_asked_about():
    choice = choose(read_text("x,z,y\n1,3,2\n2,999,5\n4,5,4"), x=["x"], y="y")
    assert choice.dataset.table["z"].kind == "text"


@pytest.mark.parametrize("path", PUBLISHED, ids=lambda path: path.name)
def test_clean_files_are_never_asked_about(path):
    sheet = read_file(path)
    assert not any(each.doubt for each in (sheet, *sheet.columns))
