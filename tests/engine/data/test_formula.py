"""Reading formulas, and the columns that they make."""

import numpy as np
import patsy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.formula import coding_of, parse_formula, sample_of
from engine.data.formula.parsing import FormulaError, backquoted
from engine.data.formula.sampling import dropped_for_terms
from engine.data.formula.writing import formula_text
from engine.data.table import MAX_LEVELS, Column, Kind, Table
from engine.errors import InputError
from tests.survey import board_of, survey

FRAME = survey()
TABLE = board_of(FRAME, formula="mark ~ hours").table


def names(formula, table=TABLE):
    return list(coding_of(table, *parse_formula(formula, table)).names)


def numbers(*column_names):
    return Table(tuple(Column(name, np.arange(4.0)) for name in column_names))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("mark ~ format", ["format = online", "format = seminar"]),
        ("mark ~ hours * mode", ["hours", "mode = evening", "hours·[mode = evening]"]),
        ("mark ~ hours:pay + year", ["year", "hours·pay"]),
        ("mark ~ mode - 1", ["mode = day", "mode = evening"]),
        ("mark ~ 0 + I(mode)", ["[mode = evening]"]),
        ("mark ~ mode / hours", ["mode = evening", "[mode = day]·hours", "[mode = evening]·hours"]),
        ("mark ~ factor(year)", ["year = 2", "year = 3", "year = 4"]),
        ("mark ~ (hours + pay + n)^2 - pay:n", ["hours", "pay", "n", "hours·pay", "hours·n"]),
        ("mark ~ I(hours^2) + I(hours**0.5) + I(1/pay)", ["hours²", "hours^0.5", "pay⁻¹"]),
        (
            "mark ~ log(n + 1) + I(log(pay)^2) + I(pay/hours)",
            ["log(n + 1)", "log(pay)²", "pay·hours⁻¹"],
        ),
        ("MARK ~ Hours + hours − 1", ["hours"]),
    ],
)
def test_terms_have_readable_names_in_the_order_of_r(formula, expected):
    assert names(formula) == expected


@pytest.mark.parametrize(
    "right",
    [
        "hours * format",
        "format * mode * hours",
        "C(year) + np.log(pay):mode",
        "format + format:mode + hours",
        "hours + format - 1",
        "format:mode - 1",
        "hours:format + np.sqrt(pay)",
    ],
)
def test_the_columns_are_those_of_patsy(right):
    X = sample_of(TABLE, *parse_formula(f"mark ~ {right}", TABLE)).X
    theirs = patsy.dmatrix(right, FRAME, return_type="dataframe").drop(
        columns="Intercept", errors="ignore"
    )
    ours, theirs = (sorted(map(tuple, np.round(each, 10).T)) for each in (X, theirs.to_numpy()))
    assert ours == theirs


@pytest.mark.parametrize(
    ("formula", "marked", "words"),
    [
        ("mark ~ huors + pay", "huors", "Did you mean hours?"),
        ("mark ~ hours - pya", "pya", "Did you mean pay?"),
        ("mark = hours", "=", "expected ~"),
        ("mark ~ hours +", "", "found the end"),
        ("mark ~ hours pay", "pay", "Join terms with +"),
        ("mark ~ hours + hours^2", "hours^", "I(hours^2)"),
        ("mark ~ hours²", "²", "I(hours^2)"),
        ("mark ~ log(format)", "log(format)", "holds words"),
        ("mark ~ log(hours", "", "closing bracket"),
        ("mark ~ poly(hours, 2)", "poly", "x + I(x^2)"),
        ("mark ~ I(hours + pay)", "+", "add a column"),
        ("mark ~ I(hours^99)", "99", "up to 10"),
        ("right / tries ~ hours", "/", "cbind(successes"),
        ("cbind(right, tries) ~ hours", ")", "trials minus them"),
        ("I(1/mark) ~ hours", "I", "only a log or sqrt"),
        ('mark ~ "hours"', '"', "backquotes"),
        ("mark ~ I(hours/10)", "10", "cannot be scaled"),
        ("mark ~ mark", "mark", "is the target"),
        ("mark ~ 1", "mark ~ 1", "no feature"),
        ("mark ~ __import__('os').getcwd()", "__import__", "not a function"),
        ("mark ~ " + "(" * 500, "(", "too many brackets"),
        ("mark ~ (.)^9", "(.)^9", "more than 500"),
    ],
)
def test_a_mistake_names_its_place(formula, marked, words):
    with pytest.raises(FormulaError) as caught:
        parse_formula(formula, TABLE)
    error = caught.value
    assert words in str(error) and f"character {error.start + 1} " in str(error)
    assert formula[error.start : error.end] == marked


def test_a_name_with_units_gets_its_backquotes_suggested():
    table = numbers("y", "Body mass (g)", "Age (years)")
    for typed, wanted in (("Body mass", "Body mass (g)"), ("Age (years)", "Age (years)")):
        with pytest.raises(FormulaError) as caught:
            parse_formula(f"y ~ {typed}", table)
        assert f"`{wanted}`" in caught.value.remedy


@given(
    st.text(min_size=1, max_size=12) | st.sampled_from(["class", "I", "C", "log", "1", ".", "ऊँचाई"])
)
def test_any_name_survives_being_written_and_read(name):
    table = numbers("the target", name, "the other")
    text = backquoted(name)
    found = parse_formula(f"`the target` ~ log({text}) * `the other` + I({text}^-1.5) - 1", table)
    assert found[0].features == (name, "the other")
    assert parse_formula(formula_text(*found), table) == found


@given(
    st.lists(
        st.sampled_from([*"~+-*/:^().`,1 02", "hours", "format", "I(", "C(", "log(", "mode"]),
        max_size=12,
    )
)
def test_any_text_is_read_or_explained(pieces):
    try:
        found = parse_formula("mark ~" + "".join(pieces), TABLE)
    except FormulaError as error:
        assert error.remedy and 0 <= error.start < error.end
    else:
        assert parse_formula(formula_text(*found), TABLE) == found
        assert np.isfinite(sample_of(TABLE, *found).X).all()


def test_rows_that_a_log_cannot_take_are_dropped_and_named():
    table = Table(
        (Column("x", np.array([1.0, 0, -2, np.nan, 5])), Column("y", np.array([1.0, 2, 3, 4, -1])))
    )
    specification, _ = parse_formula("sqrt(y) ~ log(x)", table)
    assert sample_of(table, specification).rows.tolist() == [0]
    assert dropped_for_terms(table, specification) == [
        "Dropped 1 row because sqrt(y) needs a value from 0 up: row 5.",
        "Dropped 2 rows because log(x) needs a value above 0: rows 2 and 3.",
    ]


def test_a_level_whose_rows_are_all_dropped_gets_no_column():
    kinds = Column("kind", np.array([0.0, 1, 2, 2]), Kind.TEXT, ("a", "b", "c"))
    assert names("y ~ kind", Table((kinds, Column("y", np.array([np.nan, 1, 2, 3]))))) == [
        "kind = c"
    ]


def test_too_many_levels_are_refused():
    def table(count):
        return Table((Column("x", np.arange(count) * 1.0), Column("y", np.ones(count))))

    assert len(names("y ~ C(x)", table(MAX_LEVELS))) == MAX_LEVELS - 1
    with pytest.raises(InputError, match=f"201 different values.* at most {MAX_LEVELS}"):
        sample_of(table(201), *parse_formula("y ~ C(x)", table(201)))
