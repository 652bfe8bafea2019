"""The names under which columns are shown. Files, lessons and exports keep the columns' own."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from engine.data.formula import Coding, Specification
from engine.data.formula.coding import Multiplier
from engine.data.reading.words import key

NUMBERED = {"x": "x₁", "y": "x₂", "z": "y"}


def canvas_names(roles: Specification) -> Mapping[str, str]:
    """So that y is only ever the target, the canvas's x and y are x₁ and x₂ in a plane."""
    if "y" not in roles.features and roles.target != "z":
        return {}
    return NUMBERED | {"z": "x₃"} if "z" in roles.features else NUMBERED


def namings(columns: Iterable[str], shown: Mapping[str, str], drawn: bool) -> list[dict[str, str]]:
    """Each set of names that a user may type, with the column of each name. The shown set is first.

    They are not mixed, since y is a different column in each.
    """
    columns, sets = list(columns), [shown, {} if shown else NUMBERED] if drawn else [shown]
    return [{names.get(column, column): column for column in columns} for names in sets]


def typed_name(text: str, names: Iterable[str]) -> str | None:
    """The name that was meant, where x1 and x_1 stand for x₁."""
    wanted = key(text).replace("_", "")
    plain = {unicodedata.normalize("NFKC", name): name for name in names if name[-1:] in "₁₂₃"}
    return plain.get(wanted)


def renamed_coding(coding: Coding, names: Mapping[str, str]) -> Coding:
    """With these names in its `names` and `symbols`. It reads the same columns as before."""

    def renamed(each: Multiplier) -> Multiplier:
        old = each.variable.column
        if old not in names:
            return each
        if each.level is None:
            return each._replace(name=each.variable.written_with(names[old]))
        return each._replace(name=names[old] + each.name.removeprefix(old))

    if not names:
        return coding
    return replace(coding, columns=tuple(tuple(map(renamed, each)) for each in coding.columns))
