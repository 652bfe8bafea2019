"""Default columns, models and classes."""

import numpy as np
import pytest

from engine.data.reading import Ambiguous, choose, read_text
from engine.data.table import MAX_LEVELS, Kind
from engine.errors import InputError

MIXED = read_text(
    "no,Name,Day,Height,sex,Weight\n1,Al,2025-01-01,170,M,70\n2,Bo,2025-01-02,160,f,55\n"
    "3,Cy,2025-01-03,,m,80\n4,Di,2025-01-04,165,F,61\n"
)


def labelled(*labels):
    return read_text("x,y\n" + "".join(f"{2 * i},{label}\n" for i, label in enumerate(labels)))


def test_defaults_and_the_columns_that_are_kept():
    choice = choose(MIXED)
    dataset = choice.dataset
    assert (dataset.features, dataset.target, choice.model) == (("Height",), "Weight", "linear")
    assert {column.name: column.kind for column in dataset.table.columns} == {
        "no": Kind.NUMBER,
        "Name": Kind.TEXT,
        "Day": Kind.DATE,
        "Height": Kind.NUMBER,
        "sex": Kind.CLASS,
        "Weight": Kind.NUMBER,
    }
    assert (len(dataset.table), choice.dropped.tolist()) == (4, [4])


def test_columns_are_found_in_any_case_and_keep_their_order():
    dataset = choose(MIXED, x=["WEIGHT ", "day"], y="Sex").dataset
    assert (dataset.features, dataset.target) == (("Weight", "Day"), "sex")


def test_y_is_the_last_column_that_is_not_x():
    assert choose(MIXED, x=["weight", "sex"]).dataset.target == "Height"


def table(**columns):
    rows = zip(*(cells.split() for cells in columns.values()), strict=True)
    return read_text("\n".join(",".join(row) for row in (columns, *rows)))


X, Y, GROUPS = "1.5 2 4 3 8 6", "2 5 4 9 7 1", "b a c a b c"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("", "13 2 7 40 5 21"),
        ("", "0 1 2 0 1 2"),
        ("rownames", "1 2 4 5 8 9"),
        ("Unnamed: 0", "5 3 1 0 2 4"),
        ("index", "5 3 1 0 2 4"),
        ("ID number", "9071 1002 3310 7 88 51"),
        ("PassengerId", "1 2 3 4 5 6"),
        ("Ticket", "113803 373450 113803 17463 349909 347742"),
        ("subject", "308 308 309 309 310 310"),
    ],
)
def test_identifiers_are_left_out_and_named(name, cells):
    choice = choose(table(**{name: cells}, x=X, y=Y))
    assert choice.dataset.features == ("x",)
    assert f'Left out the column "{name or "column 1"}": row numbers or' in choice.notes[-1]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("dose", "1 2 3 4 5 6"),
        ("Student", "0 1 1 0 0 1"),
        ("index", "100 104 103 110 115 121"),
        ("acid", "5 3 1 9 2 4"),
        ("Reynolds number", "500 900 1400 2100 3000 4400"),
    ],
)
def test_measurements_that_resemble_identifiers_are_data(name, cells):
    assert choose(table(**{name: cells}, x=X, y=Y)).dataset.features == (name, "x")


def test_an_identifier_is_not_the_target():
    assert choose(table(x=X, y=Y, student_id="4 8 15 16 23 42")).dataset.target == "y"


def test_row_numbers_are_x_only_if_nothing_else_can_be():
    assert choose(table(id="1 2 3 4 5 6", g=GROUPS, y=Y)).dataset.features == ("g",)
    choice = choose(table(id="1 2 3 4 5 6", y=Y))
    assert choice.dataset.features == ("id",)
    assert "only numbers the rows" in choice.notes[-1]
    with pytest.raises(InputError, match=r'suitable as x.*"id" \(row numbers or identifiers'):
        choose(table(id="4 8 15 16 23 42", y=Y))


def test_defaults_do_not_drop_most_rows():
    choice = choose(table(x=X, a="1 3 2 5 NA NA", b="NA NA NA 4 1 8", y=Y, resit="NA " * 4 + "3 4"))
    assert (choice.dataset.features, choice.dataset.target) == (("x", "a"), "y")
    assert 'Left out the columns "b" and "resit": too many empty cells.' in choice.notes
    assert choose(table(x=X, y="NA NA NA NA 3 4")).dataset.target == "y"


def test_only_a_target_that_was_not_named_is_called_a_guess():
    assert choose(table(x=X, y=Y)).notes == ('No target was named, so "y" is a guess.',)
    assert choose(table(x=X, g=GROUPS, y=Y), x=["x"], y="y").notes == ()


@pytest.mark.parametrize(
    ("cells", "labels", "values"),
    [
        ("w10 w2 W2 NA w1 w10", ("w1", "w2", "w10"), [2, 1, 1, np.nan, 0, 2]),
        ("Oct feb Apr February Oct Apr", ("feb", "Apr", "Oct"), [2, 0, 1, 0, 2, 1]),
        ("Mai März Mai Okt. März Mai", ("März", "Mai", "Okt."), [1, 0, 1, 2, 0, 1]),
    ],
)
def test_words_are_a_feature_if_asked_for(cells, labels, values):
    column = choose(table(g=cells, y=Y), x=["g"]).dataset.table["g"]
    assert (column.kind, column.labels) == (Kind.TEXT, labels)
    np.testing.assert_array_equal(column.values, values)


