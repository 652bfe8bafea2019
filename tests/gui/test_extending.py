"""A solver and a penalty that are registered from outside work everywhere, and so does Adam."""

import json
import runpy

import numpy as np
import pytest
from scipy.optimize import minimize

import engine
import main
from engine.models.model import Formulas
from engine.models.penalties import PENALTIES, Penalty
from engine.settings import Option
from engine.solvers.first_order import FirstOrderSolver
from engine.solvers.solver import SOLVERS
from gui.board.formats.board_format import read_board, write_board
from gui.panels.names import names
from tests.gui.text.test_working import assert_adds_up

CAP = Option("cap", "Cap", "The longest step.", default=1.0, slider=(0.1, 2, 19), limits=(0.01, 9))


class Clipped(FirstOrderSolver):
    key, title, phrase, hint = "clipped", "Clipped", "clipped descent", "Short steps only."
    options = (CAP, *FirstOrderSolver.options)

    def steps(self, theta):
        cap = self.settings.value(CAP)
        while True:
            theta = theta - np.clip(self.rate * self.gradient(theta), -cap, cap)
            yield theta


class Soft(Penalty):
    key, max_curvature = "soft", 1.0
    strength = Option("soft", "Soft κ", "Rounded |w|.", 0.0, "κ", (1e-3, 10, 40), log=True)
    latex = Formulas(r"\kappa\sum\sqrt{1+w^2}", r"\kappa g(w)", r"\kappa h(w)")
    python = Formulas("np.sqrt(1 + w**2)", "w / np.sqrt(1 + w**2)", "(1 + w**2) ** -1.5")
    value = staticmethod(lambda w: np.sqrt(1 + w**2))
    derivative = staticmethod(lambda w: w / np.sqrt(1 + w**2))
    curvature = staticmethod(lambda w: (1 + w**2) ** -1.5)


@pytest.fixture
def toys():
    SOLVERS.register(Clipped)
    PENALTIES.register(Soft)
    names.cache_clear()
    yield
    del SOLVERS["clipped"], PENALTIES["soft"]
    names.cache_clear()


def working(user):
    user.choose("tab-working")
    user.session.settle()
    return user.tab("working").work.result


def script_parameters(user, dialogs, path):
    dialogs.expect(path)
    user.choose("export-script")
    return runpy.run_path(str(path))["parameters"]


def test_a_toy_solver_has_its_controls_working_and_race(toys, user, dialogs, tmp_path):
    user.load("line")
    user.press("Solver: Clipped")
    user.type("Learning rate η", "0.4")
    user.type("Cap", "0.05")
    user.keys("Right")
    problem = user.frame.fit.problem
    assert problem.coordinates(user.frame.step_predictor) == pytest.approx([0.05, 0.05])
    for equation in working(user):
        assert_adds_up(equation)
    user.press("Pin this run")
    user.type("Cap", "1")
    user.keys("End")
    assert user.message.startswith("Clipped: Converged")
    write_board(path := tmp_path / "toy.fitboard", user.board, None)
    assert read_board(path)[0].pinned.extra == {"cap": 0.05}
    dialogs.expect(tmp_path / "toy.py", "OK")
    user.choose("export-script")
    assert "Clipped has no script" in dialogs.texts[-1]


@pytest.mark.parametrize("shape", ["line", "sigmoid"])
@pytest.mark.parametrize("solver", ["Newton", "Gradient descent", "Adam"])
def test_a_toy_penalty_is_minimised(toys, user, dialogs, tmp_path, shape, solver):
    user.load(shape)
    user.press("Standardise for λ")
    user.type("Soft κ", "3")
    assert (
        user.board.settings.solver == "newton" and not user.find("Solver: Closed form").isEnabled()
    )
    user.press(f"Solver: {solver}")
    user.choose("show-landscape")
    user.keys("End")
    x, y = user.frame.solution.sample.X[:, 0], user.frame.solution.sample.y

    def loss(theta):
        score = theta[0] * x + theta[1]
        each = (score - y) ** 2 if shape == "line" else np.logaddexp(0, score) - y * score
        return each.mean() + 3 * np.sqrt(1 + theta[0] ** 2)

    best = minimize(loss, [0, 0], tol=1e-10).x
    assert user.frame.fit.status == "converged" and "+ penalty" in user.view("loss").heading.text
    assert user.frame.step_predictor.parameters == pytest.approx(best, abs=1e-4)
    assert script_parameters(user, dialogs, tmp_path / "toy.py") == pytest.approx(best, abs=1e-4)
    user.keys("Home", "Right")
    for equation in working(user):
        assert_adds_up(equation)


def test_toys_are_on_the_command_line_and_in_lessons(toys, qapp, tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text("a,b\n5,2\n2,1\n3,5\n4,9\n")
    assert main.main(["fit", str(path), "--json", "--solver", "clipped", "--soft", "2"]) == 0
    expected = engine.fit([5, 2, 3, 4], [2, 1, 5, 9], extra={"soft": 2}).coefficients
    assert json.loads(capsys.readouterr().out)["coefficients"] == pytest.approx(expected, rel=1e-4)
    assert {"cap", "soft"} <= set(names().controls)


def test_adam_has_a_rate_a_colour_and_a_place_in_the_race(user):
    user.load("blobs")
    user.press("Solver: Gradient descent")
    user.press("Pin this run")
    user.press("Solver: Adam")
    user.type("Learning rate η", "0.25")
    user.keys("End")
    assert user.frame.fit.rate == 0.25 and user.message.startswith("Adam: Converged")
    colours = {key.text: key.colour for key in user.view().legend.keys}
    assert (
        len({colours["Adam"], colours["Gradient descent"], user.window.theme.palette.accent}) == 3
    )
    assert user.find("Momentum") is None and user.find("Mini-batches") is not None
