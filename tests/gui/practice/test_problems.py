"""Every kind of problem, over many numbers and in every notation and loss scale."""

import hashlib
import math
import re
from dataclasses import astuple

import numpy as np
import pytest

import engine
from gui.board.practice.marking import Verdict, marks
from gui.board.solution import solve_board
from gui.text.pieces import Matrix, Plain, Ratio, Symbols
from gui.text.plain_maths import as_text
from gui.text.practice.attempt import Attempt
from gui.text.practice.conventions import Conventions
from gui.text.practice.problem import EVERY_CONVENTION, KINDS, make_problem
from gui.text.practice.writing import numeral

every_kind = pytest.mark.parametrize("kind", KINDS)


def attempts(kind, count):
    """The conventions take turns."""
    for number in range(1, count + 1):
        yield Attempt(kind, number, EVERY_CONVENTION[number % len(EVERY_CONVENTION)])


def from_the_engine(attempt):
    """The answers, from the solved board and not from the problem's own arithmetic."""
    attempt.is_over = True
    board, kind = attempt.board(), attempt.problem.key
    solution = solve_board(board)
    fit, X, y = solution.fit, solution.sample.X, solution.sample.y
    first, last, factor = fit.at(0), fit.at(math.inf), attempt.style.scale.factor(len(y))
    each, (slope, *_, intercept) = first.assess(X, y), last.parameters
    found = {"loss": factor * fit.steps.losses[0], "after-0": slope, "after-1": intercept}
    if kind == "prediction":
        at = attempt.problem.asked
        return found | {"prediction": each.prediction[at], "residual": each.residual[at]}
    if kind == "normal-equations":
        gram, moments = fit.setup.unscaled.normal_equations()
        sums = {"xx": gram[0, 0], "x": gram[0, 1], "xy": moments[0], "y": moments[1]}
        return sums | {"slope": slope, "intercept": intercept}
    if kind.endswith(("descent", "newton")):
        here = fit.setup.unscaled.quadratic(first.parameters)
        found |= {f"gradient-{i}": factor * here.gradient[i] for i in (0, 1)}
        hessian = factor * here.hessian.matrix
        return found | {f"hessian-{i}{j}": hessian[i, j] for i, j in np.ndindex(2, 2)}
    if kind.endswith("odds"):
        best = engine.fit(X, y, model="logistic")
        assert best.at(math.inf).parameters == pytest.approx(last.parameters, abs=1e-6)
        x = board.display.predict_at["x"]
        (p,), (score,) = last.predict([x]), last.score([x])
        ratio = engine.summarise(best, X, y).table[0].odds_ratio
        found = {"score": score, "odds": p / (1 - p), "probability": p, "ratio": ratio}
        return found | {"x": x, "boundary": -intercept / slope}
    if kind == "margins":
        found |= {f"margin-{i}": each.margin[i] for i in (0, 1)}
        found |= {f"loss-{i}": each.loss[i] for i in (0, 1)}
        return found | {"distance": each.margin[0] / np.linalg.norm(last.coefficients)}
    if kind == "lda":
        model = engine.lda(X, y)
        assert model.means == pytest.approx(attempt.problem.means)
        assert model.covariance == pytest.approx(np.diag(attempt.problem.variances))
        weights = {f"weight-{i}": model.coefficients[i] for i in (0, 1)}
        return weights | {"intercept": model.intercept}
    summary = engine.summarise(fit, X, y, threshold=board.threshold)
    if kind == "confusion":
        tn, fp, fn, tp = astuple(summary.confusion)
        found = {"TN": tn, "FP": fp, "FN": fn, "TP": tp, "accuracy": summary.accuracy}
        return found | {"precision": tp / (tp + fp), "recall": tp / (tp + fn)}
    row = summary.table[0]
    lower, upper = (pytest.approx(end, abs=0.005) for end in row.interval)  # t is given rounded
    found = {"t": row.statistic, "lower": lower, "upper": upper, "r-squared": summary.r_squared}
    return found | {"freedom": summary.degrees_of_freedom, "noise": summary.residual_sd}


@every_kind
def test_the_answers_are_the_engines(kind):
    for attempt in attempts(kind, 90):
        expected = from_the_engine(attempt)
        for part in attempt.parts:
            wanted = expected[part.key]
            if isinstance(wanted, int | float):
                wanted = pytest.approx(wanted, rel=1e-6, abs=1e-9)
            assert part.value == wanted, (attempt.number, part.key)


