"""Reads the equations as a student with a calculator would: only the digits on show."""

import re
import unicodedata

import numpy as np
import pytest

import engine
from gui.board.notation import Notation
from gui.text.equation import Extents
from gui.text.pieces import EQUALS, GAP, Matrix, Plain, Ratio, Symbols, as_latex
from gui.text.plain_maths import as_text
from gui.text.working import step_equations
from gui.widgets.typeset import typeset

RANDOM = np.random.default_rng(3)
X = RANDOM.normal([1, -2], [2, 0.7], (30, 2))
Y = {"linear": X @ [1.5, -2] + 3 + RANDOM.normal(size=30)}
Y["logistic"] = (Y["linear"] + 3 * RANDOM.normal(size=30) > 8).astype(float)

PLUS, MINUS, TIMES = map(Plain, "+−·")


def working(fit, notation, index):
    return step_equations(fit, index, notation, Extents(((-3, 3),) * len(fit.names), 10))


def read(text):
    return float(unicodedata.normalize("NFKC", text.replace("×10", "e")).replace("−", "-"))


def value(piece):
    if isinstance(piece, Matrix):
        cells = np.array([[read(cell) for cell in row] for row in piece.cells])
        return np.linalg.inv(cells) if piece.inverted else cells
    return read(piece.top) / read(piece.bottom) if isinstance(piece, Ratio) else read(piece.text)


def sides(equation):
    """The value of each side of an equation that is written in numbers."""
    found, total, term = [], 0, None
    for piece in (*equation.pieces, EQUALS):
        if piece in (EQUALS, GAP) and term is not None:
            found.append(total + term)
            total, term = 0, None
        elif piece in (PLUS, MINUS):
            total, term = total + term, 1 if piece == PLUS else -1
        elif not isinstance(piece, Symbols) and piece not in (EQUALS, TIMES):
            term = np.dot(1 if term is None else term, value(piece))
    return found


def result(equations, caption):
    return next(np.squeeze(sides(e)[-1]) for e in equations if re.search(caption, e.caption))


def assert_adds_up(equation):
    first, *others = sides(equation)
    sizes = [np.abs(value(piece)).max() for piece in equation.pieces if isinstance(piece, Matrix)]
    for other in others:
        # Parts that cancel to an exact 0 leave their own rounding.
        slack = 0 if np.all(other) else 1e-3 * max([1, *sizes])
        assert first == pytest.approx(other, rel=4e-3, abs=slack), equation


RUNS = [
    {"solver": "gd"},
    {"solver": "gd", "momentum": 0.6, "ridge": 0.3},
    {"solver": "gd", "batch_size": 4, "momentum": 0.3, "max_steps": 50},
    {"solver": "gd", "objective": "squared", "intercept": False},
    {"solver": "gd", "loss_scale": "sum", "ridge": 0.3, "batch_size": 4, "max_steps": 50},
    {"solver": "gd", "loss_scale": "half-mean", "ridge": 0.3, "momentum": 0.5},
    {"solver": "gd", "loss_scale": "sum"},
    {"solver": "adam", "loss_scale": "sum"},
    {"solver": "newton", "loss_scale": "sum", "ridge": 0.2},
    {"solver": "adam"},
    {"solver": "adam", "ridge": 0.3, "batch_size": 4, "max_steps": 50},
    {"solver": "newton"},
    {"solver": "newton", "ridge": 0.2, "intercept": False},
    {"solver": "newton", "start": (3, 3, -4)},
]


