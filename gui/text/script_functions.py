"""The exported script's loss and its derivatives, as source code."""

from engine.models.penalties import Penalty, smooth_part
from engine.solvers.line_search import DAMPING
from engine.solvers.setup import FitSetup
from engine.solvers.solver import Script

_SIGMOID = "def sigmoid(score):\n    return np.exp(-np.logaddexp(0, -score))  # 1 / (1 + e^-score)"


def constant(penalty: type[Penalty]) -> str:
    """The script's name for a penalty's λ."""
    return penalty.key.upper().replace("-", "_")


def functions(setup: FitSetup, solver: Script, scaled: bool) -> str:
    """Only those that the solver uses."""
    loss, penalties = setup.point_loss.python, [(constant(p), p.python) for p in setup.penalties]
    smooth = [(constant(p), p.python) for p in smooth_part(setup.penalties)]
    w = "    w = W @ theta\n" * bool(penalties)
    blocks = [_SIGMOID] * ("sigmoid(" in "".join(loss)) + [
        f"def mean_loss(score, y):\n    return np.mean({loss.value})",
        f"def loss(theta):\n{w}    return mean_loss(X @ theta, y)"
        + "".join(f" + {name} * np.sum({each.value})" for name, each in penalties),
    ]
    w = '    """Without the lasso."""\n' * setup.has_corners + w * bool(smooth)
    if "gradient(" in solver.source:
        blocks.append(
            f"def gradient(theta, X, y):\n{w}    score = X @ theta\n"
            f"    derivative = {loss.first}\n    return X.T @ derivative / len(y)"
            + "".join(f" + {name} * W.T @ ({each.first})" for name, each in smooth)
        )
    if "hessian(" in solver.source:
        damping = (
            "    if mean_loss(score, y) > 1:  # damping: far out, the curvature rounds to 0\n"
            f"        curvature += {DAMPING * setup.point_loss.max_curvature:g}\n"
        ) * setup.model.classifies
        blocks.append(
            f"def hessian(theta):\n{w}    score = X @ theta\n    curvature = {loss.second}\n"
            f"{damping}    return (X.T * curvature) @ X / n"
            + "".join(f" + {name} * (W.T * ({each.second})) @ W" for name, each in smooth)
        )
    weights = "to_units" if scaled else "np.eye(len(names))"
    if setup.settings.standardise:
        weights = "np.diag(deviation)" + " @ to_units" * scaled
        weights = f"({weights})" if scaled and setup.settings.intercept else weights
    weights += "[:-1]" * setup.settings.intercept
    header = f"W = {weights}  # W @ theta is the penalised coefficients\n\n" * bool(penalties)
    return header + "\n" + "\n\n\n".join(blocks) + "\n"
