"""The arrays to fit, and sentences on the rows that they leave out."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import is_count
from engine.data.formula.coding import coding_of, usable_rows
from engine.data.formula.specification import Specification
from engine.data.formula.variables import TRANSFORMS, Variable
from engine.data.reading.extras import rows_named
from engine.data.reading.words import quoted, spell
from engine.data.table import Column, Kind, Sample, Table
from engine.errors import InputError
from engine.numerals import count, listed
from engine.types import Floats, Indices, Mask


def sample_of(
    table: Table, specification: Specification, intercept: bool = True, lines: Indices | None = None
) -> Sample:
    """With trials, each row becomes two: one that counts its successes, and one its failures.

    Raises InputError. It numbers the rows as in `lines`, or else from 1.
    """
    coding = coding_of(table, specification, intercept)
    if coding.problem:
        raise InputError(coding.problem.what, coding.problem.remedy)
    usable = usable_rows(table, specification)
    rows = np.flatnonzero(usable)
    which = slice(None) if len(rows) == len(table) else rows
    X = coding.encode({name: table[name].values[which] for name in specification.features})
    y = specification.response.of(table).values[which]
    if specification.weights is None:
        return Sample(X, y, rows)
    numbers = rows + 1 if lines is None else lines[rows]
    counts = _whole(table[specification.weights].values[which], specification.weights, numbers)
    if specification.trials is None:
        return Sample(X, y, rows, counts)
    if len(over := np.flatnonzero(_whole(y, specification.target, numbers) > counts)):
        raise InputError(
            f"Row {numbers[over[0]]:,} has {spell(y[over[0]])} successes in "
            f"{quoted(specification.target)}, but only {spell(counts[over[0]])} trials in "
            f"{quoted(specification.trials)}.",
            "The trials must count the successes and the failures together.",
        )
    outcomes = np.column_stack([counts - y, y]).ravel()
    both = Sample(X.repeat(2, axis=0), np.tile([0.0, 1.0], len(y)), rows.repeat(2), outcomes)
    return both.only(outcomes > 0)


def _whole(values: Floats, name: str, numbers: Indices) -> Floats:
    if len(wrong := np.flatnonzero(~is_count(values))):
        raise InputError(
            f"The column {quoted(name)} should hold counts, but row {numbers[wrong[0]]:,} has "
            f"{spell(values[wrong[0]])}.",
            "A count is a whole number from 0 up. Correct it, or choose another column.",
        )
    return values


def could_be_counts(column: Column) -> bool:
    """Judged by its first rows."""
    values = column.values[:1000]
    if len(values) and values[0] % 1 > 0:  # which settles it for most columns of a wide table
        return False
    values = values[~np.isnan(values)]
    return column.kind is Kind.NUMBER and len(values) > 0 and bool(is_count(values).all())


def meeting_conditions(table: Table, specification: Specification) -> Mask:
    masks = [condition.holds(table) for condition in specification.where]
    return np.asarray(np.logical_and.reduce([np.ones(len(table), dtype=np.bool_), *masks]))


def dropped_rows(table: Table, specification: Specification) -> Indices:
    """Those that are included, but lack a value that the fit needs."""
    included, unusable = specification.included(table), ~usable_rows(table, specification)
    return np.flatnonzero(unusable if included is None else unusable & included)


def conditions_text(table: Table, specification: Specification) -> str:
    return listed([condition.text(table) for condition in specification.where])


def dropped_for_terms(
    table: Table,
    specification: Specification,
    lines: Indices | None = None,
    names: Mapping[str, str] | None = None,
) -> list[str]:
    """A sentence for each variable that cannot be computed in a row whose cells are all filled.

    `names` are those to use for some of the columns.
    """
    checked = [v for v in (specification.response, *specification.variables) if v.changes_values]
    checked += [Variable(specification.weights)] if specification.weights else []
    if not checked:
        return []
    left, notes = meeting_conditions(table, specification), []
    for name in (*specification.features, specification.target):
        left &= ~np.isnan(table[name].values)
    for variable in checked:
        if len(rows := np.flatnonzero(left & np.isnan(variable.of(table).values))):
            left[rows] = False
            name = variable.renamed(names or {}).name
            why = f"{quoted(name)} has no value"
            if (transform := TRANSFORMS.get(variable.transform)) and variable.power == 1:
                why = f"{name} needs a value {transform.needs}"
            named = rows_named(rows + 1 if lines is None else lines[rows])
            notes.append(f"Dropped {count(len(rows), 'row')} because {why}: {named}.")
    return notes
