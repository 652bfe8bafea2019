"""The names under which columns are shown. Files, lessons and exports keep the columns' own."""

from collections.abc import Mapping
from dataclasses import replace

from engine.data.formula import Coding, Specification
from engine.data.formula.coding import Multiplier

NUMBERED = {"x": "x₁", "y": "x₂", "z": "y"}


def canvas_names(roles: Specification) -> Mapping[str, str]:
    """So that y is only ever the target, the canvas's x and y are x₁ and x₂ in a plane."""
    if "y" not in roles.features and roles.target != "z":
        return {}
    return NUMBERED | {"z": "x₃"} if "z" in roles.features else NUMBERED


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
