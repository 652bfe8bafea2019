"""Reading typed answers, marking them, and the tally."""

import math

import pytest

from engine.errors import InputError
from gui.board.practice.marking import Part, Rule, Slip, Verdict, marks
from gui.board.practice.tally import Score, Tally
from gui.board.practice.typed import read_answer

RIGHT, WRONG, RETYPE, EMPTY = Verdict


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (0.75, ["0.75", ".75", "0,75", "3/4", " 3 / 4 ", "75%", "75 %", "¾", "3:4", "3 to 4"]),
        (0.75, ["= 0.75", "+0.750", "7.5e-1", "1.5/2", "-3/-4", "٠٫٧٥"]),
        (-1.5, ["-1.5", "−1,5", "- 3/2", "3/-2", "-1 1/2", "-1½", "–150%"]),
        (1.125, ["1,125"]),
    ],
)
def test_ways_to_type_a_number(value, texts):
    assert [read_answer(text).value for text in texts] == [value] * len(texts)


@pytest.mark.parametrize(
    "text",
    ["abc", "1/0", "1 2", "1, 2", "2²", "e^2", "1+1", "nan", "inf", "1e999", "1..2", "-", "9" * 99],
)
def test_what_is_not_one_number_gets_a_sentence(text):
    with pytest.raises(InputError):
        read_answer(text)


@pytest.mark.parametrize(
    ("value", "text", "verdict"),
    [
        (2 / 3, "0.67", RIGHT),
        (2 / 3, "0.66", RIGHT),
        (2 / 3, "66.7%", RIGHT),
        (2 / 3, "0.7", RETYPE),
        (2 / 3, "67", RETYPE),
        (2 / 3, "0.65", WRONG),
        (2 / 3, "1", WRONG),
        (math.exp(2.5), "12.2", RIGHT),
        (math.exp(2.5), "12", RETYPE),
        (130, "131", WRONG),
        (130, "130.4", WRONG),
        (1.25, "1.26", WRONG),
        (1.25, "1.3", RETYPE),
        (12.25, "12.3", RIGHT),
        (0, "-0", RIGHT),
        (1, "one", RETYPE),
        (1, " ", EMPTY),
    ],
)
def test_rounding(value, text, verdict):
    part = Part("a", "A", value, "Hint.", is_share=value < 1)
    assert marks([part], {"a": text})["a"].verdict is verdict


def test_a_right_answer_that_is_rounded_too_far_is_not_taken_for_a_slip():
    part = Part("a", "A", 0.7311, "Hint.", [Slip(math.log(2), "Slip.")])
    assert marks([part], {"a": "0.7"})["a"].verdict is RETYPE
    assert marks([part], {"a": "0.69"})["a"].words == "Slip."


def test_an_answer_that_comes_from_an_earlier_one():
    parts = [
        Part("a", "A", 0.375, "First."),
        Part("b", "B", 0.75, "Second.", rule=Rule(("a",), lambda a: 2 * a)),
        Part("c", "C", math.log(0.375), "Third.", rule=Rule(("a",), math.log)),
    ]
    assert marks(parts, {"a": "0.38", "b": "0.76"})["b"].verdict is RIGHT
    assert marks(parts, {"a": "3/8", "b": "0.76"})["b"].verdict is WRONG
    found = marks(parts, {"a": "-2", "b": "-4", "c": "1"})
    assert found["b"] == (WRONG, "This step is right, but it uses a wrong number from above.")
    assert found["c"].verdict is WRONG


def test_the_tally_counts_a_problem_once_and_is_shared_by_windows(tmp_path):
    first, second = Tally(tmp_path), Tally(tmp_path)
    first.record("odds", 1, False)
    first.record("odds", 1, True)
    second.record("odds", 2, True)
    first.go_on_with("odds", 3)
    assert Tally(tmp_path).of("odds") == Score(3, frozenset({1, 2}), frozenset({2}))
    second.clear()
    assert Tally(tmp_path).of("odds") == Score(3)


@pytest.mark.parametrize("content", ["", "[]", '{"scores": {"odds": {"number": -4}}}'])
def test_a_damaged_tally_starts_afresh(tmp_path, content):
    (tmp_path / "practice.json").write_text(content)
    assert Tally(tmp_path).of("odds") == Score()


def test_a_tally_that_cannot_be_saved_still_counts(tmp_path):
    (tmp_path / "file").touch()
    tally = Tally(tmp_path / "file" / "home")
    tally.record("odds", 1, True)
    tally.record("odds", 2, True)
    assert tally.of("odds").right == {1, 2}
