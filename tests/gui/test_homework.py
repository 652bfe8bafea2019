"""A student checks a calculation against the Working, in the real window."""

import runpy

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.generators import Recipe
from engine.data.table import Column, Dataset, Kind, Table
from engine.numerals import number
from gui.board import presets, race
from gui.board.notation import Notation
from gui.text.csv_tables import step_columns
from gui.text.losses import score_card
from gui.text.pieces import System
from tests.gui.text.test_working import read, result

X, Y = np.arange(5.0), np.array([1.0, 3, 2, 5, 7])
CLASSES = np.array([0.0, 1, 0, 1, 1])


def homework(y=Y, x=X, counts=None, **settings):
    kind = Kind.CLASS if y is CLASSES else Kind.NUMBER
    columns = [Column("x", x), Column("y", y, kind)]
    columns += [] if counts is None else [Column("k", np.array(counts, float))]
    board = presets.from_dataset(Dataset(Table(tuple(columns)), ("x",), "y"))
    board = board if counts is None else board.with_roles(counts="k")
    return board.with_settings(**{"scale": False, **settings}).with_display(tab="working")


def resize(user, width, height):
    user.window.resize(width, height)
    user.wait_until(lambda: not user.window.appearance.after_resize.isActive())


def ready(user, step=...):
    if step is not ...:
        user.session.playback.aim(step)
    user.session.settle()
    tab = user.tab("working")
    user.wait_until(lambda: tab.sheet.is_ready)
    return tab


def painted(user, step=...):
    """The columns on the open page, as numbers. The sum is each one's last entry."""
    sheet = ready(user, step).sheet
    names, *rows = sheet.lines
    return {
        names[column].strip("\u200e"): [
            row[column] if column == 0 else read(row[column]) for row in rows
        ]
        for column in sheet.columns
    }


def copied(user, title):
    next(a for a in ready(user).copy.menu().actions() if a.text() == title).trigger()
    return QApplication.clipboard().text()


def summed(values, counts=1):
    return pytest.approx([*values, np.sum(values * counts)], rel=1e-3, abs=1e-12)


@pytest.mark.parametrize("counts", [None, [2, 1, 1, 3, 1]])
def test_the_rows_of_a_line_add_up(user, counts):
    user.use(homework(counts=counts))
    user.press("Row by row")
    weights = np.array(counts or [1] * 5)
    predicted = np.polyval(np.polyfit(X, Y, 1, w=weights**0.5), X)
    expected = {"x": X, "y": Y, "x²": X * X, "xy": X * Y, "prediction ŷ": predicted}
    expected |= {"residual r": Y - predicted, "r²": (Y - predicted) ** 2}
    table = painted(user, None)
    assert table["row"] == ["1", "2", "3", "4", "5", "sum"]
    for name, values in expected.items():
        assert table[name] == summed(values, weights), name
    assert table["residual r"][-1] == 0
    assert "prediction ŷ" not in painted(user, 0)


def test_a_polynomial_lists_each_power_once(user):
    user.use(homework(degree=2).with_display(working_page="rows"))
    table = painted(user, 1)
    assert list(table) == ["row", "x", "x²", "y", "x³", "x⁴", "xy", "x²y"]
    assert (table["x³"], table["x⁴"], table["x²y"]) == tuple(map(summed, (X**3, X**4, X**2 * Y)))


@pytest.mark.parametrize("notation", Notation)
def test_the_rows_of_a_classifier_follow_the_playhead(user, notation):
    user.use(homework(CLASSES, solver="gd").with_display(notation=notation))
    user.press("Row by row")
    table, score = painted(user, 3), user.frame.fit.at(3).score(X)
    p = 1 / (1 + np.exp(-score))
    assert table["y"] == summed(2 * CLASSES - 1 if notation.signed else CLASSES)
    assert table["score"] == summed(score)
    assert table["probability p"] == summed(p)
    assert table["loss"] == summed(-np.log(np.where(CLASSES, p, 1 - p)))
    assert table["e·x"] == summed((p - CLASSES) * X)
    assert "natural logarithm" in user.tab("working").notes.text()


@pytest.mark.parametrize("options", [{}, {"scale": True}, {"batch_size": 2}], ids=str)
def test_the_sums_of_the_rows_are_those_of_the_gradient(user, options):
    resize(user, 1600, 900)
    user.use(homework(solver="gd", loss_scale="sum", **options))
    gradient = result(ready(user, 2).sheet.equations, "gradient")
    user.press("Row by row")
    *_, for_intercept, for_slope = painted(user).values()
    assert [2 * for_slope[-1], 2 * for_intercept[-1]] == pytest.approx(gradient, rel=1e-3)


def test_the_steps_so_far_end_at_the_playhead(user):
    user.use(homework(solver="gd", rate=0.01, loss_scale="sum"))
    user.press("Steps so far")
    table, theta, design = painted(user, 2), np.zeros(2), np.c_[X, np.ones(5)]
    assert table["step"] == ["0", "1", "2"]
    for step in range(3):
        gradient = 2 * design.T @ (design @ theta - Y)
        expected = [*theta, np.sum((design @ theta - Y) ** 2), *gradient]
        assert [column[step] for column in table.values()][1:] == pytest.approx(expected, rel=1e-3)
        theta = theta - 0.01 * gradient
    assert painted(user, 40)["step"][-1] == "40"
    user.press("Previous page")
    assert int(painted(user)["step"][-1]) < 40
    assert len(copied(user, "As text").splitlines()) == 42
    assert r"$\partial$L/$\partial\theta_{1}$" in copied(user, "As LaTeX")


