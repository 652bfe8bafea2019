import json
import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import main
from engine.data.reading import ReadOptions
from engine.settings import Settings
from gui.board.formats.opening import board_for
from gui.board.request import Request
from gui.board.solution import solve_board
from gui.command_line.arguments import parser_for, request_of

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
TABLES = ROOT / "tests" / "fixtures" / "tables"
EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.fixture
def fit(capsys):
    def run(path, *options):
        code = main.main(["fit", str(path), *options])
        out, err = capsys.readouterr()
        assert not (out and err)
        return code, json.loads(out) if out and "--json" in options else out or err

    return run


def parsed(*words):
    return request_of(parser_for("").parse_args(words))


@pytest.mark.parametrize("name", EXPECTED)
def test_cases(fit, name):
    case = EXPECTED[name]
    expect = case["expect"]
    options = ["--model", case["model"], "--y", case["target"], "--degree", str(case["degree"])]
    options += [f"--x={feature}" for feature in case["features"]]
    options += [] if case["intercept"] else ["--no-intercept"]
    code, result = fit(CASES / f"{name}.csv", *options, "--json")
    assert code == (expect["status"] != "converged")
    for key in ("status", "rows_used", "rows_dropped"):
        assert result[key] == expect[key]
    if "coefficients" in expect:
        first = 0 if case["intercept"] else 1
        estimates = [result["intercept"], *result["coefficients"]][first:]
        errors = [result["intercept_standard_error"], *result["standard_errors"]][first:]
        assert estimates == pytest.approx(expect["coefficients"], rel=1e-8)
        assert errors == pytest.approx(expect["standard_errors"], rel=1e-6)
        quality = "r_squared" if case["model"] == "linear" else "log_likelihood"
        assert result[quality] == pytest.approx(
            expect.get(quality) or expect["r_squared_uncentered"]
        )
    elif "fitted_values" in expect:
        X = np.loadtxt(CASES / f"{name}.csv", delimiter=",", skiprows=1)[:, :-1]
        fitted = X @ result["coefficients"] + result["intercept"]
        assert fitted == pytest.approx(expect["fitted_values"])
    else:
        assert result["coefficients"] is result["intercept"] is None
    text_code, text = fit(CASES / f"{name}.csv", *options)
    assert text_code == code
    assert result["message"] in text


def test_descent_reports_in_the_units_of_the_data(fit):
    code, result = fit(CASES / "gd_original_units.csv", "--solver", "gd", "--json")
    assert (code, result["solver"]) == (0, "gd")
    assert [result["intercept"], *result["coefficients"]] == pytest.approx(
        [24.44387, 2.352336], 1e-3
    )


def test_a_diverged_run_is_still_printed(fit):
    code, result = fit(CASES / "utf8_bom.csv", "--solver", "gd", "--rate", "1e6", "--json")
    assert (code, result["status"], result["standard_errors"]) == (1, "diverged", [None])


def test_a_header_alone_is_no_data(fit, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n")
    code, result = fit(tmp_path / "a.csv", "--json")
    assert (code, result["status"], result["target"]) == (1, "no_data", "y")


def test_linear_text(fit):
    _, text = fit(CASES / "missing_markers.csv")
    rows = [line.split() for line in text.splitlines()]
    assert [
        "x",
        "1.961016949",
        "0.0285852",
        "68.6025",
        "2.70506e-07",
        "1.88165",
        "to",
        "2.04038",
    ] in rows
    assert ["R²", "0.999151"] in rows
    assert 'Dropped 2 of 8 rows for a missing or unreadable value: "x" in row' in text
    assert "uncentred" in fit(CASES / "r2_no_intercept.csv", "--no-intercept")[1]


def test_logistic_text_names_the_positive_class(fit):
    _, text = fit(CASES / "label_order.csv", "--positive", "false")
    assert 'The positive class is "False"' in text
    rows = [line.split() for line in text.splitlines()]
    assert ["x", "-0.362858589"] in [row[:2] for row in rows]
    assert ["Actual", "False", "1", "4"] in rows


def test_ridge_withholds_tests_and_says_why(fit):
    _, text = fit(CASES / "utf8_bom.csv", "--ridge", "0.5")
    assert "Std. error" not in text
    assert text.lower().count("ridge") > 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--x", "age"], '"age"'),
        (["--degree", "11"], "degree"),
        (["--degree", "two"], "--degree"),
        (["--ridge", "nan"], "ridge"),
        (["--solver", "closed-form"], "no closed form"),
        (["--y", "student"], "holds text"),
        (["--separator", "tab"], "separator"),
        (["--colour"], "--colour"),
    ],
)
def test_bad_input_gets_one_line(fit, options, cause):
    code, message = fit(TABLES / "clean.csv", *options)
    assert (code, message.count("\n")) == (2, 1)
    assert cause in message


def test_a_request_holds_only_what_was_given():
    assert parsed() == Request()
    assert parsed("a.csv", "--no-scale", "--x", "a", "--x", "b") == Request(
        Path("a.csv"), x=("a", "b"), settings={"scale": False}
    )


def test_every_setting_and_reading_option_can_be_given():
    words = (
        "--model logistic --solver gd --degree 2 --no-intercept --ridge 1 --no-scale --rate 0.1 "
        "--momentum 0.5 --batch-size 4 --seed 3 --objective squared --no-backtracking "
        "--start -1 2 --max-steps 9 --sheet A --encoding cp1251 --separator tab --decimal comma "
        "--header-row 0 --date-order mdy --loss-scale sum --lasso 2 --standardise"
    )
    request = parsed(*words.split())
    assert request.reading == ReadOptions("A", "cp1251", "\t", ",", 0, "mdy")
    assert set(request.settings) == {field.name for field in fields(Settings)} - {"extra"}
    assert Settings(**request.settings) == Settings(
        "logistic",
        "gd",
        2,
        False,
        1,
        False,
        0.1,
        0.5,
        4,
        3,
        "squared",
        False,
        (-1, 2),
        9,
        {},
        "sum",
        2,
        True,
    )


def test_a_board_gets_the_fit_that_the_window_shows_without_qt():
    path, options = TABLES.parent / "boards" / "version-1.fitboard", ["--solver", "newton"]
    options += ["--x", "hours", "--backtracking"]
    command = [sys.executable, "-X", "importtime", ROOT / "main.py", "fit", path, "--json"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, check=True)
    shown = solve_board(board_for(parsed(str(path), *options))[0]).fit
    printed = json.loads(done.stdout)
    assert printed["coefficients"] == shown.coefficients.tolist()
    assert printed["rows_used"] == 9
    assert "PySide6" not in done.stderr


def test_a_pipe_gets_every_character(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("θ,größe\n1,2\n2,5\n4,4\n", encoding="utf-8")
    command = [sys.executable, ROOT / "main.py", "fit", path]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode("utf-8")
    assert all(text in printed for text in ("x: θ", "größe", "R²"))


def test_fit_loads_no_qt_and_prints_on_an_ascii_console(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("λ,größe\n1,2\n2,5\n4,4\n", encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", ROOT / "main.py", "fit", path],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "x: lambda" in done.stdout
    assert "R^2" in done.stdout
    assert "PySide6" not in done.stderr
    assert "pandas" not in done.stderr
