"""A specification as a formula in R's notation, which `parsing.py` reads back."""

from collections.abc import Callable

from engine.data.formula.parsing import backquoted
from engine.data.formula.specification import Specification
from engine.data.formula.variables import AS_CATEGORY, AS_NUMBER, TRANSFORMS, Variable


def variable_text(variable: Variable) -> str:
    text = backquoted(variable.column)
    if variable.transform == AS_CATEGORY:
        return f"C({text})"
    if transform := TRANSFORMS.get(variable.transform):
        text = transform.pattern.format(text)
    if variable.power != 1:
        return f"I({text}^{power_text(variable.power)})"
    return f"I({text})" if variable.transform == AS_NUMBER else text


def power_text(power: float) -> str:
    return f"{power:.17f}".rstrip("0") if "e" in repr(power) else repr(power).removesuffix(".0")


def right_side(
    specification: Specification, intercept: bool, write: Callable[[Variable], str] = variable_text
) -> str:
    terms = (":".join(map(write, term)) for term in specification.all_terms)
    return " + ".join(terms) + " - 1" * (not intercept)


def formula_text(specification: Specification, intercept: bool = True) -> str:
    response = variable_text(specification.response)
    if specification.trials:
        response = f"cbind({response}, {backquoted(specification.trials)} - {response})"
    return f"{response} ~ {right_side(specification, intercept)}"
