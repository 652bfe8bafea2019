"""Formulas, references, conditions, counts and trials, through `fitboard fit`."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import main
from gui.board.formats.board_format import write_board
from gui.board.formula import formula_of, with_formula
from gui.text.calls import r_call, statsmodels_call
from gui.text.report import Report
from tests.survey import MODELS, board_of, survey


@pytest.fixture
def fit(tmp_path, capsys):
    def run(*options, frame=None, path=None):
        if path is None:
            path = tmp_path / "survey.csv"
            (survey() if frame is None else frame).to_csv(path, index=False)
        code = main.main(["fit", str(path), *options, "--json"])
        out, error = capsys.readouterr()
        return error if code == 2 else json.loads(out)

    return run


def run_call(board, frame):
    scope = {"data": frame, "print": lambda text: None}
    exec(statsmodels_call(board), scope)
    return scope["fit"]


@pytest.mark.parametrize("options", MODELS, ids=str)
def test_the_statsmodels_call_gives_the_same_table(options):
    board = board_of(survey(), **options)
    ours, theirs = Report.of(board).as_object(), run_call(board, survey())
    estimates = [*ours["coefficients"], *filter(None, [ours["intercept"]])]
    errors = [*ours["standard_errors"], *filter(None, [ours["intercept_standard_error"]])]
    np.testing.assert_allclose(sorted(estimates), sorted(theirs.params), rtol=1e-6)
    np.testing.assert_allclose(sorted(errors), sorted(theirs.bse), rtol=1e-4)
    assert ours["residual_df"] == theirs.df_resid
    if board.classifies:
        found = ours["deviance"], ours["null_deviance"], ours["aic"], ours["log_likelihood"]
        assert found == pytest.approx(
            (theirs.deviance, theirs.null_deviance, theirs.aic, theirs.llf)
        )
    else:
        assert ours["aic"] == pytest.approx(theirs.aic + 2)  # R counts the noise as a parameter
        assert ours["residual_standard_error"] == pytest.approx(theirs.scale**0.5)
        if board.settings.intercept:
            assert (ours["f_statistic"], ours["f_p_value"]) == pytest.approx(
                (theirs.fvalue, theirs.f_pvalue)
            )


def test_names_and_labels_stay_text_in_the_calls():
    odd = {"hours": 'it\'s "a") + print(1)#', "format": "class", "mark": "y`\\"}
    frame = survey().replace({"online": "\"); stop('x"}).rename(columns=odd)
    board = board_of(
        frame,
        x=(odd["hours"], "class"),
        y=odd["mark"],
        references=("class=seminar",),
        where=("class!=lecture",),
    )
    assert sorted(run_call(board, frame).params) == pytest.approx(
        sorted(Report.of(board).fit.optimum.parameters)
    )
    formula = r"""`y\`\\` ~ `it's \"a\") + print(1)#` + relevel(factor(class), "seminar")"""
    assert r_call(board).endswith(f"summary(lm({formula}, data = rows))")


def test_a_category_is_tested_as_a_whole_whatever_the_reference(fit):
    frame = survey()
    full, without = (smf.ols(f, frame).fit() for f in ("mark ~ hours * format", "mark ~ hours"))
    expected = full.compare_f_test(without)
    for reference in ("lecture", "seminar"):
        whole, slopes = fit(
            "--formula", "mark ~ hours * format", "--reference", f"format={reference}"
        )["category_tests"]
        assert (whole["statistic"], whole["p_value"], whole["df"]) == pytest.approx(expected)
        assert slopes["statistic"] == pytest.approx(
            sm.stats.anova_lm(full).loc["hours:format", "F"]
        )


@pytest.mark.parametrize("solver", ["gd", "newton", "adam"])
def test_every_solver_and_ridge_fit_the_terms(fit, solver):
    options = (
        "--formula",
        "log(pay) ~ sqrt(hours) * mode + format",
        "--counts",
        "n",
        "--ridge",
        "0.01",
    )
    exact, found = fit(*options), fit(*options, "--solver", solver)
    assert found["status"] == "converged" and found["aic"] is None
    np.testing.assert_allclose(found["coefficients"], exact["coefficients"], atol=1e-5)


def test_a_degree_gives_powers_to_the_numbers_alone(fit):
    found = fit("--x", "hours", "--x", "mode", "--y", "mark", "--degree", "2")
    assert (found["status"], found["terms"]) == ("converged", ["hours", "hours²", "mode = evening"])
    assert found["formula"] == "mark ~ hours + I(hours^2) + mode"


def test_a_level_of_one_class_and_an_empty_cell_are_named(fit):
    frame = survey()
    frame.loc[frame.format == "online", "passed"] = "yes"
    found = fit("--formula", "passed ~ hours + format", frame=frame)
    assert found["status"] == "quasi_separable" and "by format = online," in found["message"]
    frame.loc[frame.format == "online", "mode"] = "day"
    found = fit("--formula", "mark ~ format * mode", frame=frame)
    assert found["status"] == "rank_deficient"
    assert found["message"].startswith("[format = online]·[mode = evening] is the same for every")


def test_an_unused_column_of_counts_is_pointed_out(fit):
    assert "add --counts n" in fit("--formula", "passed ~ mode")["notes"][-1]
    for options in (["passed ~ mode", "--counts", "n"], ["passed ~ n"]):
        assert "--counts" not in " ".join(fit("--formula", *options)["notes"])


def test_a_dot_passes_over_identifiers_and_says_so(fit):
    frame = survey()[["hours", "mode", "mark"]].assign(
        ID=range(90), name=[f"p{i}" for i in range(90)]
    )
    found = fit("--formula", "mark ~ .", frame=frame)
    assert found["formula"] == "mark ~ hours + mode" and '"ID" and "name"' in found["notes"][-1]
    assert formula_of(with_formula(board_of(frame, y="mark"), "mark ~ .")) == found["formula"]


def test_cbind_is_another_way_to_give_trials(fit):
    assert fit("--formula", "cbind(right, tries - right) ~ hours") == fit(
        "--x", "hours", "--y", "right", "--trials", "tries"
    )
    assert "--trials" in fit("--x", "hours", "--y", "right", "--model", "logistic")


def test_conditions_all_hold_and_are_reported(fit):
    frame = survey()
    frame.loc[0, "year"] = None
    found = fit(
        "--x", "hours", "--y", "mark", "--where", "year != 2", "--where", "MODE=Day", frame=frame
    )
    kept = frame[frame.year.notna() & (frame.year != 2) & (frame["mode"] == "day")]
    assert (found["rows_used"], found["rows_dropped"]) == (len(kept), 0)
    assert found["coefficients"][0] == pytest.approx(np.polyfit(kept.hours, kept.mark, 1)[0])
    assert f"year != 2 and mode = day, and left out {90 - len(kept)} other rows" in " ".join(
        found["notes"]
    )


def test_a_condition_can_leave_two_of_three_classes(fit):
    found = fit("--x", "mark", "--y", "format", "--where", "format!=online")
    assert (found["status"], found["positive"]) == ("converged", "seminar")
    assert found["rows_used"] == (survey().format != "online").sum()
    assert 'against "lecture"' in " ".join(found["notes"])


def test_rows_that_a_log_drops_are_named_as_in_the_file(fit):
    frame = pd.DataFrame({"x": [1, 0, 2, 3, 5], "y": [1, 2, 2, 4, 5]})
    found = fit("--formula", "y ~ log(x)", frame=frame)
    assert (
        found["rows_dropped"] == 1 and "log(x) needs a value above 0: row 3." in found["notes"][-1]
    )


def test_the_options_go_on_top_of_a_board(fit, tmp_path):
    path = tmp_path / "saved.fitboard"
    write_board(path, board_of(survey(), formula="mark ~ hours"), None)
    options = "--formula", "right ~ hours + format", "--trials", "tries", "--where", "year<4"
    options += "--reference", "format=online"
    assert fit(*options, path=path)["coefficients"] == fit(*options)["coefficients"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--formula", "mark ~ hours", "--x", "pay"], "Leave out --x"),
        (["--formula", "mark ~ hours", "--counts", "pay"], "should hold counts, but row 2 has"),
        (["--formula", "mark ~ hours", "--counts", "format"], "does not hold counts"),
        (["--formula", "mark ~ n", "--counts", "n"], "is in the fit"),
        (["--formula", "tries ~ hours", "--trials", "right"], "but only"),
        (["--formula", "right ~ hours", "--trials", "tries", "--model", "linear"], "is logistic"),
        (
            ["--formula", "right ~ hours", "--trials", "tries", "--counts", "n"],
            "cannot go together",
        ),
        (["--formula", "log(passed) ~ hours"], "holds classes"),
        (["--formula", "mark ~ year", "--reference", "year=2"], "not a category"),
        (["--formula", "mark ~ C(year)", "--reference", "year=7"], 'The levels are "1", "2"'),
        (["--formula", "mark ~ format", "--reference", "format"], "COLUMN=LEVEL"),
        (["--formula", "mark ~ format", "--reference", "format=onlin"], '"online"'),
        (["--formula", "mark ~ C(pay):C(hours)"], "the limit is 500"),
        (["--y", "mark", "--where", "format<online"], "no order"),
        (["--y", "mark", "--where", "hours"], "not a condition"),
        (["--y", "mark", "--where", "hours>many"], "not a number"),
        (["--y", "mark", "--where", "mode=day", "--where", "mode=evening"], "No row has"),
    ],
)
def test_refusals(fit, options, words):
    assert words in fit(*options)


def test_a_degree_that_makes_too_many_terms_is_refused_before_they_are_made(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text("a,b,c,d,e,f,g,y\n" + "1.5,2,3,4,5,6,7,8.5\n" * 3)
    assert main.main(["fit", str(path), "--formula", "y ~ a:b:c:d:e:f:g", "--degree", "10"]) == 2
    assert "Lower the degree to 2" in capsys.readouterr().err
