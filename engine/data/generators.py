"""Seeded practice data.

The random draws depend on the seed alone. So noise, tilt and stretch move the same points, and
a larger size adds points to those already there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from engine.data.table import Column, Dataset, Kind, Table
from engine.errors import InputError
from engine.models.logistic import sigmoid
from engine.types import Floats

MIN_SIZE, MAX_SIZE = 2, 1_000_000
MAX_SEED = 2**32 - 1
MAX_TILT = 180.0
MIN_STRETCH, MAX_STRETCH = 0.1, 10.0

_HALF_WIDTH, _HALF_HEIGHT = 10.0, 6.0
_ROWS_PER_OUTLIER = 40
_BLOB_CENTRE = (1.5, 0.8)
_FIRST_STREAM = 7  # chosen so that the default seed makes a clear picture of every shape


@dataclass(frozen=True, slots=True)
class Recipe:
    shape: str
    size: int = 40
    noise: float = 0.3
    seed: int = 0
    tilt: float = 0.0  # degrees, anticlockwise
    stretch: float = 1.0  # a blob's length over its width

    def __post_init__(self) -> None:
        if self.shape not in SHAPES:
            raise InputError(
                f"There is no shape called {self.shape!r}.", f"Choose from {', '.join(SHAPES)}."
            )
        for name, kind, low, high in (
            ("size", Integral, MIN_SIZE, MAX_SIZE),
            ("noise", Real, 0, 1),
            ("seed", Integral, 0, MAX_SEED),
            ("tilt", Real, -MAX_TILT, MAX_TILT),
            ("stretch", Real, MIN_STRETCH, MAX_STRETCH),
        ):
            value = getattr(self, name)
            is_number = isinstance(value, kind)
            if not (is_number and low <= value <= high):
                number = "a whole number" if kind is Integral else "a number"
                raise InputError(
                    f"The {name} cannot be {value!r}.",
                    f"Use {number} from {low:,.10g} to {high:,.10g}.",
                )


@dataclass(frozen=True, eq=False, slots=True)
class Draws:
    """Each point's own random numbers."""

    uniform: Floats  # (2, n), from 0 to 1
    normal: Floats  # (2, n)
    row: Floats  # whole numbers, which deal out the classes and the outliers

    def across(self, low: float, high: float, stream: int = 0) -> Floats:
        spread: Floats = low + (high - low) * self.uniform[stream]
        return spread

    @property
    def classes(self) -> Floats:
        return self.row % 2

    @property
    def signs(self) -> Floats:
        return 2 * self.classes - 1


_Columns = dict[str, Floats]


def _even_spread(recipe: Recipe, *_: Floats) -> float:
    return 2.5 * recipe.noise


@dataclass(frozen=True, slots=True)
class Shape:
    """`score` and `spread` take the recipe, and then an array for each feature."""

    title: str
    place: Callable[[Recipe, Draws], _Columns]
    score: Callable[..., Floats]  # the noise-free target, or the log-odds of class 1
    features: tuple[str, ...] = ("x", "y")
    target: str = "class"
    spread: Callable[..., Floats | float] = _even_spread  # the noise's standard deviation
    tilts: bool = False  # whether tilt and stretch apply
    eased: bool = True  # whether points are kept on the canvas, which shortens the noise's tails

    @property
    def has_classes(self) -> bool:
        return self.target == "class"

    def mean(self, recipe: Recipe, *features: Floats) -> Floats:
        """The noise-free target, or the probability of class 1."""
        score = self.score(recipe, *features)
        return sigmoid(score) if self.has_classes else score


def generate(recipe: Recipe) -> Dataset:
    shape = SHAPES[recipe.shape]
    uniform, normal = np.random.default_rng(_FIRST_STREAM + int(recipe.seed)).spawn(2)
    draws = Draws(
        uniform.random((recipe.size, 2)).T,
        normal.standard_normal((recipe.size, 2)).T,
        np.arange(recipe.size, dtype=np.float64),
    )
    placed = shape.place(recipe, draws)
    x, y = placed["x"], placed["y"]
    if shape.eased:
        x, y = _ease_inside(x, _HALF_WIDTH), _ease_inside(y, _HALF_HEIGHT)
    columns = [
        Column("x", x),
        Column("y", y),
        Column("class", placed.get("class", np.full(recipe.size, np.nan)), Kind.CLASS),
    ]
    if "z" in placed:
        columns.append(Column("z", placed["z"]))
    return Dataset(Table(tuple(columns)), shape.features, shape.target, shape.title)


