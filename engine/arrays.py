"""Check what a caller passes, and turn it into float64 arrays."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import InputError
from engine.types import Floats, Mask

MAX_POINTS = 10**12  # that the counts of a table may add up to


def out_of_range(what: str) -> InputError:
    return InputError(
        f"{what} would be outside the range of floating-point numbers.",
        "Change the units of the data so that its values are nearer 1.",
    )


def _array(values: ArrayLike, name: str) -> NDArray[Any]:
    # The first test saves loading numpy.ma.
    if hasattr(values, "fill_value") and np.ma.is_masked(values):
        raise InputError(f"{name} has masked values.", "Remove those rows.")
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(
            f"The rows of {name} differ in length.", "Give every row the same columns."
        ) from None


def numbers(values: ArrayLike, name: str) -> Floats:
    array = _array(values, name)
    if array.dtype == np.float64:
        return array
    try:
        if array.dtype.kind in "biufOUS":
            return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} holds values that are not real numbers.", "Convert them to numbers.")


def require_finite(values: Floats, name: str) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        row = int(np.argwhere(~finite)[0, 0]) + 1
        raise InputError(
            f"{name} holds NaN or infinity, first in row {row}.", "Remove or correct those rows."
        )


def require_unrounded(given: ArrayLike, values: Floats, name: str) -> None:
    """Refuse whole numbers, such as nanosecond times, whose differences float64 has spoilt."""
    if values is given or not values.size or (whole := np.asarray(given)).dtype.kind not in "iu":
        return
    low, high = whole.min(axis=0), whole.max(axis=0)
    size = np.maximum(np.abs(low.astype(np.float64)), high)
    spread = high.astype(np.float64) - low
    if ((size > 2.0**53) & (low < high) & (spread < 1e6 * np.spacing(size))).any():
        raise InputError(
            f"{name} holds whole numbers too long for floating point to keep their differences.",
            "Subtract the smallest from them first.",
        )


def feature_rows(X: ArrayLike, features: int | None = None) -> Floats:
    """X as (rows, features). A flat list is one feature, unless more are expected."""
    array = numbers(X, "X")
    if array.ndim == 1 and features in (None, 1):
        array = array[:, None]
    if array.ndim != 2 or features not in (None, array.shape[1]):
        raise InputError(
            f"X has shape {array.shape}.",
            f"Give it one row for each point and {features or 'one'} "
            f"{'columns' if features and features > 1 else 'column'}"
            f"{'' if features else ' for each feature'}.",
        )
    return array


def targets(y: ArrayLike, rows: int, classes: bool) -> Floats:
    """y as a flat array; `classes` become 0 and 1."""
    array = _array(y, "y")
    if array.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"X has {rows} rows, but y has shape {array.shape}.", "Give one y for each row of X."
        )
    if array.dtype.kind == "U" and not isinstance(y, np.ndarray):
        array = np.asarray(y, dtype=object)  # or a NaN among words becomes the class "nan"
    flat = array.reshape(rows)
    return _classes(flat) if classes else numbers(flat, "y")


def _classes(y: NDArray[Any]) -> Floats:
    if y.dtype.kind in "biuf":
        ones = y == 1
        if np.count_nonzero(ones) + np.count_nonzero(y == 0) == len(y):
            return y if y.dtype == np.float64 else ones.astype(np.float64)
        require_finite(y, "y")
    try:
        labels = np.unique(y)
        missing = any(label is None or label != label for label in labels[:3])
    except TypeError:
        missing = True
    if missing:
        raise InputError("y has missing labels, or mixes kinds.", "Remove or correct those rows.")
    if len(labels) > 2:
        raise InputError(
            f"y has {len(labels)} different values, but logistic regression needs two classes.",
            "Fit one class against the rest, or use linear regression.",
        )
    if len(labels) == 1 and y.dtype.kind in "if":
        return (y > 0).astype(np.float64)
    return np.asarray(y == labels[-1:], dtype=np.float64)


def feature_names(names: Sequence[str] | None, features: int) -> tuple[str, ...]:
    if names is None:
        return ("x",) if features == 1 else tuple(f"x{index + 1}" for index in range(features))
    if len(names) != features:
        raise InputError(
            f"There are {len(names)} names for {features} features.", "Give one name for each."
        )
    return tuple(map(str, names))


def is_whole(value: object, least: int, most: float = math.inf) -> bool:
    return isinstance(value, int | Integral) and least <= int(value) <= most


def parameter_values(values: ArrayLike, size: int, name: str) -> Floats:
    array = numbers(values, name)
    if array.shape != (size,) or not np.isfinite(array).all():
        raise InputError(
            f"{name} must be {size} finite {'number' if size == 1 else 'numbers'}.",
            "Give one for each term, then the intercept if there is one.",
        )
    return array.copy()


def counts(values: ArrayLike, rows: int) -> Floats:
    """How many points each row stands for."""
    array = numbers(values, "counts")
    if array.shape != (rows,):
        raise InputError(
            f"X has {rows} rows, but counts has shape {array.shape}.", "Give one for each row of X."
        )
    if len(wrong := np.flatnonzero(~is_count(array))):
        raise InputError(
            f"The count in row {wrong[0] + 1:,} is {array[wrong[0]]:g}.",
            "Give whole numbers from 0 up.",
        )
    if array.sum() > MAX_POINTS:
        raise InputError(
            f"The counts add up to more than the limit of {MAX_POINTS:,}.", "Use smaller counts."
        )
    return array


def is_count(values: Floats) -> Mask:
    return np.asarray((values >= 0) & (values == np.floor(values)))
