"""Delimited text, as people save and type it."""

from pathlib import Path

import numpy as np
import pytest

from engine.data.reading import Ambiguous, ReadOptions, choose, read_file, read_text
from engine.data.reading.dialect import find_separator
from engine.errors import InputError

TABLES = Path(__file__).parents[3] / "fixtures" / "tables"
X, Y = [1.5, 2, 4], [2, 5.25, 1200]


def points(text, **options):
    choice = choose(read_text(text, ReadOptions(**options)))
    dataset = choice.dataset
    sample = dataset.table.sample(dataset.features, dataset.target)
    return sample.X[:, 0].tolist(), sample.y.tolist(), choice


@pytest.mark.parametrize("path", sorted(TABLES.iterdir()), ids=lambda path: path.name)
def test_every_fixture_holds_the_same_table(path):
    dataset = choose(read_file(path)).dataset
    assert (dataset.features, dataset.target) == (("hours", "fee"), "passed")
    sample = dataset.table.sample(["sat on", "hours", "fee"], "passed")
    assert sample.X.T.tolist() == [
        [20101, 20122, 20143, 20151, 20178, 20185, 20227, 20241],
        [1.5, 2.25, 3, 4.125, 5.5, 0.75, 4.5, 2],
        [1250.5, 980, 2300, 1100.75, 12100, 1900, 1500, 3050.25],
    ]
    assert sample.y.tolist() == [0, 1, 0, 1, 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("name, first;mark\nLee, Al;1,5 kg\nRay, Jo;2,5 kg", ";"),
        ("tags,x,y\na;b,1,2\nc;d;e,2,5\nf;g,4,4", ","),
        ('note,x\n"a;b;c",1\n"d;e;f",2', ","),
        ("note,x\n'a|b|c',1\n'd|e|f',2", ","),
        ("list\tx\n[1, 2, 3]\t1\n[4, 5, 6]\t2", "\t"),
        ("a, b, c\n1, 2, x|y\n3, 4, u|v\n5, 6, p|q", ","),
    ],
)
def test_the_separator_is_told_from_marks_inside_cells(text, separator):
    assert find_separator(text) == separator


