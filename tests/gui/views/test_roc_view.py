from dataclasses import astuple

import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from engine.data.generators import Recipe
from gui.board import edits
from tests.gui.views.comparing import finish, fitted, legend, show


@pytest.mark.parametrize("size", [60, 25_000])
def test_the_slider_moves_the_matrix_and_the_dot(user, size):
    show(user, Recipe("blobs", size), "mistakes")
    user.press("Threshold and ROC")
    user.type("Threshold", "0.8")
    finish(user)
    view, (X, y) = user.view("threshold"), fitted(user)
    p = user.frame.predictor.predict(X)
    tn, fp, fn, tp = confusion_matrix(y, p >= 0.8).ravel()
    assert astuple(view.matrix.counts) == (tn, fp, fn, tp)
    assert [v[0] for v in view.dot.getData()] == pytest.approx([fp / (fp + tn), tp / (tp + fn)])
    assert f"{roc_auc_score(y, p):.4g}" in view.heading.text
    assert f"{fp + fn:,} of {size:,} misclassified" in legend(user)
    assert not view.matrix.rect.intersects(view.box.geometry())


def test_dragging_the_dot_and_the_keys_set_the_threshold(user):
    show(user, "blobs", "threshold")
    view = user.view("threshold")
    user.drag((0.1, 0.8), (0.6, 1), view="threshold")
    assert [v[0] for v in view.dot.getData()] == pytest.approx([0.6, 1])
    assert user.board.threshold < 0.5
    user.type("Threshold", "0.5")
    view.setFocus()
    user.keys("Shift+Left")
    assert user.board.threshold == 0.51


def test_one_class_gets_a_sentence(user):
    show(user, "blobs", "threshold")
    user.use(edits.deleted(user.board, range(0, 40, 2)))
    assert "both classes" in user.view("threshold").prompt.text
    assert user.view("threshold").matrix.counts is None
