"""A seed, the classic numbers or anyone's own numbers become a variant."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from app.errors import NotFoundError, UserError
from app.exercises.model import Exercise, Variant
from app.exercises.working import Working
from app.formulas import FormulaError, suggest, to_json, to_value, truth
from app.formulas.compiler import GENERATOR

MAX_DRAWS = 2000
# A mistake that shows on none of this many good draws is taken to show on none at all.
MAX_UNPROVOKED = 60


class Refusal(NamedTuple):
    """Why a draw was thrown away: what happened, where it is written, and the remedy."""

    cause: str
    line: int
    remedy: str = ""


def draw(
    exercise: Exercise, seed: int, *, provoke: str | None = None, strict: bool = False
) -> Variant:
    """Return the seed's variant; with `provoke`, one that shows that mistake.

    A draw whose working has no value is thrown away like any other, unless `strict`.
    """
    if exercise.runs:
        raise UserError(f"{exercise.id} takes its numbers from lab runs. Use --classic or --given.")
    if provoke and provoke not in exercise.mistake_lines:
        raise NotFoundError(f"{exercise.id} does not diagnose `{provoke}`.")
    generator = np.random.default_rng(abs(seed))
    refusals: Counter[Refusal] = Counter()
    for _ in range(MAX_DRAWS if exercise.randomised else 1):
        working = Working(exercise, seed, {GENERATOR: generator, **exercise.functions})
        given: dict[str, Any] = {}
        try:
            _draw_givens(working, given)
            refusal = _refusal(working, provoke)
        except FormulaError as error:
            if strict:
                raise FormulaError(f"{error} {drawn_with(given)}".strip(), error.line) from None
            refusal = Refusal(str(error).rstrip("."), error.line)
        if refusal is None:
            return Variant(seed, given, working.answers)
        refusals[refusal] += 1
        if provoke and refusals[_unprovoked(exercise, provoke)] == MAX_UNPROVOKED:
            break
    (cause, line, remedy), count = refusals.most_common(1)[0]
    tried = f" ({count} of {refusals.total()} draws fail here)" if exercise.randomised else ""
    message = f"No variant of {exercise.id} can be made{tried}. {cause}. {remedy}"
    raise FormulaError(message.strip(), line)


def drawn_with(given: Mapping[str, Any]) -> str:
    numbers = ", ".join(f"{name} = {value}" for name, value in given.items())
    return f"This happens with {numbers}." if given else ""


def _draw_givens(working: Working, given: dict[str, Any]) -> None:
    values = working.values
    for name, formula in working.exercise.draws.items():
        values[name] = formula(values)
    for name, formula in working.exercise.givens.items():
        # The solver works from the numbers as they are stored, not from a dustier original.
        given[name] = to_json(formula(values))
        values[name] = to_value(given[name])


def _refusal(working: Working, provoke: str | None) -> Refusal | None:
    exercise = working.exercise
    for condition in (*exercise.valid, *exercise.requires):
        steps = condition.names.intersection(exercise.steps)
        working.work_out(steps.union(*(exercise.rests_on[step] for step in steps)))
        if not truth(condition(working.values)):
            remedy = "Loosen it, or widen the ranges of the givens."
            return Refusal(f"`{condition.source}` is false", condition.line, remedy)
    working.solve()
    provoked = any(provoke in part.form.mistakes for part in exercise.parts.values())
    for slip in exercise.slips:
        wanted = slip.name == provoke
        if not (slip.must_fail or wanted) or not slip.applies(working.values):
            continue
        wrong = working.wrong_values(slip)
        for part in slip.must_fail:
            if part in wrong and working.passes(part, wrong[part]):
                remedy = f"Limit it with `when`, or give it `may_coincide: [{part}]`."
                return Refusal(f"`{slip.name}` gives the right `{part}`", slip.line, remedy)
        provoked |= wanted and not all(working.passes(*pair) for pair in wrong.items())
    return _unprovoked(exercise, provoke) if provoke and not provoked else None


def _unprovoked(exercise: Exercise, mistake: str) -> Refusal:
    return Refusal(f"`{mistake}` does not show", exercise.mistake_lines[mistake])


def classic(exercise: Exercise, seed: int = 0) -> Variant:
    """Return the textbook instance. An exercise with nothing to draw has only the one."""
    if exercise.classic:
        return with_given(exercise, exercise.classic.given, seed)
    if exercise.randomised or exercise.runs:
        raise NotFoundError(f"{exercise.id} has no classic numbers. Draw some with a seed.")
    return with_given(exercise, {}, seed)


def with_given(exercise: Exercise, given: Mapping[str, Any], seed: int = 0) -> Variant:
    """Return the variant with these numbers, inside the drawing ranges or not."""
    known = [*exercise.results, *exercise.givens]
    for name in given:
        if name not in known and not exercise.runs:
            remedy = suggest(name, known) if known else "It takes no givens."
            raise UserError(f"{exercise.id} has no given `{name}`. {remedy}")
    supplied = exercise.defaults | dict(given)
    models = exercise.classic.given if exercise.classic else {}
    working = Working(exercise, seed, dict(exercise.functions))
    kept = {}
    for name in known:
        formula = exercise.givens.get(name)
        if name in supplied:
            _check_given(name, supplied[name], models.get(name, supplied[name]))
            kept[name] = supplied[name]
        elif formula and not formula.draws and formula.names <= set(kept):
            kept[name] = to_json(formula(working.values))
        else:
            raise UserError(
                f"The given `{name}` is missing. {exercise.id} takes: {', '.join(known)}."
            )
        working.values[name] = to_value(kept[name])
    for condition in exercise.valid:
        if not truth(condition(working.values)):
            raise FormulaError(f"These givens must meet `{condition.source}`.", condition.line)
    working.solve()
    return Variant(seed, kept, working.answers)


def _shape(value: Any, depth: int = 0) -> str:
    if isinstance(value, list) and depth < 4:
        shapes = {_shape(entry, depth + 1) for entry in value}
        return "" if "" in shapes else "a table" if "a list" in shapes else "a list"
    if isinstance(value, int | float):
        return "a number" if abs(value) <= 1e100 else ""
    return "text" if isinstance(value, str) else ""


def _check_given(name: str, value: Any, model: Any) -> None:
    shape, wanted = _shape(value), _shape(model)
    if not shape:
        raise UserError(f"The given `{name}` must hold finite numbers, true, false or text.")
    if shape != wanted and value != [] and model != []:
        raise UserError(f"The given `{name}` is {shape}, but must be {wanted}, such as {model}.")
