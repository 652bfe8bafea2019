"""What a model and a loss must provide. `linear.py` and `logistic.py` are the examples."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from engine.registry import Registry
from engine.types import Floats


class Formulas(NamedTuple):
    """A function and its first two derivatives, as LaTeX or as Python.

    In LaTeX, @ is the parameter vector, ' a transpose, and # the number of rows in the sum.
    """

    value: str
    first: str
    second: str


class Loss(ABC):
    """Each point's loss and its derivatives by the score, at given scores θᵀx and targets y."""

    key: ClassVar[str]  # the value of `Settings.objective` that chooses it
    title: ClassVar[str]
    max_curvature: ClassVar[float]
    is_quadratic: ClassVar[bool] = False
    is_convex: ClassVar[bool] = True
    is_log_likelihood: ClassVar[bool] = False  # whether its sum is minus the log-likelihood
    gradient_factor: ClassVar[int] = 1  # the constant in front of the gradient's sum
    curve_formula: ClassVar[str]
    latex: ClassVar[Formulas]  # of the mean loss, with any labels as 0 and 1
    signed_latex: ClassVar[Formulas | None] = None  # with labels as −1 and +1
    python: ClassVar[Formulas]  # of one point, for the exported script

    @abstractmethod
    def __init__(self, score: Floats, y: Floats | float) -> None: ...

    @abstractmethod
    def value(self) -> Floats: ...

    @abstractmethod
    def derivative(self) -> Floats: ...

    @abstractmethod
    def curvature(self) -> Floats: ...

    @classmethod
    def curve(cls, margin: Floats) -> Floats:
        """The loss as a function of one number: a margin or, in regression, a residual."""
        return cls(margin, 1.0).value()


class Repeated(Loss):
    """The loss of rows that each stand for several equal points."""

    def __init__(self, loss: type[Loss], counts: Floats, score: Floats, y: Floats) -> None:
        self.each, self.counts = loss(score, y), counts

    def value(self) -> Floats:
        return self.counts * self.each.value()

    def derivative(self) -> Floats:
        return self.counts * self.each.derivative()

    def curvature(self) -> Floats:
        return self.counts * self.each.curvature()


class Model(ABC):
    """How a score θᵀx becomes a prediction, and the losses that judge it."""

    key: ClassVar[str]
    title: ClassVar[str]
    hint: ClassVar[str]
    classifies: ClassVar[bool]  # whether y is a class, which its losses take as −1 or +1
    losses: ClassVar[tuple[type[Loss], ...]]  # the first gives the maximum-likelihood fit

    @staticmethod
    @abstractmethod
    def predict(score: Floats) -> Floats: ...


MODELS: Registry[Model] = Registry("model")


def model_for(classes: bool) -> type[Model]:
    """The usual model for a target that holds classes, or for one that holds numbers."""
    return next(model for model in MODELS.values() if model.classifies == classes)
