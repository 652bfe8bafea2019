"""Arithmetic on measures, such as "intercept + 3 * coefficient[Weight]". It is never executed."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from engine.errors import InputError
from gui.board.lessons.measures import MEASURES, measure, suggestion
from gui.board.lessons.moment import Moment
from gui.board.lessons.summary_measures import TERM_MEASURES

MAX_CHARACTERS = 200
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "log10": math.log10,
}
_SUMS = {"+": operator.add, "-": operator.sub}
_PRODUCTS = {"*": operator.mul, "/": operator.truediv}
TERM = r"\[(?:[^\[\]]|\[[^\[\]]*\])+\]"  # a term's name may hold brackets of its own
_TOKEN = re.compile(rf"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[A-Za-z_]\w*(?:{TERM})?|\S", re.ASCII)
_SIGNS = {"−": "-", "×": "*"}
_REMEDY = 'Write numbers and measures with + - * / ^ between them, such as "2 * slope + 1".'


@dataclass(frozen=True)
class Reference:
    """A measure, and its term if it takes one."""

    name: str
    term: str | None = None


@dataclass(frozen=True)
class Operation:
    function: Callable[..., float]
    operands: tuple["Expression", ...]


Expression = float | Reference | Operation


def evaluate(source: str | float, moment: Moment) -> float | None:
    """None if it is undefined."""
    if not isinstance(source, str):
        return source
    try:
        value = _value(read_expression(source), moment)
    except (ArithmeticError, ValueError):
        return None
    return None if value is None or math.isnan(value) else value


def _value(expression: Expression, moment: Moment) -> float | None:
    if isinstance(expression, Reference):
        value = measure(expression.name, moment, expression.term)
        return None if isinstance(value, str) else value
    if isinstance(expression, Operation):
        values = [_value(operand, moment) for operand in expression.operands]
        numbers = [float(value) for value in values if value is not None]
        return expression.function(*numbers) if len(numbers) == len(values) else None
    return expression


def references(expression: Expression) -> Iterator[Reference]:
    if isinstance(expression, Reference):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from references(operand)


@lru_cache(maxsize=1024)
def read_expression(source: str) -> Expression:
    """Raises InputError."""
    if len(source) > MAX_CHARACTERS:
        raise InputError(f"It is longer than {MAX_CHARACTERS} characters.", "Shorten it.")
    return _Parser(source).whole()


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens = [_SIGNS.get(token, token) for token in _TOKEN.findall(source)][::-1]

    def whole(self) -> Expression:
        if self.tokens.count("(") > 20:
            raise self._unreadable()
        expression = self._sum()
        if self.tokens:
            raise self._unreadable()
        return expression

    def _takes(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else ""

    def _sum(self) -> Expression:
        left = self._product()
        while sign := self._takes(*_SUMS):
            left = Operation(_SUMS[sign], (left, self._product()))
        return left

    def _product(self) -> Expression:
        left = self._power()
        while sign := self._takes(*_PRODUCTS):
            left = Operation(_PRODUCTS[sign], (left, self._power()))
        return left

    def _power(self) -> Expression:
        if self._takes("-"):
            return Operation(operator.neg, (self._power(),))
        base = self._operand()
        return Operation(math.pow, (base, self._power())) if self._takes("^") else base

    def _operand(self) -> Expression:
        if self._takes("("):
            inner = self._sum()
            if not self._takes(")"):
                raise self._unreadable()
            return inner
        token = self.tokens.pop() if self.tokens else ""
        if token in FUNCTIONS and self.tokens[-1:] == ["("]:
            return Operation(FUNCTIONS[token], (self._operand(),))
        if re.match(r"\.?[0-9]", token) and math.isfinite(float(token)):
            return float(token)
        if not re.match(r"[A-Za-z_]", token):
            raise self._unreadable()
        return _reference(token)

    def _unreadable(self) -> InputError:
        return InputError(f"“{self.source}” is not a number or a measure.", _REMEDY)


def _reference(token: str) -> Reference:
    name, bracket, term = token.partition("[")
    if bracket:
        if name not in TERM_MEASURES:
            what = f"There is no measure of a term called “{name}”."
            raise InputError(what, suggestion(name, TERM_MEASURES))
        return Reference(name, term[:-1].strip())
    numeric = [each for each, found in MEASURES.items() if not found.words]
    if name in numeric:
        return Reference(name)
    if name in TERM_MEASURES:
        raise InputError(f"{name} needs a term.", f"Write it as {name}[x].")
    if name in MEASURES:
        raise InputError(f"{name} is a word, and not a number.", "Use a measure that is a number.")
    raise InputError(f"There is no measure called “{name}”.", suggestion(name, MEASURES))
