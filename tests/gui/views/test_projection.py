"""The Projection view's lengths and angles are those of the full vectors."""

import numpy as np
import pytest

import engine
from engine.data.table import Sample
from engine.geometry.column_space import ColumnSpace
from gui.board.guess import with_guess


@pytest.mark.parametrize("seed", range(5))
def test_three_coordinates_keep_every_length_and_angle(seed):
    random = np.random.default_rng(seed)
    x, y, other = random.normal(3, 2, (3, 9))
    counts = random.integers(1, 4, 9).astype(float)
    sample = Sample(x[:, None], y, np.arange(9), counts)
    space, full = ColumnSpace.of(sample), sample.written_out()
    line = engine.fit(x, other).at(1)
    best = engine.fit(full.X, full.y).at(1)
    r, shortest = (full.y - each.predict(full.X) for each in (line, best))
    assert np.sum((space.y - space.predictions(line)) ** 2) == pytest.approx(np.mean(r**2))
    assert space.x @ space.y == pytest.approx(np.mean(full.X[:, 0] * full.y))
    sine = np.linalg.norm(shortest) / np.linalg.norm(r)
    assert space.angle(line) == pytest.approx(np.degrees(np.arcsin(sine)))
    assert space.angle(best) == pytest.approx(90)


def test_only_the_best_line_has_the_right_angle(user):
    user.load("line")
    user.press("Projection")
    view = user.view("projection")
    assert view.heading.text.endswith(" 90°") and len(view.corner.xData) == 3
    user.press("Fit it by hand")
    user.use(with_guess(user.board, np.array([0.0, 3.0])))
    ratio = user.frame.fit.best_loss / user.frame.loss_value.mean
    assert view.heading.text.endswith(f" {np.degrees(np.arcsin(ratio**0.5)):.1f}°")
    assert not len(view.corner.xData)


def test_it_says_when_there_is_no_angle(user):
    user.press("Projection")
    view = user.view("projection")
    assert "two different values of x" in view.heading.text
    user.click(-3, 1)
    user.click(-3, 2)
    assert "two different values of x" in view.heading.text
    user.keys("Ctrl+Z")
    user.click(4, 3)
    assert view.heading.text == "r = 0: y is in the plane"
