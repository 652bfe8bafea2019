"""The Predict tab, read back from the real window."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from PySide6.QtWidgets import QLineEdit

from engine import Predictor
from engine.errors import InputError
from gui.board import presets
from gui.board.formats.board_format import read_board, write_board
from gui.board.formula import with_formula
from gui.board.predict import predict_values
from gui.text.prediction import CONFIDENCE, PREDICTION, Prediction
from tests.survey import board_of, survey


def calculated(text):
    """As a calculator would work it out."""
    text = re.sub("×10([⁻⁰¹²³⁴-⁹]+)", lambda m: f"E{plain(m[1])}", text)
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda m: f"**{plain(m[0])}", text)
    text = plain(text).replace("×", "*").replace("^", "**").replace("%", "/100")
    return eval(text, {"e": np.e, "log": np.log, "sqrt": np.sqrt})


def plain(text):
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def is_rounded_from(text, value):
    """Whether the number is right in every digit that it shows."""
    digits = len(re.sub(r"\D", "", text.partition("×")[0]).lstrip("0"))
    return calculated(text) == pytest.approx(float(f"{value:.{max(digits, 4)}g}"), rel=1e-12)


def opened(user, board, **values):
    user.use(board.with_display(tab="predict"))
    for name, value in values.items():
        is_typed = user.find(f"Predict at {name}, typed", QLineEdit)
        (user.type if is_typed else user.pick)(f"Predict at {name}", str(value))
    user.session.settle()
    return user.tab("predict")


def lines(tab):
    tab.session.settle()
    shown = {caption.text(): text.text() for caption, text in tab.lines if text.isVisible()}
    return {caption: " ".join(text.split()) for caption, text in shown.items()}


def limits(tab, caption):
    return re.match(r"(.+?) to (.+?) for", lines(tab)[caption]).groups()


def homework():
    return board_of(pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]}), formula="y ~ x")


def test_the_arithmetic_has_the_users_numbers_and_the_plot_marks_the_place(user):
    tab = opened(user, homework(), x=2.5)
    assert tab.answer.text() == "At x = 2.5, the predicted y is 3.7."
    assert lines(tab)["Prediction"] == "ŷ = 0.6 × 2.5 + 2.2 = 1.5 + 2.2 = 3.7"
    assert not tab.warning.isVisible()
    mark = user.overlay("prediction-mark")
    assert np.ravel(mark.dot.getData()) == pytest.approx([2.5, 3.7])
    user.choose("notation-beta0")
    assert lines(tab)["Prediction"] == "ŷ = 2.2 + 0.6 × 2.5 = 2.2 + 1.5 = 3.7"
    user.type("Predict at x", "-40")
    assert "x = −40 is outside the data, which run from 1 to 5" in tab.warning.text()
    assert mark.label.text == "ŷ = −21.8 (off the plot)"
    user.choose("tab-predict")
    assert not mark.items.isVisible()


@pytest.mark.parametrize(
    ("formula", "theirs", "values"),
    [
        ("mark ~ hours", "", {"hours": 2.5}),
        ("mark ~ hours + pay - 1", "", {"hours": 30, "pay": -4}),
        ("mark ~ hours * format", "", {"hours": 7.25, "format": "seminar"}),
        ("mark ~ hours + I(hours^2)", "mark ~ hours + I(hours**2)", {"hours": 3.5}),
        (
            "log(pay) ~ sqrt(hours) + C(year)",
            "np.log(pay) ~ np.sqrt(hours) + C(year)",
            {"hours": 6, "year": 3},
        ),
    ],
)
def test_linear_intervals_are_those_of_statsmodels(user, formula, theirs, values):
    tab = opened(user, board_of(survey(), formula=formula), **values)
    fit = smf.ols(theirs or formula, survey()).fit()
    expected = fit.get_prediction(pd.DataFrame([values])).summary_frame().iloc[0]
    expected = np.exp(expected) if formula.startswith("log") else expected
    shown = [tab.answer.text().rpartition(" is ")[2][:-1]]
    shown += [*limits(tab, CONFIDENCE), *limits(tab, PREDICTION)]
    keys = "mean", "mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"
    assert all(is_rounded_from(text, expected[key]) for text, key in zip(shown, keys, strict=True))


@pytest.mark.parametrize("counts", [None, "n"])
def test_a_probability_and_its_interval_are_those_of_statsmodels(user, counts):
    data, values = survey(), {"hours": 9, "mode": "evening"}
    board = board_of(data, formula="passed ~ log(hours) + mode", counts=counts)
    tab = opened(user, board, **values)
    data = data.assign(passed=1 * (data.passed == "yes"))
    data = data.loc[data.index.repeat(data.n)] if counts else data
    fit = smf.glm("passed ~ np.log(hours) + mode", data, family=sm.families.Binomial()).fit()
    expected = fit.get_prediction(pd.DataFrame([values])).summary_frame().iloc[0]
    shown = lines(tab)["Probability"].rpartition(" = ")[2], *limits(tab, CONFIDENCE)
    keys = "mean", "mean_ci_lower", "mean_ci_upper"
    assert all(is_rounded_from(text, expected[key]) for text, key in zip(shown, keys, strict=True))
    assert lines(tab)["Class"].endswith("at or above the threshold of 50%, so yes")
    assert PREDICTION not in lines(tab) and "natural logarithm" in tab.notes.text()


@pytest.mark.parametrize(
    "formula",
    [
        "mark ~ hours * format + I(pay^2)",
        "log(pay) ~ log(hours) + I(1/mark)",
        "mark ~ hours + I(hours^2) + I(hours^3)",
        "passed ~ hours * mark",
    ],
)
def test_a_calculator_gives_each_number_from_the_one_before(formula):
    board, random = board_of(survey(), formula=formula), np.random.default_rng(0)
    shape = len(board.coding.columns), board.settings.degree
    for _ in range(100):
        size = board.parameter_count
        parameters = random.normal(size=size) * 10.0 ** random.integers(-4, 0, size)
        predictor = Predictor.from_parameters(board.settings.model, parameters, *shape)
        values = predict_values(board) | {"hours": round(random.uniform(0.1, 15), 2)}
        for line in Prediction(board, predictor, values).arithmetic():
            *sums, result = (part for part in line.text.split(" = ") if "ŷ" not in part)
            if len(sums) == 2:
                pairs = zip(*(re.split(" [+−] ", each) for each in sums), strict=True)
                assert all(is_rounded_from(b, calculated(a)) for a, b in pairs), line.text
            if sums and not result.startswith("1 −"):
                assert is_rounded_from(result, calculated(sums[-1])), line.text


def test_the_tab_opens_ready_to_type_and_follows_each_key(user):
    user.use(homework())
    user.choose("tab-predict")
    user.keys("2", ".", "5")
    assert user.tab("predict").answer.text() == "At x = 2.5, the predicted y is 3.7."


@pytest.mark.parametrize("example", ["curve", "penguins"])
def test_other_data_replace_a_value_that_is_being_typed(user, example):
    tab = opened(user, homework())
    user.keys("2", "5")
    user.load(example)
    (name, field), *_ = tab.fields.fields.items()
    assert f"At {name} = {field.text()}" in tab.answer.text() and field.text() != "25"


def test_a_date_is_typed_and_counted_in_days(user):
    days = pd.date_range("2025-01-01", periods=8, freq="7D").strftime("%Y-%m-%d")
    data = pd.DataFrame({"day": days, "sales": [3, 5, 4, 8, 9, 9, 12, 15]})
    tab = opened(user, board_of(data, formula="sales ~ day"), day="3 Feb 2025")
    expected = np.polyval(np.polyfit(7 * np.arange(8), data.sales, 1), 33)
    assert tab.answer.text() == f"At day = 2025-02-03, the predicted sales is {expected:.4g}."
    assert "2025-02-03 is day 20122" in tab.notes.text()


def test_it_follows_the_playhead_and_edits_and_says_why_there_is_no_interval(user):
    tab = opened(user, homework().with_settings(solver="gd"), x=2)
    user.session.playback.aim(0)
    user.settle()
    assert tab.answer.text().endswith("is 0.")
    assert "short of the optimum" in lines(tab)["No interval"]
    user.use(user.board.with_settings(solver="closed-form", ridge=0.5))
    user.session.playback.aim(None)
    user.settle()
    assert "Ridge shrinks" in lines(tab)["No interval"]
    table = user.board.table.with_cells([0], {"y": 7})
    user.use(replace(user.board, table=table).with_settings(ridge=0.0))
    assert tab.answer.text().endswith("is 5.4.") and CONFIDENCE in lines(tab)


def test_mistakes_are_explained_and_an_empty_field_goes_back_to_the_default(user):
    tab = opened(user, with_formula(homework(), "y ~ log(x)"), x="abc")
    assert "“abc” is not a number" in tab.warning.text()
    user.type("Predict at x", "0")
    assert tab.warning.text() == "log(x) has no value at x = 0. Type a value above 0."
    assert not lines(tab) and not len(user.overlay("prediction-mark").dot.xData)
    user.type("Predict at x", " ")
    assert tab.answer.text().startswith("At x = 3,") and not tab.warning.isVisible()
    cubic = homework().with_settings(degree=3)
    with pytest.raises(InputError, match="too large"):
        Prediction(cubic, Predictor.from_parameters("linear", [1] * 4, 1, 3), {"x": 1e200})


def test_the_values_are_saved_and_make_no_undo_entry(user, tmp_path):
    tab = opened(user, presets.started_from(user.board, "plane"), **{"x₁": 2.5, "x₂": -1})
    answer = tab.answer.text()
    assert answer.startswith("At x₁ = 2.5 and x₂ = −1, the predicted y is ")
    assert np.ravel(user.overlay("prediction-mark").dot.getData()).tolist() == [2.5, -1]
    write_board(tmp_path / "a.fitboard", user.board, None)
    user.session.undo()
    user.settle()
    assert not len(user.board.table)
    user.session.open(*read_board(tmp_path / "a.fitboard"))
    user.settle()
    assert tab.answer.text() == answer
