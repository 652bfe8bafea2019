"""The fits of other samples, their histogram and their intervals, in the real window."""

import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QComboBox

import engine
from engine.data.formula import Specification
from engine.data.generators import Recipe
from engine.data.population import Population
from engine.data.table import Column, Dataset, Table
from gui.board import edits, presets
from gui.board.board import Board
from gui.board.formats.board_format import read_board, write_board
from gui.board.formula import with_formula
from gui.board.sample_sources import Bootstrap, Fresh
from gui.board.samples import with_options
from gui.board.solution import solve_board
from gui.files.export.figure import Figure
from gui.files.export.subject import Subject
from gui.panels.view_grid import views_on
from gui.session import sampling
from gui.session.sampling import Sampling
from gui.widgets.theme import Theme

SHOWN = frozenset({"histogram", "intervals", "sample-fits"})


def generated(shape, **recipe):
    return presets.from_recipe(Recipe(shape, **recipe))


def loaded(features, target, specification=None, **columns):
    table = Table(tuple(Column(name, np.array(v, dtype=float)) for name, v in columns.items()))
    return presets.from_dataset(Dataset(table, features, target), specification=specification)


def show(user, board, **options):
    user.session.open(
        with_options(board.with_display(shown=board.display.shown & {"holdout"} | SHOWN), **options)
    )
    return finished(user)


def finished(user):
    user.session.settle()
    user.settle()
    return Sampling.of(user.session).samples


def numbers(text):
    found = re.findall(r"−?\d[\d,]*\.?\d*", text.replace("from 0", ""))
    return [float(each.replace("−", "-").replace(",", "")) for each in found]


def heading(user, view):
    return numbers(user.view(view).heading.text)


def legend(user, view="data"):
    return " | ".join(key.text for key in user.view(view).legend.keys)


def faint_fits(user, group=None):
    paths = user.overlay("sample-fits").lines[group].paths
    return np.unique(paths.fits[~np.isnan(paths.x + paths.y)])


def ols(X, y):
    return sm.OLS(y, np.column_stack([X, np.ones(len(y))])).fit()


def test_fresh_samples_give_the_numbers_of_statsmodels(user):
    board = generated("line", noise=1.0)
    show(user, board, count=200)
    peers = [ols(*each) for each in zip(*Population(board.recipe).samples(200), strict=True)]
    own = ols(board.table["x"].values, board.table["y"].values)
    spread = np.std([each.params[0] for each in peers], ddof=1)
    assert heading(user, "histogram") == pytest.approx([spread, own.bse[0]], rel=5e-3)
    assert user.view("histogram").bars.opts["height"].sum() == 200
    assert "true value 0.5" in [text for text, _ in user.view("histogram").tags.placed()]
    for title, at, truth in (("θ₁ (x)", 0, 0.5), ("θ₂ (intercept)", 1, 1.5)):
        user.pick("Coefficient", title)
        held = np.array([np.prod(each.conf_int()[at] - truth) < 0 for each in peers])
        assert heading(user, "intervals") == [held.sum(), 200, held.sum() / 2]
        missed = user.view("intervals").miss_dots.xData
        assert list(missed) == list(101 + np.flatnonzero(~held[100:]))
    assert len(faint_fits(user)) == 200


def test_the_count_approaches_95_percent_at_high_noise(user):
    show(user, generated("line", noise=1.0))
    user.pick("Number of samples", "10,000 samples")
    finished(user)
    _, total, percent = heading(user, "intervals")
    assert (total, percent) == (10_000, pytest.approx(95, abs=0.6))
    assert "the first 1,000 are drawn" in legend(user)


def test_the_curve_holds_as_many_samples_as_the_bars(user):
    show(user, generated("line"), count=1000)
    view = user.view("histogram")
    x, y = view.curve.getData()
    assert np.trapezoid(y, x) / view.bars.opts["width"][0] == pytest.approx(1000, rel=1e-3)
    assert x[y.argmax()] == pytest.approx(0.5)


