"""The script and the working of coordinate descent, the lasso and standardised penalties."""

import re

import numpy as np
import pytest

import engine
from engine.data.generators import Recipe, generate
from engine.data.reading import choose, read_file
from gui.board.notation import Notation
from gui.text.pieces import as_latex
from gui.widgets.typeset import typeset
from tests.gui.text.test_script import CASES, assert_same, run
from tests.gui.text.test_working import X, Y, assert_adds_up, result, working

PENALTIES = [{}, {"lasso": 0.05}, {"lasso": 0.2, "ridge": 0.1}, {"ridge": 0.2}]


@pytest.mark.parametrize("shape", ["curve", "blobs"])
@pytest.mark.parametrize("penalties", PENALTIES, ids=str)
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize(
    "more", [{"degree": 3}, {"scale": False, "start": 2.0}, {"intercept": False}], ids=str
)
def test_the_script_takes_the_same_steps(shape, penalties, standardise, more):
    data = generate(Recipe(shape))
    settings = {"solver": "coordinate", "max_steps": 25, "standardise": standardise}
    fit, found, _ = run(data.table, data.features, data.target, **settings, **penalties, **more)
    assert_same(fit, found)


@pytest.mark.parametrize(("shape", "degree"), [("curve", 9), ("blobs", 4)])
def test_the_script_repeats_the_last_step_of_a_slow_run(shape, degree):
    data = generate(Recipe(shape))
    settings = {"degree": degree, "lasso": 1e-4, "standardise": True}
    fit, found, _ = run(data.table, data.features, data.target, **settings)
    assert fit.solver.handed_over is not None
    assert_same(fit, found)


@pytest.mark.parametrize("solver", ["closed-form", "newton", "gd", "adam"])
@pytest.mark.parametrize("more", [{}, {"intercept": False}], ids=str)
def test_the_script_standardises_ridge(solver, more):
    data = choose(read_file(CASES / "cubic_in_years.csv")).dataset
    settings = {"solver": solver, "degree": 3, "ridge": 0.01, "standardise": True, "max_steps": 30}
    assert_same(*run(data.table, data.features, data.target, **settings, **more)[:2], 1e-5)


@pytest.mark.parametrize("model", Y)
@pytest.mark.parametrize("penalties", PENALTIES, ids=str)
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("more", [{}, {"loss_scale": "sum", "start": (3, 3, -4)}], ids=str)
def test_every_step_adds_up_as_displayed(model, penalties, scale, more):
    settings = {"solver": "coordinate", "scale": scale, "standardise": True, **penalties, **more}
    fit = engine.fit(X, Y[model], model=model, **settings)
    last = len(fit.steps) - 1
    for step in {0, 1, 2, min(4, last), last // 2, last}:
        equations = working(fit, Notation.THETA, step)
        for equation in equations:
            assert_adds_up(equation)
        if step < last:
            after = fit.problem.path(fit.steps)[step + 1, step % 3]
            assert result(equations, "From step") == pytest.approx(after, rel=1e-3, abs=1e-12)


@pytest.mark.parametrize("notation", Notation)
def test_the_working_can_be_typeset_to_its_last_step(notation, qapp):
    x = np.linspace(0, 10, 30)
    fit = engine.fit(x, np.sin(x), degree=6, lasso=1e-3, ridge=1e-9, standardise=True)
    last = len(fit.steps) - 1
    captions, count = [], 0
    for step in (0, 6, last - 2, last - 1, last):
        equations = working(fit, notation, step)
        captions += [equation.caption for equation in equations]
        for formula in re.findall(r"\\\[(.*?)\\\]", as_latex("", equations), re.DOTALL):
            assert typeset(formula, "black", 16).width > 20
            count += 1
    assert count == len(captions)
    assert any("Soft-thresholding" in each for each in captions)
    assert any("all the weights together" in each for each in captions)
