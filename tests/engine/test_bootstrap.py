import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

import engine
from engine import Settings, Status
from engine.data.generators import Recipe
from engine.data.population import Population
from engine.statistics import refits
from engine.statistics.refits import Refitter
from engine.statistics.resampling import bootstrap, shuffles

MODELS = ("linear", "logistic")


def data(model, rows=80, features=2, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    score = X.sum(axis=1) / features + 0.3
    if model == "linear":
        return X, score + random.normal(size=rows)
    return X, (random.random(rows) < expit(score)).astype(float)


def peer(model, X, y):
    design = np.column_stack([X, np.ones(len(X))])
    return sm.OLS(y, design).fit() if model == "linear" else sm.Logit(y, design).fit(disp=0)


def one_by_one(result, X, y, **settings):
    """What `engine.fit` gives for each sample."""
    expected = np.full(result.parameters.shape, np.nan)
    for at in range(len(expected)):
        fit = engine.fit(X, y, counts=result.counts(at), **settings)
        if fit.status is Status.CONVERGED:
            expected[at] = fit.optimum.parameters
    return expected


@pytest.fixture
def solves(monkeypatch):
    """The fits that were not made in a batch, the reference among them."""
    made = []

    def counted(*arguments, **keywords):
        made.append(engine.solve(*arguments, **keywords))
        return made[-1]

    monkeypatch.setattr(refits, "solve", counted)
    return made


@pytest.mark.parametrize("model", MODELS)
def test_each_sample_agrees_with_statsmodels(model, solves):
    X, y = data(model)
    result = bootstrap(X, y, samples=2300, seed=3, model=model)
    assert result.parameters.shape == (2300, 3)
    assert len(solves) == 1
    for at in range(0, 2300, 73):
        rows = result.rows(at)
        assert len(rows) == 80
        expected = peer(model, X[rows], y[rows]).params
        np.testing.assert_allclose(result.parameters[at], expected, atol=1e-8)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "settings",
    [
        {"degree": 3},
        {"intercept": False},
        {"ridge": 0.2},
        {"ridge": 1e-3, "degree": 4},
        {"ridge": 0.1, "intercept": False, "degree": 2},
        {"ridge": 0.3, "standardise": True, "degree": 3},
        {"ridge": 0.3, "standardise": True, "intercept": False, "degree": 2},
        {"lasso": 0.05},
        {"lasso": 0.02, "ridge": 0.1, "standardise": True, "degree": 2},
    ],
    ids=str,
)
def test_settings_mean_what_they_do_in_fit(model, settings):
    X, y = data(model)
    X = 3 * X + 1
    result = bootstrap(X, y, samples=25, model=model, **settings)
    expected = one_by_one(result, X, y, model=model, **settings)
    assert np.isfinite(expected).any()
    np.testing.assert_allclose(result.parameters, expected, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("shift", [0, 1e6])
def test_each_fresh_sample_is_standardised_by_itself(shift, solves):
    X, y = Population(Recipe("curve")).samples(6)
    settings = Settings(degree=4, ridge=0.01, standardise=True)
    fits = Refitter(X[0] + shift, y[0], settings).refit(X + shift, y)
    assert len(solves) == 1
    for at in range(6):
        alone = engine.solve(X[at] + shift, y[at], settings)
        np.testing.assert_allclose(fits.parameters[at], alone.optimum.parameters, rtol=1e-7)


def test_each_sample_is_at_its_optimum_whatever_the_solver():
    X, y = data("linear")
    slow = bootstrap(X, y, 5, solver="gd", max_steps=2, start=[9, 9, 9])
    np.testing.assert_array_equal(slow.parameters, bootstrap(X, y, 5).parameters)


def test_squared_error_on_a_sigmoid_is_the_loss_that_is_refitted():
    X, y = data("logistic", features=1)
    settings = {"model": "logistic", "solver": "gd", "objective": "squared"}
    result = bootstrap(X, y, 3, **settings)
    np.testing.assert_allclose(result.parameters, one_by_one(result, X, y, **settings))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("shift", "unit", "degree"), [(1.7e9, 1, 1), (1e6, 1, 3), (0, 1e-120, 2), (0, 1e140, 1)]
)
def test_data_far_from_zero_or_from_one_keeps_its_digits(model, shift, unit, degree, solves):
    X, y = data(model, features=1)
    X, y = (X + shift) * unit, y + shift * (model == "linear")
    result = bootstrap(X, y, samples=20, model=model, degree=degree)
    assert len(solves) == 1
    expected = one_by_one(result, X, y, model=model, degree=degree)
    np.testing.assert_allclose(result.parameters, expected, rtol=2e-6)
    assert np.isfinite(result.standard_errors).all()