def true_function(recipe: Recipe) -> Callable[[Floats], Floats] | None:
    """The noise-free y, or the probability of class 1, for the shapes that have one feature."""
    shape = SHAPES[recipe.shape]
    return (lambda x: shape.mean(recipe, x)) if len(shape.features) == 1 else None


def _ease_inside(values: Floats, edge: float) -> Floats:
    """Bend values beyond the last unit before the edge, so that no point leaves the canvas."""
    beyond = np.abs(values) - (edge - 1)
    return np.where(beyond > 0, np.sign(values) * (edge - 1 + np.tanh(beyond)), values)


def _scatter(recipe: Recipe, draws: Draws) -> Floats:
    errors: Floats = _even_spread(recipe) * draws.normal[0]
    return errors


def _true_line(_: Recipe, x: Floats) -> Floats:
    return 0.5 * x + 1.5


def _true_cubic(_: Recipe, x: Floats) -> Floats:
    return x * (x * x / 64 - 0.9) + 0.5


def _true_plane(_: Recipe, x: Floats, y: Floats) -> Floats:
    return 0.4 * x - 0.5 * y + 1.5


def _line(recipe: Recipe, draws: Draws) -> _Columns:
    x = draws.across(-9, 5)  # off-centre, which tilts the valley of the loss
    return {"x": x, "y": _true_line(recipe, x) + _scatter(recipe, draws)}


def _curve(recipe: Recipe, draws: Draws) -> _Columns:
    x = draws.across(-9, 9)
    return {"x": x, "y": _true_cubic(recipe, x) + _scatter(recipe, draws)}


def _outlier(recipe: Recipe, draws: Draws) -> _Columns:
    stray = draws.row % _ROWS_PER_OUTLIER == 0
    x = np.where(stray, draws.across(8, 9), draws.across(-7, 3))
    return {"x": x, "y": np.where(stray, -4.5, _true_line(recipe, x)) + _scatter(recipe, draws)}


def _growing_spread(recipe: Recipe, x: Floats) -> Floats:
    return 0.5 * recipe.noise * np.abs(x + 9.5)


def _uneven(recipe: Recipe, draws: Draws) -> _Columns:
    x = draws.across(-9, 5)
    return {"x": x, "y": _true_line(recipe, x) + _growing_spread(recipe, x) * draws.normal[0]}


def _heavy_tails(recipe: Recipe, draws: Draws) -> _Columns:
    """The noise is Student's t with 3 degrees of freedom, scaled to the variance of `_scatter`."""
    x = draws.across(-9, 5)
    chi_squared = draws.normal[1] ** 2 - 2 * np.log1p(-draws.uniform[1])  # 1 + 2 degrees
    return {"x": x, "y": _true_line(recipe, x) + _scatter(recipe, draws) / np.sqrt(chi_squared)}


def _true_sum(_: Recipe, x: Floats, y: Floats) -> Floats:
    return 0.3 * x + 0.3 * y + 1.5


def _collinear(recipe: Recipe, draws: Draws) -> _Columns:
    x = draws.across(-5, 5)
    y = x + 0.2 * draws.normal[1]
    return {"x": x, "y": y, "z": _true_sum(recipe, x, y) + _scatter(recipe, draws)}


def _plane(recipe: Recipe, draws: Draws) -> _Columns:
    x, y = draws.across(-7, 9), draws.across(-4, 5, stream=1)
    return {"x": x, "y": y, "z": _true_plane(recipe, x, y) + _scatter(recipe, draws)}


def _sigmoid_score(recipe: Recipe, x: Floats) -> Floats:
    return (x - 1) / (0.5 + 5 * recipe.noise)


def _sigmoid(recipe: Recipe, draws: Draws) -> _Columns:
    x = draws.across(-8, 9)
    classes = (draws.uniform[1] < sigmoid(_sigmoid_score(recipe, x))).astype(np.float64)
    return {"x": x, "y": np.full(len(x), np.nan), "class": classes}


def _two_clouds(draws: Draws, centre: tuple[float, float], offsets: Floats) -> _Columns:
    """Class 1 around the centre, and class 0 around its mirror image in the origin."""
    x, y = np.outer(centre, draws.signs) + offsets
    return {"x": x, "y": y, "class": draws.classes}


