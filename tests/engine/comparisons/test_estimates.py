import numpy as np
import pytest
from scipy import integrate
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures

from engine import InputError, Settings, fit, knn_predict
from engine.comparisons import estimates
from engine.comparisons.estimates import bias_variance, fold_errors, predictor_errors, split_errors
from engine.comparisons.holdout import held_out
from engine.comparisons.learners import NearestNeighbours, PenalisedRegression, Regression
from engine.comparisons.measures import LOG_LOSS, MISCLASSIFIED, SQUARED_ERROR
from engine.comparisons.neighbours import knn_predict_each
from engine.data.generators import Recipe, generate
from engine.data.population import Population
from engine.data.table import Sample
from engine.statistics.folds import make_folds


def points(shape, size=40, noise=0.3):
    dataset = generate(Recipe(shape, size, noise))
    return dataset.table.sample(dataset.features, dataset.target)


def split(*recipe):
    sample = points(*recipe)
    test = held_out(len(sample.y))
    return sample.only(~test), sample.only(test)


def regression(**settings):
    return Regression.optimum_of(Settings(**settings))


def mean_squares(predict, parts):
    return [np.mean((part.y - predict(part.X)) ** 2) for part in parts]


def parts_of(learner, *recipe):
    return bias_variance(learner, Population(Recipe(*recipe)), lambda X: X)


def test_linear_errors_match_numpy_and_show_overfitting():
    train, _ = parts = split("curve")
    tested = []
    for degree in range(1, 11):
        learner = regression(degree=degree, solver="gd", rate=100)
        (ours,) = split_errors(learner, *parts, SQUARED_ERROR).errors
        curve = np.polynomial.Polynomial.fit(train.X[:, 0], train.y, degree)
        assert ours == pytest.approx(mean_squares(lambda X, f=curve: f(X[:, 0]), parts), rel=1e-6)
        tested.append(ours[1])
    assert tested[2] == min(tested) < min(tested[0], tested[-1]) / 3


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_logistic_errors_match_scikit_learn(degree):
    train, _ = parts = split("rings", 200, 0.8)
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform
    oracle = LogisticRegression(C=1e12, solver="newton-cholesky").fit(terms(train.X), train.y)
    (ours,) = split_errors(
        regression(model="logistic", degree=degree), *parts, MISCLASSIFIED
    ).errors
    assert ours == pytest.approx(mean_squares(lambda X: oracle.predict(terms(X)), parts))


def test_separable_training_points_are_all_right_but_have_no_log_loss():
    learner, parts = regression(model="logistic"), split("separable")
    found = split_errors(learner, *parts, MISCLASSIFIED)
    assert (found.errors[0, 0], found.separable) == (0, 1)
    with pytest.raises(InputError, match="no finite log loss"):
        split_errors(learner, *parts, LOG_LOSS)


def test_degrees_stop_where_the_training_points_run_out_unless_ridge_is_on():
    parts = split("curve", 10)
    assert split_errors(regression(degree=6), *parts, SQUARED_ERROR).errors[0, 0] < 1e-12
    assert split_errors(regression(degree=10, ridge=0.1), *parts, SQUARED_ERROR).errors[0, 0] < 1
    with pytest.raises(InputError, match="too few"):
        split_errors(regression(degree=7), *parts, SQUARED_ERROR)
    with pytest.raises(InputError, match="others to test on"):
        split_errors(regression(), parts[0], parts[1].only(parts[1].y > 99), SQUARED_ERROR)


def test_a_predictors_errors():
    train, _ = parts = split("line")
    line = fit(train.X, train.y).optimum
    expected = mean_squares(line.predict, parts)
    assert predictor_errors(line, *parts, SQUARED_ERROR) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("shape", "model", "oracle", "measure", "scoring"),
    [
        ("curve", "linear", KNeighborsRegressor, SQUARED_ERROR, "neg_mean_squared_error"),
        ("blobs", "logistic", KNeighborsClassifier, SQUARED_ERROR, "neg_brier_score"),
        ("blobs", "logistic", KNeighborsClassifier, MISCLASSIFIED, "accuracy"),
    ],
)
def test_knn_on_folds_matches_scikit_learn(shape, model, oracle, measure, scoring):
    sample, numbers, ks = points(shape, 100), np.arange(100) // 2 % 5, (1, 5, 15)
    learner = NearestNeighbours((*ks, 81), model)
    *ours, too_many = fold_errors(learner, sample, make_folds(numbers, 100), measure).errors
    for k, errors in zip(ks, ours, strict=True):
        cv = PredefinedSplit(numbers)
        scores = cross_val_score(oracle(k), sample.X, sample.y, cv=cv, scoring=scoring)
        assert errors == pytest.approx((scoring == "accuracy") - scores)
    assert np.isnan(too_many).all()


