"""What students type: a number, or a formula over a few named variables."""

import re
from functools import lru_cache
from typing import NamedTuple

from app.formulas.compiler import Compiler, call_problem
from app.formulas.errors import FormulaError, UnreadableError
from app.formulas.formula import Formula, reason
from app.formulas.spelling import Speller
from app.formulas.syntax import MAX_NESTING, Node, parse, walk
from app.formulas.values import close

MAX_TYPED = 200
MAX_MAGNITUDE = 1e100

NO_VARIABLES = Speller({})
_DECIMAL = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{0,20})?")


class TypedNumber(NamedTuple):
    """A value. If typed as a decimal: its significant digits, and the worth of the last one."""

    value: float
    digits: int = 0
    unit: float = 0.0

    def rounds(self, exact: float) -> bool:
        """Return whether this is `exact` rounded at its last digit, either way on a tie."""
        return abs(self.value - exact) <= self.unit / 2 + 1e-12 * abs(exact)

    def matches(self, exact: float) -> bool:
        return close(self.value, exact) or (self.digits >= 3 and self.rounds(exact))


def typed_tree(text: str, speller: Speller = NO_VARIABLES) -> Node:
    """Return the tree of typed text, which holds nothing but arithmetic."""
    if len(text) > MAX_TYPED:
        raise UnreadableError(f"That is too long. Keep it to {MAX_TYPED} characters.")
    source = speller.rewrite(text)
    if not source:
        raise UnreadableError("There is nothing to read. Type your answer in the box.")
    try:
        tree = parse(source)
    except FormulaError as error:
        if str(MAX_NESTING) + " deep" in str(error):
            raise UnreadableError(str(error)) from None
        raise UnreadableError("Something is missing. Check each operator and bracket.") from None
    for node in walk(tree):
        if node[0] == "name" and not speller.variable_at(node[1], 0)[0]:
            raise UnreadableError(f"Put brackets after {node[1]}, as in {node[1]}(2).")
        if node[0] == "call" and call_problem(node[1], len(node) - 2, ()):
            raise UnreadableError(f"{node[1]} needs a value between its brackets.")
        if node[0] == "call" and node[1] in ("max", "min") and len(node) < 4:
            raise UnreadableError(f"{node[1]} needs two or more values, with commas between.")
        if node[0] == "number" and float(node[1]) > MAX_MAGNITUDE:
            raise UnreadableError("That has no value: a number in it is too large.")
    return tree


def typed_formula(text: str, speller: Speller = NO_VARIABLES) -> Formula:
    return _compile(text, typed_tree(text, speller))


def _compile(text: str, tree: Node) -> Formula:
    compiler = Compiler()
    run = compiler.compile(tree)
    return Formula(text, run, frozenset(compiler.names))


def read_number(text: str) -> TypedNumber:
    """Return the number that was typed, or raise UnreadableError saying why there is none."""
    if _DECIMAL.fullmatch(text):
        return TypedNumber(float(text), *_precision(text.lstrip("-"), 0))
    return _read_arithmetic(text)


@lru_cache(maxsize=1024)
def _read_arithmetic(text: str) -> TypedNumber:
    tree = typed_tree(text)
    try:
        value = _compile(text, tree)({})
    except FormulaError as error:
        raise UnreadableError(f"That has no value: {reason(error.__cause__ or error)}.") from None
    if abs(value) > MAX_MAGNITUDE:
        raise UnreadableError("That has no value: a number in it is too large.")
    return TypedNumber(value, *_written_precision(tree))


def _written_precision(tree: Node, shift: int = 0) -> tuple[int, float]:
    match tree:
        case ("minus", inner):
            return _written_precision(inner, shift)
        case ("number", digits):
            return _precision(digits, shift)
        case ("percent", inner):
            return _written_precision(inner, shift - 2)
        case ("*", inner, ("^", ("number", "10"), ("number", power))) if power.isdigit():
            return _written_precision(inner, shift + int(power))
        case ("*", inner, ("^", ("number", "10"), ("minus", ("number", power)))) if power.isdigit():
            return _written_precision(inner, shift - int(power))
    return 0, 0.0


def _precision(number: str, shift: int) -> tuple[int, float]:
    mantissa, _, exponent = number.lower().partition("e")
    units, _, decimals = mantissa.partition(".")
    place = int(exponent or 0) + shift - len(decimals)
    return len((units + decimals).lstrip("0")), 10.0 ** max(-300, min(place, 300))