def _blob_axes(recipe: Recipe) -> Floats:
    """The matrix A that makes a blob from a round one, so that its covariance is AAᵀ."""
    cos, sin = np.cos(np.radians(recipe.tilt)), np.sin(np.radians(recipe.tilt))
    rotation = np.array([[cos, -sin], [sin, cos]])
    lengths: Floats = (1.3 + 1.2 * recipe.noise) * recipe.stretch ** np.array([0.5, -0.5])
    return np.asarray(rotation * lengths)


def _blobs(recipe: Recipe, draws: Draws) -> _Columns:
    return _two_clouds(draws, _BLOB_CENTRE, _blob_axes(recipe) @ draws.normal)


def _blobs_score(recipe: Recipe, x: Floats, y: Floats) -> Floats:
    axes = _blob_axes(recipe)
    weights = 2 * np.linalg.solve(axes @ axes.T, _BLOB_CENTRE)  # Σ⁻¹(μ₊ − μ₋)
    return np.asarray(weights[0] * x + weights[1] * y)


def _separable(recipe: Recipe, draws: Draws) -> _Columns:
    reach = 3.8  # no offset is this long, so x = 0 always parts the classes
    offsets = (0.7 + 2.3 * recipe.noise) * draws.normal
    return _two_clouds(draws, (4.0, 1.6), offsets / np.hypot(1, np.hypot(*offsets) / reach))


def _separable_score(_: Recipe, x: Floats, __: Floats) -> Floats:
    return np.where(x > 0, np.inf, -np.inf)


def _xor_width(recipe: Recipe) -> float:
    return 0.5 + 1.7 * recipe.noise


def _xor_score(recipe: Recipe, x: Floats, y: Floats) -> Floats:
    one, zero = ((4 * x + up * y) / _xor_width(recipe) ** 2 for up in (-2.6, 2.6))
    return np.asarray(np.logaddexp(one, -one) - np.logaddexp(zero, -zero))


def _xor(recipe: Recipe, draws: Draws) -> _Columns:
    side = 2 * (draws.row // 2 % 2) - 1
    dx, dy = _xor_width(recipe) * draws.normal
    return {"x": 4 * side + dx, "y": -2.6 * side * draws.signs + dy, "class": draws.classes}


def _ring_width(recipe: Recipe) -> float:
    return 0.1 + 1.2 * recipe.noise


def _rings_score(recipe: Recipe, x: Floats, y: Floats) -> Floats:
    def log_density(ring: float) -> Floats:
        # A negative radius puts a point on the far side.
        gaps = (np.hypot(x, y) - ring, np.hypot(x, y) + ring)
        return np.asarray(np.logaddexp(*(-((gap / _ring_width(recipe)) ** 2) / 2 for gap in gaps)))

    return log_density(1.8) - log_density(4.2)


def _rings(recipe: Recipe, draws: Draws) -> _Columns:
    # Golden-angle turns leave no bare arc, even with few points.
    angle = np.pi * (3 - np.sqrt(5)) * (draws.row // 2) + draws.across(0, 0.8)
    radius = 4.2 - 2.4 * draws.classes + _ring_width(recipe) * draws.normal[0]
    return {"x": radius * np.cos(angle), "y": radius * np.sin(angle), "class": draws.classes}


SHAPES: dict[str, Shape] = {
    "line": Shape("Line", _line, _true_line, ("x",), "y"),
    "curve": Shape("Curve", _curve, _true_cubic, ("x",), "y"),
    "outlier": Shape("Line with an outlier", _outlier, _true_line, ("x",), "y"),
    "uneven": Shape(
        "Uneven spread", _uneven, _true_line, ("x",), "y", _growing_spread, eased=False
    ),
    "heavy-tails": Shape("Heavy tails", _heavy_tails, _true_line, ("x",), "y", eased=False),
    "plane": Shape("Plane", _plane, _true_plane, target="z"),
    "collinear": Shape("Two nearly equal features", _collinear, _true_sum, target="z", eased=False),
    "sigmoid": Shape("Sigmoid", _sigmoid, _sigmoid_score, ("x",)),
    "blobs": Shape("Overlapping blobs", _blobs, _blobs_score, tilts=True),
    "separable": Shape("Separable blobs", _separable, _separable_score),
    "xor": Shape("XOR", _xor, _xor_score),
    "rings": Shape("Rings", _rings, _rings_score),
}