def test_the_transport_draws_them_one_by_one(user):
    show(user, generated("line"), count=10)
    user.choose("first")
    assert not len(faint_fits(user))
    assert "No samples yet" in user.view("histogram").subheading.text
    for count in (1, 2, 3):
        user.choose("forward")
        assert len(faint_fits(user)) == count
        assert user.view("histogram").bars.opts["height"].sum() == count
        assert heading(user, "intervals")[1] == count
    (X,), (y,) = Population(user.board.recipe).samples(1, first=2)
    dots = user.overlay("sample-fits").points.plain
    np.testing.assert_allclose(dots.getData(), [X[:, 0], y])


def test_a_model_that_is_not_the_generators_has_no_true_value(user):
    show(user, generated("curve"))
    assert "large-sample fit ≈ −0.14" in legend(user, "intervals")  # 81·(3/5)/64 − 0.9
    assert "not the generator's" in user.view("intervals").subheading.text
    user.use(user.board.with_degree(3))
    finished(user)
    assert "true value −0.9" in legend(user, "intervals")
    user.use(with_formula(user.board, "y ~ I(x^3) + x"))
    assert sorted(finished(user).source.truth.parameters) == pytest.approx([-0.9, 1 / 64, 0.5])


def test_dragging_a_point_turns_to_the_bootstrap_and_the_fits_follow(user):
    assert isinstance(show(user, generated("line")).source, Fresh)
    x, y = (user.board.table[name].values[0] for name in "xy")
    user.drag((x, y), (x, y + 1), (-8, 5))
    samples, table = finished(user), user.board.table
    assert isinstance(samples.source, Bootstrap)
    assert user.find("Kind of sample", QComboBox).findText("Fresh samples") < 0
    expected = engine.bootstrap(table["x"].values, table["y"].values, 100).parameters
    np.testing.assert_allclose(samples.fits.parameters, expected)
    slope = ols(table["x"].values, table["y"].values).params[0]
    assert numbers(legend(user, "intervals")) == pytest.approx([slope], abs=1e-3)
    assert "data's fit" in user.view("intervals").heading.text
    user.choose("undo")
    assert isinstance(finished(user).source, Fresh)


def test_a_bootstrap_of_few_points_comes_with_a_warning(user):
    for size in (8, 40):
        show(user, generated("line", size=size), source="bootstrap")
        assert ("too few points" in user.view("intervals").subheading.text) == (size == 8)


def test_pointing_at_a_fit_a_bar_or_an_interval_shows_its_sample(user):
    board = generated("line", noise=1.0)
    samples = show(user, board, count=20, source="bootstrap")
    X, y = board.table["x"].values, board.table["y"].values
    result, overlay = engine.bootstrap(X, y, 20), user.overlay("sample-fits")

    def assert_shows(sample):
        assert Sampling.of(user.session).hovered == sample
        ringed = np.concatenate([dots.xData for dots in overlay.points.discs])
        assert sorted(ringed) == sorted(set(X[result.rows(sample)]))
        x, heights = (each[:2] for each in overlay.marked.getData())
        np.testing.assert_allclose(heights, np.polyval(result.parameters[sample], x))
        assert user.view("intervals").marked.xData[0] == sample + 1

    heights = samples.fits.scores([7.0])[:, 0]
    user.hover(7.0, heights.min())
    assert_shows(heights.argmin())
    user.hover(6, 0.5, view="intervals")
    assert_shows(5)
    _, _, *shown = numbers(user.view("intervals").label.text.replace("θ₁", "1"))
    peer = ols(X[result.rows(5)], y[result.rows(5)])
    assert shown == pytest.approx([peer.params[0], *peer.conf_int()[0]], abs=1e-3)
    view = user.view("histogram")
    user.hover(result.parameters[11, 0], view.histogram.levels[11] + 0.5, view="histogram")
    assert_shows(11)
    assert "sample 12:" in view.label.text


@pytest.mark.parametrize("shape", ["curve", "sigmoid"])
def test_shuffling_gives_about_the_usual_p_value(user, shape):
    board = generated(shape, noise=1.0, size=30, seed=1)
    show(user, board, count=10_000)
    user.pick("Kind of sample", "Shuffled target")
    finished(user)
    far, total, p = heading(user, "histogram")
    sample = user.frame.solution.sample
    assert (total, p) == (10_000, pytest.approx(far / total, rel=0.05))
    assert p == pytest.approx(ols(sample.X, sample.y).pvalues[0], abs=0.012)
    assert user.view("histogram").tails.opts["height"].sum() == pytest.approx(far, abs=3)
    user.pick("Coefficient", "θ₂ (intercept)")
    assert "not the intercept" in user.view("intervals").prompt.text


