import csv
import io

import numpy as np
import pytest

import engine
from engine.data.table import Column, Kind, Table
from engine.errors import Cancelled
from gui.board.board import Board
from gui.board.roles import Roles
from gui.text.csv_tables import csv_pieces, point_columns, step_columns


def written(columns):
    return "".join(csv_pieces(columns, lambda done: None))


def read(columns):
    text = written(columns).encode().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_points_keep_every_digit_and_every_row():
    x, y = np.array([0.1, 1 / 3, 2, 5, np.nan, 7]), np.array([1e-300, 2, 3.5, 4, 1, np.nan])
    fit = engine.fit(x[:4, None], y[:4])
    table = Table((Column("x", x), Column("y", y)))
    rows = read(point_columns(Board(table), fit.at(0), table.sample(["x"], "y").only([1])))
    assert [float(row["y"]) for row in rows[:4]] == y[:4].tolist()
    residuals = y[:4] - fit.predict(x[:4, None])
    assert [float(row["residual"]) for row in rows[:4]] == pytest.approx(residuals, rel=1e-14)
    assert [row["held out"] for row in rows[:3]] == ["no", "yes", "no"]
    assert (rows[4]["x"], rows[4]["predicted y"], rows[5]["residual"]) == ("", "", "")
    assert float(rows[5]["predicted y"]) == pytest.approx(fit.predict([[7]])[0])


def test_classes_and_dates_are_named_and_follow_the_threshold():
    x, y = np.arange(6.0), np.array([0.0, 1, 0, 0, 1, 1])
    fit = engine.fit(x[:, None], y, model="logistic")
    table = Table((Column("day", x, Kind.DATE), Column("é", y, Kind.CLASS, ("non", "oui"))))
    board = Board(table, Roles(("day",), "é", "day")).showing("threshold")
    rows = read(point_columns(board.with_display(threshold=0.3), fit.optimum, None))
    p = fit.predict(x[:, None])
    assert (rows[1]["day"], rows[1]["é"]) == ("1970-01-02", "oui")
    assert [row["predicted é"] == "oui" for row in rows] == (p >= 0.3).tolist()
    margins = np.log(p / (1 - p)) * (2 * y - 1)
    assert [float(row["margin"]) for row in rows] == pytest.approx(margins)


def test_steps_are_those_of_the_run():
    fit = engine.fit([[0], [1], [3]], [1, 2, 2], solver="gd", degree=2, max_steps=9, names=["t"])
    rows = read(step_columns(fit))
    assert [row["step"] for row in rows] == [str(step) for step in range(10)]
    assert [float(row["mean squared error"]) for row in rows] == fit.steps.losses.tolist()
    assert float(rows[-1]["coefficient of t²"]) == fit.coefficients[1]
    assert float(rows[-1]["intercept"]) == fit.intercept


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t=1"])
def test_a_formula_stays_text(text):
    column = Column(text, np.array([1.0, 0.0]), Kind.CLASS, ("-1", text))
    assert read([column]) == [{f"'{text}": f"'{text}"}, {f"'{text}": "-1"}]


def test_text_is_quoted_marked_as_utf8_and_never_repeated():
    columns = [Column("a;=1", np.array([-2.5])), Column("a;=1", np.array([3.0]))]
    assert written(columns) == '\ufeff"a;=1","a;=1′"\r\n-2.5,3\r\n'


def test_a_long_table_can_be_cancelled():
    def monitor(done):
        if done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(csv_pieces([Column("x", np.zeros(50_000))], monitor))
