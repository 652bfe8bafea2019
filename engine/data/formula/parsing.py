"""Read a formula in R's notation, such as `log(y) ~ a * b + C(rank) + I(x^2) - 1`.

Nothing in it is ever executed. The grammar, from the loosest operator to the tightest:

    formula  = (variable | "cbind(" s "," trials "-" s ")") "~" sum
    sum      = product (("+" | "-") product)*     a 0 or a 1 here sets the intercept
    product  = crossed (("*" | "/") crossed)*     a * b is a + b + a:b, and a / b is a + a:b
    crossed  = power (":" power)*
    power    = "(" sum ")" ["^" number] | "." | "I(" arithmetic ")" | variable
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple, NoReturn

from engine.data.formula.specification import Specification
from engine.data.formula.variables import AS_CATEGORY, AS_NUMBER, TRANSFORMS, Term, Variable
from engine.data.reading.words import key, quoted
from engine.data.table import Kind, Table
from engine.errors import InputError
from engine.models.terms import MAX_DEGREE, MAX_TERMS
from engine.numerals import listed

MAX_LENGTH, _MAX_NESTING = 50_000, 30
NAME = r"(?!\d)(?:[^\W²³]|[\u0300-\u1dff])(?:[^\W²³]|[.\u0300-\u1dff])*"  # marks are part of a word
_TOKEN = re.compile(
    rf"(?P<name>`(?:[^`\\]|\\.)+`|{NAME})|(?P<number>\d+\.?\d*|\.\d+)|(?P<sign>\*\*|\S)", re.S
)
_SIGNS = {"**": "^", "−": "-", "–": "-", "×": "*", "∼": "~", "～": "~"}
_FUNCTIONS = {key: key for key in TRANSFORMS} | {"ln": "log"}
_FUNCTIONS |= {f"np.{key}": key for key in TRANSFORMS}
_FUNCTIONS |= dict.fromkeys(("C", "factor", "as.factor"), AS_CATEGORY)
_BINOMIAL = "For successes out of trials, write cbind(successes, trials - successes)."
_EXAMPLE = "Write a formula such as y ~ a + b."


class FormulaError(InputError):
    """A mistake in the characters from `start` up to `end`."""

    def __init__(self, what: str, remedy: str, start: int, end: int) -> None:
        super().__init__(f"At character {start + 1} of the formula: {what}", remedy)
        self.start, self.end = start, end


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Formula(NamedTuple):
    response: Variable
    terms: tuple[Term, ...]
    intercept: bool
    places: dict[Variable, tuple[int, int]]  # where each is first written
    has_dot: bool
    trials: str | None

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(variable.column for term in self.terms for variable in term))

    def renamed(self, names: Mapping[str, str]) -> "Formula":
        return self._replace(
            response=self.response.renamed(names),
            terms=tuple(tuple(variable.renamed(names) for variable in term) for term in self.terms),
            places={variable.renamed(names): place for variable, place in self.places.items()},
            trials=self.trials and names.get(self.trials, self.trials),
        )

    def applied_to(self, specification: Specification, table: Table) -> Specification:
        """The specification with this target and these terms. Raises FormulaError."""
        self._checked(self.response, table)
        terms = (tuple(self._checked(v, table) for v in term) for term in self.terms)
        target, transform = self.response.column, self.response.transform
        if self.trials:
            for name in (target, self.trials):
                if table[name].kind is not Kind.NUMBER:
                    what = f"{quoted(name)} does not hold counts."
                    raise FormulaError(what, _BINOMIAL, *self.places[self.response])
            specification = replace(specification, counts=None, trials=self.trials)
        return replace(specification, target=target, target_transform=transform).with_terms(terms)

    def _checked(self, variable: Variable, table: Table) -> Variable:
        column = table[variable.column]
        holds = {Kind.DATE: "dates", Kind.CLASS: "classes", Kind.TEXT: "words"}.get(column.kind)
        if variable.transform == AS_NUMBER and column.kind is Kind.CLASS and column.is_category:
            return variable
        if variable.transform == AS_NUMBER:
            variable = replace(variable, transform="")
        if column.is_category and variable.transform == AS_CATEGORY:
            return Variable(column.name)
        if (holds and variable.transform in TRANSFORMS) or (
            column.is_category and variable.power != 1
        ):
            what = f"{quoted(column.name)} holds {holds}, so {variable.name} has no meaning."
            places = (p for v, p in self.places.items() if v.column == column.name)
            raise FormulaError(what, "Use the column as it is.", *next(places))
        return variable


def parse_formula(text: str, table: Table) -> tuple[Specification, bool]:
    """What to fit, and whether there is an intercept. Raises FormulaError."""
    formula = read_formula(text, table.names)
    return formula.applied_to(Specification(), table), formula.intercept


def read_formula(
    text: str,
    names: Sequence[str],
    others: Sequence[str] | None = None,
    find: Callable[[str], str | None] = lambda name: None,
) -> Formula:
    """A dot stands for the `others`, by default all of `names`. `find` knows further names."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula is longer than {MAX_LENGTH:,} characters.", "Use a dot.")
    return _Parser(text, names, names if others is None else others, find).formula()


