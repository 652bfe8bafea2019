import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListWidget

import engine
from engine.data.table import Column, Dataset, Kind, Table
from gui.board import presets


def pick(user, name, text):
    combo = user.find(name, QComboBox)
    combo.activated.emit(combo.findText(text))
    user.settle()


def test_degree_ridge_and_intercept_reach_the_fit(user):
    user.load("curve")
    user.type("Degree", "3")
    user.type("Ridge λ", "0.5")
    user.press("Intercept")
    sample = user.frame.solution.sample
    options = {"degree": 3, "ridge": 0.5, "intercept": False}
    expected = engine.fit(
        sample.X, sample.y, standardise=user.board.settings.standardise, **options
    )
    assert user.frame.predictor.parameters == pytest.approx(expected.coefficients)
    assert "x³" in user.view().heading.text and "penalty" in user.view("loss").heading.text


def test_a_value_out_of_range_is_refused_and_changes_nothing(user):
    user.type("Degree", "11")
    assert user.board.settings.degree == 1


def test_degree_two_draws_a_closed_boundary_round_the_rings(user):
    user.load("rings")
    user.type("Degree", "2")
    line = user.overlay("fit").line
    assert (line.xData[0], line.yData[0]) == (line.xData[-1], line.yData[-1])


def test_features_off_the_axes_are_held_and_a_click_takes_their_values(user):
    user.load("iris")
    user.find("Features", QListWidget).item(0).setCheckState(Qt.CheckState.Checked)
    user.settle()
    pick(user, "Across", "Petal length (cm)")
    pick(user, "Up", "Petal width (cm)")
    sepals = user.board.table["Sepal length (cm)"].values
    assert len(user.frame.predictor.coefficients) == 3
    assert f"Sepal length (cm) = {sepals.mean():.3f} (means)" in user.view().legend.keys[-1].text
    user.type("at", "7")
    user.click(3.2, 2.4)
    assert user.board.table["Sepal length (cm)"].values[-1] == 7


def test_names_stay_text_and_dates_read_as_dates(user):
    days = 19_000 + 30.0 * np.arange(20)
    table = Table((Column("<b>day</b>", days, Kind.DATE), Column("a & b", np.sin(days))))
    user.use(presets.from_dataset(Dataset(table, ("<b>day</b>",), "a & b")))
    axis = user.view().x_axis
    assert axis.label.toPlainText().strip() == "<b>day</b>"
    assert len(axis.marks) > 1 and all(text.startswith("202") for _, text in axis.marks)


def test_the_notation_switch_renames_the_classes(user):
    user.load("blobs")
    user.choose("notation-beta")
    assert "P(class = +1)" in user.view().heading.text
    assert user.view().legend.keys[0].text == "class −1"
    assert user.view("loss").subheading.text.startswith("sum")
