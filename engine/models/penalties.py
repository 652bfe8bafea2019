"""Penalties on the weights w, which leave out the intercept.

w is in the data's own units. With `Settings.standardise` it holds the weights of the standardised
terms: each coefficient times its term's standard deviation.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from engine.models.model import Formulas
from engine.registry import Registry
from engine.settings import Option, Settings
from engine.types import Floats


class Penalty(ABC):
    """A convex cost of each weight. The mean loss gains λ times their sum.

    It is smooth, or else it is a multiple of |w|, which has a corner at 0.
    """

    key: ClassVar[str]
    strength: ClassVar[Option]  # λ
    max_curvature: ClassVar[float]
    is_quadratic: ClassVar[bool] = False
    corner: ClassVar[float] = 0.0  # the slope on either side of 0
    latex: ClassVar[Formulas]  # of the whole term, with λ
    python: ClassVar[Formulas]  # of each weight in w, for the exported script

    @staticmethod
    @abstractmethod
    def value(w: Floats) -> Floats: ...

    @staticmethod
    @abstractmethod
    def derivative(w: Floats) -> Floats: ...

    @staticmethod
    @abstractmethod
    def curvature(w: Floats) -> Floats: ...


PENALTIES: Registry[Penalty] = Registry("penalty")
Strengths = dict[type[Penalty], float]


@PENALTIES.register
class Ridge(Penalty):
    """λ‖w‖²."""

    @staticmethod
    def value(w: Floats) -> Floats:
        return w**2

    @staticmethod
    def derivative(w: Floats) -> Floats:
        return 2 * w

    @staticmethod
    def curvature(w: Floats) -> Floats:
        return np.full_like(w, 2.0)

    key, max_curvature, is_quadratic = "ridge", 2.0, True
    strength = Option(
        "ridge",
        "Ridge λ",
        "Ridge adds λ times the squared weights to the mean loss, which keeps them small.",
        default=0.0,
        symbol="λ",
        slider=(1e-6, 1000, 90),
        log=True,
    )
    latex = Formulas(r"\lambda\|w\|^2", r"2\lambda D@", r"2\lambda D")
    python = Formulas("w**2", "2 * w", "2")


@PENALTIES.register
class Lasso(Penalty):
    """λ‖w‖₁. Its corner holds a weight at exactly 0 until the loss slopes by more than λ."""

    @staticmethod
    def value(w: Floats) -> Floats:
        return np.abs(w)

    @staticmethod
    def derivative(w: Floats) -> Floats:
        """There is none at 0, where this gives 0."""
        return np.sign(w)

    @staticmethod
    def curvature(w: Floats) -> Floats:
        return np.zeros_like(w)

    key, max_curvature, corner = "lasso", 0.0, 1.0
    strength = Option(
        "lasso",
        "Lasso λ",
        "The lasso adds λ times the sizes of the weights to the mean loss, which sets some to 0.",
        default=0.0,
        symbol="λ₁",
        slider=(1e-4, 1000, 70),
        log=True,
    )
    latex = Formulas(r"\lambda_1\|w\|_1", r"\lambda_1\,\mathrm{sign}(w)", "0")
    python = Formulas("abs(w)", "np.sign(w)", "0")


def penalties_of(settings: Settings) -> Strengths:
    """The penalties that are turned on, each with its λ."""
    strengths = ((each, settings.value(each.strength)) for each in PENALTIES.values())
    return {penalty: float(strength) for penalty, strength in strengths if strength}


def penalty_choice(settings: Settings) -> tuple[Strengths, bool]:
    """Equal for any two settings that have the same penalty."""
    penalties = penalties_of(settings)
    return penalties, bool(penalties and settings.standardise)


def smooth_part(penalties: Strengths) -> Strengths:
    return {each: strength for each, strength in penalties.items() if not each.corner}


def corner_slope(penalties: Strengths) -> float:
    """The λ of the lasso; 0 if every penalty is smooth."""
    return sum(strength * each.corner for each, strength in penalties.items())


@np.errstate(over="ignore")
def total_penalty(penalties: Strengths, w: Floats) -> Floats:
    """For one vector of weights, or for one in each row."""
    terms = (strength * each.value(w).sum(axis=-1) for each, strength in penalties.items())
    return np.asarray(sum(terms))


def bounding_ridge(penalties: Strengths) -> float:
    """The λ of the ridge penalty that curves as much as these ever do."""
    return sum(strength * each.max_curvature / 2 for each, strength in penalties.items())
