"""A formula, checked against the names that it may use and ready to run."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from app.errors import UserError
from app.formulas.builtins import BUILTINS
from app.formulas.compiler import REPEATERS, Compiler, Run, call_problem, standard_function
from app.formulas.drawing import DRAWS
from app.formulas.errors import FormulaError, suggest
from app.formulas.subject import rules
from app.formulas.syntax import Node, parse, walk
from app.formulas.values import Value, Values, to_value

_FAILURES = (UserError, ArithmeticError, ValueError, TypeError, LookupError, AttributeError)
# Where the nearest spelling would be the wrong function.
_OTHER_NAMES = {"log": "ln", "average": "mean", "avg": "mean", "random": "between"}


@dataclass(frozen=True)
class Scope:
    """What a formula may refer to. `functions` are the file's own, each with its body if any."""

    names: frozenset[str] = frozenset()
    functions: Mapping[str, "Formula | None"] = field(default_factory=dict)
    may_draw: bool = False

    def plus(self, names: Iterable[str]) -> "Scope":
        return replace(self, names=self.names.union(names))


@dataclass(slots=True, eq=False)
class Formula:
    """`names` and `calls` include those reached through the file's own functions."""

    source: str
    run: Run
    names: frozenset[str] = frozenset()
    calls: frozenset[str] = frozenset()
    line: int = 0

    def __call__(self, values: Values) -> Value:
        """Return the formula's finite value, or raise FormulaError."""
        try:
            return _finite_result(self.run, values)
        except _FAILURES as error:
            message = f"`{self.source}` has no value: {reason(error)}."
            raise FormulaError(message, self.line) from error

    @property
    def draws(self) -> bool:
        return not self.calls.isdisjoint(DRAWS)


@np.errstate(all="raise", under="ignore")
def _finite_result(run: Run, values: Values) -> Value:
    result = run(values)
    if type(result) is float:
        if not math.isfinite(result):
            raise OverflowError
    elif isinstance(result, np.ndarray) and not np.isfinite(result).all():
        raise OverflowError
    return result


def reason(error: BaseException) -> str:
    """Return why a calculation failed, in plain words."""
    words = str(error)
    if isinstance(error, UserError):
        return words.rstrip(".")
    if isinstance(error, ZeroDivisionError) or "divide" in words:
        return "it divides by zero"
    if isinstance(error, OverflowError) or "overflow" in words:
        return "a number in it is too large"
    if isinstance(error, IndexError):
        return "an index is outside its list"
    if isinstance(error, FloatingPointError) or "domain" in words or "expected a" in words:
        return "the result is not a real number"
    if "broadcast" in words or "mismatch" in words:
        return "lists of different lengths meet in it"
    return f"a value in it is of the wrong kind or size ({words})"


def constant(value: Any, line: int = 0) -> Formula:
    fixed = to_value(value)
    return Formula(str(value), lambda _: fixed, line=line)


@lru_cache(maxsize=8192)
def _compiled(source: str) -> tuple[Run, frozenset[str], frozenset[str], list[Node]]:
    compiler = Compiler()
    try:
        tree = parse(source)
        run = compiler.compile(tree)
        calls = [node for node in walk(tree) if node[0] == "call" and node[1] != "fold"]
    except RecursionError:
        raise FormulaError("This formula has too many terms. Split it into steps.") from None
    return run, frozenset(compiler.names), frozenset(compiler.calls), calls


def compile_formula(source: str, scope: Scope, line: int = 0) -> Formula:
    """Return an author's formula, or raise FormulaError naming what is unknown or misplaced."""
    source = source.strip()
    try:
        run, names, calls, call_nodes = _compiled(source)
        for name in sorted(names - scope.names):
            remedy = suggest(name, scope.names)
            if source.startswith("["):
                remedy += " Text goes in quotes."
            raise FormulaError(f"`{name}` in `{source}` is not a name known here. {remedy}")
        for node in call_nodes:
            _check_call(node, scope)
    except FormulaError as error:
        raise FormulaError(str(error), line) from None
    for body in filter(None, map(scope.functions.get, calls)):
        names, calls = names | body.names, calls | body.calls
    return Formula(source, run, names, calls, line)


def _check_call(node: Node, scope: Scope) -> None:
    _, name, *arguments = node
    if name in scope.functions or name in REPEATERS:
        return
    if name in DRAWS and not scope.may_draw:
        raise FormulaError(f"`{name}` draws at random, so it belongs under `given` or `draw`.")
    if name not in DRAWS and standard_function(name) is None:
        known = [*BUILTINS, *DRAWS, *REPEATERS, *rules(), *scope.functions]
        remedy = suggest(_OTHER_NAMES.get(name) or name, known)
        if name in scope.names:
            remedy = f"To multiply, write `{name} * (...)`; to index, `{name}[...]`."
        raise FormulaError(f"There is no function `{name}`. {remedy}")
    keywords = tuple(argument[1] for argument in arguments if argument[0] == "keyword")
    if problem := call_problem(name, len(arguments) - len(keywords), keywords):
        raise FormulaError(problem)


def parameters_of(function: str, line: int = 0) -> list[str]:
    """Return the parameter names of a function of the subject."""
    if function not in rules():
        remedy = suggest(function, rules())
        raise FormulaError(f"`{function}` is not a function of app/rl. {remedy}", line)
    return list(rules()[function].signature.parameters)


def wrong_version(function: str, source: str) -> Callable[..., Any]:
    """Return an entry of a mistake's `replaces`, called like the function that it replaces."""
    parameters = parameters_of(function)
    formula = compile_formula(source, Scope(frozenset(parameters)))
    return lambda *args: formula(dict(zip(parameters, map(to_value, args), strict=True)))
