"""The functions that draw a variant's numbers. Each takes the generator first."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from app.formulas.errors import FormulaError
from app.formulas.values import Value, check_size, entries_of, is_list, make_list, tidy, whole


def between(
    rng: Generator, low: float, high: float, step: float = 1, nonzero: bool = False
) -> float:
    if step <= 0 or high < low:
        raise FormulaError("between needs low ≤ high and a step above 0")
    if step == 1 and 1e-9 < high - low < 1 - 1e-9:
        raise FormulaError("between goes in steps of 1. Give it a smaller one, such as step=0.1")
    count = math.floor((high - low) / step + 1e-9) + 1
    if nonzero and count == 1 and low == 0:
        raise FormulaError("between has only 0 to draw, and nonzero leaves it out")
    while True:
        drawn = tidy(round(low + step * int(rng.random() * count), 12))
        if drawn or not nonzero:
            return drawn


def one_of(rng: Generator, first: Value, *others: Value) -> Value:
    choices = entries_of(first) if is_list(first) and not others else [first, *others]
    return choices[int(rng.random() * len(choices))]


def chance(rng: Generator, p: float) -> bool:
    return rng.random() < p


def sample(rng: Generator, n: float, values: Value) -> Value:
    entries = entries_of(values)
    if not 0 <= whole(n) <= len(entries):
        raise FormulaError(f"sample cannot take {whole(n)} from a list of {len(entries)}")
    return make_list(entries[index] for index in rng.permutation(len(entries))[: whole(n)])


def shuffle(rng: Generator, values: Value) -> Value:
    return sample(rng, len(entries_of(values)), values)


def probabilities(rng: Generator, n: float, step: float = 0.05, zeros: bool = False) -> Value:
    """Cut the line from 0 to 1 into n pieces, with every way of doing so equally likely."""
    count = whole(n)
    lent = count if zeros else 0
    units = whole(1 / step) + lent
    check_size(units)
    if not 1 <= count <= units:
        raise FormulaError(f"{count} probabilities do not fit in steps of {step:g}")
    cuts = np.sort(rng.permutation(units - 1)[: count - 1] + 1)
    return np.round((np.diff([0, *cuts, units]) - bool(zeros)) * step, 12)


DRAWS: dict[str, Callable[..., Value]] = {
    draw.__name__: draw for draw in (between, one_of, chance, sample, shuffle, probabilities)
}
