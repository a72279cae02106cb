"""Typed answers become marks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from app.answers import Reading, Scene
from app.errors import UserError
from app.exercises import Exercise, Part, Variant
from app.exercises.pages import NOTHING
from app.exercises.working import Working
from app.formulas import UnreadableError, Value, Values, same, to_value
from app.formulas.values import entries_of, is_list
from app.grading.diagnosis import Diagnoser, leads_to

# A written answer is `pending` until a person has `marked` it.
Verdict = Literal["right", "carried", "wrong", "unreadable", "pending", "marked"]

MORE_DIGITS = "Give at least three significant digits, counting any final zeros, or a fraction."
CARRIED = "This follows correctly from your earlier answer, so the slip is further back."
TRIVIAL = "Your earlier answer left this step with nothing to do. Put that one right first."


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    diagnosis: list[str] = field(default_factory=list)
    feedback: str = ""
    value: Any = None


def mark(
    exercise: Exercise,
    variant: Variant,
    typed: Mapping[str, str],
    earlier: Mapping[str, str] = NOTHING,
) -> dict[str, Mark]:
    """Mark each typed part. `earlier` is the last text marked for parts that are blank now."""
    working = Working.of(exercise, variant)
    scenes = {name: working.scene(name) for name in typed}
    marker = _Marker(working)
    marks = {}
    for name, part in exercise.parts.items():
        if name in typed:
            marks[name] = marker.mark(part, typed[name], scenes[name])
        elif name in earlier:
            marker.mark(part, earlier[name], working.scene(name), explain=False)
    return marks


class _Marker:
    """Marks parts in order, remembering the student's own value for each."""

    def __init__(self, working: Working) -> None:
        self._working = working
        self._diagnoser = Diagnoser(working)
        # The student's values, where they are not exactly the right ones; and which are wrong.
        self._own: Values = {}
        self._wrong: set[str] = set()

    def mark(self, part: Part, text: str, scene: Scene, explain: bool = True) -> Mark:
        try:
            reading = part.form.read(text, scene)
        except UnreadableError as error:
            return Mark("unreadable", feedback=str(error))
        if part.kind == "written":
            return Mark("pending")
        found = self._judge(part, reading, scene, explain)
        if found.verdict == "unreadable":
            return found
        if found.verdict == "right":
            self._diagnoser.earned.add(part.name)
        else:
            self._wrong.add(part.name)
        if reading.value != scene.expected:
            self._own[part.name] = to_value(reading.value)
        return found

    def _judge(self, part: Part, reading: Reading, scene: Scene, explain: bool) -> Mark:
        if part.form.accepts(reading, scene.expected, scene):
            return Mark("right", value=reading.value)
        rests_on = self._working.exercise.rests_on[part.name]
        own = {name: value for name, value in self._own.items() if name in rests_on}
        wrong = {name: value for name, value in own.items() if name in self._wrong}
        rounded = {name: value for name, value in own.items() if name not in wrong}
        if leads_to(self._from(rounded), part, reading, scene):
            return Mark("right", value=reading.value)
        if part.form.nearly(reading, scene.expected):
            return Mark("unreadable", feedback=MORE_DIGITS)

        # A student may work on from a rounding that was typed, or from the digits behind it.
        from_own = self._from(own)
        for values in (from_own, self._from(wrong) if rounded else {}):
            if leads_to(values, part, reading, scene):
                if self._trivial(part, values, wrong):
                    return Mark("wrong", feedback=TRIVIAL, value=reading.value)
                return Mark("carried", feedback=CARRIED, value=reading.value)
        if not explain:
            return Mark("wrong")
        names, feedback = self._diagnoser.explain(part, reading, scene, from_own, own)
        return Mark("wrong", names, feedback, reading.value)

    def _from(self, own: Values) -> Values:
        """Return each step that can be worked from the student's own values, if there are any."""
        if not own:
            return {}
        exercise = self._working.exercise
        values = self._working.values | own
        for name, formula in exercise.steps.items():
            if name not in own and not exercise.rests_on[name].isdisjoint(own):
                try:
                    values[name] = formula(values)
                except UserError:
                    del values[name]
        return values

    def _trivial(self, part: Part, values: Values, wrong: Values) -> bool:
        """Return whether wrong values reduced a step to writing 0, or to copying a number."""
        if part.form.discrete:
            return False
        result, right = values[part.name], self._working.values
        if _all(result, 0.0):
            return True
        return any(_all(value, 0.0) or _all(value, 1.0) for value in wrong.values()) and any(
            same(result, values.get(name)) and not same(right[part.name], right[name])
            for name in part.answer.names
        )


def _all(value: Value, number: float) -> bool:
    if is_list(value):
        return all(_all(entry, number) for entry in entries_of(value))
    return same(value, number)


def same_answer(exercise: Exercise, variant: Variant, part: str, a: str, b: str) -> bool:
    """Return whether two texts are one try, as 0.5 and 1/2 are."""
    scene = Working.of(exercise, variant).scene(part)
    form = exercise.parts[part].form
    try:
        return form.alike(form.read(a, scene), form.read(b, scene), scene)
    except UnreadableError:
        return False


def preview(exercise: Exercise, part: str, text: str) -> str:
    """Return how text is read, as Markdown with maths. It never depends on the answer."""
    if part not in exercise.parts or not text.strip():
        return ""
    try:
        read = exercise.parts[part].form.preview(text)
    except UnreadableError as error:
        return str(error)
    return f"Read as {read}" if read else ""