def test_the_sheet_says_what_was_detected():
    sheet = read_file(TABLES / "german.csv")
    assert sheet.options == ReadOptions(None, "cp1252", ";", ",", 3, "dmy")
    assert [column.content for column in sheet.columns] == [
        *("label", "date", "number", "number", "label")
    ]
    first_row = [cells.text_at(0) for cells in sheet.grid.columns]
    assert first_row == ["Zoë", "13.01.2025", "1,5", "1.250,50 €", "FALSCH"]
    assert sheet.lines.tolist() == list(range(4, 12))
    assert sheet.notes == ("Left out row 12: totals or summaries, not data.",)
    again = read_file(TABLES / "german.csv", sheet.options)
    np.testing.assert_array_equal(*([c.values for c in each.columns] for each in (again, sheet)))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\r1.5,2\r2,5.25\r4,1200",
        "x,y\r\r\n1.5,2\r\r\n2,5.25\r\r\n4,1200\r\r\n",
        "x;y\n1,5;2\n2;5,25\n4;1.200",
        "x\ty\n1,5\t2\n2\t5,25\n4\t1 200",
        'x,y\n"1,5",2\n2,"5,25"\n4,1200',
        "x y\n1,5 2\n2   5,25\n4 1200",
        "   x    y\n 1.5    2\n   2 5.25\n   4 1200",
        "# x y\n1.5 2\n2 5.25\n4 1200",
        "sep=:\nx:y\n1.5:2\n2:5.25\n4:1200",
        "| x | y |\n|---|---|\n| 1.5 | 2 |\n| 2 | 5.25 |\n| 4 | 1200 |",
        "Results, spring; final\n\nx\ty\n1.5\t2\n2\t5.25\n4\t1200",
        "Author,Jo\nRows,3\n\nx,y\n1.5,2\n2,5.25\n4,1200",
        "Measured,Measured\nx,y\n1.5,2\n2,5.25\n4,1200",
        "x,y\nIn,Out\n1.5,2\n2,5.25\n4,1200",
        "# made by Jo, in May\nx,y\n1.5,2\n2,5.25\n4,1200",
        "Author:,Jo\nx,y\n1.5,2\n2,5.25\n4,1200",
        "x\ty\ncontinuous\tcontinuous\n\tclass\n1.5\t2\n2\t5.25\n4\t1200",
        "x,y\n1.5,2\nx,y\n2,5.25\n4,1200",
        'x\ty name\n1.5   2\t"a b c"\n2  5.25\t"d"\n4  1200\t"e f"',
        "x,y\n(m),kg\n1.5,2\n2,5.25\n4,1200",
        ",,,\n,x,,y\n,1.5,,2\n,,,\n,2,,5.25\n,4,,1200\n",
        ",x,y\n0,1.5,2\n1,2,5.25\n2,4,1200",
        '"x" "y"\n"1" 1.5 2\n"2" 2 5.25\n"3" 4 1200',
        "x,y,,\n1.5,2,,99\n2,5.25,,\n4,1200,,",
        "x,y,remark\n1.5,2,ok\n2,5.25,ok\n4,1200,ok",
        "x,y\n1.5,2\n2,5.25\nSubtotal,7.25\n4,1200\nTotal,1207.25\nMean,402.4",
        "n,x,y\na,1.5,2\nb,2,5.25\nc,4,1200\nAverage,2.5,402.42",
        "x,y\n1.5,2\n2,5.25\n4,1200\n\nu,v\n7,8\n9,10\n1,1\n2,2",
        "Who,Measured,,Remark\n,x,y,\nAl,1.5,2,ok\nBo,2,5.25,ok\nCy,4,1200,ok",
        "Full name  x    y\nAl Smith   1.5  2\nBo Li      2    5.25\nCy Jones   4    1200",
        "n,x,y\nOut of,10,2000\na,1.5,2\nb,2,5.25\nc,4,1200",
        "n,x,y\na,1.5,2\nb,2,5.25\nc,4,1200\nClass average,2.5,402\nStd dev,1.3,691\nn,3,3",
        "n,x,y\na,1.5,2\na,2,5.25\na Total,3.5,7.25\nb,4,1200\nb Total,4,1200",
        "Student no,x,y\n2071,1.5,2\n1002,2,5.25\n3310,4,1200",
        "x,y,,slope,4.2\n1.5,2,,intercept,7\n2,5.25,,,\n4,1200,,,",
        "a,b,x,y\nAl,A,1.5,2\nBo,B,2,5.25\nCy,C,4,1200\n,Total,7.5,1207.25",
        "a,b,x,y\nAl,A,1.5,2\nBo,B,2,5.25\nCy,C,4,1200\nClass,Average,2.5,402.4",
        "x,y\nper week,out of 2000\n1.5,2\n2,5.25\n4,1200",
        "     x     y\n0  1.5     2\n1    2  5.25\n2    4  1200",
        "```\nx,y\n1.5,2\n2,5.25\n4,1200\n```",
    ],
)
def test_untidy_text_gives_the_clean_points(text):
    x, y, choice = points(text)
    assert (x, y) == (X, Y)
    assert (choice.dataset.features, choice.dataset.target) == (("x",), "y")
    assert not len(choice.dropped)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1.5,2\n2,5.25\n4,1200", ("column 1", "column 2")),
        ("A title\n1,5;2,0\n2,0;5,25\n4,0;1200,0", ("column 1", "column 2")),
        ("Mass, kg;Length, m\n1,5;2,0\n2,0;5,25\n4,0;1200,0", ("Mass, kg", "Length, m")),
        ("Study hours   Final mark\n1.5  2\n2  5.25\n4  1200", ("Study hours", "Final mark")),
        ("x,x\n1.5,2\n2,5.25\n4,1200", ("x", "x (2)")),
        ("land,2019,2020\nA,1.5,2\nB,2,5.25\nC,4,1200", ("land", "2019", "2020")),
        ('"two\nlines",<b>y</b>\n1.5,2\n2,5.25\n4,1200', ("two lines", "<b>y</b>")),
    ],
)
def test_column_names(text, names):
    x, y, choice = points(text)
    assert (x, y, choice.dataset.table.names) == (X, Y, names)


