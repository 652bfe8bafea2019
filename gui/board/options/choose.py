"""The options of the views that choose a model."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

FOLD_VIEWS = frozenset({"cross-validation"})


@dataclass(frozen=True)
class ChooseOptions:
    folds: Annotated[int, Meta(ge=2, le=1_000)] = 5