def test_one_search_breaks_ties_as_separate_ones_do():
    random = np.random.default_rng(0)
    X, y, places = (
        random.integers(0, 5, (80, 2)),
        random.normal(size=80),
        random.integers(0, 5, (30, 2)),
    )
    expected = [knn_predict(X, y, places, k) for k in range(1, 30)]
    np.testing.assert_allclose(knn_predict_each(X, y, places, range(1, 30)), expected, atol=1e-12)


@pytest.mark.parametrize(("shape", "model"), [("curve", "linear"), ("sigmoid", "logistic")])
def test_a_lasso_path_gives_the_errors_of_separate_fits(shape, model):
    sample, folds, strengths = points(shape), make_folds(5, 40), (0.001, 0.03, 1.0)
    settings = {"model": model, "degree": 6, "standardise": True}
    path = PenalisedRegression(Settings(**settings), "lasso", strengths)
    together = fold_errors(path, sample, folds, SQUARED_ERROR).errors
    for strength, errors in zip(strengths, together, strict=True):
        alone = fold_errors(regression(lasso=strength, **settings), sample, folds, SQUARED_ERROR)
        np.testing.assert_allclose(errors, alone.errors[0], rtol=1e-6)


def test_a_true_model_has_no_bias_and_the_variance_of_the_theory():
    ((noise, bias, variance),) = parts_of(regression(), "line", 200).errors
    assert (noise, bias) == (pytest.approx(0.75**2), 0)
    assert variance == pytest.approx(noise * 2 / 200, rel=0.25)


def test_the_bias_of_a_line_on_the_curve_is_the_integral():
    squared_gap = integrate.quad(lambda x: ((x**3 - 0.6 * 81 * x) / 64) ** 2, -9, 9)[0] / 18
    ((_, bias, _),) = parts_of(regression(), "curve", 500).errors
    assert bias == pytest.approx(squared_gap, rel=0.02)


@pytest.mark.parametrize(
    ("shape", "learner"),
    [
        ("uneven", regression(degree=2, ridge=0.5, standardise=True)),
        ("curve", NearestNeighbours((3,), "linear")),
        ("sigmoid", regression(model="logistic", ridge=0.1)),
        ("blobs", NearestNeighbours((5,), "logistic")),
    ],
)
def test_the_parts_add_up_to_the_error_on_new_points(shape, learner):
    population, errors = Population(Recipe(shape)), []
    new = Population(Recipe(shape, 300, seed=9)).samples(150)
    for X, y, X_new, y_new in zip(*population.samples(150, seed=5), *new, strict=True):
        (scores,) = learner.scores(Sample(X, y, np.arange(40)), X_new).values
        errors.append(np.mean((y_new - learner.model.predict(scores)) ** 2))
    assert parts_of(learner, shape).errors.sum() == pytest.approx(np.mean(errors), rel=0.05)


def test_batches_change_nothing(monkeypatch):
    learner = regression(degree=2)
    whole = parts_of(learner, "curve").errors
    monkeypatch.setattr(estimates, "_BATCH_ROWS", 300)
    np.testing.assert_allclose(parts_of(learner, "curve").errors, whole)


def test_separable_samples_and_those_with_one_class_are_counted():
    classes = Population(Recipe("separable", 5)).samples(200)[1].sum(axis=1)
    found = parts_of(regression(model="logistic"), "separable", 5)
    assert found.failed == np.isin(classes, (0, 5)).sum() > 0
    assert found.separable == 200 - found.failed
    assert 0 < found.errors.sum() < 0.2
