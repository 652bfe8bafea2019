"""What to fit and how, and the options that solvers and penalties offer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

LOSS_SCALES = ("mean", "half-mean", "sum")


@dataclass(frozen=True, slots=True)
class Option:
    """A value that the user can set. The window makes a tick box or a slider from it."""

    key: str  # a field of `Settings`, or else a key of `Settings.extra`
    title: str
    hint: str
    default: Any = None
    symbol: str = ""
    slider: tuple[float, float, int] | None = None  # its ends, and its number of notches
    limits: tuple[float, float] = (0.0, 1e12)  # of a typed value
    log: bool = False  # whether the slider is logarithmic


@dataclass(frozen=True, slots=True)
class Settings:
    """The keywords of `engine.fit`, which explains each.

    Options that do not apply to the chosen model or solver are kept, and have no effect.
    """

    model: str = "linear"
    solver: str = "closed-form"
    degree: int = 1
    intercept: bool = True
    ridge: float = 0.0
    scale: bool = True
    rate: float | None = None
    momentum: float = 0.0
    batch_size: int | None = None
    seed: int = 0
    objective: str = "log-loss"
    backtracking: bool = True
    start: tuple[float, ...] | None = None
    max_steps: int | None = None
    extra: Mapping[str, float] = field(default_factory=dict, hash=False)
    loss_scale: str = "mean"
    lasso: float = 0.0
    standardise: bool = False

    def value(self, option: Option) -> Any:
        return getattr(self, option.key, self.extra.get(option.key, option.default))

    def with_values(self, **values: Any) -> Self:
        """Set fields, and under any other name an entry of `extra`."""
        extra = {key: values.pop(key) for key in list(values) if not hasattr(self, key)}
        return replace(self, **{"extra": {**self.extra, **extra}, **values})
