"""Penalties on the weights w, which are in the data's own units and leave out the intercept."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from engine.models.model import Formulas
from engine.registry import Registry
from engine.settings import Option, Settings
from engine.types import Floats


class Penalty(ABC):
    """A smooth, convex cost of each weight. The mean loss gains λ times their sum."""

    key: ClassVar[str]
    strength: ClassVar[Option]  # λ
    max_curvature: ClassVar[float]
    is_quadratic: ClassVar[bool] = False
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
        slider=(1e-4, 100, 60),
        log=True,
    )
    latex = Formulas(r"\lambda\|w\|^2", r"2\lambda D@", r"2\lambda D")
    python = Formulas("w**2", "2 * w", "2")


def penalties_of(settings: Settings) -> Strengths:
    """The penalties that are turned on, each with its λ."""
    strengths = ((each, settings.value(each.strength)) for each in PENALTIES.values())
    return {penalty: float(strength) for penalty, strength in strengths if strength}


@np.errstate(over="ignore")
def total_penalty(penalties: Strengths, w: Floats) -> Floats:
    """For one vector of weights, or for one in each row."""
    terms = (strength * each.value(w).sum(axis=-1) for each, strength in penalties.items())
    return np.asarray(sum(terms))


def bounding_ridge(penalties: Strengths) -> float:
    """The λ of the ridge penalty that curves as much as these ever do."""
    return sum(strength * each.max_curvature / 2 for each, strength in penalties.items())
