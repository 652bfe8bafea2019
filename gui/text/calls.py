"""The calls that fit a board's model in R and in statsmodels, on a data frame called `data`.

Names and labels are written as strings or in backquotes, so that they are never run as code.
"""

import json
import keyword
from collections.abc import Callable, Iterator
from functools import partial

from engine.data.formula.conditions import Condition
from engine.data.formula.variables import AS_NUMBER, TRANSFORMS, Variable
from engine.data.formula.writing import power_text, right_side
from engine.data.reading.labels import truth
from engine.data.table import Column, Kind
from engine.models.penalties import penalties_of
from gui.board.board import Board
from gui.board.formula import specification_of
from gui.board.leaving_out import left_out_rows

_R_WORDS = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE"}
_R_WORDS |= {"FALSE", "NULL", "Inf", "NaN", "NA"}
_PATSY_WORDS = {"C", "I", "Q", "np", "Treatment"}


def r_call(board: Board) -> str:
    roles, table, data = board.roles, board.table, "data"
    write = partial(_r_variable, board)
    response = write(_response(board))
    if roles.trials:
        response = f"cbind({response}, {_r_name(roles.trials)} - {response})"
    lines = []
    if out := left_out_rows(board).tolist():
        numbers, data = ", ".join(str(row + 1) for row in out), "rows"
        lines.append(f"rows <- data[-c({numbers}), ]  # left out, as numbered in the Table")
    if roles.where:
        tests = (_test(_r_name(c.column), c, table[c.column], _r_label) for c in roles.where)
        lines.append(f"rows <- droplevels(subset({data}, {' & '.join(tests)}))")
        data = "rows"
    if roles.counts:
        lines.append(
            f"rows <- {data}[rep(seq_len(nrow({data})), {data}${_r_name(roles.counts)}), ]"
        )
        data = "rows"
    formula = f"{response} ~ {right_side(specification_of(board), board.settings.intercept, write)}"
    call = f"glm({formula}, family = binomial" if board.classifies else f"lm({formula}"
    return "\n".join([*_caveats(board), *lines, f"summary({call}, data = {data}))"])


def statsmodels_call(board: Board) -> str:
    roles, table, data = board.roles, board.table, "data"
    write = partial(_patsy_variable, board)
    response = write(_response(board))
    lines = ["import numpy as np, statsmodels.api as sm, statsmodels.formula.api as smf"]
    if out := left_out_rows(board).tolist():
        data = "rows"
        lines.append(f"rows = data.drop(data.index[{out}])  # left out, counted from 0")
    if roles.where:
        tests = (
            _test(f"{data}[{c.column!r}]", c, table[c.column], _python_label) for c in roles.where
        )
        filled = (f"{data}[{c.column!r}].notna()" for c in roles.where if c.comparison == "!=")
        lines.append(f"rows = {data}[{' & '.join([*(f'({test})' for test in tests), *filled])}]")
        data = "rows"
    if roles.counts:
        lines.append(f"rows = {data}.loc[{data}.index.repeat({data}[{roles.counts!r}])]")
        data = "rows"
    if roles.trials:
        response = f"{response} + I({_patsy_name(roles.trials)} - {response})"
    terms = right_side(specification_of(board), board.settings.intercept, write)
    formula = json.dumps(f"{response} ~ {terms}", ensure_ascii=False)
    call = f"smf.ols({formula}, {data})"
    if board.classifies:
        call = f"smf.glm({formula}, {data}, family=sm.families.Binomial())"
    return "\n".join([*_caveats(board), *lines, f"fit = {call}.fit()", "print(fit.summary())"])


def _response(board: Board) -> Variable:
    target = board.table[board.roles.target]
    return Variable(target.name, AS_NUMBER) if target.is_category else board.roles.response


def _caveats(board: Board) -> Iterator[str]:
    for penalty in penalties_of(board.settings):
        yield f"# This is the fit without the {penalty.key} penalty."
    if board.split:
        yield "# This fits the held-out points too."
    if any(board.table[name].kind is Kind.DATE for name in board.roles.columns):
        yield "# First turn each column of dates into days since 1970-01-01."


def _test(
    name: str, condition: Condition, column: Column, label: Callable[[Column, str], str]
) -> str:
    value = condition.value
    text = label(column, value) if isinstance(value, str) else repr(value).removesuffix(".0")
    if isinstance(value, str) and not column.is_category:
        text = value  # 0 or 1
    return f"{name} {'==' if condition.comparison == '=' else condition.comparison} {text}"


def _r_name(name: str) -> str:
    is_bare = name.replace(".", "_").isidentifier() and name[0].isalpha() and name not in _R_WORDS
    escaped = _r_text(name)[1:-1].replace("`", r"\`")
    return name if is_bare else f"`{escaped}`"


def _r_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _r_label(column: Column, label: str) -> str:
    """R reads a column of T and F as logical values, and so does pandas one of TRUE and FALSE."""
    is_logical = {each.upper() for each in column.labels} in ({"T", "F"}, {"TRUE", "FALSE"})
    return _r_text(str(truth(label)).upper() if is_logical else label)


def _python_label(column: Column, label: str) -> str:
    is_logical = {each.upper() for each in column.labels} == {"TRUE", "FALSE"}
    return repr(truth(label) if is_logical else label)


def _r_variable(board: Board, variable: Variable) -> str:
    column, text = board.table[variable.column], _r_name(variable.column)
    if variable.is_category(board.table):
        reference = column.level_name(board.coding.levels[column.name][0])
        if column.is_category and reference == min(column.labels) == min(
            column.labels, key=str.lower
        ):
            return text
        is_lowest = not column.is_category and _is_lowest(board, column)
        return (
            f"factor({text})"
            if is_lowest
            else f"relevel(factor({text}), {_r_label(column, reference)})"
        )
    if variable.transform == AS_NUMBER:
        text = f"as.numeric({text} == {_r_label(column, column.labels[1])})"
    elif variable.transform in TRANSFORMS:
        text = f"{variable.transform}({text})"
    return text if variable.power == 1 else f"I({text}^{power_text(variable.power)})"


def _is_lowest(board: Board, column: Column) -> bool:
    levels = board.coding.levels[column.name]
    return levels[0] == min(levels)


def _patsy_name(name: str) -> str:
    is_bare = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
    return name if is_bare and name not in _PATSY_WORDS else f"Q({name!r})"


def _patsy_variable(board: Board, variable: Variable) -> str:
    column, text = board.table[variable.column], _patsy_name(variable.column)
    if variable.is_category(board.table):
        reference = column.level_name(board.coding.levels[column.name][0])
        if not column.is_category:
            return (
                f"C({text})" if _is_lowest(board, column) else f"C({text}, Treatment({reference}))"
            )
        return (
            text
            if reference == min(column.labels)
            else f"C({text}, Treatment({_python_label(column, reference)}))"
        )
    if variable.transform == AS_NUMBER:
        text = f"I(1 * ({text} == {_python_label(column, column.labels[1])}))"
    elif variable.transform in TRANSFORMS:
        text = f"np.{variable.transform}({text})"
    power = power_text(variable.power) + ".0" * (variable.power < 0 and not variable.power % 1)
    return text if variable.power == 1 else f"I({text} ** {power})"
