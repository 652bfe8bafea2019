import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from gui.text.probe import Reading, probe


@pytest.mark.parametrize(
    ("score", "reading"),
    [
        (0, Reading("0", "1", "50%", 1)),
        (2, Reading("2", "7.389", "88.08%", 1)),
        (-2, Reading("−2", "0.1353", "11.92%", 0)),
        (6.9, Reading("6.9", "992.3", "99.9%", 1)),
        (7.85, Reading("7.85", "2566", "99.96%", 1)),
        (-7.85, Reading("−7.85", "0.0003898", "0.03896%", 0)),
        (10, Reading("10", "22026", "1 − 4.54×10⁻⁵", 1)),
        (100, Reading("100", "2.688×10⁴³", "1 − 3.72×10⁻⁴⁴", 1)),
        (-100, Reading("−100", "3.72×10⁻⁴⁴", "3.72×10⁻⁴⁴", 0)),
        (10_000, Reading("10000", "8.807×10⁴³⁴²", "1 − 1.135×10⁻⁴³⁴³", 1)),
    ],
)
def test_readings(score, reading):
    assert probe(score) == reading


@given(st.floats(allow_nan=False, allow_infinity=False) | st.floats(-12, 12))
def test_no_score_reads_as_certain(score):
    reading = probe(score)
    assert reading.probability not in ("0", "0%", "100%", "1", "1 − 0")
    assert reading.odds not in ("0", "inf")
    assert len(reading.probability) < 30


def test_the_threshold_decides_the_class():
    assert [probe(1, threshold).label for threshold in (0.7, 0.75)] == [1, 0]


def test_an_overflowed_score_is_explained():
    with pytest.raises(InputError, match="outside the range"):
        probe(float("inf"))
