"""Seeing a box from any side, without perspective, so that parallel lines stay parallel."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.geometry.section import Section
from engine.models.predictor import Predictor
from engine.types import Floats, Span

HEIGHT = 0.62  # of the box, over its width
LOWEST, HIGHEST = 0.0, 89.0  # elevations
Angles = tuple[float, float]  # azimuth and elevation, in degrees


@dataclass(frozen=True)
class Camera:
    """Places are shares of the box, from 0 to 1. At azimuth 0 the first axis runs rightwards."""

    azimuth: float
    elevation: float

    @cached_property
    def axes(self) -> Floats:
        """Rightwards, upwards and towards the eye, one to a row."""
        turn, tilt = np.radians([self.azimuth, self.elevation])
        level, up = np.array([np.sin(turn), -np.cos(turn), 0.0]), np.array([0.0, 0.0, 1.0])
        right = np.array([-level[1], level[0], 0.0])
        cos, sin = np.cos(tilt), np.sin(tilt)
        return np.array([right, cos * up - sin * level, cos * level + sin * up])

    @property
    def sight(self) -> Floats:
        """A move towards the eye, in shares."""
        return np.asarray(self.axes[2] / (1, 1, HEIGHT))

    @property
    def extent(self) -> tuple[float, float]:
        """The room that the box needs at this elevation, whatever the azimuth."""
        tilt = math.radians(self.elevation)
        return 2**0.5, 2**0.5 * abs(math.sin(tilt)) + HEIGHT * abs(math.cos(tilt))

    @property
    def near_corner(self) -> tuple[int, int]:
        right = self.axes[0]
        return int(right[1] > 0), int(right[0] < 0)

    @property
    def left_corner(self) -> tuple[int, int]:
        right = self.axes[0]
        return int(right[0] < 0), int(right[1] < 0)

    def project(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Floats:
        """Rows of across, up and nearness, measured from the middle of the box."""
        places = np.empty((3, np.broadcast(x, y, z).size))
        places[0], places[1], places[2] = x, y, z
        return np.asarray(self.axes * (1, 1, HEIGHT) @ (places - 0.5))


def turned(angles: Angles, by: Angles) -> Angles:
    return (angles[0] + by[0] + 180) % 360 - 180, min(max(angles[1] + by[1], LOWEST), HIGHEST)


def between(start: Angles, end: Angles, share: float) -> Angles:
    """Part of the way, by the shorter turn."""
    turn = (end[0] - start[0] + 180) % 360 - 180
    return turned(start, (share * turn, share * (end[1] - start[1])))


def along_boundary(
    predictor: Predictor, section: Section, view: tuple[Span, Span]
) -> Angles | None:
    """The level view in which a linear score rises to the right, and not at all with depth."""
    if section.up is None or section.columns is None:
        return None
    across, up = predictor.coefficients[list(section.columns)] * np.ptp(view, axis=1)
    if not (across or up):
        return None
    return math.degrees(math.atan2(up, across)), 0.0


@np.errstate(all="ignore")
def distances_across(
    predictor: Predictor, section: Section, view: tuple[Span, Span], level: float
) -> Span:
    """The least and greatest signed distance, within the view, from where the score is `level`."""
    assert section.columns is not None
    corners = section.features(*np.meshgrid(*view))
    length = np.hypot(*predictor.coefficients[list(section.columns)])
    distances = (predictor.score(corners) - level) / length
    return float(distances.min()), float(distances.max())


def view_angle(camera: Angles, edge_on: Angles) -> float:
    """In degrees, from the camera's line of sight to that of `edge_on`, or its reverse."""
    alike = abs(Camera(*camera).axes[2] @ Camera(*edge_on).axes[2])
    return math.degrees(math.acos(min(1.0, alike)))
