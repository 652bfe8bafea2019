"""The options of the views that check a fit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CheckOptions:
    against: str | None = None  # the feature under the residuals; None: the fitted values
