"""Plain words for the names that a lesson's file uses."""

import re
from typing import NamedTuple

from gui.board.lessons.checks import SHOWN
from gui.board.lessons.expressions import TERM
from gui.board.lessons.measures import MEASURES
from gui.board.lessons.writing.sections import Values
from gui.lessons.editor.offered import catalogue

GROUPS = {
    "The fit": {
        "slope": "The slope",
        "second_slope": "The second slope",
        "intercept": "The intercept",
        "weight_size": "The size of the weights",
        "boundary": "The x of the boundary",
        "odds_ratio": "The odds ratio",
        "parameters": "The number of parameters",
        "zero_weights": "The number of weights that are 0",
    },
    "The loss": {
        "loss": "The loss",
        "total_loss": "The sum of the points’ losses",
        "worst_loss": "The largest loss of a point",
        "best_loss": "The least possible loss",
        "loss_ratio": "The loss divided by the least possible",
        "test_loss": "The loss on the test points",
        "likelihood": "The likelihood",
    },
    "The points": {
        "points": "The number of points",
        "fitted_points": "The number of fitted points",
        "mean": "The mean of the target",
        "moved": "The number of points moved",
        "added": "The number of points added",
        "removed": "The number of points removed",
        "left_out": "The number of points left out",
        "noise": "The noise",
        "stretch": "The stretch",
    },
    "The Summary": {
        "r_squared": "R²",
        "adjusted_r_squared": "Adjusted R²",
        "pseudo_r_squared": "Pseudo-R²",
        "rmse": "RMSE",
        "residual_standard_error": "The residual standard error",
        "residual_df": "The residual degrees of freedom",
        "f_statistic": "The F statistic",
        "f_p_value": "The p-value of F",
        "deviance": "The deviance",
        "null_deviance": "The null deviance",
        "log_likelihood": "The log-likelihood",
        "aic": "AIC",
        "bic": "BIC",
    },
    "Classes": {
        "mistakes": "The number of mistakes",
        "missed": "The number of positives that are missed",
        "accuracy": "The accuracy, from 0 to 1",
        "true_positives": "The number of true positives",
        "false_positives": "The number of false positives",
        "true_negatives": "The number of true negatives",
        "false_negatives": "The number of false negatives",
        "lowest_margin": "The lowest margin",
        "threshold": "The threshold",
    },
    "The model": {
        "model": "The model",
        "degree": "The degree",
        "ridge": "Ridge λ",
        "lasso": "Lasso λ",
        "objective": "The kind of loss",
    },
    "The solver": {
        "solver": "The solver",
        "status": "How the run ends",
        "at_end": "The playhead is at the end",
        "step": "The playhead’s step",
        "steps": "The steps needed to arrive",
        "steps_run": "The steps in the run",
        "rival_steps": "The steps that the second run needs",
        "rate": "The learning rate",
        "rate_limit": "The limit of the learning rate",
        "condition": "The condition number",
        "momentum": "The momentum",
        "scale": "Features are scaled",
        "backtracking": "Backtracking is on",
        "own_start": "A start has been chosen",
    },
    "Views and the probe": {
        SHOWN: "A view or a tab",
        "probe_x": "The probe’s x",
        "probed": "The prediction at the probe",
        "view_angle": "The 3D view’s angle from the boundary",
        "towards_fit": "The slider of the R² view",
    },
    "Checking and sampling": {
        "residual_sum": "The sum of the residuals",
        "residual_x_sum": "The sum of x times the residual",
        "highest_leverage": "The highest leverage",
        "highest_cooks_distance": "The highest Cook’s distance",
        "samples": "The number of samples drawn",
        "sample_source": "The kind of sample",
        "sample_mean": "The mean over the samples",
        "sample_spread": "The standard deviation over the samples",
        "coverage": "The share of intervals with the true value",
    },
    "Choosing a model": {
        "folds": "The number of folds done",
        "cv_loss": "The cross-validated error",
        "cv_best_loss": "The lowest cross-validated error",
        "cv_best_value": "The value with the lowest error",
        "cv_best_degree": "The degree with the lowest error",
        "bias_squared": "The squared bias",
        "variance": "The variance",
    },
    "Other methods": {
        "neighbours": "The number of neighbours",
        "knn_loss": "KNN’s loss",
        "knn_test_loss": "KNN’s loss on the test points",
        "least_squares_mistakes": "The mistakes of least squares",
        "lda_angle": "LDA’s angle",
    },
}
OF_A_TERM = {
    "coefficient": "The coefficient",
    "standard_error": "The standard error",
    "statistic": "The t or z statistic",
    "p_value": "The p-value",
    "lower": "The low end of the 95% interval",
    "upper": "The high end of the 95% interval",
    "odds_ratio": "The odds ratio",
    "vif": "The variance inflation",
}
FOR_NUMBERS = {
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
    "=": "is exactly",
    "!=": "is not",
}
FOR_WORDS = {"=": "is", "!=": "is not"}
FOR_VIEWS = {"=": "is on", "!=": "is off"}
CHANGE_TITLES = {
    "move": "Move points",
    "add": "Add points",
    "remove": "Remove points",
    "leave_out": "Leave points out",
    "recipe": "Generate other points",
    "data": "Load other data",
    "columns": "Change the features, target or terms",
    "intercept": "Turn the intercept on or off",
    "ridge": "Change ridge λ",
    "lasso": "Change lasso λ",
    "scale": "Turn scaling on or off",
    "standardise": "Turn standardising for λ on or off",
    "backtracking": "Turn backtracking on or off",
    "rate": "Change the learning rate",
    "seed": "Shuffle the mini-batches",
    "objective": "Change which loss is used",
    "start": "Change where the solver starts",
    "max_steps": "Change the limit of steps",
    "neighbours": "Change the number of neighbours",
    "split": "Change which points are held out",
    "play": "Let the solver find the fit",
}

