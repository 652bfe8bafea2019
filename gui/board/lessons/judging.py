"""Whether a task was done in a way that it allows and, if not, what to tell the student."""

from dataclasses import replace
from functools import cached_property

from engine.solvers.solver import SOLVERS
from gui.board.keys import Offer, Shown
from gui.board.lessons.changes import CHANGES, POINT_EDITS, changes_between
from gui.board.lessons.checks import SHOWN, Check
from gui.board.lessons.lesson import Stage, Task
from gui.board.lessons.moment import Moment
from gui.board.lessons.point_edits import point_edits
from gui.board.lessons.prose import Prose

ODDS_FACTOR = 2  # how far the threshold may go beyond the stage's and the answer's

# The changes that a control or a measure stands for, where its name is not that of one.
_CONTROLS = {
    **dict.fromkeys(("size", "noise", "stretch", "tilt", "resample"), ("recipe",)),
    **dict.fromkeys(("features", "groups", "terms"), ("columns",)),
    "line-on-classes": ("model", "columns"),
    "data": ("data", "recipe"),
    "batches": ("batch_size", "seed"),
    "loss-scale": ("loss_scale",),
    "holdout": ("split",),
}
_MEASURES = {
    "moved": "move",
    "added": "add",
    "removed": "remove",
    "left_out": "leave_out",
    "own_start": "start",
    "noise": "recipe",
    "stretch": "recipe",
}
# Each view has a slider for these, whatever the stage's controls are.
_SLIDERS = {
    "threshold": ("threshold",),
    "neighbours": ("neighbours",),
    "paths": ("ridge", "lasso"),
}

_RESET = "Press Reset to start again."
_UNDO = "Undo that, or press Reset."
_DOING = {
    "move": "moving the points",
    "add": "adding points",
    "remove": "removing points",
    "leave_out": "leaving points out",
    "recipe": "generating other points",
}
_NOUNS = {
    "columns": "the features or the target",
    "intercept": "whether there is an intercept",
    "ridge": "the ridge penalty",
    "lasso": "the lasso penalty",
    "scale": "whether features are scaled",
    "standardise": "whether the penalty is standardised",
    "rate": "the learning rate",
    "start": "where the solver starts",
    "max_steps": "the limit of steps",
    "backtracking": "the line search",
    "objective": "the loss",
    "neighbours": "the number of neighbours",
    "split": "which points are held out",
}


class Judge:
    """The rules of one stage's task."""

    def __init__(self, stage: Stage, task: Task) -> None:
        self.start, self.task = stage.board, task

    def passes(self, moment: Moment) -> bool:
        return self.task.is_met(moment) and self.objection(moment) is None

    def objection(self, moment: Moment) -> str | Prose | None:
        """What is wrong with the student's moves, whether or not the checks hold."""
        board = moment.frame.board
        if not len(board.table) and len(self.start.table) and len(self.task.answer.board.table):
            return f"All the points are gone. {_RESET}"
        changes = [name for name in changes_between(self.start, board) if name not in self.allowed]
        if "remove" in changes and moment.edits.removed <= self._erasable:
            changes.remove("remove")
        if "data" in changes:
            return f"These are not this task's points, so they do not count. {_RESET}"
        if "play" not in self.allowed and moment.frame.fit and not _is_by_hand(moment):
            remedy = "Move your own fit by hand." if board.shows(Shown.BY_HAND) else _RESET
            return f"The solver found this fit, so it does not count. {remedy}"
        if said := next((move.say for move in self.task.wrong if move.holds(moment)), None):
            return said
        if changes:
            noun = _NOUNS.get(changes[0], f"the {changes[0].replace('_', ' ')}")
            return f"Do this task without {_DOING.get(changes[0], f'changing {noun}')}. {_UNDO}"
        if self._is_met_only_on_the_way(moment):
            return "This is not the solver's last step. Press the End key."
        return self._too_extreme(moment)

    def _is_met_only_on_the_way(self, moment: Moment) -> bool:
        """Early steps meet many checks, such as a small slope, whatever the student has done."""
        answer, frame = self.task.answer, moment.frame
        if answer.plays or answer.step is not None or frame.at_end or not self.task.is_met(moment):
            return False
        at_end = replace(frame, playhead=frame.timeline.played.last)
        return not self.task.is_met(replace(moment, frame=at_end))

    @cached_property
    def allowed(self) -> frozenset[str]:
        """Those of CHANGES that the student may make."""
        start, task, answer = self.start, self.task, self.task.answer
        controls = start.display.controls or frozenset()
        names = {*changes_between(start, answer.board), *task.allow, *_named(task.checks)}
        for control in controls:
            names |= {*_CONTROLS.get(control, (control,))}
        for view in start.display.shown | answer.board.display.shown:
            names |= {*_SLIDERS.get(view, ())}
        if Offer.POINTS in controls and not (names - task.allow) & {*POINT_EDITS}:
            names |= {*POINT_EDITS}
        if "remove" in names:
            names.add("leave_out")
        if "data" in names:
            names |= {"recipe", *POINT_EDITS}
        if "solver" in names:
            names |= {"scale", *(option.key for s in SOLVERS.values() for option in s.options)}
        is_by_hand = start.shows(Shown.BY_HAND) and answer.board.shows(Shown.BY_HAND)
        if not is_by_hand or answer.step != 0:
            names.add("play")
        return frozenset(names & {*CHANGES})

    @cached_property
    def _erasable(self) -> int:
        """Erasing a point does no more than moving it to where it has no influence."""
        if "move" not in changes_between(self.start, self.task.answer.board):
            return 0
        return point_edits(self.start.table, self.task.answer.board.table).moved

    @cached_property
    def _unlimited(self) -> set[str]:
        """The settings whose range the author has thought about."""
        conditions = (*self.task.checks, *(c for move in self.task.wrong for c in move.when))
        return {*self.task.allow, *_named(conditions)}

    def _too_extreme(self, moment: Moment) -> str | None:
        board, boards = moment.frame.board, (self.start, self.task.answer.board)
        if "degree" not in self._unlimited and board.degree > max(each.degree for each in boards):
            return "That degree is higher than this task needs. Try a lower one."
        if "threshold" not in self._unlimited:
            odds = [_odds(each.threshold) for each in boards]
            if _odds(board.threshold) < min(odds) / ODDS_FACTOR:
                return "That threshold is much lower than this task needs. Try a higher one."
            if _odds(board.threshold) > max(odds) * ODDS_FACTOR:
                return "That threshold is much higher than this task needs. Try a lower one."
        return None


def _named(checks: tuple[Check, ...]) -> set[str]:
    """The changes that these checks speak of."""
    names = {each.name for check in checks for each in check.references() if each.term is None}
    names.discard("intercept")  # the measure is its value, and the setting whether there is one
    views = (str(check.value) for check in checks if check.name == SHOWN)
    return {_MEASURES.get(n, n) for n in names} | {c for v in views for c in _CONTROLS.get(v, ())}


def _is_by_hand(moment: Moment) -> bool:
    return moment.frame.step_predictor is moment.frame.timeline.by_hand


def _odds(probability: float) -> float:
    return probability / max(1 - probability, 1e-12)