def test_any_number_of_levels_is_passed_on():
    words = [f"w{i}" for i in range(MAX_LEVELS + 50)]
    sheet = table(g=" ".join(["NA", *words[::-1]]), y=" ".join(map(str, range(len(words) + 1))))
    choice = choose(sheet, x=["g"], y="y")
    assert (choice.dataset.table["g"].labels, choice.dropped.tolist()) == (tuple(words), [2])


def test_months_that_do_not_repeat_are_counted_if_nothing_else_can_be_x():
    choice = choose(table(month="Oct Nov Dec Jan Feb Mar", y=Y))
    assert choice.dataset.table["month"].values.tolist() == [10, 11, 12, 13, 14, 15]
    assert choice.notes[-1] == '"month" is counted in months, and "Oct" is 10.'


def test_columns_in_another_role_are_no_defaults_and_drop_nothing():
    choice = choose(table(x=X, g=GROUPS, y=Y, n="3 NA 1 2 2 5"), also=["n", "G"])
    assert (choice.dataset.features, choice.dataset.target) == (("x",), "y")
    assert (len(choice.dropped), len(choice.notes)) == (0, 1)
    with pytest.raises(Ambiguous, match="999"):
        choose(table(x=X, y=Y, n="3 999 1 2 2 5"), x=["x"], y="y", also=["n"])


def test_dropped_rows_are_counted_among_some_rows():
    choice = choose(table(x="1 NA 4 3 8 6", y="2 5 4 9 NA 1"), y="y")
    assert choice.notes_for(np.arange(6) < 3) == (
        'Dropped 1 of 3 rows for a missing or unreadable value: "x" in row 3.',
    )
    assert choice.notes_for(np.arange(6) == 0) == ()
    assert choice.notes_for(np.ones(6, bool)) == choice.notes


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ("1 2 3", "NA NA NA", 'Every row is dropped: there is no readable value in "y"'),
        ("1 2 NA NA", "NA NA 3 4", 'no row has a readable value in each of "x" and "y"'),
        ("ann bob cy", "1 5 2", r'"x" \(text, such as "ann"\)'),
    ],
)
def test_a_table_with_nothing_to_fit_says_why(x, y, cause):
    with pytest.raises(InputError, match=cause):
        choose(table(x=x, y=y))


@pytest.mark.parametrize(
    ("cells", "labels", "values"),
    [
        ("1 0 1", ("0", "1"), [1, 0, 1]),
        ("-1 +1 -1", ("-1", "1"), [0, 1, 0]),
        ("2 1 2", ("2", "1"), [0, 1, 0]),
        ("10 9 10", ("9", "10"), [1, 0, 1]),
        ("Yes NO yes y 0", ("NO", "Yes"), [1, 0, 1, 1, 0]),
        ("TRUE false ? True", ("false", "TRUE"), [1, 0, np.nan, 1]),
        ("cat Dog CAT dog", ("cat", "Dog"), [0, 1, 0, 1]),
        ("cat dog cat. ｄｏｇ", ("cat", "dog"), [0, 1, 0, 1]),
        ("+ - +", ("+", "-"), [0, 1, 0]),
        ("none some None", ("none", "some"), [0, 1, 0]),
        ("3A 3B 3A 3B 3A", ("3A", "3B"), [0, 1, 0, 1, 0]),
        ("0 many 0 0 many", ("0", "many"), [0, 1, 0, 0, 1]),
        ("no no no", ("no", "not no"), [0, 0, 0]),
    ],
)
def test_classes(cells, labels, values):
    choice = choose(labelled(*cells.split()))
    target = choice.dataset.table["y"]
    assert (choice.model, target.kind, target.labels) == ("logistic", Kind.CLASS, labels)
    np.testing.assert_array_equal(target.values, values)


def test_three_classes_offer_one_against_the_rest():
    sheet = labelled(*"abcabc")
    with pytest.raises(Ambiguous, match="--positive") as caught:
        choose(sheet)
    assert (caught.value.option, list(caught.value.answers)) == ("positive", ["a", "b", "c"])
    target = choose(sheet, positive="B").dataset.table["y"]
    assert (target.labels, target.values.tolist()) == (("not b", "b"), [0, 1, 0, 0, 1, 0])


def test_a_positive_class_makes_numbers_classes():
    choice = choose(labelled(1, 2, 3, 2), positive="2.0")
    assert (choice.model, choice.dataset.table["y"].values.tolist()) == ("logistic", [0, 1, 0, 1])


def test_the_linear_model_keeps_two_numbers_as_they_are():
    target = choose(labelled(3, 4, 4), model="linear").dataset.table["y"]
    assert (target.kind, target.values.tolist()) == (Kind.NUMBER, [3, 4, 4])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"x": ["age"]}, 'no column called "age".*"Height"'),
        ({"y": "name"}, 'holds text, such as "Al"'),
        ({"x": ["height"], "y": "height"}, "twice"),
        ({"y": "sex", "positive": "x"}, 'no class called "x"'),
        ({"y": "day", "model": "logistic"}, "too many different values"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(InputError, match=cause):
        choose(MIXED, **arguments)
