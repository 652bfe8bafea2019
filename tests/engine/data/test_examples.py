import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.datasets import load_iris
from sklearn.svm import SVC

import resources
from engine.data.examples import EXAMPLES
from engine.data.table import Kind

ROWS = {"penguin-bills": 342, "mammals": 62} | {
    "challenger": 23,
    "galton": 934,
    "penguins": 219,
    "iris": 100,
    "iris-setosa": 100,
}


def sample_of(key):
    dataset = EXAMPLES[key].load()
    return dataset.table.sample(dataset.features, dataset.target)


def oracle(model, key, **options):
    sample = sample_of(key)
    return model(sample.y, sm.add_constant(sample.X)).fit(**options)


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_example_is_complete_and_credited(key):
    dataset = EXAMPLES[key].load()
    assert dataset.title == EXAMPLES[key].title
    assert len(dataset.credit.splitlines()) == 1
    assert len(sample_of(key).y) == len(dataset.table) == ROWS.get(key, 11)


def test_challenger_gives_the_published_fit():
    intercept, slope = oracle(sm.Logit, "challenger", disp=0).params
    assert (round(intercept, 3), round(slope, 4)) == (15.043, -0.2322)


def test_galton_regresses_to_the_mean():
    assert oracle(sm.OLS, "galton").params[1] == pytest.approx(0.637, abs=1e-3)


@pytest.mark.parametrize("number", "1234")
def test_the_quartet_shares_one_line(number):
    assert oracle(sm.OLS, f"anscombe-{number}").params == pytest.approx([3, 0.5], abs=3e-3)


@pytest.mark.parametrize("key", ["penguins", "iris"])
def test_overlapping_species_have_an_optimum(key):
    assert oracle(sm.Logit, key, disp=0).llf < -5


def test_setosa_is_separable():
    sample = sample_of("iris-setosa")
    assert SVC(kernel="linear", C=1e4).fit(sample.X, sample.y).score(sample.X, sample.y) == 1


def test_iris_keeps_every_measurement_and_names_its_classes():
    table = EXAMPLES["iris"].load().table
    *measurements, species = table.columns
    assert np.array_equal(np.transpose([c.values for c in measurements]), load_iris().data[50:])
    assert np.array_equal(species.values, load_iris().target[50:] - 1)
    assert (species.kind, species.labels) == (Kind.CLASS, ("versicolor", "virginica"))


def test_loading_needs_no_heavy_library():
    script = (
        "import sys; from engine.data.examples import EXAMPLES;"
        "[example.load() for example in EXAMPLES.values()];"
        "sys.exit('pandas' in sys.modules or 'scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=resources.path("..")).returncode == 0