@every_kind
@pytest.mark.parametrize("write", [numeral, "{:.2f}".format, "{:.6f}".format])
def test_the_answer_is_right_and_each_slip_is_named(kind, write):
    for attempt in attempts(kind, 90):
        parts = attempt.parts
        right = {part.key: write(part.value) for part in parts}
        assert {mark.verdict for mark in marks(parts, right).values()} == {Verdict.RIGHT}
        for part in parts:
            assert part.slips
            for slip in part.slips:
                mark = marks(parts, right | {part.key: write(slip.value)})[part.key]
                assert mark == (Verdict.WRONG, slip.words), (attempt.number, part.key)


@every_kind
def test_a_rule_gives_the_answer_from_the_earlier_answers(kind):
    for attempt in attempts(kind, 27):
        earlier = {}
        for part in attempt.parts:
            if part.rule:
                found = part.rule.apply(*(earlier[key] for key in part.rule.keys))
                assert found == pytest.approx(part.value)
            earlier[part.key] = part.value
        assert len(earlier) == len(attempt.parts)


def calculated(pieces):
    """What a calculator makes of pieces of working; None if they have symbols."""

    def plain(text):
        for old, new in {"−": "-", "×": "*", "²": "**2", "e⁰": "1", "√": "sqrt"}.items():
            text = text.replace(old, new)
        return text

    source = ""
    for piece in pieces:
        if isinstance(piece, Symbols):
            return None
        if isinstance(piece, Matrix):
            rows = ", ".join(f"[{plain(', '.join(row))}]" for row in piece.cells)
            text = f"matrix([{rows}])"
        elif isinstance(piece, Ratio):
            text = f"(({plain(piece.top)}) / ({plain(piece.bottom)}))"
        else:
            text = plain(piece.text)
        joined = source and source[-1] not in "-*" and text not in "-*"
        source += "*" * bool(joined) + text
    if re.search(r"[^-+*/().,\[\]\d ]", re.sub("matrix|sqrt|exp|log", "", source)):
        return None
    return eval(source, {"matrix": np.matrix, **vars(math)})


@every_kind
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_the_working_holds_every_answer_and_its_arithmetic_is_true(kind):
    compared = 0
    for attempt in attempts(kind, 45):
        working = attempt.problem.working(attempt.style)
        written = re.findall(r"−?[\d.]*\d", as_text("", working))
        numbers = [float(each.replace("−", "-")) for each in written]
        for part in attempt.parts:
            assert any(each == pytest.approx(part.value, rel=1e-3) for each in numbers)
        for equation in working:
            sides, before = [[]], None
            for piece in equation.pieces:
                if piece == Symbols(r"\quad"):
                    sides.append([piece])
                elif piece == Plain("="):
                    sides.append([])
                else:
                    sides[-1].append(piece)
            for side in sides:
                value = calculated(side)
                if value is not None and before is not None:
                    assert np.allclose(value, before, rtol=6e-4, atol=1e-9), as_text("", [equation])
                    compared += 1
                before = value
    assert compared >= 90


@every_kind
def test_problems_vary_and_the_formulas_give_nothing_away(kind):
    style = Conventions()
    problems = [make_problem(kind, number) for number in range(1, 51)]
    assert len({str((each.statement(style), each.table(style))) for each in problems}) >= 40
    if kind != "confusion":  # whose formulas name the threshold
        assert len({tuple(each.formulas(style)) for each in problems}) == 1


def test_a_margin_of_zero_comes_up_with_its_slip():
    parts = [make_problem("margins", number).parts(Conventions()) for number in range(1, 41)]
    at_zero = [each for each in parts if each[1].value == 0]
    assert len(at_zero) >= 3
    for each in at_zero:
        assert "log(1 + e)" in marks(each, {"loss-1": "1.31"})["loss-1"].words


def test_a_number_keeps_its_problem():
    """A class shares problems by number, so they must not change by accident."""
    answers = [
        round(float(part.value), 4) + 0.0
        for kind in KINDS
        for number in (1, 2, 3, 999_999)
        for part in make_problem(kind, number).parts(Conventions())
    ]
    assert hashlib.sha256(repr(answers).encode()).hexdigest()[:12] == "3550d6c1186e"
