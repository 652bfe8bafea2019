"""The textbooks' own files give the textbooks' own tables, as R computes them."""

import json

import numpy as np
import pytest

import main
from tests.reference_data import reference_folder

MODELS = [
    *("interaction", "f_test", "reference_level", "three_levels", "a_line_for_each_group"),
    *("one_square", "numbers_as_categories", "some_rows", "logs", "trials", "counts"),
]


def test_every_published_model_is_listed():
    assert [*json.loads((reference_folder("textbook") / "expected.json").read_text())] == MODELS


@pytest.mark.parametrize("name", MODELS)
def test_the_table_matches_r(name, capsys):
    folder = reference_folder("textbook")
    case = json.loads((folder / "expected.json").read_text())[name]
    assert main.main(["fit", str(folder / case["file"]), *case["args"], "--json"]) == 0
    found, expected = json.loads(capsys.readouterr().out), dict(case["expect"])
    assert len(found["terms"]) == len(expected.pop("terms")) - 1
    found["coefficients"].insert(0, found["intercept"])
    found["standard_errors"].insert(0, found["intercept_standard_error"])
    for key, value in expected.items():
        # R takes a logistic fit's standard errors from the step before its last.
        tolerance = 1e-4 if key == "standard_errors" and "deviance" in found else 1e-8
        np.testing.assert_allclose(found[key], value, rtol=tolerance, err_msg=key)
