"""The right working of one variant, and what each mistake makes of it."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from markupsafe import Markup

from app.answers import Scene
from app.answers.choice import Choice
from app.answers.kind import from_pool
from app.answers.options import key_of
from app.errors import NotFoundError, UserError
from app.exercises.markup import page_html
from app.exercises.model import Exercise, Variant
from app.exercises.slips import Slip
from app.formulas import FormulaError, Page, Values, located, suggest, to_value
from app.formulas.compiler import WORDINGS
from app.formulas.text import Wording


class Working:
    """Holds the givens and, once solved, the value of every step."""

    def __init__(self, exercise: Exercise, seed: int, values: Values) -> None:
        self.exercise = exercise
        self.seed = seed
        self.values = values
        self.answers: dict[str, Any] = {}
        if exercise.pools:
            values[WORDINGS] = {
                f"{name}.{key}": Wording(text)
                for name, pool in exercise.pools.items()
                for key, text in pool[from_pool(len(pool), seed, name)].items()
            }

    @classmethod
    def of(cls, exercise: Exercise, variant: Variant) -> "Working":
        """Return the working of a stored variant. Its answers stand as they were stored."""
        if exercise in variant.workings:
            return variant.workings[exercise]
        known = (variant.given | variant.answers).items()
        working = cls(
            exercise, variant.seed, {k: to_value(v) for k, v in known} | exercise.functions
        )
        working.answers = variant.answers
        working.work_out(exercise.steps)
        variant.workings[exercise] = working
        return working

    def work_out(self, wanted: Collection[str]) -> None:
        for name, formula in self.exercise.steps.items():
            if name in wanted and name not in self.values:
                self.values[name] = formula(self.values)

    def solve(self) -> None:
        self.work_out(self.exercise.steps)
        for name, part in self.exercise.parts.items():
            try:
                self.answers[name] = part.form.settle(self.values[name], self.scene(name))
            except UserError as error:
                message = f"The answer to `{name}` does not suit its kind: {error}."
                raise located(error, part.answer.line, message) from None

    def scene(self, part: str) -> Scene:
        if part not in self.exercise.parts:
            raise NotFoundError(f"There is no part `{part}`. {suggest(part, self.exercise.parts)}")
        return Scene(part, self.seed, self.values, self._inline, self.answers.get(part))

    def _inline(self, page: Page) -> Markup:
        return page_html(page, self.exercise.source.svgs, inline=True)

    @cached_property
    def worded(self) -> Values:
        """The values for printing, in which a choice's name stands for its right option."""
        wordings = dict(self.values.get(WORDINGS, {}))
        for name, part in self.exercise.parts.items():
            if isinstance(part.form, Choice):
                text = part.form.legend(self.scene(name))[key_of(self.answers[name])]
                wordings[name] = Wording(text, self.values[name])
        return self.values | {WORDINGS: wordings}

    def wrong_values(self, slip: Slip) -> dict[str, Any]:
        """Return what a slip gives at each part, or raise FormulaError if it gives nothing."""
        values = slip.work(self.values)
        found = {}
        for name in filter(values.__contains__, slip.parts):
            try:
                found[name] = self.exercise.parts[name].form.settle(values[name], self.scene(name))
            except UserError as error:
                # A whole number may well stop being one, when worked from a wrong value.
                if name == slip.parts[0]:
                    message = f"The value of `{slip.name}` does not suit `{name}`: {error}."
                    raise FormulaError(message, slip.line) from None
        return found

    def slips(self) -> Iterator[tuple[Slip, dict[str, Any]]]:
        """Yield each slip that applies and has a value, with what it gives at each part."""
        for slip in self.exercise.slips:
            try:
                if slip.applies(self.values):
                    yield slip, self.wrong_values(slip)
            except FormulaError:
                continue

    def option_slips(self) -> Iterator[tuple[str, str, Any]]:
        """Yield (part, mistake, value) for each wrong option of a choice that names a mistake."""
        for name, part in self.exercise.parts.items():
            if isinstance(part.form, Choice) and part.form.mistakes:
                scene = self.scene(name)
                for key, option in part.form.offered(scene).items():
                    reading = part.form.read(key, scene)
                    if option.mistake and reading.value != scene.expected:
                        yield name, option.mistake, reading.value

    def passes(self, part: str, wrong: Any) -> bool:
        return self.exercise.parts[part].form.passes(wrong, self.scene(part))


def mistake_values(exercise: Exercise, variant: Variant) -> dict[str, dict[str, Any]]:
    """Return, by part, what each mistake gives. One made at the part comes before one carried."""
    working = Working.of(exercise, variant)
    found: dict[str, dict[str, Any]] = {name: {} for name in exercise.parts}
    for slip, values in working.slips():
        for part, value in values.items():
            if part == slip.site or slip.name not in found[part]:
                found[part][slip.name] = value
    for part, name, value in working.option_slips():
        found[part].setdefault(name, value)
    return found