def test_samples_with_no_fit_are_counted_in_every_view(user):
    board = generated("sigmoid", size=12, noise=0.5)
    X, y = Population(board.recipe).samples(100)
    fitless = sum(
        x[classes == 0].max(initial=-99) < x[classes == 1].min(initial=99)
        or x[classes == 1].max(initial=-99) < x[classes == 0].min(initial=99)
        for x, classes in zip(X[..., 0], y, strict=True)
    )
    assert fitless > 5
    show(user, board)
    said = f"{fitless} have no fit"
    assert said in legend(user)
    assert said in user.view("histogram").subheading.text
    assert said in user.view("intervals").subheading.text
    assert heading(user, "intervals")[1] == len(faint_fits(user)) == 100 - fitless
    assert len(user.view("intervals").no_fit.xData) == fitless


@pytest.mark.parametrize(
    ("board", "view", "words"),
    [
        (Board(), "histogram", "no fit yet"),
        (generated("separable"), "histogram", "separable"),
        (generated("line", noise=0.0), "intervals", "same fit"),
        (generated("line").with_settings(ridge=0.1), "intervals", "Ridge shrinks"),
        (generated("line", size=3).with_degree(5), "histogram", "fewer terms"),
        (generated("line", size=2), "intervals", "no more points than parameters"),
    ],
)
def test_a_view_with_nothing_to_show_says_why(user, board, view, words):
    show(user, generated("line"))
    show(user, board)
    assert words in user.view(view).prompt.text
    assert not (user.view(view).heading.text or legend(user, view))


def test_each_group_has_its_own_faint_fits(user):
    samples = show(user, presets.started_from(Board(), "penguin-bills"), count=20)
    sections = user.frame.points.lines
    assert len(sections) == 3
    for group, section in sections.items():
        paths = user.overlay("sample-fits").lines[group].paths.between(4, 5)
        x, y = paths.x[:-1], paths.y[:-1]
        np.testing.assert_allclose(y, samples.fits.predictor(4).predict(section.features(x)))


def test_only_the_training_points_are_drawn_from(user):
    board = generated("line").showing("holdout")
    samples = show(user, board, count=5)
    (X,), (y,) = Population(board.recipe).samples(1)
    train = user.frame.solution.sample
    assert len(train.rows) < 40
    np.testing.assert_allclose(samples.fits.parameters[0], ols(X[train.rows], y[train.rows]).params)
    samples = show(user, board, count=5, source="bootstrap")
    np.testing.assert_allclose(
        samples.fits.parameters, engine.bootstrap(train.X, train.y, 5).parameters
    )


def test_fresh_rows_that_a_term_cannot_use_are_dropped(user):
    board = with_formula(generated("line"), "y ~ log(x)")
    samples = show(user, board, count=3)
    (X,), (y,) = Population(board.recipe).samples(1, first=2)
    used = X[:, 0] > 0
    np.testing.assert_allclose(samples.fits.parameters[2], ols(np.log(X[used]), y[used]).params)


@pytest.mark.parametrize("source", ["bootstrap", "shuffle"])
def test_trials_are_drawn_as_individuals(user, source):
    specification = Specification(("dose",), "dead", trials="total")
    cells = {"dose": [1, 2, 3, 4], "dead": [20, 45, 50, 80], "total": [100] * 4}
    show(user, loaded(("dose",), "dead", specification, **cells), count=1000, source=source)
    assert heading(user, "intervals")[2] == pytest.approx(95, abs=2)
    dots = user.overlay("sample-fits").points.plain
    expected = [0.2, 0.45, 0.5, 0.8] if source == "bootstrap" else [0.4875] * 4
    np.testing.assert_allclose(dots.yData, expected, atol=0.15)


