"""Which named mistakes give a wrong answer, and what to say about them."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from textwrap import indent

import numpy as np

from app.answers import Reading, Scene
from app.errors import UserError
from app.exercises import Part
from app.exercises.mistakes import title_from
from app.exercises.slips import Slip
from app.exercises.working import Working
from app.formulas import Page, Value, Values, to_value
from app.formulas.values import close

SEVERAL = "More than one slip gives this answer:"

Fit = Callable[[Values, Part, Reading, Scene], bool]


def leads_to(values: Values, part: Part, reading: Reading, scene: Scene) -> bool:
    """Return whether some working gives what the student typed."""
    return part.name in values and part.form.reaches(reading, values[part.name], scene)


def _may_be_cut_short(reading: Reading) -> bool:
    """A lone 12 is far likelier to be meant exactly than to be a rounding; 0.12 may be either."""
    numbers = reading.numbers
    return any(number.digits == 2 and (number.unit < 1 or len(numbers) > 1) for number in numbers)


def _rounds_to(values: Values, part: Part, reading: Reading, scene: Scene) -> bool:
    """Return whether some working gives what the student typed, to as few as two digits."""
    if part.name not in values:
        return False
    try:
        return part.form.nearly(reading, part.form.settle(values[part.name], scene))
    except UserError:
        return False


class Diagnoser:
    def __init__(self, working: Working) -> None:
        self._working = working
        self._worked: dict[Slip, Values] = {}
        # The parts that the student has right, whose values feedback may therefore print.
        self.earned: set[str] = set()

    def explain(
        self, part: Part, reading: Reading, scene: Scene, own: Values, held: Collection[str]
    ) -> tuple[list[str], str]:
        """Return the mistakes that match, and feedback.

        `own` is the working from the student's values for the `held` parts. A slip is tried on
        that and on the right working, so a second mistake is found on top of a first.
        """
        said = self._matching(leads_to, part, reading, scene, own, held)
        if not said and _may_be_cut_short(reading):
            said = self._matching(_rounds_to, part, reading, scene, own, held)
        sentences, separator = list(said.values()), " "
        if len(said) > 1:
            listed = (f"- {indent(words, '  ').strip()}" for words in sentences)
            sentences, separator = [SEVERAL, "\n".join(listed)], "\n\n"

        for words, name in part.form.remarks(reading, scene):
            if name and name not in said:
                said[name] = words = words or self._words(name, reading)
            # Once a slip is named, a tally of wrong entries adds nothing.
            if words and (name or part.form.picked or not said):
                sentences.append(words)
        return list(said), separator.join(dict.fromkeys(sentences))

    def _matching(
        self,
        fits: Fit,
        part: Part,
        reading: Reading,
        scene: Scene,
        own: Values,
        held: Collection[str],
    ) -> dict[str, str]:
        """Return the words for each mistake whose working fits the reading."""
        said: dict[str, str] = {}
        open_steps = {part.name, *self._working.exercise.rests_on[part.name]}.difference(held)
        for slip in self._working.exercise.slips:
            if part.name not in slip.parts or slip.name in said:
                continue
            if fits(self._from_right(slip), part, reading, scene):
                said[slip.name] = self._words(slip.name, reading, slip, self._working.values)
            elif (
                own
                and not slip.made_at.isdisjoint(open_steps)
                and fits(self._work(slip, own, held), part, reading, scene)
            ):
                said[slip.name] = self._words(slip.name, reading, slip, own, held)
        return said

    def _work(self, slip: Slip, start: Values, held: Collection[str] = ()) -> Values:
        try:
            return slip.work(start, held) if slip.applies(self._working.values) else {}
        except UserError:
            return {}

    def _from_right(self, slip: Slip) -> Values:
        if slip not in self._worked:
            self._worked[slip] = self._work(slip, self._working.values)
        return self._worked[slip]

    def _words(
        self,
        name: str,
        reading: Reading,
        slip: Slip | None = None,
        start: Values | None = None,
        held: Collection[str] = (),
    ) -> str:
        """Return the most particular words for a mistake that give no answer away."""
        exercise = self._working.exercise
        values = (start or self._working.values) | {"yours": to_value(reading.value)}
        try:
            for page in self._pages(name, slip, values, held):
                if not self._gives_away(page, values["yours"]):
                    return str(page)
        except UserError:
            pass
        title = exercise.shared[name].title if name in exercise.shared else title_from(name)
        return f"This looks like a known slip: “{title.rstrip('.')}”."

    def _pages(
        self, name: str, slip: Slip | None, values: Values, held: Collection[str]
    ) -> Iterator[Page]:
        if own_words := (slip and slip.says) or self._working.exercise.says.get(name):
            yield own_words.fill(values)
        if slip and slip.replaces:
            for replacement, arguments in slip.wrong_calls(values, held)[:1]:
                if replacement.says:
                    yield replacement.says.fill(arguments)

    def _gives_away(self, page: Page, yours: Value) -> bool:
        """Return whether a page prints an unearned answer that the student cannot already see."""
        answers = self._working.answers
        secrets = [
            x for part in answers if part not in self.earned for x in _numbers(answers[part])
        ]
        return any(
            any(close(number, secret) for secret in secrets)
            and not any(close(number, seen) for seen in (*self._givens, *_numbers(yours)))
            for number in page.numbers
        )

    @cached_property
    def _givens(self) -> list[float]:
        exercise, values = self._working.exercise, self._working.values
        return [number for name in exercise.givens for number in _numbers(values[name])]


def _numbers(value: Value) -> list[float]:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    if isinstance(value, list):
        return [number for entry in value for number in _numbers(entry)]
    return [] if isinstance(value, str | bool) else [value]