def test_a_column_is_found_by_any_of_its_header_rows():
    text = "Part,Part\nQ1,Q2\nHours revised,Your mark\n(h),%\n1.5,2\n2,5.25\n4,1200"
    sheet = read_text(text)
    assert [sheet.column(name).name for name in ("q1", "your mark", "(h)")] == ["Q1", "Q2", "Q1"]
    assert sheet.notes == ("Left out rows 3 and 4: part of the header, not data.",)
    with pytest.raises(InputError, match="any of 2 columns"):
        sheet.column("Part")
    assert read_text(text, ReadOptions(header_row=3)).column("Q2").name == "Your mark"


def test_a_blank_in_lined_up_text_does_not_shift_the_row():
    sheet = read_text("a   b   c\n1   2   3\n    5   6\n7       9\n4   8   1")
    np.testing.assert_array_equal(
        [column.values for column in sheet.columns],
        [[1, np.nan, 7, 4], [2, 5, np.nan, 8], [3, 6, 9, 1]],
    )


def test_an_absent_first_student_is_not_the_header():
    x, y, choice = points("n,x,y\nAl,absent,absent\nBo,1.5,2\nCy,2,5.25\nDi,4,1200")
    assert (x, y, choice.dataset.target, choice.dropped.tolist()) == (X, Y, "y", [2])


def test_a_first_row_with_an_unreadable_number_is_not_part_of_the_header():
    sheet = read_text("age,group,y\nold,a,yes\n20,a,no\n30,b,yes\n40,a,no")
    assert (sheet.lines.tolist(), sheet.columns[0].name) == ([2, 3, 4, 5], "age")


def test_row_names_from_r_beside_whole_numbers():
    assert points('"x" "y"\n"1" 3 2\n"2" 5 7\n"3" 4 9')[:2] == ([3, 5, 4], [2, 7, 9])


def test_three_decimals_beside_a_small_whole_number_are_fractions():
    assert points("x,y\n1,1.234\n2,5\n4,7.111")[1] == [1.234, 5, 7.111]


def test_dropped_rows_have_the_numbers_that_an_editor_shows():
    text = 'Title\n\nn,x,y\n"a\nb",1.5,2\nc,NA,3\n\nd,2,5.25\ne,3\nf,oops,1\ng,4,1200\nNA,NA,NA'
    x, y, choice = points(text)
    assert (x, y) == (X, Y)
    assert choice.dropped.tolist() == [6, 9, 10, 12]
    assert choice.notes[-1] == (
        "Dropped 4 of 7 rows for a missing or unreadable value: "
        '"x" in rows 6, 10 and 12; "y" in rows 9 and 12.'
    )


