"""Single numbers and dates, and columns of them."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.dates import date_text
from engine.data.reading import DateOrder, ReadOptions, read_text
from engine.data.reading.number_arrays import parse_texts
from engine.data.reading.number_text import read_number

NAN = math.nan


def column(*cells, **options):
    text = "x\ty\n" + "".join(f"{row}\t{cell}\n" for row, cell in enumerate(cells))
    return read_text(text, ReadOptions(**options)).column("y")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,500", "12,34,567"], [1234.5, 2500, 1234567]),
        (["1.234,5", "2.500", "1.000.000"], [1234.5, 2500, 1e6]),
        (["1\u202f234,5", "1'234", "0,215"], [1234.5, 1234, 0.215]),
        (["1.234", "2.501", "7.111"], [1.234, 2.501, 7.111]),
        (["1.5", "2,5", ".5", "1,5e3", "１２"], [1.5, 2.5, 0.5, 1500, 12]),
        (["−3", "(4)", "5-", "+6", "--7"], [-3, -4, -5, 6, NAN]),
        (["$1", "-$2", "$-3", "($4)", "$ (5)", "6", "€7"], [1, -2, -3, -4, -5, 6, NAN]),
        (["$5", " $-   ", "-", "$7"], [5, 0, NAN, 7]),
        (["1.200,-", "950,–", "12,-- €", "-3,-"], [1200, 950, 12, -3]),
        (['="007"', '="1.5"'], [7, 1.5]),
        (["12%", "15 %", "0.2", "0"], [12, 15, NAN, 0]),
        (["1 kg", "2.5 kg", "900 g"], [1, 2.5, NAN]),
        (["950", "800", "1.2k"], [950, 800, NAN]),
        (["1", "2", "3", "4", "5", "<5", "10²", "1_0", "1-2"], [1, 2, 3, 4, 5, *[NAN] * 4]),
        (["1", "2", "inf", "nan", "1e999", "#DIV/0!", "-"], [1, 2, *[NAN] * 5]),
    ],
)
def test_numbers(cells, values):
    read = column(*cells)
    assert (read.content, read.doubt) == ("number", None)
    np.testing.assert_array_equal(read.values, values)


def test_another_column_settles_the_decimal_mark():
    assert read_text("x;y\n1,5;1.234\n2;2.000").column("y").values.tolist() == [1234, 2000]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4))
def test_floats_are_read_to_the_last_bit(values):
    assert column(*map(repr, values), decimal=".").values.tolist() == values
    commas = [repr(value).replace(".", ",") for value in values]
    assert column(*commas, decimal=",").values.tolist() == values


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        ("2025-04-13", 0),
        ("2025/4/13", 0),
        ("13/04/2025", 0),
        ("4/13/25", 0),
        ("13. 4. 2025", 0),
        ("13-Apr-25", 0),
        ("Sunday, April 13th, 2025", 0),
        ("01.04.2025", -12),
        ("Apr-25", -12),
        ("13. April 2025", 0),
        ("13 avr. 2025", 0),
        ("13 de abril de 2025", 0),
        ("2025-04", -12),
        ("2025-04-13 06:00", 0.25),
        ("4/13/2025 6:00 PM", 0.75),
        ("2025-04-13T14:00:00+02:00", 0.5),
    ],
)
def test_dates(cell, days):
    read = column(cell, cell)
    assert (read.content, read.doubt, read.values[0]) == ("date", None, 20191 + days)


def test_a_day_that_does_not_exist_is_unreadable():
    np.testing.assert_array_equal(
        column("2025-02-28", "2025-02-30", "2025-03-01").values, [20147, NAN, 20148]
    )


def test_dates_in_both_orders_are_in_doubt():
    assert column("13/04/2025", "04/14/2025").doubt.option == "date_order"


def test_year_first_can_be_asked_for():
    assert column("25/04/13", date_order=DateOrder.YEAR_FIRST).values[0] == 20191


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        ("4/13/55 1/30/71 11/25/95", [1955, 1971, 1995]),
        ("4/13/98 2/29/00 11/25/05", [1998, 2000, 2005]),
        ("4/13/40 1/30/52 11/25/65", [1940, 1952, 1965]),
        ("4/13/21 1/30/25", [2021, 2025]),
        ("4/13/1921 1/30/25", [1921, 1925]),
    ],
)
def test_two_digit_years_span_the_shortest_time(cells, years):
    assert [int(date_text(days)[:4]) for days in column(*cells.split()).values] == years


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1:00:23", "0:55:16.5", "26:00:00", "DNF"], [3623, 3316.5, 93600, NAN], "seconds"),
        (["59:30", "1:02:10"], [3570, 3730], "seconds"),
        (["14:30", "14:29:55"], [52200, 52195], "seconds"),
        (["1:23.4", "1:05"], [83.4, 65], "seconds"),
        (["12:05 AM", "2:30 p.m."], [300, 52200], "seconds"),
        (["1h 30m", "45 min", "1h05", "PT2M3S"], [5400, 2700, 3900, 123], "seconds"),
        (["1 day, 2:00:00", "-1 days +23:00:00"], [93600, -3600], "seconds"),
        (["0:00", "09:30", "25:15"], [0, 570, 1515], "the unit that follows the colon"),
    ],
)
def test_times(cells, values, unit):
    read = column(*cells)
    assert read.content == "time"
    assert read.unit.startswith(unit)
    np.testing.assert_array_equal(read.values, values)


def test_ratios_are_not_times():
    assert column("1:10", "1:20", "1:40", "1:80").content == "label"


def test_many_numbers_at_once_are_read_as_each_is_alone():
    random = np.random.default_rng(0)
    forms = [
        *("#,###.##", "#.###,#", "#,###", "# ###", "#\u202f###,##", "#'###", "##,##,###", "#,##"),
        *("$#,###", "(#.#)", "−#.###", "#,-", "#.# €", "##%", "# m#", "#e#", "#.#E-##", "#", ".#"),
        *("#,####,###", "#-#", "n/a", "", "#" * 15, "#" * 17, "#." + "#" * 14, "-#.#", "#²", "１#"),
    ]
    texts = [
        "".join(str(random.choice([0, 0, 1, 2, 5, 9])) if c == "#" else c for c in form)
        for form in forms * 40
    ]
    parsed, alone = parse_texts(texts), list(map(read_number, texts))
    np.testing.assert_array_equal(parsed.values.T, [number[:2] for number in alone])
    assert [parsed.units[code] for code in parsed.unit_codes] == [n.unit for n in alone]