@pytest.mark.parametrize("column", [0, 1])
def test_a_huge_outlier_does_not_spoil_the_samples_that_miss_it(column):
    X, y = data("linear", features=1)
    (X[:, 0], y)[column][0] = 1e14
    result = bootstrap(X, y, samples=20)
    np.testing.assert_allclose(result.parameters, one_by_one(result, X, y), rtol=1e-7)


def test_a_fit_made_alone_predicts_as_well_far_from_zero(monkeypatch):
    X, y = data("linear", features=1)
    together = bootstrap(X + 1e7, y, 5, degree=3).fits.scores(X + 1e7)
    monkeypatch.setattr(refits, "_MOST_TERMS", 0)
    alone = bootstrap(X + 1e7, y, 5, degree=3).fits.scores(X + 1e7)
    np.testing.assert_allclose(alone, together, atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_small_samples_have_no_fit_exactly_when_fit_finds_none(seed):
    model = MODELS[seed % 3 > 0]
    X, y = data(model, rows=5 + seed, features=1 + seed % 2, seed=seed)
    X = np.round(X)  # ties bring quasi-separation, and columns that do not vary
    result = bootstrap(X, y, samples=60, seed=seed, model=model)
    expected = one_by_one(result, X, y, model=model)
    np.testing.assert_allclose(result.parameters, expected, atol=1e-7)
    assert result.failed == np.isnan(expected[:, 0]).sum()
    assert ((result.fits.statuses == Status.CONVERGED) == result.fits.found).all()


def test_separable_samples_are_named_and_ridge_gives_them_a_fit(solves):
    x, y = np.arange(20.0), np.arange(20) >= 10
    result = bootstrap(x, y, 50, model="logistic")
    assert list(result.fits.statuses) == [Status.SEPARABLE] * 50
    assert len(solves) == 1
    assert result.standard_errors is None
    rows = result.rows(7)
    assert list(result.fits.scores(x[rows])[7] > 0) == list(y[rows])
    assert result.intervals is None
    assert bootstrap(x, y, 50, model="logistic", ridge=0.1).failed == 0


def test_a_sample_that_misses_a_level_has_no_unique_fit():
    X, y = data("linear", rows=30)
    X[:, 1] = np.arange(30) == 0
    result = bootstrap(X, y, 100)
    missed = [0 not in result.rows(at) for at in range(100)]
    assert list(result.fits.statuses == Status.RANK_DEFICIENT) == missed
    assert list(np.isnan(result.parameters).all(axis=1)) == missed


def test_a_sample_depends_only_on_its_number_and_the_seed():
    X, y = data("linear")
    for counts in (None, np.arange(80) % 4):
        few, many = (bootstrap(X, y, samples, 5, counts=counts) for samples in (30, 900))
        np.testing.assert_allclose(few.parameters, many.parameters[:30], atol=1e-13)
        other = bootstrap(X, y, 30, 6, counts=counts)
        assert not np.isclose(few.parameters, other.parameters).any()
    np.testing.assert_array_equal(shuffles(1, 0, 9, 7)[4:], shuffles(1, 4, 5, 7))


def test_counts_are_drawn_as_individuals():
    x, y = np.array([0.0, 0, 1, 1, 2]), np.array([0, 1, 0, 1, 1])
    counts = np.array([300, 100, 150, 250, 0])
    result = bootstrap(x, y, 4000, model="logistic", counts=counts)
    rows = result.rows(-1)
    assert len(rows) == 800
    assert 4 not in rows
    np.testing.assert_allclose(result.parameters[-1], peer("logistic", x[rows], y[rows]).params)
    whole = peer("logistic", x.repeat(counts), y.repeat(counts))
    np.testing.assert_allclose(result.standard_errors, whole.bse, rtol=0.04)
    huge = bootstrap(x, y, 4000, model="logistic", counts=counts * 10**8)
    np.testing.assert_allclose(huge.standard_errors, whole.bse / 10**4, rtol=0.04)
    with pytest.raises(engine.InputError, match="too many to list"):
        huge.rows(0)


@pytest.mark.parametrize("shape", ["line", "blobs"])
@pytest.mark.parametrize("most_terms", [0, 40])
def test_fresh_samples_have_the_intervals_of_statsmodels(shape, most_terms, monkeypatch):
    monkeypatch.setattr(refits, "_MOST_TERMS", most_terms)
    X, y = Population(Recipe(shape, 60)).samples(10)
    model = MODELS[shape == "blobs"]
    fits = Refitter(X[0], y[0], Settings(model), standard_errors=True).refit(X, y)
    for at in range(10):
        expected = peer(model, X[at], y[at])
        np.testing.assert_allclose(fits.standard_errors[at], expected.bse, rtol=1e-6)
        ends = np.column_stack([end[at] for end in fits.intervals()])
        np.testing.assert_allclose(ends, expected.conf_int(), atol=1e-6)


@pytest.mark.parametrize(("shape", "size"), [("line", 5), ("plane", 40), ("sigmoid", 400)])
def test_intervals_cover_the_truth_in_95_percent_of_fresh_samples(shape, size):
    population = Population(Recipe(shape, size, noise=1.0))
    X, y = population.samples(4000)
    settings = Settings(MODELS[shape == "sigmoid"])
    low, high = Refitter(X[0], y[0], settings, standard_errors=True).refit(X, y).intervals()
    truth = population.parameters()
    np.testing.assert_allclose(((low <= truth) & (truth <= high)).mean(axis=0), 0.95, atol=0.011)


def test_percentile_intervals_cover_the_truth_at_about_their_rate():
    population = Population(Recipe("line", 150))
    X, y = population.samples(1200)
    ends = np.array([bootstrap(X[at], y[at], 400, seed=at).intervals for at in range(len(X))])
    truth = population.parameters()
    covered = (ends[..., 0] <= truth) & (truth <= ends[..., 1])
    np.testing.assert_allclose(covered.mean(axis=0), 0.95, atol=0.025)


def test_memory_does_not_grow_with_samples_times_rows():
    X, y = data("linear", rows=5000)
    bootstrap(X, y, 1)
    peaks = []
    for samples in (100, 2000):
        tracemalloc.start()
        bootstrap(X, y, samples)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_the_monitor_sees_progress_and_can_cancel():
    X, y = data("logistic")
    seen = []
    bootstrap(X, y, 2000, model="logistic", monitor=seen.append)
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)

    def stop(fraction):
        if fraction > 0.3:
            raise engine.Cancelled

    with pytest.raises(engine.Cancelled):
        bootstrap(X, y, 2000, model="logistic", monitor=stop)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"samples": 0}, "number of samples"),
        ({"samples": 2.5}, "number of samples"),
        ({"seed": -1}, "seed"),
        ({"rigde": 1}, "rigde"),
        ({"ridge": -1}, "ridge"),
        ({"model": "probit"}, "probit"),
        ({"counts": [0, 0, 0]}, "no points"),
        ({"y": [1, np.nan, 2]}, "NaN"),
    ],
)
def test_bad_input_gets_a_sentence(arguments, words):
    with pytest.raises(engine.InputError, match=words):
        bootstrap(**{"X": [1, 2, 3], "y": [1, 3, 2], **arguments})


def test_labels_may_be_words_and_a_sample_must_exist():
    X, y = data("logistic")
    words = bootstrap(X, np.where(y, "yes", "no"), 5, model="logistic")
    np.testing.assert_array_equal(words.parameters, bootstrap(X, y, 5, model="logistic").parameters)
    with pytest.raises(engine.InputError, match="no sample 5"):
        words.rows(5)
