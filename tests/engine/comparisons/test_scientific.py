import math

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.comparisons.scientific import Scientific


@given(st.floats(-1e7, 1e7))
def test_matches_arbitrary_precision(log):
    number = Scientific.from_log(log)
    assert 1 <= number.mantissa < 10
    assert float(number.mantissa * mpmath.mpf(10) ** number.power / mpmath.exp(log)) == (
        pytest.approx(1, rel=1e-7)
    )


@pytest.mark.parametrize(
    ("log", "text"),
    [
        (-1e-20, "1"),
        (math.log(0.04514), "0.04514"),
        (math.log(1234), "1234"),
        (math.log(9.9999712e-9), "1×10⁻⁸"),
        (-1e300, "10^(−4.343×10²⁹⁹)"),
    ],
)
def test_text(log, text):
    assert str(Scientific.from_log(log)) == text
