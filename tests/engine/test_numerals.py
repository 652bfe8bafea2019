import numpy as np
import pytest

import engine
from engine.data.table import Sample
from engine.data.typed import typed_number
from engine.numerals import entered, number, spread_about_one
from engine.statistics.loss_value import loss_value, mistakes
from gui.board.board import Board
from gui.board.notation import Notation
from gui.text.losses import total_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.2321627, "−0.2322"),
        (9.999961, "10"),
        (0.7, "0.7"),
        (2.0625, "2.0625"),
        (2e-9, "2×10⁻⁹"),
        (123456.7, "123457"),
        (4.965231e-6, "4.965×10⁻⁶"),
        (-0.0, "0"),
        (float("nan"), "undefined"),
        (None, "undefined"),
    ],
)
def test_number(value, text):
    assert number(value) == text


def test_a_narrow_spread_gets_more_digits():
    assert [number(1013.254321, spread) for spread in (5000, 5, 0.05)] == [
        "1013",
        "1013.254",
        "1013.25432",
    ]
    assert number(0.9999612, spread_about_one(0.9999612)) == "0.99996"


def test_a_value_that_was_typed_is_written_in_full():
    assert [entered(v, 1e4) for v in (51.5073509, 1700000123456.0, 2 / 3)] == [
        "51.5073509",
        "1700000123456",
        "0.6667",
    ]


@pytest.mark.parametrize(
    ("text", "value"), [("0,25", 0.25), (" −3 ", -3), ("1,000,000", 1e6), ("2×10⁻⁹", 2e-9)]
)
def test_typed_numbers(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "two", "1,234"])
def test_typed_text_that_is_no_number_or_is_ambiguous_is_refused(text):
    with pytest.raises(engine.InputError):
        typed_number(text)


def test_a_tally_keeps_the_penalty_apart_and_gives_each_lecture_its_total():
    X, y = np.array([[-2.0], [-1], [1], [2], [0.5]]), np.array([0.0, 1, 0, 1, 1])
    fit = engine.fit(X, y, model="logistic", ridge=0.1)
    sample, p = Sample(X, y, np.arange(5)), fit.predict(X)
    result = loss_value(fit.optimum, sample, fit.settings, fit.best_loss)
    log_likelihood = np.log(np.where(y == 1, p, 1 - p)).sum()
    assert result.objective == pytest.approx(fit.best_loss)
    assert total_text(result, Board()) == f"log-likelihood {number(log_likelihood)}"
    assert (
        total_text(result, Board().with_display(notation=Notation.BETA))
        == f"sum {number(-log_likelihood)}"
    )
    assert mistakes(fit.optimum, sample, 0.5) == ((p >= 0.5) != y).sum()
