"""Default columns, models and classes."""

import numpy as np
import pytest

from engine.data.reading import Ambiguous, choose, read_text
from engine.data.table import Kind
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


def test_row_numbers_are_x_if_nothing_else_can_be():
    assert choose(read_text("t,y\n1,5\n2,3\n3,8")).dataset.features == ("t",)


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
        ({"x": ["name"]}, "holds text"),
        ({"x": ["height"], "y": "height"}, "twice"),
        ({"y": "sex", "positive": "x"}, 'no class called "x"'),
        ({"y": "day", "model": "logistic"}, "too many different values"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(InputError, match=cause):
        choose(MIXED, **arguments)
