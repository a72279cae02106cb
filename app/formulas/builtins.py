"""The functions that every formula may call, apart from those of the subject."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from app.formulas import printing
from app.formulas.errors import FormulaError
from app.formulas.values import (
    Value,
    check_size,
    close,
    entries_of,
    is_list,
    make_list,
    numeric,
    position,
    same,
    whole,
)

Function = Callable[..., Any]


def _each(on_number: Function, on_list: Function) -> Function:
    def apply(x: Value) -> Value:
        return on_list(numeric(x)) if is_list(x) else on_number(numeric(x))

    return apply


def _summary(summarise: Function) -> Function:
    def apply(values: Value, axis: Value = None) -> Value:
        return summarise(np.asarray(numeric(values)), axis=None if axis is None else whole(axis))

    return apply


def _extreme(of_numbers: Function, of_list: Function) -> Function:
    def apply(first: Value, *others: Value, axis: Value = None) -> Value:
        if not others:
            return _summary(of_list)(first, axis)
        values = [numeric(value) for value in (first, *others)]
        if any(map(is_list, values)):
            return of_list(np.array(np.broadcast_arrays(*values)), axis=0)
        return of_numbers(values)

    return apply


def _argmax(values: Value, axis: int | None) -> Value:
    return close(values, values.max(axis=axis, keepdims=True)).argmax(axis=axis)


def _farthest(values: Value, axis: int | None) -> Value:
    places = _argmax(np.abs(values), axis)
    if axis is None:
        return values.flat[places]
    return np.take_along_axis(values, np.expand_dims(places, axis), axis).squeeze(axis)


def _floor(x: Value) -> Value:
    x = numeric(x)
    return np.where(close(x, np.rint(x)), np.rint(x), np.floor(x))


def _round(x: Value, digits: Value = 0) -> Value:
    """Round halves away from 0, as people do."""
    scale = 10.0 ** whole(digits)
    return np.sign(numeric(x)) * _floor(abs(x) * scale + 0.5) / scale


def _range(start: Value, stop: Value = None, step: Value = 1.0) -> Value:
    if stop is None:
        start, stop = 0.0, start
    count = -_floor((start - stop) / step)
    check_size(count)
    return np.round(start + step * np.arange(count), 12)


def _concat(*lists: Value) -> Value:
    return make_list(x for part in lists for x in (entries_of(part) if is_list(part) else [part]))


def _repeat(x: Value, n: Value) -> Value:
    check_size(whole(n))
    return make_list([x] * whole(n))


def _put(values: Value, index: Value, value: Value) -> Value:
    changed: Value = (
        values.astype(float) if isinstance(values, np.ndarray) else list(entries_of(values))
    )
    changed[tuple(position(index)) if is_list(index) else whole(index)] = value
    return changed


def _index_of(values: Value, x: Value) -> int:
    for index, entry in enumerate(entries_of(values)):
        if same(entry, x):
            return index
    raise FormulaError("index_of did not find the value in the list")


def _flatten(values: Value) -> Value:
    return values.ravel() if isinstance(values, np.ndarray) else _concat(*entries_of(values))


def _distinct(values: Value) -> bool:
    entries = entries_of(values)
    return not any(same(a, b) for index, a in enumerate(entries) for b in entries[:index])


def _is_best(values: Value) -> Value:
    return close(numeric(values), np.max(values, axis=-1, keepdims=True))


def _arrows(values: Value, order: str = "URDL") -> str:
    return "".join(letter for letter, best in zip(order, _is_best(values), strict=True) if best)


# All that a student may call.
CALCULATOR: dict[str, Function] = {
    "abs": _each(abs, np.abs),
    "sqrt": _each(math.sqrt, np.sqrt),
    "exp": _each(math.exp, np.exp),
    "ln": _each(math.log, np.log),
    "max": _extreme(max, np.max),
    "min": _extreme(min, np.min),
}

BUILTINS: dict[str, Function] = {
    **CALCULATOR,
    "log10": _each(math.log10, np.log10),
    "sign": _each(np.sign, np.sign),
    "floor": _floor,
    "ceil": lambda x: -_floor(-numeric(x)),
    "round": _round,
    "mod": lambda a, b: a - b * _floor(a / b),
    "clip": lambda x, low, high: np.clip(numeric(x), low, high),
    "where": lambda tests, a, b: np.where(numeric(tests), numeric(a), numeric(b)),
    "sum": _summary(np.sum),
    "mean": _summary(lambda values, axis: values.sum(axis) / np.size(values, axis)),
    "prod": _summary(np.prod),
    "argmax": _summary(_argmax),
    "argmin": _summary(lambda values, axis: _argmax(-values, axis)),
    "any": _summary(np.any),
    "all": _summary(np.all),
    "count": _summary(np.count_nonzero),
    "farthest": _summary(_farthest),
    "len": lambda values: len(entries_of(values)),
    "range": _range,
    "enumerate": lambda values: list(enumerate(entries_of(values))),
    "zip": lambda *lists: list(zip(*map(entries_of, lists), strict=False)),
    "concat": _concat,
    "reverse": lambda values: entries_of(values)[::-1],
    "sort": lambda values: sorted(entries_of(values)),
    "cumsum": lambda values: np.cumsum(numeric(values)),
    "repeat": _repeat,
    "put": _put,
    "index_of": _index_of,
    "flatten": _flatten,
    "reshape": lambda values, rows, columns: (
        np.array(_flatten(values)).reshape(whole(rows), whole(columns)).tolist()
    ),
    "transpose": lambda values: list(zip(*map(entries_of, entries_of(values)), strict=True)),
    "dot": lambda a, b: np.dot(numeric(a), numeric(b)),
    "same": same,
    "distinct": _distinct,
    "clear_max": lambda values: (_is_best(values).sum(axis=-1) == 1).all(),
    "text": printing.text,
    "join": printing.join,
    "fixed": printing.fixed,
    "percent": printing.percent,
    "fraction": printing.fraction,
    "table": printing.table,
    "arrows": _arrows,
}
