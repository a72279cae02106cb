"""A tree becomes nested closures, once. Nothing is ever run as Python source."""

import inspect
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from app.formulas.builtins import BUILTINS
from app.formulas.drawing import DRAWS
from app.formulas.errors import FormulaError
from app.formulas.subject import rules
from app.formulas.syntax import Node
from app.formulas.values import (
    ARITHMETIC,
    COMPARISONS,
    Value,
    Values,
    check_size,
    entries_of,
    make_list,
    numeric,
    pick,
    same,
    to_value,
    truth,
    whole,
)

Run = Callable[[Values], Value]

MAX_LOOP_STEPS = 100_000
REPEATERS = {"list_of": 1, "table_of": 2}
# These keys share a dict with the values, under names that no formula can spell.
GENERATOR = "the generator"
# What <<name>> prints in place of a value: an entry of a pool, or the wording of an option.
WORDINGS = "the wordings"
_BUDGET = "loop steps left"


def function_key(name: str) -> str:
    """Return the key under which a function f(values, *args, **named) overrides `name`."""
    return f"{name}()"


def standard_function(name: str) -> Callable[..., Any] | None:
    return rules().get(name) or BUILTINS.get(name)


class Compiler:
    """Compiles one tree, noting the names that it reads and the functions that it calls."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.calls: set[str] = set()
        self._bound: list[str] = []

    def compile(self, node: Node) -> Run:
        match node:
            case ("number", digits):
                return _constant(float(digits))
            case ("constant", value):
                return _constant(value)
            case ("percent", ("number", digits)):
                return _constant(float(digits) / 100)
            case ("name", name):
                if name not in self._bound:
                    self.names.add(name)
                if "." in name:
                    return lambda values: str(values[WORDINGS][name].text.fill(values))
                return lambda values: values[name]
            case ("call", name, *arguments):
                return self._call(name, arguments)
            case ("compare", signs, *operands):
                return _chain(signs, [self.compile(operand) for operand in operands])
            case ("loop", body, *clauses):
                scopes, entry = self._loop(clauses, body)
                return lambda values: make_list(map(entry, scopes(values)))
            case ("span", *ends):
                start, stop = (self.compile(end) if end else None for end in ends)
                return lambda v: slice(start and whole(start(v)), stop and whole(stop(v)))
        return _operation(node[0], [self.compile(operand) for operand in node[1:]])

    def _call(self, name: str, arguments: list[Node]) -> Run:
        if name == "fold":
            return self._fold(arguments)
        self.calls.add(name)
        args = [self.compile(node) for node in arguments if node[0] != "keyword"]
        named = {node[1]: self.compile(node[2]) for node in arguments if node[0] == "keyword"}
        if name in REPEATERS:
            if len(args) != REPEATERS[name] + 1 or named:
                raise FormulaError("Write list_of(n, formula) or table_of(rows, columns, formula).")
            return lambda values: _repeat([whole(n(values)) for n in args[:-1]], args[-1], values)
        if name in DRAWS:
            args.insert(0, lambda values: values[GENERATOR])
        standard: Any = DRAWS.get(name) or standard_function(name)
        key = function_key(name)

        def call(values: Values) -> Value:
            given = [argument(values) for argument in args]
            by_name = {word: argument(values) for word, argument in named.items()} if named else {}
            if key in values:
                return values[key](values, *given, **by_name)
            return to_value(standard(*given, **by_name))

        return call

    def _fold(self, arguments: list[Node]) -> Run:
        if [argument[0] for argument in arguments] != ["keyword", "loop"]:
            raise FormulaError("Write fold(v = start, next_v for x in list).")
        (_, name, first), (_, body, *clauses) = arguments
        start = self.compile(first)
        self._bound.append(name)
        scopes, following = self._loop(clauses, body)
        self._bound.pop()

        def fold(values: Values) -> Value:
            result = start(values)
            for scope in scopes({**values, name: result}):
                result = scope[name] = following(scope)
            return result

        return fold

    def _loop(
        self, clauses: list[Node], body: Node
    ) -> tuple[Callable[[Values], Iterator[Values]], Run]:
        """Return what yields the values at each turn of a loop, and the loop's body."""
        outer = len(self._bound)
        levels = []
        for _, targets, source, condition in clauses:
            entries = self.compile(source)
            self._bound += targets
            levels.append((targets, entries, self.compile(condition or ("constant", True))))
        run = self.compile(body)
        del self._bound[outer:]

        def turns(scope: Values, depth: int) -> Iterator[Values]:
            if depth == len(levels):
                yield scope
                return
            targets, entries, wanted = levels[depth]
            for entry in entries_of(entries(scope)):
                take_turn(scope, targets, entry)
                if truth(wanted(scope)):
                    yield from turns(scope, depth + 1)

        return lambda values: turns(loop_scope(values), 0), run


