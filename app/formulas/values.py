"""The values of the language, and its operators.

A value is a float, a bool, a str, a numpy array (a list or table of numbers or of booleans)
or a Python list (of text, or of unlike things).
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from app.formulas.errors import FormulaError

Value = Any
Values = dict[str, Any]

RELATIVE = 1e-9
ABSOLUTE = 1e-12
MAX_ENTRIES = 10_000


def to_value(thing: Any) -> Value:
    """Return JSON, or what a Python function gave, as a value of the language."""
    kind = type(thing)
    if kind is float or kind is bool or kind is str:
        return thing
    if isinstance(thing, np.ndarray):
        if thing.ndim == 0:
            return to_value(thing.item())
        return thing if thing.dtype.kind in "fb" else thing.astype(float)
    if isinstance(thing, np.bool_):
        return bool(thing)
    if isinstance(thing, int | np.number):
        return float(thing)
    if isinstance(thing, list | tuple):
        return make_list(to_value(entry) for entry in thing)
    return thing


def make_list(entries: Iterable[Value]) -> Value:
    """Return an array if the entries are all numbers, or all rows of one length; else a list."""
    found = list(entries)
    check_size(sum(_size(entry) for entry in found))
    if all(isinstance(entry, float | bool) for entry in found):
        return np.array(found)
    if all(isinstance(row, np.ndarray) and row.shape == found[0].shape for row in found):
        return np.array(found)
    return found


def _size(value: Value) -> int:
    return sum(map(_size, value)) + 1 if isinstance(value, list) else getattr(value, "size", 1)


def check_size(count: float) -> None:
    if count > MAX_ENTRIES:
        raise FormulaError(f"a list may have at most {MAX_ENTRIES} entries")


def is_list(value: Value) -> bool:
    return isinstance(value, np.ndarray | list)


def entries_of(value: Value) -> list[Value]:
    """Return the entries of a list, or the rows of a table."""
    if isinstance(value, np.ndarray):
        return value.tolist() if value.ndim == 1 else list(value)
    if isinstance(value, list):
        return value
    raise FormulaError(f"{to_json(value)!r} is used as a list, but is not one")


def tidy(number: float) -> float:
    """Return a number without its floating-point dust."""
    return 0.0 if -ABSOLUTE < number < ABSOLUTE else float(f"{number:.14g}")


def to_json(value: Value) -> Any:
    """Return a value as plain JSON, with whole numbers as integers."""
    if isinstance(value, float):
        number = tidy(value)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return [to_json(entry) for entry in value] if isinstance(value, list) else value


def whole(value: Value) -> int:
    if isinstance(value, int | float) and close(value, round(value)):
        return round(value)
    raise FormulaError(f"a whole number is needed, not {to_json(value)!r}")


def truth(value: Value) -> bool:
    if isinstance(value, bool | float):
        return bool(value)
    raise FormulaError("a test must be true or false; for a list, use all(...) or any(...)")


def close(a: Value, b: Value) -> Value:
    """Return whether numbers differ by no more than dust, entry by entry."""
    gap = abs(a - b)
    return (gap <= ABSOLUTE) | (gap <= RELATIVE * abs(b))


def same(a: Value, b: Value) -> bool:
    """Return whether two values, lists included, are equal as wholes."""
    if is_list(a) and is_list(b):
        return len(a) == len(b) and all(map(same, entries_of(a), entries_of(b)))
    if isinstance(a, int | float) and isinstance(b, int | float):
        return bool(close(a, b))
    return isinstance(a, str) and isinstance(b, str) and a == b


def numeric(value: Value) -> Value:
    """Return a number or an array of numbers, with true as 1."""
    if isinstance(value, np.ndarray):
        return value.astype(float, copy=False)
    if isinstance(value, float | bool):
        return float(value)
    raise FormulaError(f"numbers are needed, not {to_json(value)!r}")


def _arithmetic(on_numbers: Callable[..., float], on_lists: Callable[..., Value]) -> Any:
    def apply(a: Value, b: Value) -> Value:
        if type(a) is not float or type(b) is not float:
            a, b = numeric(a), numeric(b)
            if type(a) is not float or type(b) is not float:
                return to_value(on_lists(a, b))
        result = on_numbers(a, b)
        if math.isinf(result):
            raise OverflowError
        return result

    return apply


ARITHMETIC: dict[str, Callable[[Value, Value], Value]] = {
    "+": _arithmetic(operator.add, np.add),
    "-": _arithmetic(operator.sub, np.subtract),
    "*": _arithmetic(operator.mul, np.multiply),
    "/": _arithmetic(operator.truediv, np.divide),
    "^": _arithmetic(math.pow, np.power),
    "@": _arithmetic(operator.mul, np.matmul),
}


def _equal(a: Value, b: Value) -> Value:
    if isinstance(a, str | list) or isinstance(b, str | list):
        return same(a, b)
    return close(numeric(a), numeric(b))


def _unequal(a: Value, b: Value) -> Value:
    return _equal(a, b) ^ True


def _less(a: Value, b: Value) -> Value:
    return (numeric(a) < numeric(b)) & _unequal(a, b)


COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    "==": _equal,
    "!=": _unequal,
    "<": _less,
    ">": lambda a, b: _less(b, a),
    "<=": lambda a, b: _less(b, a) ^ True,
    ">=": lambda a, b: _less(a, b) ^ True,
}


def position(subscript: Value) -> Any:
    """Return a subscript in the form that numpy takes."""
    if isinstance(subscript, slice):
        return subscript
    if isinstance(subscript, np.ndarray):
        if subscript.dtype == bool:
            return subscript
        return np.array([whole(entry) for entry in subscript.tolist()], dtype=int)
    return whole(subscript)


def pick(container: Value, subscripts: list[Value]) -> Value:
    """Return container[subscripts]."""
    places = [position(subscript) for subscript in subscripts]
    if isinstance(container, np.ndarray):
        return to_value(container[tuple(places)])
    for place in places:
        entries = entries_of(container)
        if isinstance(place, np.ndarray):
            container = make_list(entries[index] for index in np.arange(len(entries))[place])
        else:
            container = to_value(entries[place])
    return container
