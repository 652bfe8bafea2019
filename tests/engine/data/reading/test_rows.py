"""Which rows are data: totals, rows that only resemble them, and the user's last word."""

import pytest

from engine.data.reading import Ambiguous, ReadOptions, choose, read_text
from engine.errors import InputError

PLAIN = "x,y\n1,2\n2,5\n4,4\n5,1\n"
NAMED = "n,x,y\na,1,2\nb,2,5\nc,4,4\nd,5,1\n"


def lines(text, **options):
    sheet = read_text(text, ReadOptions(**options))
    choose(sheet, x=["x"], y="y")
    return sheet.lines.tolist()


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (NAMED + "Total,12,12", [2, 3, 4, 5]),
        (NAMED + "Total (4 people):,12,3", [2, 3, 4, 5]),
        (NAMED + "Итого,,12\nMean,3,3\nMin,1,1\nMax,5,5", [2, 3, 4, 5]),
        (NAMED + "Max,2,3\nTotal,14,15", [2, 3, 4, 5, 6]),
        ("n,x,y\nAll,7,11\na,1,2\nb,2,5\nc,4,4", [3, 4, 5]),
        ("n,x,y\na,1.1,20.1\nb,2.2,50.3\nc,40.4,40.3\nTotal,43.8,110.6", [2, 3, 4]),
        (
            "n,x,y\na,1,2\nb,2,5\nSubtotal,3,7\nc,4,4\nd,5,1\nSubtotal,9,5\nTotal,12,12",
            [2, 3, 5, 6],
        ),
        ("n,x,y\nTotal,3,7\nf,1,2\nm,2,5\nTotal,9,5\nf,4,4\nm,5,1", [3, 4, 6, 7]),
        ("n,x,y\na,1,2\nb,3,6\nMean,2,4\nc,4,4\nd,6,2\nMean,5,3", [2, 3, 5, 6]),
        ("n,x,y\nOut of,10,10\na,1,2\nb,2,5", [3, 4]),
    ],
)
def test_a_labelled_row_that_adds_up_is_left_out(text, data):
    assert lines(text) == data


@pytest.mark.parametrize(
    ("text", "doubtful"),
    [
        (PLAIN + "12,12", [6]),
        (PLAIN + "\n3,3", [7]),
        (PLAIN + "12,12\n3,3", [6, 7]),
        (PLAIN + "3,3\n12,12", [6, 7]),
        (NAMED + ",3,3", [6]),
        (NAMED + "Max,5,5", [6]),
        ("x,y\n12,12\n1,2\n2,5\n4,4\n5,1", [2]),
        ("n,x,y,ratio\na,1,2,2\nb,2,5,2.5\nWorld,12,12,1\nc,4,4,1\nd,5,1,0.2", [4]),
        ("n,x,y\na,1,2\nb,2,5\n,3,7\nc,4,4\nd,5,1\n,9,5", [4, 7]),
    ],
)
def test_a_row_that_adds_up_with_no_such_label_is_asked_about(text, doubtful):
    with pytest.raises(Ambiguous, match=f"--drop-row {doubtful[0]}.*--keep-row") as caught:
        lines(text)
    kept, dropped = (
        read_text(text, caught.value.settle(ReadOptions(), answer)) for answer in ("keep", "drop")
    )
    assert kept.doubt is dropped.doubt is None
    assert sorted({*kept.lines.tolist()} - {*dropped.lines.tolist()}) == doubtful


@pytest.mark.parametrize("label", ["Total", "Average"])
def test_a_labelled_row_that_does_not_add_up_is_data_with_a_note(label):
    sheet = read_text(f"{NAMED}{label},9,8")
    assert sheet.lines.tolist() == [2, 3, 4, 5, 6]
    assert sheet.notes[0].startswith("Kept row 6 as data")


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6",
        "x,y\n1,2\n2,4\n3,6\n6,12",
        "x,y\n-1,0\n0,0\n1,0\n2,1\n2,1",
        "n,y,x\n" + "".join(f"n{i},{2**i},NA\n" for i in range(10)) + "z,1024,1",
        "rating,x,y\nPoor,1,2\nGood,2,5\nBest,4,4\nAverage,9,1",
        "rating,x,y\nAverage,1,2\nGood,3,4\nAverage,2,3",
        "name,x,y\nAl,1,2\nBo,3,4\nMax,2,3",
        "name,x,y\nAl,5,5\nMax,5,5\nBo,3,4",
        "name,x,y\nOats,100,6\nAll Bran,100,6\nRice,70,2\nTotal Flakes,30,9\nCorn,20,4\nRye,10,1",
        PLAIN + "3,3",
    ],
)
def test_a_row_that_only_resembles_a_total_is_data(text):
    assert len(lines(text)) == text.count("\n")


def test_the_user_has_the_last_word():
    text = NAMED + "Total,12,12\n\nSource: my own notes"
    assert lines(text, keep_rows=(6,)) == [2, 3, 4, 5, 6]
    assert lines(text, drop_rows=(3,)) == [2, 4, 5]
    assert read_text(text, ReadOptions(drop_rows=(3,))).notes == (
        "Left out row 8: notes, not data.",
        "Left out row 6: totals or summaries, not data.",
        "Left out row 3, as you asked.",
    )
    assert lines("n,x,y\nAl,ill,away\nb,2,5\nc,4,4", keep_rows=(2,)) == [2, 3, 4]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drop_rows": (1,)}, "Row 1 .* from 2 to 5"),
        ({"keep_rows": (10**30,)}, "not in the table"),
        ({"keep_rows": (3,), "drop_rows": (3,)}, "both kept and dropped"),
    ],
)
def test_rows_that_cannot_be_meant_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        lines(PLAIN, **options)