def loop_scope(values: Values) -> Values:
    """Return a copy for a loop to bind names in. Inner loops share the outermost's budget."""
    return {_BUDGET: [MAX_LOOP_STEPS], **values}


def take_turn(scope: Values, targets: list[str], entry: Value) -> None:
    """Bind a loop's names to one entry."""
    scope[_BUDGET][0] -= 1
    if scope[_BUDGET][0] < 0:
        raise FormulaError(f"loops may take at most {MAX_LOOP_STEPS} steps")
    pieces = [entry] if len(targets) == 1 else entries_of(entry)
    if len(pieces) != len(targets):
        raise FormulaError(f"a loop names {len(targets)} values, but an entry has {len(pieces)}")
    scope.update(zip(targets, pieces, strict=True))


@cache
def call_problem(name: str, count: int, keywords: tuple[str, ...]) -> str:
    """Return what is wrong with the arguments of a call to a standard function, if anything."""
    function: Any = DRAWS.get(name) or standard_function(name)
    signature = getattr(function, "signature", None) or inspect.signature(function)
    hidden = int(name in DRAWS)
    try:
        signature.bind(*[None] * (count + hidden), **dict.fromkeys(keywords))
    except TypeError as error:
        return f"{name} takes ({', '.join(list(signature.parameters)[hidden:])}): {error}."
    return ""


def _constant(value: Value) -> Run:
    return lambda _: value


def _operation(kind: str, operands: list[Run]) -> Run:
    match kind, operands:
        case "minus", [a]:
            return lambda values: -numeric(a(values))
        case "not", [a]:
            return lambda values: not truth(a(values))
        case "and", [a, b]:
            return lambda values: truth(a(values)) and truth(b(values))
        case "or", [a, b]:
            return lambda values: truth(a(values)) or truth(b(values))
        case "in", [a, b]:
            return lambda values: _contains(b(values), a(values))
        case "list", _:
            return lambda values: make_list(entry(values) for entry in operands)
        case "index", [container, *subscripts]:
            return lambda values: pick(container(values), [s(values) for s in subscripts])
        case "if", _:
            return _branch(operands)
    apply, (left, right) = ARITHMETIC[kind], operands
    return lambda values: apply(left(values), right(values))


def _contains(container: Value, wanted: Value) -> bool:
    return any(same(entry, wanted) for entry in entries_of(container))


def _branch(operands: list[Run]) -> Run:
    if len(operands) < 3 or len(operands) % 2 == 0:
        raise FormulaError("Write if(test, a, b), or if(test1, a, test2, b, otherwise).")
    cases = list(zip(operands[:-1:2], operands[1::2], strict=True))

    def branch(values: Values) -> Value:
        for test, result in cases:
            if truth(test(values)):
                return result(values)
        return operands[-1](values)

    return branch


def _chain(signs: list[str], operands: list[Run]) -> Run:
    def compare(values: Values) -> Value:
        terms = [operand(values) for operand in operands]
        holds: Value = True
        for sign, left, right in zip(signs, terms, terms[1:], strict=False):
            holds = holds & COMPARISONS[sign](left, right)
        return holds

    return compare


def _repeat(sizes: list[int], entry: Run, values: Values) -> Value:
    if not sizes:
        return entry(values)
    check_size(sizes[0] * (sizes[1] if len(sizes) > 1 else 1))
    return make_list(_repeat(sizes[1:], entry, values) for _ in range(sizes[0]))
