"""Files as people really have them, through the command line."""

import json
from pathlib import Path

import pytest

import main

ORDINARY = Path(__file__).parent / "ordinary"
CASES = json.loads((ORDINARY / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_ordinary_files(capsys, name):
    case = CASES[name]
    expect = case["expect"]
    code = main.main(["fit", str(ORDINARY / case["file"]), *case["args"], "--json"])
    out, err = capsys.readouterr()
    if code == main.BAD_INPUT and "or_refusal_naming" in expect:
        assert expect["or_refusal_naming"] in err
        return
    assert code == main.CONVERGED, err
    result = json.loads(out)
    assert result["rows_used"] == expect["rows_used"]
    if "coefficients" in expect:
        estimates = [result["intercept"], *result["coefficients"]]
        assert estimates == pytest.approx(expect["coefficients"], rel=1e-7)
    if "slopes" in expect:
        assert result["coefficients"] == pytest.approx(expect["slopes"], rel=1e-7)
    if "notes_name" in expect:
        assert expect["notes_name"] in " ".join(result["notes"])
