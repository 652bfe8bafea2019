"""The loss in words."""

import math

from engine import Settings
from engine.models.loss_scale import scale_of
from engine.models.penalties import penalties_of
from engine.numerals import number
from engine.statistics.loss_value import LossValue, objective_name
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.guess import guess_loss


def loss_text(loss: LossValue) -> str:
    penalty = f" + penalty {number(loss.factor * loss.penalty)}" if loss.penalty else ""
    return f"{loss.name} {number(loss.factor * loss.mean)}{penalty}"


def loss_heading(loss: LossValue, is_users: bool) -> tuple[str, str]:
    """In full, and more briefly."""
    brief = f"{'Your loss' if is_users else 'Loss'} {number(loss.factor * loss.objective)}"
    return f"{brief} ({loss.name}{' + penalty' * bool(loss.penalty)})", brief


def loss_explained(settings: Settings) -> str:
    """What a linear fit's loss is, for someone who has not met one."""
    plainly, penalised = scale_of(settings).plainly, bool(penalties_of(settings))
    return f"The loss is {plainly} squared miss{', plus the penalty' * penalised}."


def total_text(loss: LossValue, board: Board) -> str:
    """The same loss in another form. With trials, the log-likelihood has a further constant."""
    if loss.is_likelihood and not board.display.notation.signed and not board.roles.trials:
        return f"log-likelihood {number(-loss.mean * loss.rows)}"
    if loss.scale.is_summed:
        return f"mean {number(loss.mean)}"
    return f"sum {number(loss.mean * loss.rows)}"


def score_card(frame: Frame) -> str:
    """The user's loss beside the best that there is."""
    own, fit = guess_loss(frame), frame.fit
    if frame.solution and frame.solution.error and (own is None or math.isnan(own.objective)):
        return "your loss cannot be worked out for these points"
    if own is None:
        return "your loss: updating…" if frame.updating else "your loss: no points to score yet"
    name = objective_name(frame.board.settings)
    best = ""
    if fit and fit.best_loss is not None:
        best = f", best {number(own.factor * fit.best_loss)}"
    elif fit and fit.separated:
        best = ", no best: steeper can always do better"
    return f"your loss {number(own.factor * own.objective)}{best} ({name})"
