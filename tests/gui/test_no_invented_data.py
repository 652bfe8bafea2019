import numpy as np
import pytest

from gui.board.formats.board_format import read_board, write_board
from gui.board.request import Request

SIX = [(-6, 0), (-3, 1), (-1, 0), (1, 1), (3, 0), (6, 1)]


@pytest.fixture
def start(user, tmp_path):
    def started(text, **options):
        (path := tmp_path / "table.csv").write_text(text)
        user.window.documents.start(Request(path, **options))
        user.settle()

    return started


@pytest.mark.parametrize("source", ["clicks", "generator"])
def test_a_class_never_becomes_a_second_feature(user, source):
    user.press("Logistic")
    for place in SIX if source == "clicks" else ():
        user.click(*place)
    if source == "generator":
        user.load("sigmoid")
    before = user.view().heading.text
    user.press("2 features")
    assert user.frame.fit is None and "These points have no x₂" in user.message
    user.press("1 feature")
    assert user.view().heading.text == before
    user.press("Linear")
    assert user.board.roles.target == "class" and user.frame.fit.rows == len(user.board.table)


def test_columns_called_x_y_and_class_are_measurements_too(user, start):
    start("x,y,class\n1,150,0\n2,160,1\n3,170,0\n4,180,1\n", x=("x",), y="class")
    user.click(2.5, 1)
    assert np.isnan(user.board.table["y"].values[-1]) and user.board.table["class"].values[-1] == 1
    assert user.find("Predict") is not None


def test_missing_outcomes_are_not_made_up_from_heights(user, start):
    start("a,b,won\n1,150,no\n2,160,\n3,170,yes\n4,180,no\n")
    user.keys("L")
    assert np.isnan(user.board.table["won"].values[1]) and user.find("Label by height") is None


def test_a_click_gives_a_held_feature_of_classes_one_of_its_classes(user, start, tmp_path):
    start("a,b,sex,y\n1,5,f,3\n2,3,m,4\n3,8,f,9\n4,1,f,2\n5,5,m,1\n", x=("a", "b", "sex"))
    user.click(2.5, 4.5)
    write_board(tmp_path / "b.fitboard", user.board, None)
    assert read_board(tmp_path / "b.fitboard")[0].table["sex"].values[-1] == 0


def held_out_places(user):
    return set(user.overlay("points").test_plain.xData)


def test_a_row_keeps_its_side_of_the_split(user, tmp_path):
    user.load("line")
    user.choose("show-holdout")
    before = held_out_places(user)
    for _ in range(3):
        user.keys("N")
        gone = user.board.table["x"].values[0]
        user.keys("Del")
        assert held_out_places(user) == (before := before - {gone})
    assert len(before) >= 9
    write_board(tmp_path / "b.fitboard", user.board, None)
    user.use(read_board(tmp_path / "b.fitboard")[0])
    assert held_out_places(user) == before


def test_the_split_and_the_threshold_can_be_undone(user):
    user.load("blobs")
    headings = [user.view().heading.text]
    user.choose("show-holdout")
    assert user.view().heading.text != headings[0]
    user.choose("show-threshold")
    user.type("Threshold", "0.8")
    user.choose("show-landscape")
    user.keys("Ctrl+Z")
    assert user.view("threshold").subheading.text.startswith("threshold 0.5")
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.view().heading.text == headings[0] and user.board.shows("landscape")
    user.keys("Ctrl+Y", "Ctrl+Y", "Ctrl+Y")
    assert (user.board.threshold, user.frame.fit.rows) == (0.8, 28)