_TITLES = {name: title for group in GROUPS.values() for name, title in group.items()}
_SIGNS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_CONDITION = re.compile(rf"((?:{TERM}|[^<>=!≤≥≠])*)(<=|>=|!=|==|[<>=≤≥≠])?(.*)", re.DOTALL)


class Condition(NamedTuple):
    """A check in its parts, of which some may still be empty."""

    name: str = ""
    sign: str = "<"
    value: str = ""

    @classmethod
    def of(cls, text: str) -> "Condition":
        match = _CONDITION.fullmatch(text)
        assert match is not None
        return cls(match[1].strip(), _SIGNS.get(match[2], match[2] or "<"), match[3].strip())

    @property
    def text(self) -> str:
        return " ".join(self).strip()

    @property
    def signs(self) -> dict[str, str]:
        return FOR_VIEWS if self.name == SHOWN else FOR_WORDS if self.is_word else FOR_NUMBERS

    @property
    def is_word(self) -> bool:
        return self.name == SHOWN or (self.name in MEASURES and bool(MEASURES[self.name].words))

    @property
    def sentence(self) -> str:
        sign = self.signs.get(self.sign, self.sign)
        if self.name == SHOWN:
            return f"{view_title(self.value)} {sign}"
        value = self.value.replace("_", " ") if self.is_word else measure_title(self.value)
        return f"{measure_title(self.name)} {sign} {value.replace('The ', 'the ', 1)}"


def conditions_in(value: str | list[str] | None) -> list[Condition]:
    return [*map(Condition.of, [value] if isinstance(value, str) else value or [])]


def groups() -> dict[str, dict[str, str]]:
    """A measure that has no title here is still listed, under its name."""
    others = {name: _spaced(name).capitalize() for name in MEASURES if name not in _TITLES}
    return {**GROUPS, "Others": others}


def measure_title(source: str) -> str:
    """Numbers and arithmetic stay as they are."""
    if (match := re.fullmatch(rf"(\w+)({TERM})", source)) and match[1] in OF_A_TERM:
        return f"{OF_A_TERM[match[1]]} of {match[2][1:-1]}"
    return _TITLES.get(source, source)


def view_title(key: str) -> str:
    return catalogue()[key].title if key in catalogue() else _spaced(key).capitalize()


def change_title(name: str) -> str:
    return CHANGE_TITLES.get(name, f"Change the {_spaced(name)}")


def answer_words(answer: Values) -> str:
    """What Show me does, in one sentence."""
    doings = [
        f"{verb} {len(answer[key])} point{'s' * (len(answer[key]) != 1)}"
        for key, verb in (("move", "moves"), ("remove", "removes"), ("add", "adds"))
        if key in answer
    ]
    for key, value in answer.get("settings", {}).items():
        name = change_title(key).removeprefix("Change ")
        shown = f"{value:.3g}" if isinstance(value, float) else value
        is_plain = name != change_title(key) and not isinstance(value, list)
        doings.append(f"sets {name} to {shown}" if is_plain else f"changes the {_spaced(key)}")
    is_more_than_zoom = len(answer) == 1 or bool({*answer.get("display", ())} - {"ranges"})
    others = {
        ("leave_out",): "changes which points are left out",
        ("recipe",): "generates other points",
        ("roles", "fit"): "changes the features, target or terms",
        ("race",): "changes the race",
        ("show", "display" * is_more_than_zoom): "changes the views",
        ("pointer",): "puts the probe in place",
        ("step",): "plays the run" if answer.get("step") == "play" else "moves the playhead",
    }
    doings += [words for keys, words in others.items() if {*keys} & {*answer}]
    return f"It {', '.join(doings[:-1])}{' and ' * (len(doings) > 1)}{''.join(doings[-1:])}."


def _spaced(name: str) -> str:
    return name.replace("_", " ").replace("-", " ")
