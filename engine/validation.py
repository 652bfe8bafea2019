"""The checks on settings."""

import math
from numbers import Real

from engine.arrays import is_whole, parameter_values
from engine.errors import InputError
from engine.models.model import MODELS
from engine.models.penalties import PENALTIES
from engine.models.terms import parameter_count
from engine.settings import LOSS_SCALES, Option, Settings
from engine.solvers.solver import SOLVERS

MAX_CELLS = 250_000_000  # rows × terms; a classifier holds them all, in 2 GB
MAX_STEPS = 1_000_000


def loss_keys() -> list[str]:
    return sorted({loss.key for model in MODELS.values() for loss in model.losses})


def extra_options() -> list[Option]:
    """The options of solvers and penalties that have no field of their own in `Settings`."""
    options = [option for solver in SOLVERS.values() for option in solver.options]
    options += [penalty.strength for penalty in PENALTIES.values()]
    return [option for option in dict.fromkeys(options) if not hasattr(Settings, option.key)]


def _real(value: object, below: float = math.inf) -> bool:
    return isinstance(value, float | Real) and 0 <= float(value) < below


def _check_extra(key: str, value: object) -> None:
    option = next((each for each in extra_options() if each.key == key), None)
    if option is None:
        raise InputError(f"No solver or penalty has an option called {key!r}.", "Leave it out.")
    low, high = option.limits
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{option.title} cannot be {value!r}.", f"Choose {low:g} to {high:g}.")


def check_settings(settings: Settings, rows: int, features: int) -> None:
    """Raises InputError."""
    model = MODELS[settings.model]
    if settings.objective != model.losses[0].key and settings.objective not in loss_keys():
        raise InputError(
            f"There is no objective called {settings.objective!r}.",
            f"Choose from {', '.join(loss_keys())}.",
        )
    for entry in settings.extra.items():
        _check_extra(*entry)
    for name in ("intercept", "scale", "backtracking", "standardise"):
        if (switch := getattr(settings, name)) not in (True, False):
            raise InputError(f"{name} cannot be {switch!r}.", "Choose True or False.")
    size = parameter_count(features, settings.degree, settings.intercept)
    if rows * size > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {size:,} terms is past the limit of {MAX_CELLS:,} values.",
            "Use fewer rows, fewer features or a lower degree.",
        )
    rate, batch, limit = settings.rate, settings.batch_size, settings.max_steps
    for valid, name, value, wanted in (
        (_real(settings.ridge), "ridge penalty", settings.ridge, "zero or a positive number"),
        (_real(settings.lasso), "lasso penalty", settings.lasso, "zero or a positive number"),
        (rate is None or (_real(rate) and rate > 0), "learning rate", rate, "a positive number"),
        (
            settings.loss_scale in LOSS_SCALES,
            "loss scale",
            settings.loss_scale,
            f"from {', '.join(LOSS_SCALES)}",
        ),
        (_real(settings.momentum, 1), "momentum", settings.momentum, "at least 0 and less than 1"),
        (batch is None or is_whole(batch, 1), "batch size", batch, "a whole number from 1 up"),
        (is_whole(settings.seed, 0), "seed", settings.seed, "a whole number from 0 up"),
        (
            limit is None or is_whole(limit, 0, MAX_STEPS),
            "step limit",
            limit,
            f"0 to {MAX_STEPS:,}",
        ),
    ):
        if not valid:
            raise InputError(f"The {name} cannot be {value!r}.", f"Choose {wanted}.")
    if settings.start is not None:
        parameter_values(settings.start, size, "The start")
    if objection := SOLVERS[settings.solver].objection(settings):
        raise InputError(objection.what, objection.remedy)
