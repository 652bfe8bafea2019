"""The sentences that say what the model and the solver do, in words that need no course."""

from collections import Counter

from engine.models.penalties import penalties_of
from engine.numerals import number, shortened
from engine.solvers.solver import SOLVERS, default_solver
from gui.board.board import Board

LONGEST_NAME = 20


def task_sentence(board: Board) -> str:
    """What will happen to the points of an empty board."""
    if board.classifies:
        what = "a border between two classes (kinds) of point" if board.is_plane else None
        return f"Fitboard finds {what or 'an S-shaped curve for the chance of each class (kind)'}."
    shape = "flat surface" if board.is_plane else "line"
    return f"Fitboard finds the {shape} that lies closest to your points. It is called the fit."


def model_sentence(board: Board) -> str:
    """It also names the settings that are folded away, if they change the fit."""
    roles = board.roles
    target, *names = (
        shortened(board.name_of(name), LONGEST_NAME) for name in (roles.target, *roles.features)
    )
    what = "the chance of each class" if board.classifies else target
    source = f"one feature (input), {names[0]}" if len(names) == 1 else f"{len(names)} features"
    extras = [f"degree {board.degree}"] * (board.degree > 1)
    extras += [
        f"{penalty.strength.title.lower()} {number(value)}"
        for penalty, value in penalties_of(board.settings).items()
    ]
    extras += ["no intercept"] * (not board.settings.intercept)
    return f"Predicts {what} from {source}" + (f"; {', '.join(extras)}." if extras else ".")


def solver_sentence(board: Board) -> str:
    """What the solver does or, where it stands in for others, why most of those do not apply."""
    objections = (solver.objection(board.settings) for solver in SOLVERS.values())
    reasons = Counter(objection.what for objection in objections if objection)
    if reasons and board.solver is default_solver(board.settings):
        return reasons.most_common(1)[0][0]
    return board.solver.hint
