import numpy as np
import pytest

from engine.numerals import number
from tests.gui.views.comparing import fitted


def test_margins_follow_the_objective_and_own_up_to_the_threshold(user):
    user.load("sigmoid")
    user.use(user.board.with_settings(solver="gd", objective="squared"))
    user.session.playback.go_to(user.frame.timeline.last)
    user.settle()
    view, (X, y) = user.view("margins"), fitted(user)
    for dots in view.classes:
        margins, losses = dots.getData()
        assert losses == pytest.approx((1 + np.exp(margins)) ** -2)
    user.session.interact(hover=3)
    user.settle()
    loss = (y - user.frame.predictor.predict(X))[3] ** 2
    assert view.mark.label.text.endswith(f"loss {number(loss)}")
    user.use(user.board.showing("threshold").with_display(threshold=0.87))
    assert view.sides[0].text.split() == ["wrong", "at", "p", "=", "½"]


def test_the_range_of_residuals_closes_in_by_a_few_jumps(user):
    user.load("galton")
    user.session.playback.smooth = False
    user.use(user.board.with_settings(solver="gd"))
    reaches, filled = [], []
    for step in [*range(25), user.frame.timeline.last]:
        user.session.playback.go_to(step)
        user.settle()
        reaches.append(user.view("margins").ranges[0][1])
        filled.append(np.abs(user.frame.assessment.residual).max() / reaches[-1])
    assert reaches == sorted(reaches, reverse=True)
    assert 2 <= len(set(reaches)) <= 4
    assert max(filled) < 1
    assert min(filled[0], filled[-1]) > 0.5