def test_a_row_with_a_stray_separator_is_not_trusted():
    x, y, choice = points("x,y\n3,1,234.5\n1.5,2\n2,5.25\n4,1200")
    assert (x, y, choice.dropped.tolist()) == (X, Y, [2])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x\n1\n2\n3", "another column"),
        ("x,y\n1,1,5\n2,2,5\n3,3,7", "more cells than columns in rows 2, 3 and 4"),
        ('x,y\n1,"2\n2,5\n4,4\n5,6\n', "quotation mark in row 2"),
        ("," * 1500 + "x\n", "1,000 columns"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        points(text)


def test_options_overrule_detection():
    assert points("1,2\n3,5\n4,9\n6,1", header_row=1)[0] == [3, 4, 6]
    assert points("a,1\n3,5\n4,9\n6,1", header_row=0)[2].dropped.tolist() == [1]
    assert points("x~y\n1~2\n3~5\n4~4", separator="~")[1] == [2, 5, 4]
    for options in ({"header_row": 9}, {"separator": "ab"}, {"decimal": ";"}):
        with pytest.raises(InputError, match="cannot be"):
            points("x,y\n1,2\n3,4", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_western_encodings_are_detected(tmp_path, encoding):
    path = tmp_path / "a.csv"
    path.write_bytes("€,£\n€1,£2\n€3,£4\n€4,£7\n".encode(encoding))
    table = choose(read_file(path)).dataset.table
    assert table.names == ("€", "£")
    assert table["£"].values.tolist() == [2, 4, 7]


def test_a_stray_nul_is_ignored(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"n,x,y\na\0,1,2\nb,3,5\n")
    assert read_file(tmp_path / "a.csv").column("y").values.tolist() == [2, 5]


@pytest.mark.parametrize("rows", [3, 400])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        *((names, "cp1252") for names in ("Größe;Höhe", "año;niños", "Preço;não", "µg;m²", "Ø;é")),
        *((names, "cp1251") for names in ("возраст;доход", "Имя;Балл", "тегло;ръст")),
        ("✓;рост", "utf-8"),
    ],
)
def test_western_and_cyrillic_files_are_told_apart(tmp_path, header, encoding, rows):
    text = header + "".join(f"\n{i},5;{i * i}" for i in range(rows))
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert ";".join(column.name for column in read_file(tmp_path / "a.csv").columns) == header


def test_other_encodings_are_named(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes("ύψος,βάρος\n1,2\n3,4\n".encode("cp1253"))
    with pytest.raises(InputError, match="--encoding"):
        read_file(path).column("ύψος")
    assert read_file(path, ReadOptions(encoding="cp1253")).columns[0].name == "ύψος"
    for encoding in ("utf-8", "klingon", "hex"):
        with pytest.raises(InputError, match=encoding):
            read_file(path, ReadOptions(encoding=encoding))


def test_files_that_cannot_be_opened(tmp_path):
    (tmp_path / "noise").write_bytes(np.random.default_rng(0).bytes(5000))
    for name, cause in (("absent", "Cannot open"), (".", "folder"), ("noise", "not a workbook")):
        with pytest.raises(InputError, match=cause):
            read_file(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "option", "answers"),
    [
        ('x,y\n1,"1,234"\n2,"2,500"\n4,7', "decimal", {".": 1234, ",": 1.234}),
        ("x;y\n1;1.234\n2;2.501\n4;7.111", "decimal", {".": 1.234, ",": 1234}),
        ("x\ty\n1\t1.234\n2\t950\n4\t7.111", "decimal", {".": 1.234, ",": 1234}),
        ("x\ty\n1\t1.234 €\n2\t2.501 €\n4\t7.111 €", "decimal", {".": 1.234, ",": 1234}),
        ("x,y\n1,1.234\n2,950\n4,7.111", "decimal", {".": 1.234, ",": 1234}),
        ("x y\n1 1.200\n2 85\n4 7.111", "decimal", {".": 1.2, ",": 1200}),
        ('x,y\n1,1.234\n3,2.501\n"4,2",7.111', "decimal", {".": 1.234, ",": 1234}),
    ],
)
def test_a_doubtful_decimal_mark_is_asked_about(text, option, answers):
    with pytest.raises(Ambiguous, match=r"row 2.*--decimal point") as caught:
        points(text)
    assert (caught.value.option, list(caught.value.answers)) == (option, list(answers))
    for answer, first in answers.items():
        assert points(text, decimal=answer)[1][0] == first


def test_doubtful_dates_are_asked_about_only_if_used():
    text = "day,x,y\n03/04/2025,5,1\n05/04/2025,3,2\n07/04/2025,4,4"
    assert choose(read_text(text)).dataset.table["day"].kind == "text"
    with pytest.raises(Ambiguous, match=r"03/04/2025.*--date-order dmy") as caught:
        choose(read_text(text), x=["day"])
    firsts = [
        read_text(text, ReadOptions(**{caught.value.option: answer})).columns[0].values[0]
        for answer in caught.value.answers
    ]
    assert firsts == [20181, 20151]