def column_named(wanted: str, names: Sequence[str]) -> str:
    """Letter case matters only to break a tie. Raises InputError, with the nearest name."""
    if wanted in names:
        return wanted
    keys = {key(name): name for name in reversed(names)}
    if key(wanted) in keys:
        return keys[key(wanted)]
    starting = [each for each in keys if each.startswith(key(wanted))]
    near = get_close_matches(key(wanted)[:80], keys, 1) or starting[-1:]
    remedy = f"The columns are {listed([quoted(name) for name in names])}."
    raise InputError(
        f"There is no column called {quoted(wanted)}.",
        f"Did you mean {backquoted(keys[near[0]])}?" if near else remedy,
    )


def backquoted(name: str) -> str:
    """The name as a formula needs it."""
    if re.fullmatch(NAME, name):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"


class _Parser:
    def __init__(
        self,
        text: str,
        names: Sequence[str],
        others: Sequence[str],
        find: Callable[[str], str | None],
    ) -> None:
        self.names, self.others, self.find = names, others, find
        self.tokens = [
            _Token(m.lastgroup or "", _SIGNS.get(m[0], m[0]), m.start(), m.end())
            for m in _TOKEN.finditer(text)
        ] + [_Token("end", "", len(text.rstrip()), len(text.rstrip()) + 1)]
        self.at = self.nesting = 0
        self.target, self.intercept, self.has_dot = "", True, False
        self.places: dict[Variable, tuple[int, int]] = {}

    @property
    def next(self) -> _Token:
        return self.tokens[self.at]

    def take(self, *signs: str) -> str:
        """Pass the next token if it is one of these, and return it."""
        if self.next.kind == "name" or self.next.text not in signs:
            return ""
        self.at += 1
        return self.tokens[self.at - 1].text

    def fail(self, what: str, remedy: str, first: int | None = None) -> NoReturn:
        """The mistake is in the next token, or in those from `first` up to it."""
        tokens = [self.next] if first is None else self.tokens[first : self.at]
        raise FormulaError(what, remedy, tokens[0].start, tokens[-1].end)

    def unexpected(self, wanted: str) -> NoReturn:
        token, before = self.next, self.tokens[self.at - 1]
        found = "a quotation mark" if token.text in ('"', "'") else quoted(token.text)
        found = found if token.text else "the end"
        remedy = _EXAMPLE
        if token.text in ("²", "³"):
            remedy = f"Write a power as I({before.text}^{2 + (token.text == '³')})."
        elif token.text in ('"', "'", "`") or (
            before.kind == "name" and token.text not in ("", "=")
        ):
            remedy = "Join terms with +. Put a name with spaces or signs in backquotes: `my name`."
        elif token.kind == "number" and wanted == "a column":
            remedy = "Terms cannot be scaled or shifted here. Change the column in the table."
        self.fail(f"expected {wanted}, but found {found}.", remedy)

    def close(self) -> None:
        if not self.take(")"):
            self.unexpected("a closing bracket")

    def formula(self) -> Formula:
        if self.is_call("I"):
            self.fail("the target cannot be inside I().", "It can take only a log or sqrt.")
        response, trials = self.binomial() if self.is_call("cbind") else (self.variable(), None)
        if self.next.text == "/":
            self.fail("the target cannot be a ratio.", _BINOMIAL)
        if response.transform == AS_CATEGORY:
            response = Variable(response.column)
            self.places[response] = self.tokens[0].start, self.next.start
        if not self.take("~"):
            self.unexpected("~ after the target")
        self.target = response.column
        terms = self.sum()
        if self.next.kind != "end":
            self.unexpected("+ or the end")
        if not terms:
            self.fail("there is no feature.", "Name at least one column after the ~.", 0)
        return Formula(response, tuple(terms), self.intercept, self.places, self.has_dot, trials)

    def binomial(self) -> tuple[Variable, str]:
        """The successes, and the column of trials."""
        self.at += 2
        successes = self.variable()
        trials = self.take(",") and self.column()
        if not (trials and self.take("-") and self.variable() == successes) or successes.transform:
            self.fail("cbind needs the successes, then the trials minus them.", _BINOMIAL)
        if trials == successes.column:
            self.fail("the successes and the trials are the same column.", _BINOMIAL, 0)
        self.close()
        return successes, trials

    def sum(self) -> list[Term]:
        terms: dict[frozenset[Variable], Term] = {}
        sign = self.take("+", "-") or "+"
        while sign:
            if constant := self.take("0", "1"):
                self.intercept = (constant == "1") == (sign == "+")
            else:
                for term in self.product():
                    if sign == "+":
                        terms.setdefault(frozenset(term), term)
                    else:
                        terms.pop(frozenset(term), None)
            sign = self.take("+", "-")
        return list(terms.values())

    def product(self) -> list[Term]:
        first, terms = self.at, self.crossed()
        while sign := self.take("*", "/"):
            right = self.crossed()
            if sign == "*":
                terms = terms + right + self.cross(terms, right, first)
            else:
                terms = terms + self.cross([sum(terms, ())], right, first)
        return terms

    def crossed(self) -> list[Term]:
        first, terms = self.at, self.power()
        while self.take(":"):
            terms = self.cross(terms, self.power(), first)
        return terms

    def cross(self, left: list[Term], right: list[Term], first: int) -> list[Term]:
        found: dict[frozenset[Variable], Term] = {}
        for term in (tuple(dict.fromkeys(one + other)) for one in left for other in right):
            found.setdefault(frozenset(term), term)
            if len(found) > MAX_TERMS:
                self.fail(f"this makes more than {MAX_TERMS} terms.", "Use fewer of them.", first)
        return list(found.values())

    def power(self) -> list[Term]:
        first = self.at
        if self.take("."):
            self.has_dot = True
            return [(Variable(name),) for name in self.others if name != self.target]
        if not self.take("("):
            term = self.arithmetic() if self.is_call("I") else (self.variable(),)
            if self.take("^"):  # R would silently ignore it
                written = term[0].written_with(backquoted(term[0].column))
                remedy = f"Write I({written}^{self.next.text or 2})."
                self.fail("a power of a column must be inside I().", remedy, first)
            return [term]
        self.nesting += 1
        if self.nesting > _MAX_NESTING:
            self.fail("there are too many brackets.", _EXAMPLE)
        terms = each = self.sum()
        self.close()
        self.nesting -= 1
        if self.take("^"):
            if len(each) == 1:
                self.fail("a power of a column must be inside I().", "Write I(x^2).", first)
            for _ in range(int(self.exponent()) - 1):
                terms = self.cross(each, terms, first)
        return terms

    def is_call(self, *functions: str) -> bool:
        return (
            self.next.kind == "name"
            and self.tokens[self.at + 1].text == "("
            and (not functions or self.next.text in functions)
        )

    def arithmetic(self) -> Term:
        """Inside I(): a product or a ratio of powers."""
        first, powers = self.at, dict[Variable, float]()
        self.at += 2
        sign = "/" if self.tokens[self.at + (self.next.text == "1")].text == "/" else "*"
        if sign == "/" and not (self.take("1") and self.take("/")):
            self.unexpected("a column")
        while sign:
            base = self.variable()
            if base.transform == AS_CATEGORY:
                self.fail("a category cannot be inside I().", "Leave out the I().", first)
            power = self.exponent() if self.take("^") else 1
            powers[base] = powers.get(base, 0) + (power if sign == "*" else -power)
            sign = self.take("*", "/")
        if not self.take(")"):
            remedy = "For anything else, add a column to the table."
            self.fail("I() can hold only powers, products and ratios of columns.", remedy)
        if not all(0 < abs(power) <= MAX_DEGREE for power in powers.values()):
            self.fail("this power is 0 or too large.", f"Use one up to {MAX_DEGREE}.", first)
        return tuple(
            replace(base, power=power)
            if base.transform or power != 1
            else Variable(base.column, AS_NUMBER)
            for base, power in powers.items()
        )

    def exponent(self) -> float:
        first, bracket = self.at, self.take("(")
        value = -self.number() if self.take("-") else self.number()
        if bracket:
            value /= (self.number() if self.take("/") else 1) or float("nan")
            self.close()
        if not 0 < abs(value) <= MAX_DEGREE:
            self.fail("this power is 0 or too large.", f"Use one up to {MAX_DEGREE}.", first)
        return value

    def number(self) -> float:
        if self.next.kind != "number":
            self.unexpected("a number")
        self.at += 1
        return float(self.tokens[self.at - 1].text)

    def variable(self) -> Variable:
        first, transform = self.at, ""
        if self.is_call():
            if (function := self.next.text) not in _FUNCTIONS:
                self.unknown_function()
            transform, self.at = _FUNCTIONS[function], self.at + 2
        column = self.column()
        if transform == "log" and self.take("+"):
            transform = "log1p" if self.take("1") else self.unexpected("1, as in log(x + 1)")
        if transform:
            self.close()
        variable = Variable(column, transform)
        self.places.setdefault(variable, (self.tokens[first].start, self.tokens[self.at - 1].end))
        return variable

    def unknown_function(self) -> NoReturn:
        name = self.next.text
        spaced = [
            each for each in self.names if key(each).startswith((f"{key(name)} (", f"{key(name)}("))
        ]
        remedy = "Use log, log10, log2, sqrt, C for a category, or I for a power: x + I(x^2)."
        if spaced:
            remedy = f"Did you mean {backquoted(spaced[0])}?"
        self.fail(f"{quoted(name)} is not a function that can be used here.", remedy)

    def column(self) -> str:
        if self.next.kind != "name":
            self.unexpected("a column")
        wanted = self.next.text
        if wanted.startswith("`"):
            wanted = re.sub(r"\\(.)", r"\1", wanted[1:-1], flags=re.S)
        try:
            name = (wanted not in self.names and self.find(wanted)) or column_named(
                wanted, self.names
            )
        except InputError as error:
            self.fail(error.what[0].lower() + error.what[1:], error.remedy)
        if name == self.target:
            self.fail(f"{quoted(name)} is the target.", "It cannot also be a feature.")
        self.at += 1
        return name
