"""Each exported script is run, and its numbers are compared with the fit's."""

from pathlib import Path

import numpy as np
import pytest

import engine
from engine.data.examples import EXAMPLES
from engine.data.generators import Recipe, generate
from engine.data.reading import choose, read_file
from engine.data.table import Column, Kind, Sample, Table
from engine.numerics.monomials import term_count
from engine.statistics.loss_value import loss_value
from gui.board.board import Board
from gui.board.roles import Roles
from gui.board.solution import Solution
from gui.text.script import script, script_data

CASES = Path(__file__).parents[2] / "cases"
SHARED = [{}, {"degree": 3}, {"ridge": 0.3}, {"intercept": False}]
SHARED.append({"degree": 2, "ridge": 0.05, "intercept": False})
SOLVERS = [
    {},
    {"solver": "newton", "start": 0.7},
    {"solver": "newton", "start": 0.02, "backtracking": False, "max_steps": 2},
    {"solver": "gd"},
    {"solver": "gd", "scale": False, "start": 0.1},
    {"solver": "adam", "max_steps": 60},
    {"solver": "adam", "batch_size": 5, "max_steps": 40},
    {"solver": "gd", "momentum": 0.8, "start": -0.2},
    {"solver": "gd", "batch_size": 5, "seed": 3, "momentum": 0.5},
    {"solver": "gd", "objective": "squared"},
]


def run(table, features, target, held=0, **settings):
    every = table.sample(features, target)
    sample, test = (
        Sample(every.X[rows], every.y[rows], every.rows[rows])
        for rows in (slice(held, None), slice(held))
    )
    if "start" in settings:
        size = term_count(len(features), settings.get("degree", 1))
        settings["start"] = [settings["start"]] * (size + settings.get("intercept", True))
    model = "logistic" if table[target].kind is Kind.CLASS else "linear"
    fit = engine.fit(sample.X, sample.y, model=model, names=features, **settings)
    board = Board(table, Roles(tuple(features), target, features[0]), fit.settings)
    solution = Solution(board, sample, test, fit)
    source = script(fit, solution, script_data(fit, solution))
    result = {}
    exec(source, result)
    return fit, result, test


def assert_same(fit, result, tolerance=1e-7):
    expected = fit.steps.parameters[-1]
    floor = 1e-12 * np.abs(expected).max()
    np.testing.assert_allclose(result["parameters"], expected, rtol=tolerance, atol=floor)
    assert result["loss"](result["theta"]) == pytest.approx(fit.steps.losses[-1], rel=tolerance)


@pytest.mark.parametrize("shape", ["curve", "blobs"])
@pytest.mark.parametrize("model", SHARED, ids=str)
@pytest.mark.parametrize("solver", SOLVERS, ids=str)
def test_every_setting_is_reproduced(shape, model, solver):
    data = generate(Recipe(shape))
    settings = {"max_steps": 40, **model, **solver}
    fit, result, test = run(data.table, data.features, data.target, held=6, **settings)
    assert_same(fit, result)
    held_out = loss_value(fit.steps[-1].predictor, test, fit.settings).mean
    assert result["test_loss"] == pytest.approx(held_out, rel=1e-6, abs=1e-12)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("cubic_in_years", {"degree": 3}),
        ("cubic_in_years", {"degree": 6}),
        ("cubic_in_years", {"degree": 4, "intercept": False}),
        ("cubic_in_years", {"degree": 3, "ridge": 0.1}),
        ("cubic_in_years", {"degree": 3, "solver": "newton"}),
        ("cubic_in_years", {"degree": 3, "solver": "gd", "max_steps": 50}),
        ("linear_timestamp", {"degree": 2}),
        ("logistic_year_and_money", {}),
        ("collinear_units", {}),
        ("collinear_units", {"solver": "newton", "start": 1.0}),
        ("collinear_units", {"solver": "gd"}),
        ("vertical_line", {}),
        ("vertical_line", {"solver": "gd"}),
        ("complete_separation", {}),
        ("quasi_separation_dummy", {}),
        ("newton_overshoot", {}),
        ("newton_overshoot", {"backtracking": False}),
        ("gd_original_units", {"solver": "gd", "rate": 5.0}),
    ],
    ids=str,
)
def test_hard_cases_are_reproduced(name, settings):
    data = choose(read_file(CASES / f"{name}.csv")).dataset
    fit, result, _ = run(data.table, data.features, data.target, **settings)
    assert_same(fit, result, 1e-5)


def test_names_and_labels_stay_text():
    name, target = '"""\nraise SystemExit #\\', "it's {λ}\r"
    labels = ("no\nraise SystemExit", "'yes'")
    x, y = np.arange(6.0), np.array([0.0, 1, 0, 0, 1, 1])
    table = Table((Column(name, x, Kind.DATE), Column(target, y, Kind.CLASS, labels)))
    fit, result, _ = run(table, (name,), target)
    assert (result["features"], result["target"]) == ([name], target)
    assert_same(fit, result)


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("challenger", {"degree": 10}),
        ("galton", {"degree": 10}),
        ("iris", {"degree": 10}),
        ("anscombe-4", {"degree": 10}),
        ("anscombe-4", {"degree": 7, "intercept": False}),
        ("anscombe-1", {"degree": 10, "ridge": 1e-9, "standardise": True}),
        ("anscombe-1", {"degree": 6, "solver": "newton", "start": 1e-6}),
    ],
    ids=str,
)
def test_ridge_at_a_high_degree_is_reproduced(key, settings):
    data = EXAMPLES[key].load()
    fit, result, test = run(
        data.table, data.features, data.target, held=2, **{"ridge": 0.01, **settings}
    )
    assert_same(fit, result, 1e-4)
    held_out = loss_value(fit.steps[-1].predictor, test, fit.settings).mean
    assert result["test_loss"] == pytest.approx(held_out, rel=1e-4, abs=1e-12)


@pytest.mark.parametrize(("key", "warns"), [("iris-setosa", True), ("iris", False)])
def test_the_script_says_when_no_single_fit_is_best(key, warns, capsys):
    data = EXAMPLES[key].load()
    run(data.table, data.features, data.target)
    assert ("No single fit is best" in capsys.readouterr().out) == warns
