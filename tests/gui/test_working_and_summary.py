import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import engine
from engine.data.generators import Recipe
from engine.data.table import Column, Dataset, Kind, Table
from engine.numerals import number
from engine.solvers.solver import SOLVERS
from gui.board import presets
from gui.board.notation import Notation
from gui.text.working_pages import WORKING_PAGES


def finish(user):
    user.session.settle()
    user.settle()


def working(user):
    finish(user)
    sheet = user.tab("working").sheet
    user.wait_until(lambda: sheet.is_ready)
    return sheet.equations


def cells(user, grid):
    finish(user)
    table = getattr(user.tab("summary"), grid)
    return {
        table.horizontalHeaderItem(column).text(): [
            table.item(row, column).text() for row in range(table.rowCount())
        ]
        for column in range(table.columnCount() * table.isVisible())
    }


def summary(user, **options):
    sample = user.frame.solution.sample
    return engine.summarise(user.frame.fit, sample.X, sample.y, **options)


def legend(user):
    finish(user)
    return " ".join(key.text for key in user.view().legend.keys)


def test_the_closed_form_steps_through_its_stages(user):
    user.load("line")
    user.press("Working")
    user.keys("Home")
    for count, word in enumerate(["design", "normal equations", "solution", "orthogonal"], 1):
        equations = working(user)
        caption = next(e.caption for e in equations if e.current)
        assert caption.startswith(f"{count}. ") and word in caption
        user.keys("Right")


def test_the_working_follows_edits_and_notation_into_the_clipboard(user):
    user.press("Working")
    assert "Click" in user.tab("working").notes.text()
    for point in [(-6, -3), (1, -1), (5, 4)]:
        user.click(*point)
    user.use(user.board.with_settings(solver="gd").with_display(notation=Notation.BETA))
    assert "step 0 to step 1" in working(user)[1].caption
    user.tab("working").copy.menu().actions()[0].trigger()
    latex = QApplication.clipboard().text()
    assert r"\frac{2}{3}" in latex
    assert r"\beta" in latex
    assert r"\theta" not in latex


def test_the_summary_follows_the_playhead_and_the_threshold(user):
    user.load("challenger")
    user.press("Summary")
    errors = [number(row.standard_error) for row in summary(user).table]
    assert cells(user, "coefficients")["Std. error"] == errors
    user.copy_summary("As text, with more digits")
    assert f"{summary(user).log_likelihood:.6g}" in QApplication.clipboard().text()
    user.use(user.board.showing("threshold").with_display(threshold=0.1))
    counts = summary(user, threshold=0.1).confusion
    assert counts != summary(user).confusion
    predicted = list(cells(user, "confusion").values())[2]
    assert predicted == [str(counts.false_positives), str(counts.true_positives)]
    user.keys("Home")
    assert "Std. error" not in cells(user, "coefficients")
    assert "short of the optimum" in user.tab("summary").notes.text()


def test_the_summary_describes_a_fit_set_by_hand(user):
    user.load("line")
    user.use(user.board.showing("by-hand").with_settings(start=(1.0, 2.0)))
    user.press("Summary")
    x, y = (user.board.table[name].values for name in "xy")
    assert cells(user, "measures")["RMSE"] == [number(np.mean((y - x - 2) ** 2) ** 0.5)]
    assert list(cells(user, "coefficients")) == ["Term", "Coefficient"]


def test_bands_are_drawn_at_the_optimum_and_withheld_under_ridge(user):
    user.load("line")
    user.press("Confidence band")
    user.press("Prediction band")
    assert "95% prediction band" in legend(user)
    for kind in ("confidence", "prediction"):
        x, y = user.overlay(f"{kind}-band").edges.getData()
        lower, upper = getattr(summary(user).bands(x[:1, None]), kind)
        assert [y[0], y[-1]] == pytest.approx([lower[0], upper[0]])
    user.use(user.board.with_settings(ridge=0.1))
    assert legend(user).count("Ridge") == 1
    assert not len(user.overlay("confidence-band").edges.xData)


def test_a_boundarys_band_is_where_a_limit_meets_the_threshold(user):
    user.load("blobs")
    user.press("Confidence band")
    finish(user)
    places = np.transpose(user.overlay("confidence-band").edges.getData())
    limits = summary(user).bands(places[~np.isnan(places[:, 0])]).confidence
    assert np.abs(np.subtract(limits, 0.5)).min(axis=0).max() < 0.01


def test_a_large_table_is_summarised_off_the_windows_thread(user):
    user.use(presets.from_recipe(Recipe("blobs", 50_000)))
    user.window.commands["tab-summary"].trigger()
    assert user.tab("summary").work.busy
    assert cells(user, "measures")["Accuracy"] == [number(summary(user).accuracy)]


STEPS = np.arange(12.0)
AWKWARD = {
    "one point": ([1], [2], {}),
    "all x equal": ([3] * 12, STEPS, {}),
    "all x zero": ([0] * 12, STEPS, {"intercept": False}),
    "years": (STEPS + 2000, np.sin(STEPS), {"degree": 10}),
    "huge": (STEPS * 1e120, np.sin(STEPS) * 1e100, {"ridge": 1.0}),
    "tiny": (STEPS * 1e-120, np.sin(STEPS) * 1e-100, {}),
    "diverged": (STEPS, np.sin(STEPS), {"rate": 1e6}),
    "separable": (STEPS, STEPS > 5, {}),
    "one class": (STEPS, STEPS > 50, {}),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_boards_are_survived(user, case):
    x, y, settings = AWKWARD[case]
    kind = Kind.CLASS if np.asarray(y).dtype == bool else Kind.NUMBER
    table = Table((Column("a", np.array(x, float)), Column("b", np.array(y, float), kind)))
    board = presets.from_dataset(Dataset(table, ("a",), "b"))
    board = board.showing("by-hand").showing("confidence-band")
    for solver in SOLVERS:
        for key, page in [("summary", ""), *(("working", page.key) for page in WORKING_PAGES)]:
            changed = board.with_settings(solver=solver, **settings)
            user.use(changed.with_display(tab=key, working_page=page))
            for step in (0, None):
                user.session.playback.aim(step)
                user.settle()
                shown = f"{legend(user)} {user.tab(key).notes.text()} {copied(user, key)}"
                assert "your loss" in shown
                assert "nan" not in shown


def test_the_working_tells_columns_from_symbols_and_grows_into_its_room(user):
    user.load("blobs")
    user.use(user.board.with_display(tab="working"))
    tab, zooms = user.tab("working"), []
    for size in ((1280, 720), (1920, 1080)):
        user.window.resize(*size)
        user.window.appearance.after_resize.stop()  # which would make a new tab, with larger type
        user.session.settle()
        user.wait_until(lambda: tab.sheet.is_ready and tab.sheet.blocks)
        zooms.append(tab.sheet.zoom)
    assert zooms[1] > zooms[0]
    assert tab.sheet.height() <= tab.scroller.viewport().height()
    assert "“x₁”, “x₂”, then the intercept; y is the column “class”" in tab.notes.text()


def copied(user, key):
    return (
        user.tab(key).copied()
        if key == "working"
        else user.copy_summary("As text, with more digits")
    )
