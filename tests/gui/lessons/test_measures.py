"""The numbers that a lesson can quote and check."""

import math
from pathlib import Path

import pytest
import statsmodels.api as sm

from engine import InputError
from engine.numerals import number
from gui.board.lessons.checks import read_check
from gui.board.lessons.expressions import evaluate
from gui.board.lessons.format import parse_lesson
from gui.board.lessons.moment import moment_of
from gui.board.lessons.prose import plain
from gui.text.lesson_text import filled

MARKS = """
[tables.marks]
columns = [
    { name = "Sleep (h)", values = [7, 6, 8, 5, 9, 6, 7] },
    { name = "Hours", values = [2, 4, 5, 7, 9, 3, 8] },
    { name = "Mark", values = [41, 50, 62, 66, 85, 40, 71] },
]
"""
BOTH = 'data = "marks"\nroles.features = ["Sleep (h)", "Hours"]\n'


def stage_of(text):
    return parse_lesson(f"{MARKS}[[stage]]\n{text}", Path("mine.toml")).stages[0]


def at(text):
    stage = stage_of(text)
    return moment_of(stage.board, stage.step)


def said(text):
    return plain(filled(stage_of(text).text, at(text)))


def reference(moment, model):
    sample = moment.solution.sample
    return model(sample.y, sm.add_constant(sample.X, prepend=False))


def test_linear_measures_are_those_of_statsmodels():
    moment = at(BOTH)
    fit = reference(moment, sm.OLS).fit()
    influence = fit.get_influence()
    expected = {
        "coefficient[Hours]": fit.params[1],
        "standard_error[Sleep (h)]": fit.bse[0],
        "statistic[intercept]": fit.tvalues[2],
        "p_value[Hours]": fit.pvalues[1],
        "lower[Hours]": fit.conf_int()[1, 0],
        "upper[Hours]": fit.conf_int()[1, 1],
        "r_squared": fit.rsquared,
        "adjusted_r_squared": fit.rsquared_adj,
        "residual_standard_error": fit.scale**0.5,
        "residual_df": fit.df_resid,
        "f_statistic": fit.fvalue,
        "f_p_value": fit.f_pvalue,
        "aic": fit.aic + 2,  # the noise is a parameter, as in R
        "highest_leverage": influence.hat_matrix_diag.max(),
        "highest_cooks_distance": influence.cooks_distance[0].max(),
    }
    assert {name: evaluate(name, moment) for name in expected} == pytest.approx(expected)
    assert evaluate("residual_sum", moment) == evaluate("residual_x_sum", moment) == 0
    assert evaluate("accuracy", moment) is None


def test_logistic_measures_are_those_of_statsmodels():
    moment = at('data = "challenger"')
    fit = reference(moment, sm.Logit).fit(disp=False)
    (true_negatives, false_positives), (false_negatives, _) = fit.pred_table()
    expected = {
        "odds_ratio[Temperature (°F)]": math.exp(fit.params[0]),
        "deviance": -2 * fit.llf,
        "pseudo_r_squared": fit.prsquared,
        "true_negatives": true_negatives,
        "false_positives": false_positives,
        "false_negatives": false_negatives,
    }
    assert {name: evaluate(name, moment) for name in expected} == pytest.approx(expected, rel=1e-6)


def test_a_term_is_followed_when_another_feature_is_ticked():
    alone = at('data = "marks"\nfit = "Mark ~ Hours"')
    assert evaluate("coefficient[Hours]", alone) == evaluate("slope", alone)
    assert evaluate("coefficient[Hours]", at(BOTH)) == evaluate("second_slope", at(BOTH))
    assert evaluate("coefficient[Sleep (h)]", alone) is None


@pytest.mark.parametrize("term", ["x^2", "x²", " x ^ 2 "])
def test_a_power_can_be_typed_plainly(term):
    text = "points = [[0, 0], [1, 3], [2, 12], [3, 27]]\nsettings.degree = 2\n"
    assert said(text + f'text = "{{coefficient[{term}]}}"') == "3"


def test_the_lasso_s_zeros_and_the_points_left_out_are_counted():
    text = BOTH + 'settings.lasso = 1e4\nleave_out = [1, 3]\ntext = "{zero_weights} {left_out} '
    assert said(text + '{fitted_points}"') == "2 2 5"


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1 × (1 − 3)", -1),
        ("abs(-slope) * 1e1 + sqrt(intercept)", 21),
        ("log(exp(2)) + log10(100)", 4),
        ("1 / 0", None),
        ("(-8)^0.5", None),
        ("9^9^9", None),
        ("accuracy + 1", None),
    ],
)
def test_arithmetic(source, value):
    assert evaluate(source, at("points = [[0, 1], [1, 3]]")) == pytest.approx(value)


@pytest.mark.parametrize(
    "source",
    [
        "",
        "1 +",
        "(1",
        "2 slope",
        "__import__('os')",
        "slope.real",
        "status",
        "vif",
        "(" * 99,
        "-" * 999,
    ],
)
def test_bad_arithmetic_is_refused(source):
    with pytest.raises(InputError):
        read_check(f"slope < {source}")


def test_text_may_hold_arithmetic_in_bold():
    text = 'points = [[0, 1], [1, 3]]\ntext = "It is **{= intercept + 5 * slope}**."'
    assert said(text) == "It is 11."


@pytest.mark.parametrize(
    ("settings", "words"),
    [("rate = 50", "infinitely many"), ("max_steps = 3, rate = 0.01", "at least 3")],
)
def test_a_run_that_does_not_arrive_is_not_a_quick_one(settings, words):
    text = f'data = "line"\nsettings = {{ solver = "gd", {settings} }}\ntext = "{{steps}}"'
    assert said(text) == words
    assert not read_check("steps < 1e9").holds(at(text))
    assert read_check("steps_run < 100").holds(at(text))


def test_sample_measures_are_those_that_the_views_show(user):
    user.use(stage_of('data = "line"\nshow = ["histogram", "intervals"]').board)
    user.session.playback.aim(60)
    user.session.settle()
    moment = moment_of(user.board, 60)
    held = round(60 * evaluate("coverage", moment))
    assert f"{held} of 60" in user.view("intervals").heading.text
    spread = number(evaluate("sample_spread", moment))
    assert f"Spread {spread}" in user.view("histogram").heading.text


@pytest.mark.parametrize("vary", ["degree", "ridge", "neighbours"])
def test_choose_measures_are_those_that_the_views_show(user, vary):
    text = 'data = "curve"\nsettings.degree = 2\nshow = ["cross-validation", "bias-variance"]\n'
    text += f'display.choose.vary = "{vary}"\n'
    user.use(stage_of(text).board)
    user.session.settle()
    folds, parts = user.view("cross-validation"), user.view("bias-variance")
    assert said(text + 'text = ": {cv_loss} ±"') in folds.heading.text
    best = said(text + 'text = " {cv_best_value}"')
    assert folds.subheading.text.partition(";")[0].split()[-1] == best
    assert said(text + 'text = "bias² {bias_squared} + variance {variance}"') in parts.heading.text
