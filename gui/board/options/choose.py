"""The options of the views that choose a model."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

CROSS_VALIDATION = "cross-validation"
FOLD_VIEWS = frozenset({CROSS_VALIDATION})
MOST_FOLDS, MOST_SEEDS = 1_000, 2**32


@dataclass(frozen=True)
class ChooseOptions:
    folds: Annotated[int, Meta(ge=2, le=MOST_FOLDS)] = 5
    seed: Annotated[int, Meta(ge=0, lt=MOST_SEEDS)] = 0  # deals the points into folds
    vary: Annotated[str, Meta(max_length=100)] = "degree"  # the key of a `Hyperparameter`
    error: Literal["squared", "log-loss", "misclassified"] = "squared"  # of a classifier's folds
    path: Annotated[str, Meta(max_length=100)] = "lasso"  # the penalty whose paths are shown
