"""Comparing a table with the one that it was edited from."""

import numpy as np

from engine.data.table import Table
from engine.types import Floats, Indices, Mask


def same_points(table: Table, original: Table) -> bool:
    """Whether the two have the same cells. A column with no values does not count."""
    if table is original:
        return True
    ours, theirs = (
        {c.name: c.values for c in t.columns if c.has_values} for t in (table, original)
    )
    return (
        len(table) == len(original)
        and ours.keys() == theirs.keys()
        and all(ours[n] is theirs[n] or not _differ(ours[n], theirs[n]).any() for n in ours)
    )


def with_edits(edited: Table, old: Table, new: Table) -> Table:
    """Make the edits that turned `old` into `edited` again, on `new`. Rows are matched by id."""
    ids = edited.row_ids
    matched = ids < min(len(old), len(new))
    changed = {c.name: _differ(c.values, _cells(old, c.name, ids)) for c in edited.columns}
    extra = ~matched & np.any(list(changed.values()), axis=0)
    further = np.arange(len(old), len(new))
    columns = []
    for column in edited.columns:
        merged = np.where(changed[column.name], column.values, _cells(new, column.name, ids))
        parts = merged[matched], _cells(new, column.name, further), column.values[extra]
        columns.append(column.holding(np.concatenate(parts)))
    ids = np.concatenate([ids[matched], further, len(new) + np.arange(extra.sum())])
    return Table.numbered(tuple(columns), ids)


def _cells(table: Table, name: str, rows: Indices) -> Floats:
    """NaN where the table has no such cell."""
    if name not in table.names:
        return np.full(len(rows), np.nan)
    return np.append(table[name].values, np.nan)[np.minimum(rows, len(table))]


def _differ(one: Floats, other: Floats) -> Mask:
    return np.asarray((one != other) & ~(np.isnan(one) & np.isnan(other)))