@pytest.mark.parametrize("options", RUNS, ids=str)
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("model", Y)
def test_every_step_adds_up_as_displayed(model, scale, options):
    fit = engine.fit(X, Y[model], model=model, scale=scale, **options)
    last = len(fit.steps) - 1
    for step in {0, 1, min(2, last), last // 2, last}:
        equations = working(fit, Notation.THETA, step)
        for equation in equations:
            assert_adds_up(equation)
        if options["solver"] == "newton":
            solved = np.linalg.solve(result(equations, "Hessian"), result(equations, "gradient"))
            shown = result(equations, "Newton's")
            assert shown == pytest.approx(solved, rel=4e-3, abs=1e-5 * np.abs(solved).max())
        if step < last and not scale:
            after = fit.steps[step + 1].predictor.parameters
            assert result(equations, "From step") == pytest.approx(after, rel=1e-3)


@pytest.mark.parametrize("objective", ["log-loss", "squared"])
def test_the_gradient_is_that_of_both_lectures_formulas(objective):
    y, design = Y["logistic"], np.c_[X, np.ones(30)]
    fit = engine.fit(X, y, model="logistic", solver="gd", scale=False, objective=objective)
    score, sign = design @ fit.at(3).parameters, 2 * y - 1
    p, wrong = 1 / (1 + np.exp(-score)), 1 / (1 + np.exp(sign * score))
    slopes = {Notation.THETA: p - y, Notation.BETA: -sign * wrong}
    if objective == "squared":
        slopes = {n: 2 * slope * wrong * (1 - wrong) for n, slope in slopes.items()}
    for notation, slope in slopes.items():
        shown = result(working(fit, notation, 3), "gradient")
        assert shown == pytest.approx(slope @ design / 30, rel=1e-3)


def test_a_batch_gradient_is_that_of_the_rows_drawn():
    fit = engine.fit(X, Y["linear"], solver="gd", scale=False, batch_size=4, seed=5, max_steps=9)
    rows = np.random.default_rng(5).choice(30, 4, replace=False)
    expected = -2 / 4 * Y["linear"][rows] @ np.c_[X, np.ones(30)][rows]
    shown = result(working(fit, Notation.THETA, 0), "m = 4")
    assert shown == pytest.approx(expected, rel=1e-3)


def test_backtracking_shows_its_fraction():
    fit = engine.fit(X, Y["logistic"], model="logistic", start=(3, 3, -4))
    assert fit.steps[0].fraction < 1
    captions = [e.caption for e in working(fit, Notation.THETA, 0)]
    assert any(f"t = 1/{1 / fit.steps[0].fraction:,.0f}" in caption for caption in captions)


@pytest.mark.parametrize("options", [{}, {"ridge": 0.5}, {"intercept": False}], ids=str)
@pytest.mark.parametrize("offset", [0, 2000])
def test_the_closed_form_is_worked_in_the_datas_own_units(options, offset):
    rows, y = X[:4] + offset, Y["linear"][:4]
    fit = engine.fit(rows, y, **options)
    stages = working(fit, Notation.THETA, 3)
    design = np.c_[rows, np.ones(4)][:, : 2 + options.get("intercept", True)]
    theta = fit.at(0).parameters
    assert sides(stages[0])[0] == pytest.approx(design, rel=1e-5)
    assert sides(stages[1])[0] == pytest.approx(design.T @ design, rel=1e-3)
    assert_adds_up(stages[3])
    assert result(stages, "solution") == pytest.approx(theta, rel=1e-3)
    overlap = design.T @ (y - design @ theta)
    assert result(stages, "orthogonal") == pytest.approx(overlap, rel=1e-3, abs=1e-5)


def test_a_singular_system_is_not_inverted():
    fit = engine.fit(np.c_[X[:, 0], 2 * X[:, 0]], Y["linear"])
    solution = working(fit, Notation.THETA, 2)[-1]
    assert "no inverse" in solution.caption
    assert_adds_up(solution)


def test_large_matrices_are_elided_and_the_latex_typesets():
    fit = engine.fit(X * 1e5, Y["linear"], degree=4, names=["a%\n\\end", "b"])
    equations = working(fit, Notation.BETA, 1)
    latex = as_latex(", ".join(fit.terms), equations)
    formulas = [line for line in latex.splitlines() if not line.startswith("%")]
    assert len(formulas) == 3
    assert r"\ddots" in formulas[1] and r"\beta_{15}" in formulas[2]
    assert r"\times 10^{" in formulas[1]
    for formula in formulas:
        assert formula.isascii()
        assert typeset(formula[2:-2], "black", 16).width > 100


@pytest.mark.parametrize(
    ("key", "gradient", "hessian"),
    [
        ("mean", "(2/n) Xᵀ(Xθ−y)+2λDθ", "(2/n) XᵀX+2λD"),
        ("half-mean", "(1/n) Xᵀ(Xθ−y)+λDθ", "(1/n) XᵀX+λD"),
        ("sum", "2Xᵀ(Xθ−y)+2nλDθ", "2XᵀX+2nλD"),
    ],
)
def test_the_formulas_follow_the_loss_scale(key, gradient, hessian):
    fit = engine.fit(X, Y["linear"], solver="newton", ridge=0.1, loss_scale=key)
    text = as_text("", working(fit, Notation.THETA, 0))
    assert f"∇L = {gradient} = " in text
    assert f"H = {hessian} = " in text


@pytest.mark.parametrize("solver", ["closed-form", "newton", "adam"])
def test_the_statisticians_notation_has_the_intercept_first(solver):
    fit = engine.fit(X[:4], Y["linear"][:4], solver=solver, scale=False)
    last, first = (
        [
            value(piece)
            for equation in working(fit, notation, 3 * (solver != "newton"))
            for piece in equation.pieces
            if isinstance(piece, Matrix)
        ]
        for notation in (Notation.THETA, Notation.BETA_ZERO)
    )
    for usual, moved in zip(last, first, strict=True):
        over_parameters = tuple(axis for axis, size in enumerate(usual.shape) if size == 3)
        assert moved == pytest.approx(
            np.roll(usual, 1, over_parameters) if over_parameters else usual
        )