@pytest.mark.parametrize(
    ("notation", "lines"),
    [
        (Notation.THETA, ["30 θ₁ − 10 θ₂ = −50", "−10 θ₁ + 5 θ₂ = 18"]),
        (Notation.BETA_ZERO, ["5 β₀ − 10 β₁ = 18", "−10 β₀ + 30 β₁ = −50"]),
    ],
)
def test_the_normal_equations_are_written_out(user, notation, lines):
    user.use(homework(x=-X).with_display(notation=notation))
    pieces = [piece for block in ready(user, 1).sheet.blocks for piece in block.equation.pieces]
    (system,) = (piece for piece in pieces if isinstance(piece, System))
    assert [" ".join(row) for row in system.cells] == lines
    assert "\n".join(lines) in copied(user, "As text")
    assert r"\begin{array}{rcrcr}" in copied(user, "As LaTeX")


def test_a_long_table_turns_to_a_selected_point_and_sums_every_row(user):
    user.use(presets.from_recipe(Recipe("line", 50_000)).with_display(tab="working"))
    user.press("Row by row")
    x = user.board.table["x"].values
    assert painted(user)["x²"][-1] == pytest.approx(x @ x, rel=1e-5)
    user.session.interact(selection=(31_415,))
    user.settle()
    table = painted(user)
    assert table["x"][table["row"].index("31,416")] == pytest.approx(x[31_415], rel=1e-5)
    sheet = user.tab("working").sheet
    QTest.mouseMove(sheet, QPoint(40, round(1.5 * sheet.height() / len(sheet.lines))))
    assert f"{user.session.interaction.hover + 1:,}" == table["row"][0]
    assert len(copied(user, "As text").splitlines()) == 1002


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)], ids=str)
@pytest.mark.parametrize("example", ["line", "galton", "sigmoid", "blobs"])
def test_the_current_part_is_whole_and_nothing_scrolls(user, size, example):
    resize(user, *size)
    user.load(example)
    for solver in ("closed-form", "gd", "newton", "adam"):
        for page in ("arithmetic", "rows", "steps"):
            board = user.board.with_settings(solver=solver)
            user.use(board.with_display(tab="working", working_page=page))
            for step in range(4):
                tab = ready(user, step)
                assert not tab.scroller.verticalScrollBar().maximum()
                assert not tab.scroller.horizontalScrollBar().maximum()
                assert tab.width() <= user.window.width() - user.window.workspace.side.width()
                if page == "arithmetic":
                    shown = [block.equation for block in tab.sheet.blocks]
                    assert all(each in shown for each in tab.sheet.equations if each.current)


def test_turning_the_pages_shows_every_equation(user):
    user.use(homework(solver="adam"))
    sheet = ready(user, 1).sheet
    seen = [block.equation for block in sheet.blocks]
    assert sheet.page_count > 1
    for _ in range(sheet.page_count - 1):
        user.press("Next page")
        seen += [block.equation for block in sheet.blocks]
    assert seen == sheet.equations


@pytest.mark.parametrize(("title", "factor"), [("Half the mean", 0.5), ("Sum", 5)])
def test_every_loss_on_show_follows_the_scale(user, dialogs, tmp_path, title, factor):
    user.use(race.pinned(homework(solver="gd", rate=0.05)).with_settings(rate=0.02, ridge=0.1))
    ready(user, 3)
    before, rival = user.frame.fit, user.frame.timeline.rival
    user.pick("Loss as", title)
    fit, view = user.frame.fit, user.view("loss")
    assert user.frame.step == 3
    assert (fit.rate, fit.rate_limit) == pytest.approx((0.02 / factor, before.rate_limit / factor))
    assert fit.steps.parameters == pytest.approx(before.steps.parameters)
    assert user.frame.timeline.rival.steps.parameters == pytest.approx(rival.steps.parameters)
    losses = factor * before.steps.losses
    assert view.runs[1].y[:4] == pytest.approx(losses[:4])
    assert f"loss {number(losses[-1])}" in view.legend.keys[0].text
    assert view.best_label.text == f"best {number(factor * before.best_loss)}"
    assert result(ready(user).sheet.equations, "The loss") == pytest.approx(losses[3], rel=1e-3)
    assert number(losses[2] - losses[3]) in user.message
    dialogs.expect(tmp_path / "fit.py")
    user.choose("export-script")
    script = runpy.run_path(str(tmp_path / "fit.py"))
    assert script["RATE"] == fit.rate
    assert script["parameters"] == pytest.approx(fit.steps.parameters[-1])
    user.choose("undo")
    assert user.board.settings == before.settings


def test_the_score_card_the_landscape_and_the_steps_file_follow_the_scale(user):
    user.use(homework(solver="gd", start=(1.0, 0.0), loss_scale="sum").showing("by-hand"))
    assert score_card(user.frame) == "your loss 18, best 3.6 (summed squared error)"
    _, losses, gaps, *_ = step_columns(user.frame.fit)
    assert losses.name == "summed squared error"
    assert (losses.values[0], gaps.values[0]) == pytest.approx((18, 14.4))
    user.use(user.board.with_display(tab=None, shown=frozenset({"landscape"})))
    user.hover(1.4, 0.8, view="landscape")
    readout = user.view("landscape").readout.text
    assert read(readout.split()[-1]) == pytest.approx(3.6, rel=0.02)
