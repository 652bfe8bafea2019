"""The options of the views that check a fit."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta


@dataclass(frozen=True)
class CheckOptions:
    against: str | None = None  # the column under the residuals; None: the fitted values
    towards_fit: Annotated[float, Meta(ge=0, le=1)] = 1.0  # R²'s line: 0 at the mean, 1 at the fit