@pytest.fixture
def jobs(monkeypatch):
    """How many samples each piece of work started from."""
    started, work = [], sampling.drawn

    def noted(source, earlier, *rest):
        started.append(len(earlier or ()))
        return work(source, earlier, *rest)

    monkeypatch.setattr(sampling, "drawn", noted)
    return started


def test_the_views_share_one_computation_and_hidden_ones_do_none(user, jobs, monkeypatch):
    monkeypatch.setattr(sampling, "INLINE_SECONDS", 60)
    show(user, generated("line"))
    user.pick("Coefficient", "θ₂ (intercept)")
    user.pick("Number of samples", "10 samples")
    user.pick("Number of samples", "200 samples")
    finished(user)
    assert jobs == [0, 100]
    user.use(user.board.with_display(shown=frozenset()))
    user.click(0, -4)
    assert finished(user) is None
    assert jobs == [0, 100]


def test_a_long_job_fills_in_and_can_be_stopped(user):
    board = with_options(generated("sigmoid", size=30_000), count=10_000)
    user.use(board.with_display(shown=SHOWN))
    work, view = Sampling.of(user.session), user.view("histogram")
    user.wait_until(lambda: work.samples)
    first = len(work.samples)
    user.wait_until(lambda: len(work.samples) > first)
    assert "drawing 10,000" in view.subheading.text
    user.press("Stop")
    count = user.board.display.sample.count
    assert first < count < 10_000
    assert not work.busy
    assert view.subheading.text == f"{count:,} fresh samples"
    before = work.samples.fits.parameters[0]
    user.pick("Number of samples", "1 sample")
    user.press("Draw again")
    assert not np.isclose(finished(user).fits.parameters[0], before).any()


def test_closing_the_views_stops_a_long_job(user):
    user.use(with_options(generated("line", size=100_000), count=10_000).with_display(shown=SHOWN))
    work = Sampling.of(user.session)
    user.wait_until(lambda: work.samples)
    user.use(user.board.with_display(shown=frozenset()))
    assert not work.busy


def test_a_saved_board_and_its_figure_have_the_same_numbers(user, tmp_path):
    board = edits.moved(generated("blobs"), np.array([0]), 1, 1)
    show(user, board, count=200, seed=4, parameter=-1)
    expected = [user.view(key).heading.text for key in ("histogram", "intervals")]
    write_board(tmp_path / "a.fitboard", user.board, None)
    board, _ = read_board(tmp_path / "a.fitboard")
    with Figure(Subject(board, solve_board(board), tuple(views_on(board)), Theme())) as figure:
        figure.session.settle()
        assert [view.heading.text for view in figure.views[1:]] == expected
        with_fits = figure.still(960)
        figure.session.apply(board.showing("sample-fits", False))
        figure.session.settle()
        assert figure.still(960) != with_fits


@pytest.mark.parametrize(("shift", "unit"), [(1.7e9, 1), (0, 1e-150), (0, 1e140)])
def test_the_units_of_the_data_change_no_count(user, shift, unit):
    x, y = (generated("line").table[name].values for name in "xy")
    show(user, loaded(("x",), "y", x=x, y=y))
    expected = heading(user, "intervals"), list(user.view("histogram").bars.opts["height"])
    show(user, loaded(("x",), "y", x=(x + shift) * unit, y=y))
    assert (
        heading(user, "intervals"),
        list(user.view("histogram").bars.opts["height"]),
    ) == expected
    assert len(faint_fits(user)) == 100


def test_the_lasso_puts_some_fits_at_exactly_zero(user):
    board = generated("curve").with_settings(lasso=0.5, standardise=True)
    slopes = show(user, replace(board, recipe=None), count=40).fits.parameters[:, 0]
    assert 0 < np.count_nonzero(slopes) < 40
    assert user.view("histogram").bars.opts["height"].max() >= np.sum(slopes == 0)
    assert "standard error" not in user.view("histogram").heading.text


def test_samples_are_still_marked_after_a_new_theme_has_replaced_the_views(user):
    show(user, generated("line"))
    user.choose("theme-dark")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    finished(user)
    newest = user.overlay("sample-fits").marked.getData()[1].copy()
    Sampling.of(user.session).point_at(3)
    assert not np.array_equal(user.overlay("sample-fits").marked.getData()[1], newest)
